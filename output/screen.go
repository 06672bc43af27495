package output

import (
	"cmp"
	"io"
	"strings"

	"github.com/runhpc/runhpc/harness/result"
)

// WriteScreen writes the summary that ends a run: times, metrics, score, validity and causes.
func WriteScreen(w io.Writer, r *result.Result) error {
	v, p := newView(r), new(terminalText)
	p.linef("%s (%s, %s)", v.Title, r.Size, cmp.Or(r.Label, "no label"))
	tables := []*grid{screenTimes(v), screenValues(v), screenCurves(v)}
	if r.ByMetrics() {
		tables = append(tables[1:], tables[0])
	}
	for _, table := range tables {
		p.table("", table)
	}
	p.blank(1)
	for _, score := range v.Scores {
		if score.OK {
			p.line(score.Label + ": " + score.Text)
		} else if score.Ran {
			p.line("No score for " + score.Name + ".")
		}
	}
	// The heading of the failures is the verdict of a failed run.
	if v.Validity.Correct() {
		p.line(v.Verdict + ".")
	}
	for _, list := range append(v.problems(), problemList{"Note", screenNotes(r)}) {
		if len(list.Lines) > 0 {
			p.line(list.Heading + ":")
		}
		for _, line := range list.Lines {
			p.line("  - " + line)
		}
	}
	// Scripts count every line with "ratio=" as a result, and a program's own message may hold one.
	_, err := io.WriteString(w, strings.ReplaceAll(p.String(), "ratio=", "ratio ="))
	return cmp.Or(p.err, err)
}

func screenTimes(v *view) *grid {
	g := newGrid("Benchmark", "Tune", "Model", ">Ranks", ">Threads", ">Seconds", ">Range", ">Ratio", "Status")
	for _, b := range v.entries() {
		t := decidingTiming(b)
		g.addText(b.Name, string(b.Tune), t.Model, t.Ranks, t.Threads, t.Seconds, timeRange(b), strings.TrimPrefix(t.Ratio, "--"), v.standing(b))
	}
	return g
}

func timeRange(b *result.Benchmark) string {
	times := b.Seconds()
	if times == nil || times.Iterations < 2 {
		return ""
	}
	return threeDigits(times.Min) + "-" + threeDigits(times.Max)
}

// screenNotes only names the skipped members, since a run opens with their reasons.
func screenNotes(r *result.Result) []string {
	var names []string
	for _, skipped := range r.Skipped {
		names = append(names, skipped.Name)
	}
	if names == nil {
		return r.Caveats()
	}
	return append([]string{"Skipped (the reports say why): " + strings.Join(names, ", ")}, r.Caveats()...)
}

func screenValues(v *view) *grid {
	g := newGrid("Benchmark", "Metric", ">Median", ">Min", ">Max")
	for _, m := range v.Metrics {
		if !m.BySize {
			g.addText(append([]string{m.Benchmark.ID(), m.Heading()}, m.Points[0].cells()...)...)
		}
	}
	return g
}

// screenCurves shows a table by size at its ends and at its best. The reports have all of it.
func screenCurves(v *view) *grid {
	g := newGrid("Benchmark", "Metric", ">Smallest size", ">Largest size", ">Best")
	cell := func(p metricPoint) string { return allDigits(p.Median) + " at " + byteLabel(p.Size) }
	for _, m := range v.Metrics {
		if !m.BySize {
			continue
		}
		points := m.Points
		// An empty message has no bandwidth, and many collectives return from one at once.
		if len(points) > 1 && points[0].Size == 0 {
			points = points[1:]
		}
		best := points[0]
		for _, point := range points {
			if m.HigherIsBetter && point.Median > best.Median || !m.HigherIsBetter && point.Median < best.Median {
				best = point
			}
		}
		g.addText(entryName(v.Result, m.Benchmark), m.Heading(), cell(points[0]), cell(points[len(points)-1]), cell(best))
	}
	return g
}
