package harness

import (
	"context"
	"errors"
	"os"
	"slices"

	"github.com/runhpc/runhpc/harness/journal"
	"github.com/runhpc/runhpc/harness/plan"
	"github.com/runhpc/runhpc/harness/result"
	"github.com/runhpc/runhpc/internal/process"
)

// A turn is one iteration of a group's job. Both count from 0.
type turn struct{ job, iteration int }

// turns gives SPEC's order: each benchmark once, then each again, and all of base before peak.
func (r *Run) turns(group *plan.Group) []turn {
	var turns []turn
	for _, tune := range r.Plan.Tunes {
		for iteration := range r.Plan.Iterations {
			for i, job := range group.Jobs {
				if exe := r.executables[job.Build]; job.Tune == tune && !job.Skip && exe != nil && len(exe.Errors) == 0 {
					turns = append(turns, turn{i, iteration})
				}
			}
		}
	}
	return turns
}

func journalKey(group *plan.Group, t turn) journal.Key {
	job := group.Jobs[t.job]
	return journal.Key{Group: group.Name(), Benchmark: job.Benchmark, Tune: job.Tune, Number: t.iteration}
}

// recorded gives an iteration that finished before the run was resumed.
func (r *Run) recorded(group *plan.Group, t turn) (result.Iteration, bool) {
	if r.Journal == nil {
		return result.Iteration{}, false
	}
	iteration, done := r.Journal.Iterations[journalKey(group, t)]
	return iteration, done
}

// A groupRun is a group on its way to a Result.
type groupRun struct {
	*Run
	group  *plan.Group
	result *result.Result
	// folders parallels the group's jobs. An entry is nil until that job needs one.
	folders []*runFolder
}

// runGroup runs and reports one group. When stopped, it only reports.
func (r *Run) runGroup(ctx context.Context, group *plan.Group, stopped bool) error {
	if r.Journal != nil {
		if correct, reported := r.Journal.Reported[group.Name()]; reported {
			return r.goOn(correct)
		}
	}
	g := &groupRun{Run: r, group: group, result: r.startResult(group), folders: make([]*runFolder, len(group.Jobs))}
	var err error
	if !stopped && r.Plan.Action != plan.Report {
		err = g.run(ctx)
		g.releaseFolders()
	}
	if !r.Plan.Action.Reports() {
		return err
	}
	finished := err == nil || errors.Is(err, errStopped)
	if !finished {
		g.result.Interrupted = err.Error()
	}
	g.applyBasepeak()
	r.Emit(result.GroupFinished{Result: g.result})
	if reportErr := r.Report(group, g.result); reportErr != nil {
		if finished {
			return reportErr
		}
		return errors.Join(err, reportErr)
	}
	if finished && r.Journal != nil {
		if err := r.Journal.AddReported(group.Name(), g.result.Validity().Correct()); err != nil {
			return err
		}
	}
	return err
}

// goOn notes whether something was correct, and stops the run at a failure unless errors are ignored.
func (r *Run) goOn(correct bool) error {
	r.failed = r.failed || !correct
	if !correct && !r.Plan.IgnoreErrors {
		return errStopped
	}
	return nil
}

func (r *Run) startResult(group *plan.Group) *result.Result {
	started := group.Result
	started.Suite.Hash = r.hashes.Suites[group.Name()]
	started.Benchmarks = slices.Clone(started.Benchmarks)
	for i, job := range group.Jobs {
		record := &started.Benchmarks[i]
		exe := r.executables[job.Build]
		if exe == nil {
			record.Build.Steps = job.Build.Steps
			continue
		}
		record.Build, record.Model = exe.Build, exe.Model
		if len(exe.Errors) > 0 {
			record.Iterations = []result.Iteration{{Status: result.CompileError, Errors: exe.Errors}}
		}
	}
	return &started
}

func (g *groupRun) run(ctx context.Context) error {
	turns := g.turns(g.group)
	// A resumed run that is cut short again must still report all that it has.
	pending := turns[:0:0]
	for _, t := range turns {
		iteration, done := g.recorded(g.group, t)
		if !done {
			pending = append(pending, t)
			continue
		}
		g.keep(t, iteration)
		if err := g.goOn(iteration.Status == result.Success); err != nil {
			return err
		}
	}
	if len(pending) == 0 {
		return nil
	}
	if !g.Plan.MinimizeRunDirs || !g.Plan.Action.Runs() {
		if err := g.setUpAll(ctx, pending); err != nil {
			return err
		}
	}
	if !g.Plan.Action.Runs() {
		return nil
	}
	g.say("Running Benchmarks")
	if err := g.groupHook(ctx, g.group.MonitorPre); err != nil {
		return err
	}
	var err error
	for _, t := range pending {
		if err = g.takeTurn(ctx, t); err != nil {
			break
		}
	}
	if ctx.Err() == nil {
		// After a failure too, monitors must be stopped.
		if hookErr := g.groupHook(ctx, g.group.MonitorPost); hookErr != nil {
			return hookErr
		}
	}
	return err
}

func (g *groupRun) keep(t turn, iteration result.Iteration) {
	record := &g.result.Benchmarks[t.job]
	record.Iterations = append(record.Iterations, iteration)
}

func (g *groupRun) groupHook(ctx context.Context, hook plan.Hook) error {
	if hook.Command == "" {
		return nil
	}
	dir, err := os.Getwd()
	if err != nil {
		return err
	}
	return g.hook(ctx, hook, g.Late, process.Command{Dir: dir, Environ: g.group.Environ})
}

// applyBasepeak reports base's numbers as peak's, unless that would hide a failure of the peak pass.
func (g *groupRun) applyBasepeak() {
	base := map[*plan.Job][]result.Iteration{}
	for i, job := range g.group.Jobs {
		record := &g.result.Benchmarks[i]
		base[job] = record.Iterations
		if status := record.Status(); job.Base != nil && (status == result.Success || status == result.NotRun) {
			record.Iterations = base[job.Base]
		}
	}
}
