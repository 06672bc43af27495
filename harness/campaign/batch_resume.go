package campaign

import (
	"cmp"
	"context"
	"fmt"

	"github.com/runhpc/runhpc/cfgparse"
	"github.com/runhpc/runhpc/cfgparse/option"
	"github.com/runhpc/runhpc/harness/batch"
	"github.com/runhpc/runhpc/internal/diag"
)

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
		return c.recall(o, e)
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

// recall shows what a complete order came to.
func (c *Caller) recall(o *order, e ending) ([]Reported, error) {
	c.printf("Nothing is left of %s, which %s\n", o, e.Outcome)
	reported, err := o.results(e.err())
	for _, r := range reported {
		c.printf("    %s\n", r.Path)
	}
	if o.isSweep() {
		c.explain(c.showScaling(o))
	}
	return reported, err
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
