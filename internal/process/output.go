package process

import (
	"context"
	"io"
	"os"
)

// maxCaptured bounds what is kept of a command's output.
const maxCaptured = 1 << 20

// Output runs the command and returns what it printed: standard output, and
// standard error too unless the command has a file for that.
func Output(ctx context.Context, c Command) (string, Outcome, error) {
	// A file, unlike a pipe, can't be held open against us by a daemon that the command starts.
	file, err := os.CreateTemp("", "runhpc")
	if err != nil {
		return "", Outcome{}, err
	}
	defer file.Close()
	if err := os.Remove(file.Name()); err != nil {
		return "", Outcome{}, err
	}
	c.Stdout = file
	if c.Stderr == nil {
		c.Stderr = file
	}
	outcome, err := Detached(ctx, c)
	if err != nil {
		return "", outcome, err
	}
	text, err := io.ReadAll(io.NewSectionReader(file, 0, maxCaptured))
	return string(text), outcome, err
}

// Detached is [Run] with nothing to read on standard input.
func Detached(ctx context.Context, c Command) (Outcome, error) {
	null, err := os.Open(os.DevNull)
	if err != nil {
		return Outcome{}, err
	}
	defer null.Close()
	c.Stdin = null
	return Run(ctx, c)
}
