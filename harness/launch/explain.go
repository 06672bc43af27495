package launch

import (
	"fmt"
	"io"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"
	"syscall"

	"github.com/runhpc/runhpc/internal/process"
	"github.com/runhpc/runhpc/internal/textfile"
)

const (
	excerptBytes = 32 << 10
	linesShown   = 4
	lineWidth    = 300
)

var alarming = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)\b(errors?|fatal|abort\w*|fail\w*|not found|no such|denied|cannot|can't|unable|not enough|segmentation|killed)\b`)
})

// Explain says why a command failed, with the cause first. messages are the
// files in which it may have said so, in the order in which to look.
func (inv Invocation) Explain(outcome process.Outcome, messages ...string) []string {
	cause := outcome.String()
	if outcome.TimedOut {
		cause = fmt.Sprintf("timed out after %g s", inv.Timeout.Seconds())
	}
	lines := []string{cause}
	if said := inv.complaint(append(messages, inv.Stderr)); len(said) > 0 {
		lines = append([]string{cause + ": " + said[0]}, said[1:]...)
	} else if printed := excerpt(inv.path(inv.Stdout)); len(printed) > 0 {
		if i := slices.IndexFunc(printed, alarming().MatchString); i >= 0 && !outcome.TimedOut {
			lines[0] += ": " + printed[i]
		} else {
			lines = append(lines, "its last output was: "+printed[len(printed)-1])
		}
	}
	if outcome.TimedOut {
		return append(lines, "hint: raise timeout if the benchmark was only slow")
	}
	if hint := hints[outcome.Signal()]; hint != "" {
		lines = append(lines, "hint: "+hint)
	}
	signal := 0
	if outcome.Status.Signaled() {
		signal = int(outcome.Signal())
	}
	return append(lines, fmt.Sprintf("copy 0 non-zero return code (exit code=%d, signal=%d)", max(outcome.Status.ExitStatus(), 0), signal))
}

var hints = map[syscall.Signal]string{
	syscall.SIGSEGV: "a small stack is a common cause: try `ulimit -s unlimited` before the run, and a larger OMP_STACKSIZE",
	syscall.SIGILL:  "the executable may be built for another CPU than this one",
	syscall.SIGKILL: "the system may have run out of memory",
	syscall.SIGXFSZ: "a file outgrew `ulimit -f`",
}

// complaint picks the lines that best say what went wrong, from the first file that has any.
func (inv Invocation) complaint(files []string) []string {
	for _, name := range files {
		lines := excerpt(inv.path(name))
		if len(lines) > linesShown {
			lines = lines[max(slices.IndexFunc(lines, alarming().MatchString), 0):]
		}
		if len(lines) > 0 {
			return lines[:min(len(lines), linesShown)]
		}
	}
	return nil
}

// excerpt gives the lines at both ends of a file, without blank ones and rules.
func excerpt(path string) []string {
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	// What can't be read is merely not quoted.
	data, _ := io.ReadAll(io.LimitReader(file, excerptBytes))
	if info, err := file.Stat(); err == nil && info.Size() > excerptBytes {
		tail, _ := io.ReadAll(io.NewSectionReader(file, max(excerptBytes, info.Size()-excerptBytes), excerptBytes))
		data = append(data, tail...)
	}
	var lines []string
	for line := range strings.Lines(string(data)) {
		if line = textfile.Printable(line, lineWidth); strings.Trim(line, "-=* ") != "" {
			lines = append(lines, line)
		}
	}
	return lines
}
