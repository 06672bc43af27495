package output

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/runhpc/runhpc/harness/result"
)

// maxConfigLines is as much of a config's differences as a terminal shows.
const maxConfigLines = 30

func (p *comparePage) print(t *terminalText) {
	t.gap()
	for _, side := range p.Sides {
		t.line(fmt.Sprintf("%s: %s (%s)", side.Label, side.Lines[0], side.Lines[1]))
	}
	t.warnings(p.Warnings)
	t.table("", p.Times())
	t.table("", p.ScoreTable())
	t.table("", p.MetricTable())
	if key := p.CurveKey(); key != "" {
		t.gap()
		t.line(key)
		t.line("-o html and -o json have every size.")
	}
	for _, area := range p.areas() {
		t.gap()
		t.line("Differences in " + string(area[0].Area) + ":")
		var lines []string
		for _, d := range area {
			lines = append(lines, differenceLines(d)...)
		}
		if area[0].Area == result.ConfigArea && len(lines) > maxConfigLines {
			lines = append(lines[:maxConfigLines], fmt.Sprintf("and %d more lines; -o html shows them all", len(lines)-maxConfigLines))
		}
		for _, line := range lines {
			t.line("  " + line)
		}
	}
	t.gap()
	t.line(p.Verdict.Text)
}

// differenceLines uses one line where that is short, and otherwise one a side.
func differenceLines(d result.Difference) []string {
	const short = 60
	name := d.Name
	if d.Benchmarks != nil {
		name += " (" + strings.Join(d.Benchmarks, ", ") + ")"
	}
	a, b := cmp.Or(d.A, "(not set)"), cmp.Or(d.B, "(not set)")
	if len(a+b) <= short && !strings.Contains(a+b, "\n") {
		return []string{name + ": " + a + " -> " + b}
	}
	lines := []string{name + ":"}
	for _, side := range [][2]string{{"A", a}, {"B", b}} {
		for line := range strings.SplitSeq(side[1], "\n") {
			lines = append(lines, "  "+side[0]+": "+line)
		}
	}
	return lines
}
