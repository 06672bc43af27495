package campaign

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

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
	if c, err = c.asSubmitter(o); err != nil {
		return err
	}
	if o.Job.Walltime > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, o.Job.WorkingTime(), errOutOfTime)
		defer cancel()
	}
	return c.carryOut(ctx, o)
}

// asSubmitter gives a job the folder and the environment from which it was submitted.
func (c *Caller) asSubmitter(o *order) (*Caller, error) {
	variables, err := c.client(o).TakeEnvironment()
	if err != nil {
		return nil, diag.From(err, diag.Place{}).WithHint("the script serves for one job; to submit another: %s", o.Resume)
	}
	// The host_ macros look along this process's own PATH.
	for _, entry := range variables {
		name, value, _ := strings.Cut(entry, "=")
		if err := os.Setenv(name, value); err != nil {
			return nil, err
		}
	}
	return c.withEnviron(c.Environ.With(variables...)).as(o.Dir, o.SPEC)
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
	if e.Complete {
		// A copy that stays only takes up room.
		_ = os.Remove(o.file(programFile))
	} else {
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
	remarks := pt.Remarks
	if changes := changedFacts(pt.Facts, factsOf(p)); len(changes) > 0 {
		remarks = append(slices.Clone(remarks), "It differs from what was checked: "+strings.Join(changes, "; ")+".")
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
	e := c.newExecution(p, pt.Number, remarks)
	e.header.Order = o.folder
	_, err := e.begin(ctx)
	return err
}

func (o *order) pointTitle(i int) string {
	return fmt.Sprintf("Point %d of %d: %s", i+1, len(o.Points), o.Points[i].Name)
}
