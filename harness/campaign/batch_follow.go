package campaign

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/runhpc/runhpc/harness/batch"
	"github.com/runhpc/runhpc/internal/diag"
)

const (
	// glance is the time between looks at the job's files, which cost the scheduler nothing.
	glance = 100 * time.Millisecond
	// fileLag is how long a file that a job wrote may take to show on this machine.
	fileLag = 5 * time.Second
	// windDown bounds the wait for a job that has been cancelled, or has finished its work, to end.
	windDown = time.Minute
)

func (c *Caller) client(o *order) batch.Client {
	return batch.Client{Job: *o.Job, Folder: o.folder, Environ: c.Environ}
}

// submit queues a job for what is left of the order. The caller holds its submit lock.
func (c *Caller) submit(ctx context.Context, o *order) error {
	script, err := o.script()
	if err != nil {
		return err
	}
	if err := cmp.Or(c.copyProgram(o), writeWithMode(o.file(batch.ScriptFile), []byte(script), 0o777)); err != nil {
		return err
	}
	o.JobID, o.OutputFrom = "", 0
	if info, err := os.Stat(o.file(batch.OutputFile)); err == nil {
		o.OutputFrom = info.Size()
	}
	if err := cmp.Or(context.Cause(ctx), o.forgetEnding(), o.save()); err != nil {
		return err
	}
	id, remarks, err := c.client(o).Submit(ctx)
	if err != nil {
		return diag.Errorf(diag.Place{}, "the scheduler rejected the job: %v", err).WithHint("--fake prints the job's script")
	}
	for _, remark := range remarks {
		c.warnf("%s", remark)
	}
	c.printf("Submitted job %s for %s on %s; its script and output are in %s\n", id, o, diag.Counted(o.Job.Nodes, "node"), c.relative(o.folder))
	o.JobID = id
	return o.save()
}

// await shows a job's output until it ends, and gives its results.
func (c *Caller) await(ctx context.Context, o *order, detach bool) ([]Reported, error) {
	if detach && ctx.Err() == nil {
		c.printf("To follow it and get its exit status: %s\n", o.Resume)
		return nil, nil
	}
	f := &follower{Caller: c, order: o, watch: c.client(o).Watch(o.JobID), shown: o.OutputFrom}
	defer f.dropEnvironment()
	status := f.follow(ctx, 0)
	if ctx.Err() != nil && !status.State.Ended() {
		return o.results(f.interrupt(ctx))
	}
	return o.results(f.conclude(status))
}

type follower struct {
	*Caller
	order *order
	watch *batch.Watch
	// shown is how much of the job's output has been passed on.
	shown int64
	// ended is set once the scheduler has said so.
	ended bool
}

// dropEnvironment clears up after a job that ended before it started, unless another has been submitted since.
func (f *follower) dropEnvironment() {
	if !f.ended {
		return
	}
	unlock, err := f.order.lock("submit")
	if err != nil {
		return
	}
	defer unlock()
	if latest, err := readOrder(f.order.folder); err == nil && latest.JobID == f.order.JobID {
		f.explain(f.client(f.order).DropEnvironment())
	}
}

// follow returns when the work has succeeded, the job has ended, ctx ends, or any limit has passed.
func (f *follower) follow(ctx context.Context, limit time.Duration) (status batch.Status) {
	ticker := time.NewTicker(glance)
	defer ticker.Stop()
	for start := time.Now(); limit == 0 || time.Since(start) < limit; {
		e, found := f.order.ending()
		f.relay()
		switch {
		case e.Outcome == succeeded:
			return batch.Status{State: batch.Exited}
		case found && limit == 0:
			// Only the scheduler knows whether a lost node or the like was behind a failure.
			start, limit = time.Now(), windDown
			f.watch.Hurry()
		}
		now, changed, err := f.watch.Poll(ctx)
		if status, f.ended = now, now.State.Ended(); f.ended {
			break
		}
		if err != nil {
			f.warnf("warning: can't ask about job %s, and will keep trying: %v", f.order.JobID, err)
		} else if changed && status.State == batch.Pending && f.shown == f.order.OutputFrom {
			f.printf("Job %s is waiting%s\n", f.order.JobID, inBrackets(status.Detail))
		}
		select {
		case <-ctx.Done():
			return status
		case <-ticker.C:
		}
	}
	return status
}

// relay passes on what the job has printed since the last call.
func (f *follower) relay() {
	// There is no file until the job starts.
	file, err := os.Open(f.order.file(batch.OutputFile))
	if err != nil {
		return
	}
	defer file.Close()
	if _, err := file.Seek(f.shown, io.SeekStart); err == nil {
		n, _ := io.Copy(f.Out, file)
		f.shown += n
	}
}

// interrupt cancels the job, and lets it write its reports.
func (f *follower) interrupt(ctx context.Context) error {
	o, cause := f.order, context.Cause(ctx)
	// A dropped connection must not cost an allocation.
	if cause.Error() == "SIGHUP" {
		f.warnf("Job %s goes on. To follow it: %s", o.JobID, o.Resume)
		return cause
	}
	f.warnf("Cancelling job %s", o.JobID)
	if err := f.client(o).Cancel(ctx, o.JobID); err != nil {
		f.warnf("error: can't cancel job %s, which may still be running: %v", o.JobID, err)
		return cause
	}
	f.watch.Hurry()
	f.explain(o.discountLastFailures(f.follow(context.WithoutCancel(ctx), windDown)))
	if f.relay(); !o.complete() {
		f.warnf("Job %s was cancelled. To submit the rest: %s", o.JobID, o.Resume)
	}
	return cause
}

// conclude takes success from the job's own ending alone. The scheduler's word only explains a failure.
func (f *follower) conclude(status batch.Status) error {
	o := f.order
	e, found := o.ending()
	expected := status.State == batch.Exited || status.State == batch.Forgotten
	for start := time.Now(); !found && expected && time.Since(start) < fileLag; e, found = o.ending() {
		time.Sleep(glance)
	}
	f.relay()
	if e.Outcome == succeeded {
		f.printf("Job %s has finished %s\n", o.JobID, o)
		return nil
	}
	problem := diag.Errorf(diag.Place{}, "job %s %s", o.JobID, whyEnded(status, e))
	f.explain(o.discountLastFailures(status))
	if !o.complete() {
		problem = problem.WithHint("to submit the rest: %s", o.Resume)
	}
	f.diagnose(diag.List{problem})
	return e.err()
}

// whyEnded completes a sentence about a job that did not succeed. The ending is zero if the job left none.
func whyEnded(status batch.Status, e ending) string {
	switch {
	case e.Outcome == outOfTime:
		return "stopped just short of its time limit"
	case status.State == batch.TimedOut:
		return "ran into its time limit"
	case status.State == batch.NodeLost:
		return "lost a node" + inBrackets(status.Detail)
	case status.State == batch.Cancelled:
		return "was cancelled"
	case status.State == batch.Killed:
		return "was ended by the scheduler" + inBrackets(status.Detail)
	case e.Outcome == signalled:
		return fmt.Sprintf("was stopped by %s, as when it is cancelled; the scheduler doesn't say why", e.Signal)
	case e.Outcome == refused:
		return "could not start its run"
	case e.Outcome == failed:
		return "ran, and its run failed"
	}
	return "ended without finishing its run" + inBrackets(status.Detail)
}

func inBrackets(detail string) string {
	if detail == "" {
		return ""
	}
	return " (" + detail + ")"
}
