package output

import (
	"cmp"
	"fmt"
	"io"
	"strings"

	"github.com/runhpc/runhpc/harness/result"
)

// terminalText gathers lines and tables, and keeps the first error.
type terminalText struct {
	textPage
	err error
}

// gap leaves one blank line, except at the start.
func (t *terminalText) gap() {
	if t.Len() > 0 {
		t.blank(1)
	}
}

func (t *terminalText) table(title string, g *grid) {
	if title != "" {
		t.gap()
		t.line(title)
	}
	table := screenTable{rows: make([][]string, 1+len(g.Rows))}
	for c, column := range g.Columns {
		if column.Numeric {
			table.numeric = append(table.numeric, column.Title)
		}
		table.rows[0] = append(table.rows[0], column.Title)
		for r, row := range g.Rows {
			table.rows[1+r] = append(table.rows[1+r], row[c].String())
		}
	}
	t.err = cmp.Or(t.err, t.screenTable(table))
}

func (t *terminalText) warnings(warnings []string) {
	for _, warning := range warnings {
		t.line("warning: " + warning)
	}
}

func (t *terminalText) flush(w io.Writer) error {
	if t.err != nil {
		return t.err
	}
	_, err := t.WriteTo(w)
	return err
}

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
	t.table("", p.Values())
	for _, c := range p.Curves() {
		t.table(c.Title, c.Table)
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
