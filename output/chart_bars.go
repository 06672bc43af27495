package output

import (
	"fmt"
	"slices"

	"github.com/runhpc/runhpc/harness/result"
)

// A barChart has a row of horizontal bars for each benchmark. Its places run
// from 0 to 1, so that each format only has to draw it.
type barChart struct {
	Caption string
	Axis    axis
	Rows    []barRow
	// Rules are vertical lines, or bands where they have a width.
	Rules  []stretch
	Legend []legendEntry
}

type barRow struct {
	Name string
	Bars []bar
}

// A bar is one or more stretches end to end, with a mark for each iteration.
type bar struct {
	Stretches []stretch
	Marks     []float64
	Label     string
	// Style is that of the label.
	Style style
}

// A stretch is a part of an axis. Its Paint names a colour, such as "base".
type stretch struct {
	From, Width float64
	Paint       string
}

type legendEntry struct{ Paint, Label string }

// between gives the stretch between two values, in either order.
func (a axis) between(x, y float64, paint string) stretch {
	from, to := a.place(min(x, y)), a.place(max(x, y))
	return stretch{from, to - from, paint}
}

// Whisker spans the marks.
func (b bar) Whisker() stretch {
	return stretch{From: slices.Min(b.Marks), Width: slices.Max(b.Marks) - slices.Min(b.Marks)}
}

// End is where the label goes.
func (b bar) End() float64 {
	end := 0.0
	for _, s := range b.Stretches {
		end = max(end, s.From+s.Width)
	}
	for _, mark := range b.Marks {
		end = max(end, mark)
	}
	return end
}

// resultChart shows the ratios, or the times where there are no ratios. It is
// nil where nothing was timed, or where only the metrics matter.
func resultChart(v *view) *barChart {
	entries := v.entries()
	if !slices.ContainsFunc(entries, func(b *result.Benchmark) bool { return b.Seconds() != nil && !b.ByMetrics() }) {
		return nil
	}
	chart := &barChart{Caption: "Seconds; shorter is better"}
	measure := func(b *result.Benchmark, i int) (float64, bool) {
		return b.Iterations[i].Seconds, b.Iterations[i].Status == result.Success
	}
	if v.Result.Scored() {
		chart.Caption, measure = "Ratio to the reference time; longer is better", (*result.Benchmark).Ratio
	}
	var values extent
	for _, b := range entries {
		values.include(measured(b, measure)...)
	}
	chart.Axis = resultAxis(values, v.Result.Options)
	for _, row := range v.Rows {
		var bars []bar
		for _, tune := range bothTunes {
			if b := row.Under(tune); b != nil {
				bars = append(bars, chart.resultBar(b, measure))
			}
		}
		if bars != nil {
			chart.Rows = append(chart.Rows, barRow{row.Name, bars})
		}
	}
	chart.explain(v)
	return chart
}

// A measure gives what a chart shows of iteration i, if it has that.
type measure = func(b *result.Benchmark, i int) (float64, bool)

func measured(b *result.Benchmark, of measure) []float64 {
	var values []float64
	for i := range b.Iterations {
		if value, ok := of(b, i); ok {
			values = append(values, value)
		}
	}
	return values
}

// resultAxis starts at 0 unless the options say otherwise. Bounds that leave
// no room are ignored.
func resultAxis(values extent, o result.Options) axis {
	low := 0.0
	if o.GraphAuto {
		low = max(values.min-(values.max-values.min)/10, 0) * 0.95
	}
	auto := linearAxis(low, values.max)
	low, high := auto.min, auto.max
	if o.GraphMin > 0 {
		low = o.GraphMin
	}
	if o.GraphMax > 0 {
		high = o.GraphMax
	}
	if high <= low || low == auto.min && high == auto.max {
		return auto
	}
	return exactAxis(low, high, roundStep(high-low))
}

func (c *barChart) resultBar(b *result.Benchmark, of measure) bar {
	selected, ok := b.Selected()
	if !ok {
		return bar{Label: fmt.Sprintf("%s: %s", b.Tune, b.Status().Meaning()), Style: badStyle}
	}
	value, ok := of(b, selected)
	if !ok {
		return bar{Label: threeDigits(b.Iterations[selected].Seconds) + " s, no reference time", Style: quietStyle}
	}
	drawn := bar{Stretches: []stretch{c.Axis.between(c.Axis.min, value, string(b.Tune))}, Label: threeDigits(value)}
	if value > c.Axis.max {
		drawn.Label += " →"
	}
	for _, each := range measured(b, of) {
		drawn.Marks = append(drawn.Marks, c.Axis.place(each))
	}
	return drawn
}

// explain adds the legend, and a rule at each score.
func (c *barChart) explain(v *view) {
	for _, tune := range v.Result.Tunes {
		c.Legend = append(c.Legend, legendEntry{string(tune), string(tune)})
	}
	c.Legend = append(c.Legend, legendEntry{"mark", "each iteration"})
	for _, score := range v.Scores {
		if score.OK && c.Axis.min <= score.Value && score.Value <= c.Axis.max {
			paint := "score-" + string(score.Tune)
			c.Rules = append(c.Rules, stretch{From: c.Axis.place(score.Value), Paint: paint})
			c.Legend = append(c.Legend, legendEntry{paint, score.Label + " = " + score.Text})
		}
	}
}

// timerChart splits the time of each iteration that counts. It is nil where no
// program timed itself.
func timerChart(v *view) *barChart {
	chart := &barChart{
		Caption: "Share of the wall time; each label gives the launch overhead",
		Axis:    percentAxis(linearAxis(0, 100), ""),
		Legend:  []legendEntry{{"core", "core"}, {"init", "initialisation"}, {"resid", "residual"}, {"launch", "launch overhead"}},
	}
	for _, row := range v.timerRows() {
		if selected, ok := row.Benchmark.Selected(); !ok || selected != row.Iteration-1 || row.Benchmark.Basepeak {
			continue
		}
		whole := max(row.Seconds, row.Core+row.Init+row.Resid)
		split, done := bar{Label: percent(row.Launch / whole)}, 0.0
		for i, seconds := range []float64{row.Core, row.Init, row.Resid, row.Launch} {
			share := 100 * seconds / whole
			split.Stretches = append(split.Stretches, chart.Axis.between(done, done+share, chart.Legend[i].Paint))
			done += share
		}
		chart.Rows = append(chart.Rows, barRow{entryName(v.Result, row.Benchmark), []bar{split}})
	}
	if chart.Rows == nil {
		return nil
	}
	return chart
}

// percentAxis marks the labels as percentages, with plus before those above 0.
func percentAxis(a axis, plus string) axis {
	for i, t := range a.Ticks {
		if t.Label != "0" && t.Label[0] != '-' {
			t.Label = plus + t.Label
		}
		a.Ticks[i].Label = t.Label + "%"
	}
	return a
}
