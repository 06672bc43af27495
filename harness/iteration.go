package harness

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/runhpc/runhpc/benchspec"
	"github.com/runhpc/runhpc/harness/launch"
	"github.com/runhpc/runhpc/harness/plan"
	"github.com/runhpc/runhpc/harness/result"
	"github.com/runhpc/runhpc/harness/verify"
	"github.com/runhpc/runhpc/internal/diag"
	"github.com/runhpc/runhpc/internal/process"
	"github.com/runhpc/runhpc/internal/shell"
)

// signalLag is how long after a benchmark a scheduler's signal may reach us.
const signalLag = 250 * time.Millisecond

// takeTurn runs one iteration between its hooks.
func (g *groupRun) takeTurn(ctx context.Context, t turn) error {
	job := g.group.Jobs[t.job]
	folder, err := g.readyFolder(ctx, t.job)
	if err != nil {
		return err
	}
	late := g.late(folder, t.iteration)
	environ := job.Environ.With(job.Assignments(late)...)
	inFolder := process.Command{Dir: folder.Path, Environ: environ}
	if err := g.hook(ctx, job.MonitorPre, late, inFolder); err != nil {
		return err
	}
	if err := pause(ctx, job.Delay); err != nil {
		return err
	}

	iteration, outcome, err := g.iterate(ctx, t, late, environ)
	if err != nil {
		return err
	}
	stop := g.goOn(iteration.Status == result.Success)
	if outcome.Signal() == syscall.SIGINT {
		if stop = errStopped; g.Plan.IgnoreInterrupt {
			stop = nil
		}
	}
	if err := g.hook(ctx, job.MonitorPost, late, inFolder); err != nil {
		return err
	}
	if err := g.afterTurn(t.job, iteration); err != nil || stop != nil {
		return errors.Join(err, stop)
	}
	return pause(ctx, job.Delay)
}

// iterate runs and judges one iteration, and has it on disk before it returns.
func (g *groupRun) iterate(ctx context.Context, t turn, late plan.Late, environ shell.Environ) (result.Iteration, process.Outcome, error) {
	job, folder := g.group.Jobs[t.job], g.folders[t.job]
	g.Emit(result.IterationStarted{Subject: job.Subject, Number: t.iteration + 1})
	finished := result.IterationFinished{
		Subject: job.Subject, Number: t.iteration + 1, Benchmark: &g.result.Benchmarks[t.job],
		Unchecked: g.Plan.Action == plan.OnlyRun, Started: time.Now(), Folder: folder.Path,
	}
	iteration, outcome, err := g.measure(ctx, job, folder, late, environ)
	if err != nil {
		return iteration, outcome, err
	}
	if iteration.Status == result.Success && !finished.Unchecked {
		g.validate(job, folder, &iteration)
	}
	// A scheduler signals the whole job, so a failure may be our own interrupt. Some launchers even exit 0.
	if iteration.Status != result.Success && !outcome.TimedOut && !job.Fail {
		if err := pause(ctx, signalLag); err != nil {
			return iteration, outcome, err
		}
	}
	if outcome.Suspended {
		remark := fmt.Sprintf("%s: the run was suspended during iteration %d, whose time includes the pause", finished.Benchmark.ID(), finished.Number)
		g.result.Remarks = append(slices.Clip(g.result.Remarks), remark)
		g.warn("warning: " + remark)
	}
	g.keep(t, iteration)
	if err := g.settle(t, iteration); err != nil {
		return iteration, outcome, err
	}
	finished.Iteration = iteration
	g.Emit(finished)
	return iteration, outcome, nil
}

// measure runs the timed command. An iteration that ctx cuts short is not one that finished.
func (g *groupRun) measure(ctx context.Context, job *plan.Job, folder *runFolder, late plan.Late, environ shell.Environ) (iteration result.Iteration, outcome process.Outcome, err error) {
	if job.Fail {
		return result.Iteration{Status: result.RunError, Errors: []string{"the config sets fail or fail_run"}}, outcome, nil
	}
	invocation := launch.For(job, folder.Path, late)
	g.Emit(result.Message{To: result.Tee, Text: "    " + invocation.Command})
	if job.Wrapper.Command == "" {
		outcome, err = invocation.Run(ctx, environ)
	} else {
		var warning string
		late.Command = invocation.Inner(g.Executable)
		outcome, warning, err = invocation.RunWrapped(ctx, job.Wrapper.Command.Fill(late), environ)
		g.warn(warning)
	}
	if errors.Is(err, launch.ErrNotInvoked) {
		return result.Iteration{Status: result.RunError, Errors: []string{err.Error()}}, outcome, nil
	}
	if err != nil {
		return iteration, outcome, err
	}
	const microsecond = 1e6
	iteration = result.Iteration{Status: result.Success, Seconds: math.Round(outcome.Elapsed.Seconds()*microsecond) / microsecond}
	if !outcome.OK() {
		iteration.Status, iteration.WaitStatus = result.RunError, int(outcome.Status)
		iteration.Errors = invocation.Explain(outcome, job.Workload.Stderr)
	}
	return iteration, outcome, nil
}

func (g *groupRun) validate(job *plan.Job, folder *runFolder, iteration *result.Iteration) {
	// CheckLimits has refused the run if there are any problems.
	limits, _ := limitsOf(job)
	verdict := verify.Run(verify.Check{
		Dir: folder.Path, Stdout: job.Workload.Stdout, Checks: job.Workload.Checks,
		Expected: func(name string) (benchspec.File, error) { return job.Spec.Expected(job.Size, name) },
		Ranks:    job.Ranks, DiffLines: job.DiffLines, Limits: limits,
	})
	if len(verdict.Compared) > 0 {
		g.Emit(result.Message{To: result.LogOnly, Text: strings.Join(verdict.Compared, "\n")})
	}
	iteration.Status, iteration.Errors = verdict.Status, verdict.Errors
	iteration.Timer, iteration.RanksSeen, iteration.Metrics = verdict.Timer, verdict.RanksSeen, verdict.Metrics
}

// settle makes an iteration outlive this process.
func (g *groupRun) settle(t turn, iteration result.Iteration) error {
	if iteration.Status != result.Success {
		if err := g.folders[t.job].MarkFailed(); err != nil {
			return err
		}
	}
	if g.Journal == nil {
		return nil
	}
	return g.Journal.AddIteration(journalKey(g.group, t), iteration)
}

// limitsOf reads the limits that bear on a job's metrics.
func limitsOf(job *plan.Job) ([]verify.Limit, diag.List) {
	var limits []verify.Limit
	var problems diag.List
	for _, written := range job.Limits {
		limit, err := verify.ParseLimit(written.Metric, written.Text)
		if err != nil {
			problems.Add(diag.Errorf(written.At, "%v", err))
		} else if verify.Measures(job.Workload.Checks, written.Metric) {
			limits = append(limits, limit)
		}
	}
	return limits, problems
}

func pause(ctx context.Context, length time.Duration) error {
	if length == 0 {
		return nil
	}
	select {
	case <-ctx.Done():
		return context.Cause(ctx)
	case <-time.After(length):
		return nil
	}
}
