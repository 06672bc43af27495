package campaign

import (
	"context"
	"os"
	"strings"
	"time"

	"github.com/runhpc/runhpc/flags"
	"github.com/runhpc/runhpc/harness"
	"github.com/runhpc/runhpc/harness/plan"
	"github.com/runhpc/runhpc/harness/probe"
	"github.com/runhpc/runhpc/internal/diag"
	"github.com/runhpc/runhpc/internal/process"
	"github.com/runhpc/runhpc/internal/shell"
	"github.com/runhpc/runhpc/output"
)

// A planned is a plan with what it was made from, and what reports on it need.
type planned struct {
	*inputs
	plan       *plan.Plan
	formats    []output.Format
	flagsFiles []flags.File
}

// purpose says what a plan is for. Only a plan to run starts programs or fetches files.
type purpose int

const (
	toRun purpose = iota
	// toPreview makes what this machine lacks a warning.
	toPreview
	// toDiagnose lists all that would stop a run.
	toDiagnose
)

// makePlan adds the plan's problems to those of the inputs.
func (c *Caller) makePlan(ctx context.Context, in *inputs, why purpose) *planned {
	host := plan.Host{
		Top: c.top(), User: in.line.Text("username"), Executable: c.Executable, Cores: probe.Cores(), PID: os.Getpid(),
		Environ: c.Environ, Exists: exists, Tasks: probe.Allocation(c.Environ.Get).Tasks,
	}
	if host.User == "" {
		host.User = c.user()
	}
	input := plan.Input{
		Config: in.config, Library: in.library, Selections: in.selections, Host: host,
		StandIns: in.line.Bool("standins"), Preview: why == toPreview,
	}
	if why == toRun {
		input.Host.WithModules = func(modules []string) (shell.Environ, error) { return process.LoadModules(ctx, c.Environ, modules) }
		input.Ask = func(command string, environ shell.Environ) plan.Answer { return c.answerOf(ctx, command, environ) }
	}
	made, problems := plan.Make(input)
	in.problems.Add(problems...)
	p := &planned{inputs: in, plan: made}
	if made.Action == plan.Validate {
		in.problems.Add(harness.CheckValidation(made)...)
	}
	if made.Action.Reports() {
		for _, group := range made.Groups {
			if err := applyLook(in.line, &group.Result.Options); err != nil {
				in.problems.Add(diag.From(err, diag.Place{}))
			}
		}
		p.chooseFormats()
		c.describeFlags(ctx, p, why)
	}
	return p
}

func (p *planned) chooseFormats() {
	formats, notCarriedOut, err := output.ParseFormats(p.plan.Formats)
	if err != nil {
		p.problems.Add(diag.Errorf(p.plan.FormatsAt, "%v", err))
	}
	if len(notCarriedOut) > 0 {
		p.problems.Add(diag.Notef(p.plan.FormatsAt, "accepted, but not carried out: the format %s", strings.Join(notCarriedOut, ", ")))
	}
	p.formats = formats
}

// answerTimeout leaves room for Spack on a slow shared file system.
const answerTimeout = 5 * time.Minute

// answerOf runs a command that planning needs the outcome of.
func (c *Caller) answerOf(ctx context.Context, command string, environ shell.Environ) plan.Answer {
	text, outcome, err := process.Output(ctx, process.Command{Text: command, Dir: c.Dir, Environ: environ, Timeout: answerTimeout})
	if err != nil {
		return plan.Answer{Text: err.Error()}
	}
	return plan.Answer{Text: text, OK: outcome.OK()}
}
