package output

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/olekukonko/tablewriter"
	"github.com/olekukonko/tablewriter/renderer"
	"github.com/olekukonko/tablewriter/tw"

	"github.com/runhpc/runhpc/harness/result"
)

// WriteScreen writes the summary that ends a run: times, metrics, score, validity and causes.
func WriteScreen(w io.Writer, r *result.Result) error {
	v, p := newView(r), new(textPage)
	p.linef("%s (%s, %s)", v.Title, r.Size, cmp.Or(r.Label, "no label"))
	for _, table := range []screenTable{screenTimes(v), screenMetrics(v.Metrics)} {
		if err := p.screenTable(table); err != nil {
			return err
		}
	}
	p.blank(1)
	for _, score := range v.Scores {
		if score.Ran {
			p.line(score.Label + ": " + score.Text)
		}
	}
	// The heading of the failures is the verdict of a failed run.
	if v.Validity.Correct() {
		p.line(v.Verdict + ".")
	}
	for _, list := range append(v.problems(), problemList{"Note", v.Caveats}) {
		if len(list.Lines) > 0 {
			p.line(list.Heading + ":")
		}
		for _, line := range list.Lines {
			p.line("  - " + line)
		}
	}
	// Scripts count every line with "ratio=" as a result, and a program's own message may hold one.
	_, err := io.WriteString(w, strings.ReplaceAll(p.String(), "ratio=", "ratio ="))
	return err
}

// A screenTable has its heading as the first row. Its numeric columns are aligned right.
type screenTable struct {
	rows    [][]string
	numeric []string
}

func screenTimes(v *view) screenTable {
	rows := [][]string{{"Benchmark", "Tune", "Model", "Ranks", "Threads", "Seconds", "Range", "Ratio", "Status"}}
	for _, b := range v.entries() {
		t, status := decidingTiming(b), "ok"
		if b.Status() != result.Success {
			status = fmt.Sprintf("%s (%s)", b.Status().Meaning(), b.Status())
		} else if v.Result.Failure(b) != "" {
			status = "incomplete"
		}
		rows = append(rows, []string{
			b.Name, string(b.Tune), t.Model, t.Ranks, t.Threads, t.Seconds, timeRange(b), strings.TrimPrefix(t.Ratio, "--"), status,
		})
	}
	return screenTable{rows, []string{"Ranks", "Threads", "Seconds", "Range", "Ratio"}}
}

func timeRange(b *result.Benchmark) string {
	var times []float64
	for _, it := range b.Iterations {
		if it.Status == result.Success {
			times = append(times, it.Seconds)
		}
	}
	if len(times) < 2 || b.Status() != result.Success {
		return ""
	}
	return threeDigits(slices.Min(times)) + "-" + threeDigits(slices.Max(times))
}

// screenMetrics shows a table by size at its ends and at its best. The reports have all of it.
func screenMetrics(metrics []metricSummary) screenTable {
	rows := [][]string{{"Benchmark", "Metric", "Bytes", "Median", "Min", "Max"}}
	for _, m := range metrics {
		best := 0
		for i, point := range m.Points {
			if so := m.Points[best].Median; m.HigherIsBetter && point.Median > so || !m.HigherIsBetter && point.Median < so {
				best = i
			}
		}
		name, heading := m.Benchmark.ID(), m.Heading()
		for _, i := range slices.Compact([]int{0, best, len(m.Points) - 1}) {
			size := ""
			if m.BySize {
				size = fmt.Sprint(m.Points[i].Size)
			}
			rows = append(rows, append([]string{name, heading, size}, m.Points[i].cells()...))
			name, heading = "", ""
		}
	}
	return screenTable{rows, []string{"Bytes", "Median", "Min", "Max"}}
}

// screenTable leaves out empty columns, and a table without rows.
func (p *textPage) screenTable(t screenTable) error {
	if len(t.rows) == 1 {
		return nil
	}
	var alignment tw.Alignment
	rows := make([][]string, len(t.rows))
	for column, heading := range t.rows[0] {
		if !slices.ContainsFunc(t.rows[1:], func(row []string) bool { return row[column] != "" }) {
			continue
		}
		if slices.Contains(t.numeric, heading) {
			alignment = append(alignment, tw.AlignRight)
		} else {
			alignment = append(alignment, tw.AlignLeft)
		}
		for i, row := range t.rows {
			rows[i] = append(rows[i], printable(row[column]))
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
	table.Header(rows[0])
	if err := table.Bulk(rows[1:]); err != nil {
		return err
	}
	if err := table.Render(); err != nil {
		return err
	}
	p.blank(1)
	for line := range strings.Lines(text.String()) {
		p.line(strings.TrimRight(line, " \n"))
	}
	return nil
}

// WriteTable writes rows of text, the first of which is the heading, as the terminal's tables look.
func WriteTable(w io.Writer, rows [][]string) error {
	p := new(textPage)
	if err := p.screenTable(screenTable{rows: rows}); err != nil {
		return err
	}
	_, err := io.WriteString(w, strings.TrimLeft(p.String(), "\n"))
	return err
}
