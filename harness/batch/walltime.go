package batch

import (
	"fmt"
	"strconv"
	"strings"
	"time"
)

const maxWalltime = 366 * 24 * time.Hour

// ParseWalltime reads [D-]H:MM:SS, MM:SS, or a length with units such as 1h30m.
// A bare number is minutes to Slurm. PBS would take it for seconds, so there it is refused.
func (s Scheduler) ParseWalltime(text string) (time.Duration, error) {
	if _, err := strconv.Atoi(text); err == nil && s == PBS {
		return 0, fmt.Errorf("%s has no unit; write %[1]sm for minutes, or H:MM:SS", text)
	}
	length, ok := parseClock(text)
	if !ok {
		length, _ = time.ParseDuration(text)
	}
	if length < time.Second || length > maxWalltime {
		return 0, fmt.Errorf("%q is not a time from a second to a year, such as 1:30:00, 2-00:00:00 or 90m", text)
	}
	return length.Round(time.Second), nil
}

func parseClock(text string) (length time.Duration, ok bool) {
	days, rest, hasDays := strings.Cut(text, "-")
	parts := strings.Split(text, ":")
	units := []time.Duration{24 * time.Hour, time.Hour, time.Minute, time.Second}
	switch {
	case hasDays:
		parts = append([]string{days}, strings.Split(rest, ":")...)
	case len(parts) > 2:
		units = units[1:]
	default:
		units = units[2:]
	}
	if len(parts) > len(units) {
		return 0, false
	}
	for i, part := range parts {
		n, err := strconv.ParseUint(part, 10, 32)
		if err != nil || n > uint64(maxWalltime/units[i]) {
			return 0, false
		}
		length += time.Duration(n) * units[i]
	}
	return length, true
}

// clock spells a length as HH:MM:SS, which both schedulers read.
func clock(length time.Duration) string {
	seconds := int(length.Seconds())
	return fmt.Sprintf("%02d:%02d:%02d", seconds/3600, seconds/60%60, seconds%60)
}

// WorkingTime is how long the job may work and still end its ranks and write its reports. It is 0 without a Walltime.
func (j Job) WorkingTime() time.Duration {
	const least, most = 10 * time.Second, 2 * time.Minute
	return j.Walltime - min(max(j.Walltime/20, least), most, j.Walltime/2)
}
