package campaign

import (
	"context"
	"fmt"

	"github.com/runhpc/runhpc/cfgparse/option"
	"github.com/runhpc/runhpc/harness"
	"github.com/runhpc/runhpc/harness/result"
	"github.com/runhpc/runhpc/internal/diag"
)

// A Request is one run.
type Request struct {
	Line option.Line
	// Remarks go into each result.
	Remarks []string
}

// A Reported is a result and the raw file that holds it.
type Reported struct {
	Result *result.Result
	Path   string
}

// Run does what a command line in SPEC's form asks. It returns the results that it reported, even with an error.
func (c *Caller) Run(ctx context.Context, request Request) ([]Reported, error) {
	line := request.Line
	if err := refuseMisplaced(line); err != nil {
		return nil, err
	}
	if line.Bool("update") {
		// SPEC's tool exits after it, so no script expects a run.
		c.diagnose(unheededNotes(line))
		return nil, nil
	}
	c, why := c.submitterOf(line), purposeOf(line)
	p, err := c.prepare(ctx, line, why)
	if err != nil {
		return nil, err
	}
	switch {
	case p.plan.Action.Cleans():
		c.diagnose(p.problems)
		return nil, c.clean(ctx, p, why == toPreview)
	case c.needsJob(p):
		return c.place(ctx, c.orderOf(p, request.Remarks), why)
	case why == toPreview:
		c.diagnose(p.problems)
		c.printf("%s", c.heading(p, "# ")+harness.Fake(p.plan, c.Executable))
		return nil, nil
	}
	return c.start(ctx, p, request.Remarks)
}

func purposeOf(line option.Line) purpose {
	if line.Bool("fake") {
		return toPreview
	}
	return toRun
}

// prepare gives a plan that can be carried out, or shows all that is wrong with it.
func (c *Caller) prepare(ctx context.Context, line option.Line, why purpose) (*planned, error) {
	in, err := c.load(line, onlySPEChpc)
	if err != nil {
		return nil, err
	}
	p, err := c.planHere(ctx, in, why)
	if err != nil {
		return nil, err
	}
	c.checkJob(p, why)
	in.warnOfLostDefines()
	if err := c.refuseErrors(p.problems); err != nil {
		return nil, err
	}
	return p, nil
}

// planHere plans for the allocation that this process has.
func (c *Caller) planHere(ctx context.Context, in *inputs, why purpose) (p *planned, err error) {
	if len(in.selections) == 0 && !in.problems.HasErrors() {
		return nil, c.explainNoSelection(ctx, in)
	}
	within := c
	if why != toPreview {
		if within, err = c.narrowed(in); err != nil {
			return nil, err
		}
	}
	p = within.makePlan(ctx, in, why)
	if why == toRun && p.plan.Action.Runs() {
		c.checkSurroundings(in)
	}
	return p, context.Cause(ctx)
}

// refuseErrors shows all the problems if any is an error.
func (c *Caller) refuseErrors(problems diag.List) error {
	if !problems.HasErrors() {
		return nil
	}
	c.diagnose(problems)
	return ErrRefused
}

// refuseMisplaced keeps an option of another command from being silently ignored.
func refuseMisplaced(line option.Line) error {
	for _, misplaced := range []struct{ option, command string }{
		{"baseonly", "report"}, {"basepeak", "report"}, {"out", "report"}, {"force", "report"}, {"family", "check"},
	} {
		if line.Has(misplaced.option) {
			return diag.Errorf(diag.Place{}, "--%s has no meaning for a run", misplaced.option).WithHint("it is an option of `runhpc %s`", misplaced.command)
		}
	}
	return nil
}

// heading names the top, the config and the output root.
func (c *Caller) heading(p *planned, prefix string) string {
	config := p.source.Path
	if config == "" {
		config = p.source.Name + " (built in)"
	}
	return fmt.Sprintf("%[1]sTop:         %[2]s\n%[1]sConfig:      %[3]s\n%[1]sOutput root: %[4]s\n", prefix, p.plan.Top, config, p.plan.OutputRoot)
}

func (c *Caller) clean(ctx context.Context, p *planned, dryRun bool) error {
	candidates, err := harness.Clean(ctx, p.plan, dryRun)
	verb := "Removed"
	if dryRun {
		verb = "Would remove"
	}
	for _, candidate := range candidates {
		if candidate.Kept == "" {
			c.printf("%s %s\n", verb, c.relative(candidate.Path))
		} else {
			c.printf("Kept %s: %s\n", c.relative(candidate.Path), candidate.Kept)
		}
	}
	if len(candidates) == 0 && err == nil {
		c.printf("Nothing to remove in %s\n", p.plan.OutputRoot)
	}
	return err
}
