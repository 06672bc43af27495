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
	why := toRun
	if line.Bool("fake") {
		why = toPreview
	}
	p, err := c.prepare(ctx, line, why)
	if err != nil {
		return nil, err
	}
	switch {
	case p.plan.Action.Cleans():
		c.diagnose(p.problems)
		return nil, c.clean(ctx, p, why == toPreview)
	case why == toPreview:
		c.diagnose(p.problems)
		c.printf("%s", c.heading(p, "# ")+harness.Fake(p.plan, c.Executable))
		return nil, nil
	}
	return c.start(ctx, p, request.Remarks)
}

// prepare gives a plan that can be carried out, or shows all that is wrong with it.
func (c *Caller) prepare(ctx context.Context, line option.Line, why purpose) (*planned, error) {
	in, err := c.load(line, onlySPEChpc)
	if err != nil {
		return nil, err
	}
	if len(in.selections) == 0 && !in.problems.HasErrors() {
		return nil, c.explainNoSelection(ctx, in)
	}
	p := c.makePlan(ctx, in, why)
	if why == toRun && p.plan.Action.Runs() {
		c.checkSurroundings(in)
	}
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	if p.problems.HasErrors() {
		c.diagnose(p.problems)
		return nil, ErrRefused
	}
	return p, nil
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
