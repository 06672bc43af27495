package plan

import (
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/runhpc/runhpc/internal/shell"
)

// isSplit spots a launcher whose options, or whose $command, went into the next command.
func (c command) isSplit() bool {
	calls := c.script.Calls
	for i := 1; i < len(calls); i++ {
		before, words := calls[i-1].Words, calls[i].Words
		if len(words) > 0 && (words[0] == commandWord || strings.HasPrefix(words[0], "-")) &&
			slices.ContainsFunc(before, isLauncher) && !slices.Contains(before, commandWord) {
			return true
		}
	}
	return false
}

// leavesRunning spots a benchmark that is started with "&" as the last thing the command does.
func (c command) leavesRunning() bool {
	return slices.ContainsFunc(c.script.Abandoned, func(call shell.Call) bool {
		return slices.Contains(call.Words, commandWord)
	})
}

func isLauncher(word string) bool {
	name, _, _ := strings.Cut(filepath.Base(word), ".")
	return slices.Contains([]string{"mpirun", "mpiexec", "srun", "aprun", "orterun", "prterun", "ibrun"}, name)
}

func (c command) launcher() string {
	for _, call := range c.script.Calls {
		if slices.Index(call.Words, commandWord) > 0 {
			return call.Words[0]
		}
	}
	return ""
}

// ranksNamed gives the rank count that a launcher is told in so many words.
func (c command) ranksNamed() (ranks int, named bool) {
	for _, call := range c.script.Calls {
		start := slices.IndexFunc(call.Words, isLauncher)
		if start < 0 || !slices.Contains(call.Words, commandWord) || slices.Contains(call.Words, ":") {
			continue
		}
		for i := start + 1; i < len(call.Words)-1; i++ {
			word := call.Words[i]
			if slices.Contains([]string{"-n", "-np", "--np", "--ntasks"}, word) {
				word = "-n" + call.Words[i+1]
			}
			if count, isCount := strings.CutPrefix(strings.Replace(word, "--ntasks=", "-n", 1), "-n"); isCount {
				if ranks, err := strconv.Atoi(count); err == nil {
					return ranks, true
				}
			}
		}
	}
	// With nothing in front of $command, there is one process.
	direct := slices.ContainsFunc(c.script.Calls, func(call shell.Call) bool { return slices.Index(call.Words, commandWord) == 0 })
	return 1, direct && c.launcher() == ""
}
