package campaign

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/runhpc/runhpc/cfgparse/option"
	"github.com/runhpc/runhpc/internal/diag"
)

const maxPoints = 1000

// SweepOptions take the place of the table's options of the same names.
var SweepOptions = []option.Option{
	{Name: "nodes", Type: option.List, Scope: option.CommandLineOnly, Arg: "LIST", Help: "Node counts, such as 1,2,4."},
	{Name: "ranks", Type: option.List, Scope: option.CommandLineOnly, Arg: "LIST", Help: "Rank counts."},
	{Name: "threads", Type: option.List, Scope: option.CommandLineOnly, Arg: "LIST", Help: "Thread counts."},
	{Name: "vary", Scope: option.CommandLineOnly, Arg: "MACRO=A,B", Repeatable: true, Help: `A macro and its values; \, is a comma within a value.`},
}

// An axis is an option or a macro, with the values that it takes.
type axis struct {
	option, macro string
	values        []string
}

// A grid has a point for each combination of its axes' values. The last axis changes fastest.
type grid struct {
	axes []axis
	// common is the rest of the line.
	common option.Line
}

func gridOf(line option.Line) (g grid, err error) {
	for _, text := range line.List("vary") {
		a, err := macroAxis(text)
		if err != nil {
			return g, err
		}
		if slices.ContainsFunc(g.axes, func(b axis) bool { return b.macro == a.macro }) || slices.Contains(line.List("undef"), a.macro) ||
			slices.ContainsFunc(line.Defines, func(d option.Define) bool { return d.Name == a.macro }) {
			return g, fmt.Errorf("--vary %s: the line sets this macro twice", a.macro)
		}
		g.axes = append(g.axes, a)
	}
	for _, name := range []string{"nodes", "ranks", "threads"} {
		if line.Has(name) {
			a, err := countAxis(name, line.List(name))
			if err != nil {
				return g, err
			}
			g.axes = append(g.axes, a)
		}
	}
	if err := g.checkSize(); err != nil {
		return g, err
	}
	g.common, err = option.Parse(line.Without("vary", "nodes", "ranks", "threads").Args(), nil)
	return g, err
}

func macroAxis(text string) (axis, error) {
	name, list, found := strings.Cut(text, "=")
	if !found || name == "" || strings.ContainsAny(name, ":%{} ") || strings.ContainsFunc(text, unicode.IsControl) {
		return axis{}, fmt.Errorf("--vary %q is not of the form MACRO=A,B", text)
	}
	a := axis{macro: name}
	for value := range strings.SplitSeq(strings.ReplaceAll(list, `\,`, "\x00"), ",") {
		a.values = append(a.values, strings.ReplaceAll(value, "\x00", ","))
	}
	return a, nil
}

func countAxis(name string, words []string) (axis, error) {
	a := axis{option: name}
	if len(words) == 0 {
		return a, fmt.Errorf("--%s: the list is empty", name)
	}
	for _, word := range words {
		if err := option.Validate(&option.Option{Type: option.Count}, word); err != nil {
			return a, fmt.Errorf("--%s: %w", name, err)
		}
		count, _ := strconv.Atoi(word)
		a.values = append(a.values, strconv.Itoa(count))
	}
	return a, nil
}

func (g grid) checkSize() error {
	switch size := g.size(); {
	case size > maxPoints:
		return fmt.Errorf("the sweep has more points than the limit of %d", maxPoints)
	case size < 2:
		return diag.Errorf(diag.Place{}, "a sweep needs at least two points").
			WithHint("give a list, as in --ranks 1,2,4, --threads, --nodes or --vary MACRO=a,b")
	}
	for _, a := range g.axes {
		for i, value := range a.values {
			if slices.Contains(a.values[:i], value) {
				return diag.Errorf(diag.Place{}, "the sweep lists %s=%s twice", a.option+a.macro, value).WithHint("--iterations repeats each point")
			}
		}
	}
	return nil
}

// size is exact up to maxPoints.
func (g grid) size() int {
	size := 1
	for _, a := range g.axes {
		size = min(size*len(a.values), maxPoints+1)
	}
	return size
}

// stride is the distance between points that differ by one step along an axis.
func (g grid) stride(axis int) int { return grid{axes: g.axes[axis+1:]}.size() }

func (g grid) step(point, axis int) int { return point / g.stride(axis) % len(g.axes[axis].values) }

// point gives a point's name, and the line of the ordinary run that it is.
func (g grid) point(i int) (name string, line option.Line, err error) {
	var names, args []string
	for n, a := range g.axes {
		setting := a.option + a.macro + "=" + a.values[g.step(i, n)]
		if len(a.values) > 1 {
			names = append(names, setting)
		}
		if a.macro != "" {
			setting = "define=" + setting
		}
		args = append(args, "--"+setting)
	}
	own, err := option.Parse(args, nil)
	return strings.Join(names, " "), g.common.Merge(own), err
}

// matters reports whether any step along an axis changes what describe gives.
func (g grid) matters(axis int, describe func(point int) string) bool {
	for i := range g.size() {
		if g.step(i, axis) > 0 && describe(i) != describe(i-g.stride(axis)) {
			return true
		}
	}
	return false
}
