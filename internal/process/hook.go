package process

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
)

// Hook runs an untimed command, adding its output to NAME.out and NAME.err in
// its folder. It gives a warning if the command fails, and an error only if ctx ends.
func Hook(ctx context.Context, name string, c Command) (warning string, err error) {
	outcome, err := runHook(ctx, name, c)
	switch {
	case ctx.Err() != nil:
		return "", context.Cause(ctx)
	case err != nil:
		return fmt.Sprintf("warning: %s could not run: %v", name, err), nil
	case !outcome.OK():
		return fmt.Sprintf("warning: %s failed with %s; see %s.err", name, outcome, filepath.Join(c.Dir, name)), nil
	}
	return "", nil
}

func runHook(ctx context.Context, name string, c Command) (outcome Outcome, err error) {
	c.KeepBackground = true
	if c.Stdout, err = Append(filepath.Join(c.Dir, name+".out")); err != nil {
		return outcome, err
	}
	defer c.Stdout.Close()
	if c.Stderr, err = Append(filepath.Join(c.Dir, name+".err")); err != nil {
		return outcome, err
	}
	defer c.Stderr.Close()
	return Detached(ctx, c)
}

// Append opens a file as the shell's >> does.
func Append(path string) (*os.File, error) {
	return os.OpenFile(path, os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o666)
}
