package batch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/runhpc/runhpc/internal/process"
	"github.com/runhpc/runhpc/internal/shell"
	"github.com/runhpc/runhpc/internal/textfile"
)

// A State is where a job stands.
type State int

// The states from Exited on are final.
const (
	Pending State = iota
	Running
	// Exited says that the script came to an end, well or not.
	Exited
	Cancelled
	TimedOut
	NodeLost
	// Killed is for any other act of the scheduler, which the Detail names.
	Killed
	// Forgotten says that the scheduler no longer knows the job, or how it ended.
	Forgotten
)

// Ended reports whether the job is over.
func (s State) Ended() bool { return s >= Exited }

// CutShort reports whether the job was ended from outside.
func (s State) CutShort() bool { return s > Exited && s < Forgotten }

// A Status is the scheduler's word on a job.
type Status struct {
	State State
	// Detail is why the job waits, or how it ended. It may be "".
	Detail string
}

// A Client talks to a scheduler about the job whose script is in Folder.
type Client struct {
	Job     Job
	Folder  string
	Environ shell.Environ
}

// commandTimeout leaves room for a busy controller.
const commandTimeout = 2 * time.Minute

// An asker runs a scheduler's command. It returns what that printed even with an error.
type asker func(words ...string) (string, error)

// asker's commands outlast ctx: a submission that is cut short could leave a job that nobody knows of.
func (c Client) asker(ctx context.Context, environ shell.Environ) asker {
	return func(words ...string) (string, error) {
		text, outcome, err := process.Output(context.WithoutCancel(ctx), process.Command{
			Text: shell.Join(words), Dir: c.Folder, Environ: environ, Timeout: commandTimeout, KeepBackground: true,
		})
		if text = strings.TrimSpace(text); err == nil && !outcome.OK() {
			err = fmt.Errorf("%s (%s: %s)", quoted(text), words[0], outcome)
		}
		return text, err
	}
}

func quoted(output string) string {
	const width = 600
	return textfile.Printable(strings.ReplaceAll(output, "\n", "; "), width)
}

// unfiltered drops the user's defaults for squeue and scancel, which could hide the job from them.
func (c Client) unfiltered() shell.Environ {
	return slices.DeleteFunc(slices.Clone(c.Environ), func(entry string) bool {
		return strings.HasPrefix(entry, "SQUEUE_") || strings.HasPrefix(entry, "SCANCEL_")
	})
}

// Submit queues the script. Remarks are whatever else the scheduler said.
func (c Client) Submit(ctx context.Context) (id string, remarks []string, err error) {
	b := c.Job.Scheduler.backend()
	// What PBS said of an earlier job must not be taken for this one's fate.
	if err := cmp.Or(c.remove(pbsOutputFile), c.leaveEnvironment()); err != nil {
		return "", nil, err
	}
	text, err := c.asker(ctx, c.Environ.Without(b.overriding(c.Job)...))(b.submitCommand()...)
	if err != nil {
		return "", nil, errors.Join(err, c.DropEnvironment())
	}
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); b.isID(line) {
			id = line
		} else if line != "" {
			remarks = append(remarks, quoted(line))
		}
	}
	if id == "" {
		return "", nil, fmt.Errorf("%s gave no job number, but said %q", c.Job.Scheduler.Program(), quoted(text))
	}
	return id, remarks, nil
}

// Status asks about a job. An error says nothing about the job itself.
func (c Client) Status(ctx context.Context, id string) (Status, error) {
	return c.Job.Scheduler.backend().status(c.asker(ctx, c.unfiltered()), id, c.Folder)
}

// Cancel asks the scheduler to end a job.
func (c Client) Cancel(ctx context.Context, id string) error {
	_, err := c.asker(ctx, c.unfiltered())(c.Job.Scheduler.backend().cancelCommand(id)...)
	return err
}

// Number gives the part of a job's id that every command spells alike.
func Number(id string) string {
	return id[:len(id)-len(strings.TrimLeft(id, "0123456789"))]
}

// isNumbered reports whether a line is a number, with perhaps one word after the separator.
func isNumbered(line, separator string) bool {
	number, _, _ := strings.Cut(line, separator)
	return number != "" && Number(number) == number && !strings.ContainsAny(line, " \t")
}
