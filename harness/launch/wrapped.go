package launch

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/runhpc/runhpc/internal/process"
	"github.com/runhpc/runhpc/internal/shell"
)

// A monitor_specrun_wrapper must not be timed, so what it wraps is another
// runhpc, which reads the request, does the timing and writes the outcome.
const (
	// InvokeCommand is that runhpc's subcommand.
	InvokeCommand = "invoke"
	requestFile   = "speccmds.json"
	outcomeFile   = "speccmds.out"
	// wrapperAllowance is how long a wrapper may outlast the timeout of what it wraps.
	wrapperAllowance = time.Minute
)

// Inner gives the $command of a wrapper.
func (inv Invocation) Inner(executable string) string {
	return shell.Join([]string{executable, InvokeCommand, inv.path(requestFile)})
}

// ErrNotInvoked says that a wrapper ended without running its $command to the end.
var ErrNotInvoked = errors.New("monitor_specrun_wrapper did not run its $command")

// RunWrapped runs a wrapper around [Invocation.Inner], and gives the outcome of the command inside.
func (inv Invocation) RunWrapped(ctx context.Context, wrapper string, environ shell.Environ) (outcome process.Outcome, warning string, err error) {
	if err := os.Remove(inv.path(outcomeFile)); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return outcome, "", err
	}
	if err := writeJSON(inv.path(requestFile), inv); err != nil {
		return outcome, "", err
	}
	// The request holds the command as it is, with any password.
	defer func() { _ = os.Remove(inv.path(requestFile)) }()
	c := process.Command{Text: wrapper, Dir: inv.Dir, Environ: environ}
	if inv.Timeout > 0 {
		c.Timeout = inv.Timeout + wrapperAllowance
	}
	if warning, err = process.Hook(ctx, "monitor_specrun_wrapper", c); err != nil {
		return outcome, "", err
	}
	if err = readJSON(inv.path(outcomeFile), &outcome); errors.Is(err, fs.ErrNotExist) {
		err = ErrNotInvoked
	}
	return outcome, warning, err
}

// Invoke carries out a request that [Invocation.RunWrapped] wrote.
func Invoke(ctx context.Context, request string, environ shell.Environ) error {
	var inv Invocation
	if err := readJSON(request, &inv); err != nil {
		return err
	}
	// A wrapper may run its command twice, as profilers do.
	if err := os.WriteFile(inv.path(inv.Stdout), nil, 0o666); err != nil {
		return err
	}
	outcome, err := inv.Run(ctx, environ)
	if err != nil {
		return err
	}
	return writeJSON(filepath.Join(inv.Dir, outcomeFile), outcome)
}

func writeJSON[T Invocation | process.Outcome](path string, value T) error {
	text, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return os.WriteFile(path, text, 0o666)
}

func readJSON[T Invocation | process.Outcome](path string, value *T) error {
	text, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	if err := json.Unmarshal(text, value); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}
