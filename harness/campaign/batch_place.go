package campaign

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/runhpc/runhpc/harness"
	"github.com/runhpc/runhpc/harness/batch"
	"github.com/runhpc/runhpc/harness/plan"
	"github.com/runhpc/runhpc/internal/diag"
	"github.com/runhpc/runhpc/internal/textfile"
	"github.com/runhpc/runhpc/internal/workdir"
)

// orderOf makes an order of one run.
func (c *Caller) orderOf(p *planned, remarks []string) *order {
	return c.newOrder(commandLine(p.line), []*point{{checked: p, Remarks: remarks}})
}

// newOrder takes points that have been checked. Their job, if they need one, holds the largest.
func (c *Caller) newOrder(command string, points []*point) *order {
	o := &order{
		Version: orderVersion, Command: textfile.Redact(command), Dir: c.Dir, SPEC: c.Environ.Get("SPEC"),
		Locking: points[0].checked.plan.Locking, InJob: c.inJob(), Points: points,
	}
	for _, pt := range points {
		p := pt.checked
		pt.Args, pt.ResultDir, pt.Facts = p.line.Args(), p.plan.ResultDir, factsOf(p)
		if !c.needsJob(p) {
			continue
		}
		job, _ := jobOf(p)
		if o.Job != nil {
			job = job.Covering(*o.Job)
		}
		o.Job = &job
	}
	return o
}

// place builds what can be built here, takes the snapshot, and has the order carried out.
func (c *Caller) place(ctx context.Context, o *order, why purpose) ([]Reported, error) {
	first := o.Points[0].checked
	var problems diag.List
	for _, pt := range o.Points {
		problems.Add(pt.checked.problems...)
	}
	c.diagnose(problems)
	if why == toPreview {
		return nil, c.preview(o)
	}
	c.printf("%s", c.heading(first, ""))
	if err := o.takeNumbers(ctx); err != nil {
		return nil, err
	}
	if err := os.Mkdir(o.folder, 0o777); err != nil {
		return nil, err
	}
	if err := c.handOver(ctx, o); err != nil {
		// Nothing has run, and this order must not hide an earlier one from resume.
		return nil, errors.Join(err, os.RemoveAll(o.folder))
	}
	if o.Job == nil {
		return o.results(c.carryOut(ctx, o))
	}
	return c.await(ctx, o, first.line.Bool("detach"))
}

func (c *Caller) handOver(ctx context.Context, o *order) error {
	if err := c.takeSnapshot(o); err != nil {
		return err
	}
	if err := c.buildAhead(ctx, o); err != nil {
		return err
	}
	if o.Job == nil {
		return o.save()
	}
	unlock, err := o.lock("submit")
	if err != nil {
		return err
	}
	defer unlock()
	return c.submit(ctx, o)
}

// takeNumbers gives a single run the order's number, and each point of a sweep one of its own.
func (o *order) takeNumbers(ctx context.Context) (err error) {
	first := o.Points[0].checked
	if o.Number, err = first.nextNumber(ctx); err != nil {
		return err
	}
	o.folder = workdir.RunFile(first.plan.ResultDir, o.Number, orderExtension)
	o.Resume = resumeCommand(o.Number, &first.plan.Options)
	for _, pt := range o.Points {
		if pt.Number = o.Number; o.isSweep() {
			if pt.Number, err = pt.checked.nextNumber(ctx); err != nil {
				return err
			}
		}
	}
	return nil
}

// buildAhead makes each executable once, but leaves to a job those that depend on the CPU that compiles them.
func (c *Caller) buildAhead(ctx context.Context, o *order) error {
	seen := map[string]bool{}
	for _, pt := range o.Points {
		var now []*plan.Build
		for _, b := range pt.checked.plan.Builds {
			switch {
			case seen[b.Exe]:
			case o.Job != nil && b.IsNative():
				pt.Late = append(pt.Late, b.Exe)
				c.printf("%s has a native flag, so the job builds it\n", buildName(b))
			default:
				now = append(now, b)
			}
			seen[b.Exe] = true
		}
		if len(now) > 0 && o.isSweep() {
			c.printf("Building for %s\n", pt.Name)
		}
		if err := c.buildSome(ctx, pt.checked, pt.Number, now); err != nil && (!errors.Is(err, ErrFailed) || !pt.checked.plan.IgnoreErrors) {
			c.warnf("error: %s was not started", o)
			return err
		}
	}
	return nil
}

// buildSome makes some of a plan's executables, in the log of the run that is to follow.
func (c *Caller) buildSome(ctx context.Context, p *planned, number int, builds []*plan.Build) error {
	if len(builds) == 0 {
		return nil
	}
	some := *p.plan
	some.Action, some.Builds, some.Groups = plan.BuildOnly, builds, nil
	e := &execution{Caller: c, planned: &planned{inputs: p.inputs, plan: &some}, number: number, ahead: true}
	_, err := e.begin(ctx)
	return err
}

// preview prints the job's script, and after its last line what the job would do.
func (c *Caller) preview(o *order) error {
	first := o.Points[0].checked
	if o.Job != nil {
		o.folder = fmt.Sprintf("%s/hpc2021.NNN.%s", first.plan.ResultDir, orderExtension)
		script, err := o.script()
		if err != nil {
			return err
		}
		c.printf("%s\n# The script ends above. These are the commands of the builds and of the job.\n", script)
	}
	c.printf("%s", c.heading(first, "# "))
	for i, pt := range o.Points {
		if o.isSweep() {
			c.printf("\n# %s\n", o.pointTitle(i))
		}
		c.printf("%s", harness.Fake(pt.checked.plan, c.Executable))
	}
	return nil
}

func (o *order) script() (string, error) {
	name := "runhpc"
	if o.Number > 0 {
		name = fmt.Sprintf("runhpc.%03d", o.Number)
	}
	return o.Job.Script(batch.Payload{
		Name: name, Folder: o.folder, Dir: o.Dir, Umask: batch.Umask(),
		Comment: "This job carries out\n    " + textfile.Printable(o.Command, len(o.Command)) + "\nwith the copies of runhpc and of the config that are in its folder.",
		Command: []string{o.file(programFile), "resume", "--job", o.folder},
	})
}

func (c *Caller) warnf(format string, args ...any) { _, _ = fmt.Fprintf(c.Err, format+"\n", args...) }
