package campaign

import (
	"context"
	"slices"
	"strings"

	"github.com/runhpc/runhpc/benchspec"
	"github.com/runhpc/runhpc/cfgparse"
	"github.com/runhpc/runhpc/cfgparse/option"
	"github.com/runhpc/runhpc/harness/preflight"
	"github.com/runhpc/runhpc/internal/diag"
)

// absentMembers names the optional benchmarks whose software is not here, and adds a run's notes on them to the check's.
// Only a plan to run can tell, since that may take a trial compilation.
func (c *Caller) absentMembers(ctx context.Context, given *inputs) (names []string, err error) {
	withOptional := func(in *inputs) []benchspec.Selection {
		return slices.DeleteFunc(slices.Clone(in.selections), func(s benchspec.Selection) bool {
			return !slices.ContainsFunc(s.Benchmarks, func(b *benchspec.Benchmark) bool { return b.Optional })
		})
	}
	if len(withOptional(given)) == 0 {
		return nil, nil
	}
	in, err := c.loadUntimed(given.line)
	if err != nil {
		return nil, err
	}
	in.selections = withOptional(in)
	p, err := c.planHere(ctx, in, toRun)
	if err != nil {
		return nil, err
	}
	given.problems = mergeProblems(given.problems, p.stoppers())
	for _, selection := range in.selections {
		for _, b := range selection.Benchmarks {
			if b.Optional && !slices.Contains(p.plan.Selected, b) {
				names = append(names, b.Name)
			}
		}
	}
	return names, nil
}

// loadUntimed loads the line's run as one that builds and launches, but reports nothing.
func (c *Caller) loadUntimed(line option.Line) (*inputs, error) {
	untimed, err := option.Parse([]string{"--action=onlyrun", "--noreportable", "--nonobuild"}, nil)
	if err != nil {
		return nil, err
	}
	input, err := c.findSources(line)
	if err != nil {
		return nil, err
	}
	// No option sets these.
	input.Overrides = []cfgparse.Override{
		{Key: "enable_monitor", Value: "0"}, {Key: "force_monitor", Value: "0"}, {Key: "srcalt"}, {Key: "EXTRA_SOURCES"}, {Key: "RM_SOURCES"},
	}
	return c.loadSources(line.Without("fakereport", "fakereportable").Merge(untimed), input, onlySPEChpc)
}

// planSubstitutes plans the given run with the tiny program in the place of each benchmark that it would compile. It keeps only the errors.
func (c *Caller) planSubstitutes(ctx context.Context, given *inputs, folder string) (*planned, error) {
	absent, err := c.absentMembers(ctx, given)
	if err != nil {
		return nil, err
	}
	if err := preflight.WriteSources(folder); err != nil {
		return nil, err
	}
	in, err := c.loadUntimed(given.line)
	if err != nil {
		return nil, err
	}
	// The substitutes have their stand-ins' languages already.
	in.line = in.line.Without("standins")
	var sourceless []string
	for i, selection := range in.selections {
		var substitutes []*benchspec.Benchmark
		for _, selected := range selection.Benchmarks {
			runs := selected
			if standIn, found := in.library.StandIn(selected); found && selected.SPEC && given.line.Bool("standins") {
				runs = standIn
			}
			switch {
			case slices.Contains(absent, runs.Name):
			case runs.Installed && len(runs.Sources) == 0:
				sourceless = append(sourceless, runs.Name)
			default:
				substitutes = append(substitutes, preflight.Substitute(selected, runs, folder))
			}
		}
		in.selections[i].Benchmarks = substitutes
	}
	if len(sourceless) > 0 {
		given.problems.Add(diag.Notef(diag.Place{}, "not tried, since runhpc compiles no sources for them: %s", strings.Join(sourceless, ", ")))
	}
	p, err := c.planHere(ctx, in, toRun)
	in.problems = slices.DeleteFunc(in.problems, func(d diag.Diagnostic) bool { return d.Severity != diag.Error })
	return p, err
}
