package output

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/runhpc/runhpc/harness/result"
)

// WriteScreen writes the summary that ends a run: times, metrics, score, validity and causes.
func WriteScreen(w io.Writer, r *result.Result) error {
	v, p := newView(r), new(terminalText)
	p.linef("%s (%s, %s)", v.Title, r.Size, cmp.Or(r.Label, "no label"))
	p.table("", screenTimes(v))
	p.table("", screenMetrics(v.Metrics))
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
	return cmp.Or(p.err, err)
}

func screenTimes(v *view) *grid {
	g := newGrid("Benchmark", "Tune", "Model", ">Ranks", ">Threads", ">Seconds", ">Range", ">Ratio", "Status")
	for _, b := range v.entries() {
		t, status := decidingTiming(b), "ok"
		if b.Status() != result.Success {
			status = fmt.Sprintf("%s (%s)", b.Status().Meaning(), b.Status())
		} else if v.Result.Failure(b) != "" {
			status = "incomplete"
		}
		g.addText(b.Name, string(b.Tune), t.Model, t.Ranks, t.Threads, t.Seconds, timeRange(b), strings.TrimPrefix(t.Ratio, "--"), status)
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

// screenMetrics shows a table by size at its ends and at its best. The reports have all of it.
func screenMetrics(metrics []metricSummary) *grid {
	g := newGrid("Benchmark", "Metric", ">Bytes", ">Median", ">Min", ">Max")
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
			g.addText(append([]string{name, heading, size}, m.Points[i].cells()...)...)
			name, heading = "", ""
		}
	}
	return g
}
