package campaign

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/runhpc/runhpc/benchspec"
	"github.com/runhpc/runhpc/cfgparse/option"
	"github.com/runhpc/runhpc/harness/plan"
	"github.com/runhpc/runhpc/internal/diag"
)

// checked is what check found in one config, and its JSON.
type checked struct {
	File        string    `json:"file"`
	Family      string    `json:"family,omitempty"`
	OK          bool      `json:"ok"`
	Errors      int       `json:"errors"`
	Warnings    int       `json:"warnings"`
	Diagnostics diag.List `json:"diagnostics"`
	NotChecked  []string  `json:"not_checked"`
	unreadable  bool
}

// Check validates each config that the line names, and runs nothing.
func (c *Caller) Check(ctx context.Context, line option.Line, asJSON bool) error {
	configs, line := splitConfigs(line)
	var all []checked
	for _, config := range configs {
		line.Config = config
		found := c.check(ctx, line)
		all = append(all, found)
		if !asJSON {
			c.diagnose(found.Diagnostics)
			c.printf("%s\n", found.summary())
		}
	}
	if asJSON {
		if err := writeJSON(c.Out, all); err != nil {
			return err
		}
	} else {
		c.printNotChecked(all)
	}
	switch {
	case slices.ContainsFunc(all, func(f checked) bool { return f.unreadable }):
		return ErrRefused
	case slices.ContainsFunc(all, func(f checked) bool { return !f.OK }):
		return ErrFailed
	}
	return nil
}

// splitConfigs takes the words that name configs out of a line. With none, it gives the line's own, which may be "".
func splitConfigs(line option.Line) ([]string, option.Line) {
	var configs, words []string
	for _, word := range line.Words {
		if strings.HasSuffix(word, ".cfg") || strings.HasSuffix(word, ".inc") {
			configs = append(configs, word)
		} else {
			words = append(words, word)
		}
	}
	if line.Config != "" || len(configs) == 0 {
		configs = slices.Insert(configs, 0, line.Config)
	}
	line.Words = words
	return configs, line
}

// loadAnyProduct lets the markers tell the product, unless the line selects what only SPEChpc has.
// Otherwise one mistyped marker, such as 505.lbm_r, could turn the config into another product's.
func (c *Caller) loadAnyProduct(line option.Line) (*inputs, error) {
	in, err := c.load(line, anyProduct)
	if err == nil && in.library.Family() != benchspec.SPEChpc && !line.Has("family") && len(line.Words) > 0 && len(in.selections) == 0 {
		if own, err := c.load(line, onlySPEChpc); err == nil && len(own.selections) > 0 {
			return own, nil
		}
	}
	return in, err
}

func (c *Caller) check(ctx context.Context, line option.Line) checked {
	in, err := c.loadAnyProduct(line)
	if err != nil {
		return checked{File: line.Config, Errors: 1, Diagnostics: diag.List{diag.From(err, diag.Place{})}, NotChecked: []string{}, unreadable: true}
	}
	found := checked{File: in.source.Name, Family: in.library.Family()}
	switch {
	case found.Family != benchspec.SPEChpc:
		found.NotChecked = []string{"builds, launches and run rules of " + found.Family + ", which runhpc doesn't run"}
	case len(in.selections) == 0:
		in.problems.Add(plan.CheckUnselected(in.config)...)
		found.NotChecked = []string{"the macros, compilers, ranks and run rules that a run needs: name a suite or benchmarks to check those"}
	default:
		p := c.makePlan(ctx, in, toPreview)
		c.checkJob(p, toPreview)
		found.NotChecked = []string{"whether the compilers and the launcher work: `runhpc preflight` tries them"}
		if len(p.plan.Tunes) == 1 {
			found.NotChecked = append(found.NotChecked, "any tuning but "+string(p.plan.Tunes[0])+": add --tune all")
		}
		if slices.ContainsFunc(p.plan.Builds, func(b *plan.Build) bool { return len(b.Modules) > 0 }) {
			found.NotChecked = append(found.NotChecked, "the modules, and the programs that they supply")
		}
	}
	found.Diagnostics = inFileOrder(in.problems.Unique())
	found.Errors, found.Warnings = found.Diagnostics.Count(diag.Error), found.Diagnostics.Count(diag.Warning)
	found.OK = found.Errors == 0
	return found
}

// inFileOrder sorts by line within each file, keeping files in the order of their first mention.
func inFileOrder(problems diag.List) diag.List {
	rank := map[string]int{}
	for _, d := range problems {
		if _, seen := rank[d.File]; !seen {
			rank[d.File] = len(rank)
		}
	}
	sorted := append(diag.List{}, problems...)
	slices.SortStableFunc(sorted, func(a, b diag.Diagnostic) int { return cmp.Or(rank[a.File]-rank[b.File], a.Line-b.Line) })
	return sorted
}

func (f checked) summary() string {
	verdict := "ok"
	if !f.OK {
		verdict = diag.Counted(f.Errors, "error")
	}
	if f.Warnings > 0 {
		verdict += ", " + diag.Counted(f.Warnings, "warning")
	}
	if f.Family != "" && f.Family != benchspec.SPEChpc {
		verdict += " (read as " + f.Family + ")"
	}
	return f.File + ": " + verdict
}

func (c *Caller) printNotChecked(all []checked) {
	var said []string
	for _, found := range all {
		for _, topic := range found.NotChecked {
			if !slices.Contains(said, topic) {
				said = append(said, topic)
				c.printf("Not checked: %s\n", topic)
			}
		}
	}
}
