package output

import (
	"cmp"
	"io"
	"strings"

	"github.com/olekukonko/tablewriter"
	"github.com/olekukonko/tablewriter/renderer"
	"github.com/olekukonko/tablewriter/tw"
)

// terminalText gathers lines and tables, and keeps the first error.
type terminalText struct {
	textPage
	err error
}

// WriteTable writes rows of text, the first of which is the heading, as the terminal's tables look.
func WriteTable(w io.Writer, rows [][]string) error {
	g := newGrid(rows[0]...)
	for _, row := range rows[1:] {
		g.addText(row...)
	}
	var t terminalText
	t.table("", g)
	return t.flush(w)
}

// gap leaves one blank line, except at the start.
func (t *terminalText) gap() {
	if t.Len() > 0 {
		t.blank(1)
	}
}

// table leaves out empty columns, and a table without rows.
func (t *terminalText) table(title string, g *grid) {
	if title != "" {
		t.gap()
		t.line(title)
	}
	if len(g.Rows) == 0 {
		return
	}
	text, err := renderTable(g.trimmed())
	t.err = cmp.Or(t.err, err)
	t.gap()
	for line := range strings.Lines(text) {
		t.line(strings.TrimRight(line, " \n"))
	}
}

func renderTable(g *grid) (string, error) {
	var alignment tw.Alignment
	var titles []string
	rows := make([][]string, len(g.Rows))
	for c, column := range g.Columns {
		align := tw.AlignLeft
		if column.Numeric {
			align = tw.AlignRight
		}
		alignment, titles = append(alignment, align), append(titles, printable(column.Title))
		for r, row := range g.Rows {
			rows[r] = append(rows[r], printable(row[c].String()))
		}
	}
	var text strings.Builder
	table := tablewriter.NewTable(&text,
		tablewriter.WithHeaderAutoFormat(tw.Off),
		tablewriter.WithAlignment(alignment),
		tablewriter.WithRenderer(renderer.NewBlueprint(tw.Rendition{
			Borders:  tw.BorderNone,
			Symbols:  tw.NewSymbols(tw.StyleASCII),
			Settings: tw.Settings{Separators: tw.Separators{BetweenColumns: tw.Off}},
		})))
	table.Header(titles)
	if err := table.Bulk(rows); err != nil {
		return "", err
	}
	err := table.Render()
	return text.String(), err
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
