package output

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"strings"

	"github.com/olekukonko/tablewriter"
	"github.com/olekukonko/tablewriter/tw"

	"github.com/runhpc/runhpc/harness/result"
)

// terminalText gathers paragraphs and tables, and keeps the first error.
type terminalText struct {
	text bytes.Buffer
	err  error
}

func (t *terminalText) line(text string) {
	t.text.WriteString(strings.TrimRight(printable(text), " ") + "\n")
}

// gap leaves one blank line, except at the start.
func (t *terminalText) gap() {
	if t.text.Len() > 0 {
		t.text.WriteByte('\n')
	}
}

func (t *terminalText) table(title string, g *grid) {
	if len(g.Rows) == 0 {
		return
	}
	t.gap()
	if title != "" {
		t.line(title)
	}
	var titles []string
	var alignment tw.CellAlignment
	for _, column := range g.Columns {
		align := tw.AlignLeft
		if column.Numeric {
			align = tw.AlignRight
		}
		titles, alignment.PerColumn = append(titles, printable(column.Title)), append(alignment.PerColumn, align)
	}
	var rendered strings.Builder
	table := tablewriter.NewTable(&rendered,
		tablewriter.WithHeaderAutoFormat(tw.Off), tablewriter.WithHeaderAutoWrap(tw.WrapNone), tablewriter.WithRowAutoWrap(tw.WrapNone),
		tablewriter.WithHeaderAlignmentConfig(alignment), tablewriter.WithRowAlignmentConfig(alignment),
		tablewriter.WithRendition(tw.Rendition{
			Borders: tw.BorderNone, Symbols: tw.NewSymbols(tw.StyleASCII),
			Settings: tw.Settings{Separators: tw.Separators{BetweenColumns: tw.Off}},
		}))
	table.Header(titles)
	for _, row := range g.Rows {
		cells := make([]string, len(row))
		for i, cell := range row {
			cells[i] = printable(cell.String())
		}
		t.err = cmp.Or(t.err, table.Append(cells))
	}
	t.err = cmp.Or(t.err, table.Render())
	for line := range strings.SplitSeq(strings.TrimSuffix(rendered.String(), "\n"), "\n") {
		t.line(line)
	}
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
	_, err := t.text.WriteTo(w)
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
