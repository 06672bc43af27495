package verify

import (
	"fmt"
	"math"
	"strings"

	"github.com/runhpc/runhpc/benchspec"
	"github.com/runhpc/runhpc/internal/diag"
)

// Ending says how the length of the actual file differs, if it does.
type Ending string

// No tolerance excuses any of these.
const (
	Short Ending = "short"
	Long  Ending = "long"
	Empty Ending = "empty"
)

// An Outcome is what a comparison found.
type Outcome struct {
	// Count is the number of differences that count, and Skipped of those that a skip option excused.
	Count, Skipped int64
	// Differences describes the first that count: at least one, if there is any.
	Differences []Difference
	Ending      Ending

	tol benchspec.Tolerance
	opt Options
	// widest has the largest distances between any two numbers.
	widest gap
	// beyondTolerance is set by a difference that no abstol or reltol would cover.
	beyondTolerance bool
	// shared counts the lines or bytes that both files have, and next is the line after them.
	shared int64
	next   string
}

// A Difference is one number, the rest of one line, or one byte.
type Difference struct {
	// Line counts from 1. A binary comparison sets Byte in its place.
	Line, Byte int64
	// Expected and Actual are the two values, and are empty where text differs.
	Expected, Actual string
	// ExpectedLine and ActualLine are shortened if they are long.
	ExpectedLine, ActualLine string

	column int
	gap    gap
}

// OK reports whether the files match.
func (o Outcome) OK() bool { return o.Count == 0 && o.Ending == "" }

// causes says why the file called name fails, in a line for its length and a line for its first difference.
func (o Outcome) causes(name string) []string {
	var causes []string
	if o.Ending != "" {
		causes = append(causes, o.describeEnding(name))
	}
	if o.Count > 0 {
		cause := name + ", " + o.Describe(o.Differences[0])
		if o.Count > 1 {
			cause += fmt.Sprintf(" (first of %d differences)", o.Count)
		}
		causes = append(causes, cause)
	}
	return causes
}

// Describe gives the place, both values, the tolerance and the one that would pass.
func (o Outcome) Describe(d Difference) string {
	switch {
	case d.Byte > 0:
		return fmt.Sprintf("byte %d: expected %s, got %s", d.Byte, d.Expected, d.Actual)
	case d.Expected == "":
		return fmt.Sprintf(`line %d: expected "%s", got "%s"`, d.Line, d.ExpectedLine, d.ActualLine)
	}
	return fmt.Sprintf("line %d: expected %s, got %s; with %s; %s would pass",
		d.Line, d.Expected, d.Actual, describeTolerance(o.tol), passingTolerance(d.gap))
}

// Text is the full account, for a .mis file or the terminal. It is empty for
// files that match, unless differences were skipped or CalcTol was asked for.
func (o Outcome) Text(name string) string {
	var out strings.Builder
	shown := o.Differences[:min(len(o.Differences), o.opt.MaxShown)]
	// Growing step by step would triple the memory of a long account.
	out.Grow(len(shown) * 7 * excerptSide)
	for _, d := range shown {
		if d.Line > 0 {
			label := fmt.Sprintf("%04d: ", d.Line)
			indent := strings.Repeat(" ", len(label))
			fmt.Fprintf(&out, "%s%s\n%s%s\n%s%*s\n", label, d.ExpectedLine, indent, d.ActualLine, indent, d.column+1, "^")
		}
		if d.Expected != "" {
			fmt.Fprintln(&out, o.Describe(d))
		}
	}
	if o.Count > 0 {
		fmt.Fprintf(&out, "'%s' has %s, %d shown\n", name, diag.Counted(o.Count, "difference"), len(shown))
	}
	if o.Skipped > 0 {
		fmt.Fprintf(&out, "%s skipped, as allowed\n", diag.Counted(o.Skipped, "difference"))
	}
	if o.Ending != "" {
		fmt.Fprintln(&out, o.describeEnding(name))
	}
	if o.opt.CalcTol || o.Count > 1 && o.widest.abs > 0 {
		fmt.Fprintln(&out, o.describeNeeds())
	}
	return out.String()
}

func (o Outcome) describeEnding(name string) string {
	if o.Ending == Empty {
		return fmt.Sprintf("'%s' is empty", name)
	}
	if o.tol.Binary {
		return fmt.Sprintf("'%s' %s: one file ends after %s", name, o.Ending, diag.Counted(o.shared, "byte"))
	}
	if o.Ending == Short {
		return fmt.Sprintf(`'%s' short: it ends after %s, where "%s" should follow`, name, diag.Counted(o.shared, "line"), o.next)
	}
	return fmt.Sprintf(`'%s' long: it should end after %s, but "%s" follows`, name, diag.Counted(o.shared, "line"), o.next)
}

func (o Outcome) describeNeeds() string {
	needs := "the numbers need no tolerance"
	if o.widest.abs > 0 {
		needs = passingTolerance(o.widest) + " would pass all the finite numbers"
	}
	if o.beyondTolerance || o.Ending != "" {
		needs += "; the files also differ in ways that no tolerance covers"
	}
	return needs
}

func passingTolerance(g gap) string {
	var either []string
	if g.abs > 0 && !math.IsInf(g.abs, 0) {
		either = append(either, "abstol="+sufficient(g.abs))
	}
	if g.rel > 0 && !math.IsInf(g.rel, 0) {
		either = append(either, "reltol="+sufficient(g.rel))
	}
	if len(either) == 0 {
		return "no tolerance"
	}
	return strings.Join(either, " or ")
}

// describeTolerance lists the options that are set, as SPEC's log does.
func describeTolerance(tol benchspec.Tolerance) string {
	var set []string
	for _, option := range []struct {
		name  string
		value float64
	}{
		{"abstol", tol.Abs}, {"reltol", tol.Rel}, {"obiwan", one(tol.OffByOne)},
		{"skiptol", float64(tol.Skip)}, {"skipabstol", float64(tol.SkipAbs)},
		{"skipreltol", float64(tol.SkipRel)}, {"skipobiwan", float64(tol.SkipOffByOne)},
		{"floatcompare", one(tol.FloatCompare)}, {"compwhite", one(tol.CollapseWhite)},
		{"ignorecase", one(tol.IgnoreCase)}, {"binary", one(tol.Binary)},
	} {
		if option.value != 0 {
			set = append(set, fmt.Sprintf("%s=%g", option.name, option.value))
		}
	}
	if len(set) == 0 {
		return "no tolerance"
	}
	return strings.Join(set, ", ")
}

func one(set bool) float64 {
	if set {
		return 1
	}
	return 0
}
