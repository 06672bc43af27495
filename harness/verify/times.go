package verify

import (
	"bytes"
	"errors"
	"strconv"

	"github.com/runhpc/runhpc/harness/result"
)

// timesFile is where a program may report its own verdict, times and rank count.
const timesFile = "spectimes.txt"

func (c Check) readTimes(v *Verdict) {
	var timer result.Timer
	wanted := map[string]*float64{
		"Init time": &timer.Init, "Core time": &timer.Core, "Resid time": &timer.Resid, "Total time": &timer.Total,
	}
	failed := false
	_, err := c.eachLine(timesFile, func(l line) {
		label, value, _ := bytes.Cut(l.text, []byte(":"))
		value = bytes.TrimSpace(value)
		switch name := string(bytes.TrimSpace(label)); name {
		case "Verification":
			failed = failed || bytes.HasPrefix(bytes.ToUpper(value), []byte("FAIL"))
		case "Ranks":
			if n, err := strconv.Atoi(string(value)); err == nil && n > 0 {
				c.sawRanks(n, v)
			}
		default:
			if seconds, ok := parseFinite(value); ok && wanted[name] != nil {
				*wanted[name] = seconds
				delete(wanted, name)
			}
		}
	})
	if err != nil && !errors.Is(err, errMissing) {
		v.failf("%v", err)
	}
	if failed {
		v.failf("the program's own verification failed, says %s", timesFile)
	}
	if wanted["Core time"] == nil && wanted["Total time"] == nil {
		v.Timer = &timer
	}
}

// sawRanks notes a reported count. A right one never hides a wrong one.
func (c Check) sawRanks(n int, v *Verdict) {
	if v.RanksSeen == 0 || v.RanksSeen == c.Ranks {
		v.RanksSeen = n
	}
}
