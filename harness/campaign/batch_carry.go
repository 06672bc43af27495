package campaign

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/runhpc/runhpc/cfgparse"
	"github.com/runhpc/runhpc/cfgparse/option"
	"github.com/runhpc/runhpc/harness/batch"
	"github.com/runhpc/runhpc/harness/plan"
	"github.com/runhpc/runhpc/internal/diag"
)

var errOutOfTime = errors.New("the job's time limit")

// RunJob is what a job's script calls. It does what is left of the work in a job's folder, and never submits.
func (c *Caller) RunJob(ctx context.Context, folder string) error {
	o, err := readOrder(c.absolute(folder))
	if err != nil {
		return err
	}
	if o.Job == nil || !c.inJob() {
		return diag.Errorf(diag.Place{}, "--job is for the script of a batch job, and this is not one").WithHint("to finish %s: %s", o, o.Resume)
	}
	if c, err = c.as(o.Dir, o.SPEC); err != nil {
		return err
	}
	if o.Job.Walltime > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, o.Job.WorkingTime(), errOutOfTime)
		defer cancel()
	}
	return c.carryOut(ctx, o)
}

// resumeOrder follows an order's job if that is alive. Otherwise it submits the rest, or inside a job just runs it.
func (c *Caller) resumeOrder(ctx context.Context, folder string, changes option.Line) ([]Reported, error) {
	o, err := readOrder(folder)
	if err != nil {
		return nil, err
	}
	if e, _ := o.ending(); o.JobID != "" && e.Complete && e.Outcome == failed {
		// Nobody may have followed the job. If the scheduler can't be asked, the failure stands.
		status, _ := c.client(o).Status(ctx, o.JobID)
		if err := o.discountLastFailures(status); err != nil {
			return nil, err
		}
	}
	if e, _ := o.ending(); e.Complete {
		c.printf("Nothing is left of %s, which %s\n", o, e.Outcome)
		reported, err := o.results(e.err())
		for _, r := range reported {
			c.printf("    %s\n", r.Path)
		}
		return reported, err
	}
	if c, err = c.as(o.Dir, o.SPEC); err != nil {
		return nil, err
	}
	if o.Job != nil && !c.inJob() {
		if err := c.resubmit(ctx, o, changes); err != nil {
			return nil, err
		}
		return c.await(ctx, o, changes.Bool("detach"))
	}
	if err := refuseJobOptions(changes, "no job is submitted, since the rest runs here"); err != nil {
		return nil, err
	}
	if err := c.mayRunHere(ctx, o); err != nil {
		return nil, err
	}
	return o.results(c.carryOut(ctx, o))
}

func (c *Caller) mayRunHere(ctx context.Context, o *order) error {
	if o.InJob && !c.inJob() {
		return diag.Errorf(diag.Place{}, "%s was started inside a job, and this is not one", o).WithHint("resume it in a job of the same size")
	}
	if o.JobID == "" || batch.Number(o.JobID) == batch.Number(c.realJob().ID) {
		return nil
	}
	// The lock stops a job that is running, so a scheduler that can't be reached from here need not stop us.
	status, err := c.client(o).Status(ctx, o.JobID)
	if err == nil && !status.State.Ended() {
		return fmt.Errorf("%s is still in the hands of job %s; cancel that first", o, o.JobID)
	}
	// That job's fate has no bearing on what follows.
	o.JobID = ""
	return cmp.Or(o.discountLastFailures(status), o.save())
}

// resubmit does nothing if the last job is still queued or running.
func (c *Caller) resubmit(ctx context.Context, o *order, changes option.Line) error {
	unlock, err := o.lock("submit")
	if err != nil {
		return err
	}
	defer unlock()
	// Another resume may have submitted since the order was read.
	if err := readRecord(o.file(orderFile), o); err != nil {
		return err
	}
	if o.JobID != "" {
		status, err := c.client(o).Status(ctx, o.JobID)
		if err != nil {
			return fmt.Errorf("can't tell whether job %s is still alive: %w", o.JobID, err)
		}
		if !status.State.Ended() || o.complete() {
			if err := refuseJobOptions(changes.Without("detach"), "job "+o.JobID+" has not ended"); err != nil {
				return err
			}
			c.printf("Job %s still has %s in hand\n", o.JobID, o)
			return nil
		}
		e, _ := o.ending()
		c.printf("Job %s %s\n", o.JobID, whyEnded(status, e))
		if err := o.discountLastFailures(status); err != nil {
			return err
		}
	}
	// It may have been resumed inside a job of the user's.
	running, err := o.lock("run")
	if err != nil {
		return err
	}
	running()
	config, _ := cfgparse.Load(cfgparse.Input{Overrides: overridesOf(changes)})
	if err := c.refuseErrors(amendJob(o.Job, config.Header())); err != nil {
		return err
	}
	return c.submit(ctx, o)
}

// carryOut runs the unfinished points here, and leaves an ending.
func (c *Caller) carryOut(ctx context.Context, o *order) error {
	unlock, err := o.lock("run")
	if err != nil {
		return err
	}
	defer unlock()
	if e, _ := o.ending(); e.Complete {
		return e.err()
	}
	if err := o.forgetEnding(); err != nil {
		return err
	}
	e, err := c.runPoints(ctx, o)
	if !e.Complete {
		c.warnf("To finish %s: %s", o, o.Resume)
	}
	return errors.Join(err, writeRecord(o.file(endingFile), e, 0o666))
}

// runPoints goes on after a point whose benchmarks failed: the others are still worth having.
func (c *Caller) runPoints(ctx context.Context, o *order) (ending, error) {
	e := ending{Outcome: succeeded, Complete: true}
	for i := range o.Points {
		complete, err := c.runPoint(ctx, o, i)
		switch {
		case complete && err != nil:
			e.Outcome = failed
		case complete:
		case errors.Is(context.Cause(ctx), errOutOfTime):
			return ending{Outcome: outOfTime}, ErrFailed
		case ctx.Err() != nil:
			return ending{Outcome: signalled, Signal: context.Cause(ctx).Error()}, context.Cause(ctx)
		case errors.Is(err, ErrFailed):
			return ending{Outcome: failed}, err
		default:
			c.explain(err)
			return ending{Outcome: refused}, ErrRefused
		}
	}
	if o.isSweep() {
		if err := c.showScaling(o); err != nil {
			c.explain(err)
			e.Outcome = failed
		}
	}
	return e, e.err()
}

// explain shows an error now, since whoever follows a job stops reading at its ending.
func (c *Caller) explain(err error) {
	if err != nil && !errors.Is(err, ErrRefused) && !errors.Is(err, ErrFailed) {
		c.diagnose(diag.List{diag.From(err, diag.Place{})})
	}
}

func (c *Caller) runPoint(ctx context.Context, o *order, i int) (complete bool, err error) {
	pt := o.Points[i]
	before, err := pt.progress()
	if err != nil {
		return false, err
	}
	if before.Complete {
		if slices.Contains(slices.Collect(maps.Values(before.Reported)), false) {
			return true, ErrFailed
		}
		return true, nil
	}
	if o.isSweep() {
		c.printf("\n%s\n", o.pointTitle(i))
	}
	p, err := c.replan(ctx, o, pt)
	if err != nil {
		return false, err
	}
	// With no iteration to keep, this is a whole run in one sitting, and so may be reportable.
	if len(before.Iterations) > 0 {
		_, err = c.goOn(ctx, p, pt.Number, before.Header)
	} else {
		err = c.beginPoint(ctx, o, pt, p)
	}
	if p.plan.Action != plan.Validate {
		return err == nil || errors.Is(err, ErrFailed), err
	}
	after, readErr := pt.progress()
	return after.Complete, errors.Join(err, readErr)
}

func (c *Caller) beginPoint(ctx context.Context, o *order, pt *point, p *planned) error {
	if changes := changedFacts(pt.Facts, factsOf(p)); len(changes) > 0 {
		p.problems.Add(diag.Warnf(diag.Place{}, "here the run differs from what was checked: %s", strings.Join(changes, "; ")))
	}
	// The others have been rebuilt already. A build that fails is tried again, and reported, by the run.
	if p.plan.Rebuild {
		late := slices.DeleteFunc(slices.Clone(p.plan.Builds), func(b *plan.Build) bool { return !slices.Contains(pt.Late, b.Exe) })
		if err := c.buildSome(ctx, p, pt.Number, late); err != nil && !errors.Is(err, ErrFailed) {
			return err
		}
		p.plan.Rebuild = false
	}
	e := c.newExecution(p, pt.Number, pt.Remarks)
	e.header.Order = o.folder
	_, err := e.begin(ctx)
	return err
}

func (o *order) pointTitle(i int) string {
	return fmt.Sprintf("Point %d of %d: %s", i+1, len(o.Points), o.Points[i].Name)
}
