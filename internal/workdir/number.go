package workdir

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// RunFile gives the path of a run's log, journal or the like.
func RunFile(resultDir string, number int, extension string) string {
	return filepath.Join(resultDir, fmt.Sprintf("hpc2021.%03d.%s", number, extension))
}

// NextNumber takes a result number above both SPEC's counter and every file
// present, and reserves it by creating its log.
func (l Locker) NextNumber(ctx context.Context, resultDir string) (int, error) {
	if err := os.MkdirAll(resultDir, 0o777); err != nil {
		return 0, err
	}
	counter := filepath.Join(resultDir, "lock.hpc2021")
	unlock, err := l.Wait(ctx, counter, nil)
	if err != nil {
		return 0, err
	}
	defer unlock()
	number, err := highestNumber(resultDir)
	if err != nil {
		return 0, err
	}
	if text, err := os.ReadFile(counter); err == nil {
		counted, _ := strconv.Atoi(strings.TrimSpace(string(text)))
		number = max(number, counted)
	}
	for {
		number++
		log, err := os.OpenFile(RunFile(resultDir, number, "log"), os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o666)
		if errors.Is(err, fs.ErrExist) {
			continue
		}
		if err != nil {
			return 0, err
		}
		return number, errors.Join(log.Close(), os.WriteFile(counter, fmt.Appendf(nil, "%03d\n", number), 0o666))
	}
}

// highestNumber reads NNN from names such as hpc2021.007.log and open.007.rsf.
func highestNumber(resultDir string) (int, error) {
	entries, err := os.ReadDir(resultDir)
	highest := 0
	for _, entry := range entries {
		if parts := strings.SplitN(entry.Name(), ".", 3); len(parts) == 3 && len(parts[1]) >= 3 && len(parts[1]) <= 6 {
			number, _ := strconv.Atoi(parts[1])
			highest = max(highest, number)
		}
	}
	return highest, err
}
