package output

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/runhpc/runhpc/harness/result"
)

// maxRanges is as many ranges of sizes as a note names.
const maxRanges = 3

// MetricTable has one row for each metric, however many sizes it has.
func (p *comparePage) MetricTable() *grid {
	g := newGrid(slices.Concat([]string{"Benchmark", "Metric", ">Size"}, changeTitles, []string{"Note"})...)
	for _, b := range p.Benchmarks {
		// One that failed or is missing has its row among the times.
		if b.Note != "" {
			continue
		}
		for _, m := range b.Metrics {
			row, size, note := typicalRow(m), "", ""
			if row.Outcome = m.Outcome; row.Size != nil {
				size, note = byteLabel(*row.Size), curveNote(m)
			}
			lead := []richText{unstyled(p.name(b)), unstyled(m.Label()), unstyled(size)}
			g.add(slices.Concat(lead, changeCells(row.Change, allDigits), []richText{styled(quietStyle, note)})...)
		}
	}
	return g.trimmed()
}

// CurveKey explains the rows of curves, and is empty where there are none.
func (p *comparePage) CurveKey() string {
	if !slices.ContainsFunc(p.MetricTable().Columns, func(c gridColumn) bool { return c.Title == "Size" }) {
		return ""
	}
	return "A curve is judged over ranges of sizes, and shown at one size that is typical of its verdict."
}

// typicalRow has the median change among the sizes that share the metric's outcome.
func typicalRow(m result.MetricChange) result.SizeChange {
	rows := slices.DeleteFunc(slices.Clone(m.Rows), func(row result.SizeChange) bool { return !row.Judged() })
	if slices.ContainsFunc(rows, func(row result.SizeChange) bool { return row.Outcome == m.Outcome }) {
		rows = slices.DeleteFunc(rows, func(row result.SizeChange) bool { return row.Outcome != m.Outcome })
	}
	if len(rows) == 0 {
		return m.Rows[len(m.Rows)-1]
	}
	change := func(row result.SizeChange) float64 { return *cmp.Or(row.Fraction, new(float64)) }
	slices.SortStableFunc(rows, func(a, b result.SizeChange) int { return cmp.Compare(change(a), change(b)) })
	return rows[len(rows)/2]
}

// curveNote says where a curve changed. It names worse sizes even if they were too few to count.
func curveNote(m result.MetricChange) string {
	var notes []string
	for _, outcome := range []result.Outcome{result.Worse, result.Better, result.Missing} {
		if ranges := sizeRanges(m.Rows, outcome); ranges != "" && (outcome != result.Better || outcome == m.Outcome) {
			notes = append(notes, fmt.Sprintf("%s at %s", outcome, ranges))
		}
	}
	return strings.Join(notes, "; ")
}

// sizeRanges lists the sizes with an outcome, as "8 B, 1 KiB to 64 KiB".
func sizeRanges(rows []result.SizeChange, outcome result.Outcome) string {
	rows = slices.DeleteFunc(slices.Clone(rows), func(row result.SizeChange) bool { return row.Size == nil })
	var ranges []string
	count, first := 0, ""
	for i, row := range rows {
		if row.Outcome != outcome {
			continue
		}
		count++
		if label := byteLabel(*row.Size); i > 0 && rows[i-1].Outcome == outcome {
			ranges[len(ranges)-1] = first + " to " + label
		} else {
			ranges, first = append(ranges, label), label
		}
	}
	if len(ranges) > maxRanges {
		return fmt.Sprintf("%d of %d sizes", count, len(rows))
	}
	return strings.Join(ranges, ", ")
}

// Curves has the metrics by message size.
func (p *comparePage) Curves() []metricCurve {
	var curves []metricCurve
	for _, b := range p.Benchmarks {
		for _, m := range b.Metrics {
			g := newGrid(append([]string{">Size"}, changeTitles...)...)
			lines := []curve{{legendEntry: legendEntry{"base", "A"}}, {legendEntry: legendEntry{"peak", "B"}}}
			for _, row := range m.Rows {
				if row.Size != nil {
					g.add(append([]richText{unstyled(byteLabel(*row.Size))}, changeCells(row.Change, allDigits)...)...)
					lines[0].addSample(*row.Size, row.A)
					lines[1].addSample(*row.Size, row.B)
				}
			}
			if title := p.name(b) + ": " + m.Heading(); g.Rows != nil {
				curves = append(curves, metricCurve{title, sizeChart(title, lines), g.trimmed().aligned()})
			}
		}
	}
	return curves
}

func (c *curve) addSample(size int64, s *result.Sample) {
	if s != nil {
		c.points = append(c.points, sizePoint(size, s.Value, s.Min, s.Max))
	}
}
