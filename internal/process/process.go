// Package process runs one shell command, times it from spawn to exit on the
// monotonic clock, and ends its whole process tree when it must stop early.
package process

import (
	"context"
	"errors"
	"os"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/runhpc/runhpc/internal/shell"
)

// A Command is shell text with all that it needs to run. A nil file is closed in the command.
type Command struct {
	Text                  string
	Dir                   string
	Environ               shell.Environ
	Stdin, Stdout, Stderr *os.File
	// Extra are open in the command as descriptors 3 and up.
	Extra []*os.File
	// Timeout of 0 means none.
	Timeout time.Duration
	// KeepBackground lets what the command leaves running, such as a monitor, live on.
	KeepBackground bool
	// Launches marks a command whose failure may strand ranks in process groups of their own. They are ended.
	Launches bool
}

var errTimedOut = errors.New("timed out")

// Run waits for the command. If ctx ends first, it ends the process tree and returns ctx's cause.
func Run(ctx context.Context, c Command) (Outcome, error) {
	if ctx.Err() != nil {
		return Outcome{}, context.Cause(ctx)
	}
	adoptOrphans()
	// The signal for a parent's death follows the thread that forked.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()

	attributes := &os.ProcAttr{
		Dir:   c.Dir,
		Env:   c.Environ.With("PWD=" + c.Dir),
		Files: append([]*os.File{c.Stdin, c.Stdout, c.Stderr}, c.Extra...),
		Sys:   processAttributes(),
	}
	interpreter := shellFor(c.Environ)
	limited := ctx
	if c.Timeout > 0 {
		var cancel context.CancelFunc
		limited, cancel = context.WithTimeoutCause(ctx, c.Timeout, errTimedOut)
		defer cancel()
	}

	start := time.Now()
	process, err := spawnCommand(interpreter, c.Text, attributes)
	if err != nil {
		return Outcome{}, err
	}
	ended := make(chan struct{})
	stopWatching := context.AfterFunc(limited, func() {
		endTree(process.Pid)
		close(ended)
	})
	state, err := process.Wait()
	outcome := Outcome{Elapsed: time.Since(start)}

	cutShort := !stopWatching()
	switch {
	case cutShort:
		<-ended
	case c.KeepBackground:
		spareBackground(process.Pid)
	case c.Launches && err == nil && !state.Success(), syscall.Kill(-process.Pid, 0) == nil:
		// A straggler would disturb the next timing, or write into the next iteration's output.
		endTree(process.Pid)
	}
	forget(process.Pid)
	if err != nil {
		return outcome, err
	}
	outcome.Status = state.Sys().(syscall.WaitStatus)
	if cutShort && ctx.Err() != nil {
		return outcome, context.Cause(ctx)
	}
	outcome.TimedOut = cutShort
	return outcome, nil
}

// spawnCommand starts a path with plain arguments itself, which keeps a shell's
// start-up out of the time. If that fails, the shell runs it or says why not.
func spawnCommand(interpreter, text string, attributes *os.ProcAttr) (*os.Process, error) {
	words := strings.Split(text, " ")
	if strings.Contains(words[0], "/") && !strings.Contains(words[0], "=") && shell.Join(words) == text {
		if started, err := spawn(words[0], words, attributes); err == nil {
			return started, nil
		}
	}
	return spawn(interpreter, []string{"sh", "-c", text}, attributes)
}

// shellFor gives /bin/sh, unless the caller has exported bash functions such as module, which
// dash would drop. Bash then runs under the name sh, which is what /bin/sh is on most clusters.
func shellFor(environ shell.Environ) string {
	if slices.ContainsFunc(environ, func(entry string) bool { return strings.HasPrefix(entry, "BASH_FUNC_") }) {
		if bash, found := environ.LookPath("/bin/bash"); found {
			return bash
		}
	}
	return "/bin/sh"
}
