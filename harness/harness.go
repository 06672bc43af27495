// Package harness carries out a [plan.Plan]: it builds, sets up run folders,
// runs and validates the iterations in SPEC's order, and hands over a Result
// for each group. Nothing is built or copied while a command is being timed.
package harness

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/runhpc/runhpc/harness/build"
	"github.com/runhpc/runhpc/harness/journal"
	"github.com/runhpc/runhpc/harness/plan"
	"github.com/runhpc/runhpc/harness/probe"
	"github.com/runhpc/runhpc/harness/result"
	"github.com/runhpc/runhpc/internal/diag"
	"github.com/runhpc/runhpc/internal/process"
	"github.com/runhpc/runhpc/internal/workdir"
)

// A Run is one execution of a plan.
type Run struct {
	Plan *plan.Plan
	// Late has the log's number and name.
	Late plan.Late
	// Executable is this program.
	Executable string
	// Journal is nil for an action that gives no results. What it holds already is not run again.
	Journal *journal.Journal
	// Emit may be called from several goroutines.
	Emit func(result.Event)
	// Report writes a group's result, be it whole or cut short.
	Report func(*plan.Group, *result.Result) error

	locker      workdir.Locker
	digests     build.Digests
	executables build.Executables
	hashes      journal.Hashes
	failed      bool
}

// A Refusal is what stopped a run before it compiled or ran anything.
type Refusal struct{ Problems diag.List }

func (r Refusal) Error() string { return r.Problems[0].Error() }

var (
	// ErrFailed says that a benchmark did not build, run or validate. Events have told why.
	ErrFailed = errors.New("a benchmark failed")
	// errStopped ends the run at a failure.
	errStopped = errors.New("stopped at a failure")
)

// Execute does the plan's work. If ctx ends, it reports what had finished and returns the cause.
func (r *Run) Execute(ctx context.Context) error {
	r.locker = workdir.Locker{Off: !r.Plan.Locking}
	defer func() { r.executables.Close() }()
	err := r.execute(ctx)
	if ctx.Err() != nil {
		process.EndBackground()
	}
	if err != nil && !errors.Is(err, errStopped) {
		return err
	}
	if r.Journal != nil {
		if err := r.Journal.AddComplete(); err != nil {
			return err
		}
	}
	if r.failed {
		return ErrFailed
	}
	return nil
}

func (r *Run) execute(ctx context.Context) error {
	builder := &build.Builder{Plan: r.Plan, Locker: r.locker, Late: r.Late, Emit: r.Emit, Digests: &r.digests, CPU: probe.CPU}
	if r.Plan.Action == plan.BuildSetup {
		r.say("Setting Up Build Directories")
		return builder.SetUp(ctx)
	}
	if err := r.hashSuites(); err != nil {
		return err
	}
	if r.Plan.Action.Compiles() {
		if err := r.build(ctx, builder); err != nil {
			return err
		}
	}
	stopped := r.failed && !r.Plan.IgnoreErrors
	if !stopped {
		r.announceSchedule()
	}
	for _, group := range r.Plan.Groups {
		if err := r.runGroup(ctx, group, stopped); err != nil {
			return err
		}
	}
	return nil
}

func (r *Run) build(ctx context.Context, builder *build.Builder) error {
	if r.Journal != nil {
		builder.Required = r.Journal.Executables
	}
	r.say("Compiling Binaries")
	var problems diag.List
	var err error
	if r.executables, problems, err = builder.Run(ctx); err != nil {
		return err
	}
	if problems.HasErrors() {
		return Refusal{problems}
	}
	for _, problem := range problems {
		r.Emit(result.Message{To: result.Alarm, Text: problem.Render()})
	}
	var failures []string
	for _, b := range r.Plan.Builds {
		if exe := r.executables[b]; len(exe.Errors) == 0 {
			r.hashes.Executables[b.Exe] = exe.ExeHash
		} else {
			failures = append(failures, fmt.Sprintf("%s(%s; CE)", b.Benchmark, b.Tune))
		}
	}
	if r.failed = len(failures) > 0; r.failed {
		r.say("Build errors: %s", strings.Join(failures, ", "))
	}
	if r.Journal == nil {
		return nil
	}
	return r.Journal.AddHashes(r.hashes)
}

func (r *Run) announceSchedule() {
	if !r.Plan.Action.Runs() {
		return
	}
	var scheduled result.Scheduled
	for _, group := range r.Plan.Groups {
		for _, t := range r.turns(group) {
			if _, done := r.recorded(group, t); !done {
				job := group.Jobs[t.job]
				scheduled.Runs = append(scheduled.Runs, result.ScheduledRun{Subject: job.Subject, Reference: job.Workload.RefTime})
			}
		}
	}
	r.Emit(scheduled)
}

func (r *Run) say(format string, args ...any) {
	r.Emit(result.Message{Text: fmt.Sprintf(format, args...)})
}

// hook runs one of the config's untimed commands. A failure is a warning.
func (r *Run) hook(ctx context.Context, hook plan.Hook, late plan.Late, c process.Command) error {
	if hook.Command == "" {
		return nil
	}
	c.Text = hook.Command.Fill(late)
	r.Emit(result.Message{To: result.Tee, Text: hook.Name + ": " + c.Text})
	warning, err := process.Hook(ctx, hook.Name, c)
	r.warn(warning)
	return err
}

func (r *Run) warn(warning string) {
	if warning != "" {
		r.Emit(result.Message{To: result.Alarm, Text: warning})
	}
}
