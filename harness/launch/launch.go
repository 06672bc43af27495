// Package launch runs the one timed command of an iteration, with its files
// attached, and explains a failure from what the command left behind.
package launch

import (
	"context"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"
	"time"

	"github.com/runhpc/runhpc/harness/plan"
	"github.com/runhpc/runhpc/internal/process"
	"github.com/runhpc/runhpc/internal/shell"
)

// An Invocation is a timed command. Its files are named relative to Dir.
type Invocation struct {
	Command string `json:"command"`
	Dir     string `json:"dir"`
	// Stdin is "" for a closed standard input.
	Stdin   string        `json:"stdin"`
	Stdout  string        `json:"stdout"`
	Stderr  string        `json:"stderr"`
	Timeout time.Duration `json:"timeout"`
}

// emptyInput is what no_input_handler = zero reads.
const emptyInput = "spec_empty_file"

// For gives the invocation of one of a job's iterations in a run folder.
func For(j *plan.Job, dir string, late plan.Late) Invocation {
	inv := Invocation{
		Command: j.Launch.Fill(late), Dir: dir, Timeout: j.Timeout,
		Stdin: j.Workload.Stdin, Stdout: j.Workload.Stdout, Stderr: j.Workload.Stderr,
	}
	if j.Redirected {
		inv.Stdin, inv.Stdout, inv.Stderr = "", "speccmds.stdout", "speccmds.err"
	}
	if inv.Stdin == "" && j.NoInput == "null" {
		inv.Stdin = os.DevNull
	} else if inv.Stdin == "" && j.NoInput != "close" {
		inv.Stdin = emptyInput
	}
	return inv
}

// Shell gives the command with its redirections, ready to paste.
func (inv Invocation) Shell() string {
	input := "0<&-"
	if inv.Stdin != "" {
		input = "< " + shell.Quote(inv.Stdin)
	}
	command := inv.Command
	if script, err := shell.Inspect(command); err == nil && !script.IsSimple {
		command = "( " + command + "\n)"
	}
	return command + " " + input + " > " + shell.Quote(inv.Stdout) + " 2>> " + shell.Quote(inv.Stderr)
}

func (inv Invocation) path(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(inv.Dir, name)
}

// Run times the command. It opens the files first, so that only the command is timed.
func (inv Invocation) Run(ctx context.Context, environ shell.Environ) (outcome process.Outcome, err error) {
	c := process.Command{Text: inv.Command, Dir: inv.Dir, Environ: environ, Timeout: inv.Timeout, Launches: true}
	if inv.Stdin != "" {
		mode := os.O_RDONLY
		if inv.Stdin == emptyInput {
			mode |= os.O_CREATE
		}
		if c.Stdin, err = os.OpenFile(inv.path(inv.Stdin), mode, 0o666); err != nil {
			return outcome, err
		}
		defer c.Stdin.Close()
	}
	if c.Stdout, err = process.Append(inv.path(inv.Stdout)); err != nil {
		return outcome, err
	}
	defer c.Stdout.Close()
	if c.Stderr, err = process.Append(inv.path(inv.Stderr)); err != nil {
		return outcome, err
	}
	defer c.Stderr.Close()
	continued := make(chan os.Signal, 1)
	signal.Notify(continued, syscall.SIGCONT)
	outcome, err = process.Run(ctx, c)
	signal.Stop(continued)
	outcome.Suspended = len(continued) > 0
	return outcome, err
}
