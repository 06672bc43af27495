package output

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/runhpc/runhpc/harness/result"
)

// WriteScaling writes a scaling study. The table draws its bars in text.
func WriteScaling(w io.Writer, format CompareFormat, s result.Scaling) error {
	p := &scalingPage{Scaling: s}
	switch format {
	case CompareJSON:
		return writeIndented(w, s)
	case CompareHTML:
		return renderHTML(w, "scaling.html", p, "")
	}
	var t terminalText
	t.line(p.Headline() + ": " + p.Subject())
	t.warnings(p.Warnings())
	t.table("", p.RunTable())
	t.table("", p.speedUps(p.Benchmarks, true))
	t.table("", p.speedUps(p.Overall, true))
	t.table("", p.Values())
	for _, c := range p.Curves() {
		t.table(c.Title, c.Table)
	}
	return t.flush(w)
}

// A scalingPage is a scaling study as people read it.
type scalingPage struct{ result.Scaling }

// Headline says what varies.
func (p *scalingPage) Headline() string {
	if p.Over == result.OverNames {
		return "Speed-up from run to run"
	}
	return "Scaling over " + string(p.Over)
}

// Subject names the work that all the runs did.
func (p *scalingPage) Subject() string {
	return strings.TrimSuffix(p.Runs[0].Title, " Result") + ", " + p.Runs[0].Size
}

// Warnings gives the reasons to doubt any run's numbers.
func (p *scalingPage) Warnings() []string {
	var warnings []string
	for _, run := range p.Runs {
		warnings = append(warnings, headingWarnings(run.Heading)...)
	}
	return warnings
}

func (p *scalingPage) runTitle() string {
	if p.Over == result.OverNames {
		return "Run"
	}
	return ">" + capitalized(string(p.Over))
}

func (p *scalingPage) name(s result.Series) string {
	return tunedName(s.Name, s.Tune, p.Benchmarks[len(p.Benchmarks)-1].Tune)
}

// RunTable says which result each point is.
func (p *scalingPage) RunTable() *grid {
	g := newGrid(">Run", ">Ranks", ">Threads", ">Nodes", "Result", "Note")
	for i, run := range p.Runs {
		note := ""
		if !run.Reportable {
			note = "not reportable"
		}
		g.add(unstyled(knownCount(i+1)), unstyled(knownCount(run.Ranks)), unstyled(knownCount(run.Threads)),
			unstyled(knownCount(run.Nodes)), unstyled(run.Name), styled(quietStyle, note))
	}
	return g.trimmed()
}

// OverallTable gives the suite's score and mean speed-up in each run.
func (p *scalingPage) OverallTable() *grid { return p.speedUps(p.Overall, false) }

// BenchmarkTable gives each benchmark's time and speed-up in each run.
func (p *scalingPage) BenchmarkTable() *grid { return p.speedUps(p.Benchmarks, false) }

func (p *scalingPage) speedUps(all []result.Series, withBars bool) *grid {
	g := newGrid("Benchmark", p.runTitle(), ">Seconds", ">Score", ">Speed-up", ">Efficiency", ">Spread", "", "Note")
	for _, series := range all {
		name := p.name(series)
		for i, step := range series.Steps {
			if series.ByMetrics && step.Failure == "" {
				continue
			}
			cells := make([]richText, len(g.Columns))
			cells[0], cells[1], name = unstyled(name), unstyled(p.Runs[i].Label), ""
			if step.Seconds != nil {
				cells[2], cells[6] = unstyled(threeDigits(step.Seconds.Value)), styled(quietStyle, spreadText(step.Seconds))
			}
			if step.Score != nil {
				cells[3] = unstyled(markedScoreText(step.Score))
			}
			if step.SpeedUp != nil {
				cells[4] = styled(strongStyle, fmt.Sprintf("%.2f", *step.SpeedUp))
			}
			if step.Efficiency != nil {
				cells[5] = unstyled(fmt.Sprintf("%.0f%%", 100**step.Efficiency))
			}
			if share := cmp.Or(step.Efficiency, step.SpeedUp); withBars && share != nil {
				cells[7] = unstyled(textBar(*share))
			}
			cells[8] = p.stepNote(step, i)
			g.add(cells...)
		}
	}
	return g.trimmed()
}

func (p *scalingPage) stepNote(step result.Step, run int) richText {
	switch {
	case step.Failure != "":
		return styled(badStyle, step.Failure)
	case step.Workers == 0:
		return styled(quietStyle, "not in the result")
	case step.SpeedUp == nil:
		return styled(quietStyle, "needs every benchmark, here and in the first run")
	case step.Workers != p.Runs[run].Workers:
		return styled(quietStyle, fmt.Sprintf("ran on %d", step.Workers))
	}
	return nil
}

// textBar draws a fraction, with "|" after 100% and ">" where it is cut off.
func textBar(fraction float64) string {
	const whole, most = 20, 30
	n := int(math.Round(min(fraction*whole, most+1)))
	drawn := strings.Repeat("#", min(n, whole)) + strings.Repeat(".", max(whole-n, 0)) + "|" + strings.Repeat("#", max(min(n, most)-whole, 0))
	if n > most {
		drawn += ">"
	}
	return drawn
}

// A metricSeries is one metric of one benchmark, with its rows in each run.
type metricSeries struct {
	benchmark string
	kind      result.MetricKind
	runs      [][]result.Reading
}

func (p *scalingPage) metrics() []*metricSeries {
	var all []*metricSeries
	for _, series := range p.Benchmarks {
		found := map[result.MetricKind]*metricSeries{}
		for i, step := range series.Steps {
			for _, m := range step.Metrics {
				if found[m.MetricKind] == nil {
					found[m.MetricKind] = &metricSeries{p.name(series), m.MetricKind, make([][]result.Reading, len(p.Runs))}
					all = append(all, found[m.MetricKind])
				}
				found[m.MetricKind].runs[i] = m.Rows
			}
		}
	}
	return all
}

// single gives the metric's value in a run, or nil if it is by size or absent.
func (m *metricSeries) single(run int) *result.Sample {
	if rows := m.runs[run]; len(rows) > 0 && rows[0].Size == nil {
		return rows[0].Sample
	}
	return nil
}

// Values gives the metrics that are single values, in each run.
func (p *scalingPage) Values() *grid {
	g := newGrid("Benchmark", "Metric", p.runTitle(), ">Value", ">Spread")
	for _, m := range p.metrics() {
		benchmark, heading := m.benchmark, m.kind.Heading()
		for i, run := range p.Runs {
			if s := m.single(i); s != nil {
				g.add(unstyled(benchmark), unstyled(heading), unstyled(run.Label), styled(strongStyle, allDigits(s.Value)), styled(quietStyle, spreadText(s)))
				benchmark, heading = "", ""
			}
		}
	}
	return g.trimmed()
}

// Curves gives the metrics by message size, with a line and a column for each run.
func (p *scalingPage) Curves() []metricCurve {
	var curves []metricCurve
	for _, m := range p.metrics() {
		g := newGrid(">Size")
		rows := map[int64][]richText{}
		var lines []curve
		for i, run := range p.Runs {
			label := run.Label
			if p.Over == result.OverRanks && !strings.Contains(label, " ") {
				label += " ranks"
			}
			g.Columns = append(g.Columns, gridColumn{label, true})
			line := curve{legendEntry: legendEntry{seriesPaint(i), label}}
			for _, reading := range m.runs[i] {
				if size := reading.Size; size != nil {
					if rows[*size] == nil {
						rows[*size] = append([]richText{unstyled(byteLabel(*size))}, make([]richText, len(p.Runs))...)
					}
					rows[*size][i+1] = unstyled(allDigits(reading.Value))
					line.addSample(*size, reading.Sample)
				}
			}
			lines = append(lines, line)
		}
		for _, size := range slices.Sorted(maps.Keys(rows)) {
			g.add(rows[size]...)
		}
		if title := m.benchmark + ": " + m.kind.Heading(); g.Rows != nil {
			curves = append(curves, metricCurve{title, sizeChart(title, lines), g.aligned()})
		}
	}
	return curves
}
