package output

import (
	"math"
	"slices"
	"strconv"

	"github.com/runhpc/runhpc/harness/result"
)

// Charts gives the speed-up, the efficiency, and each metric that is a single value.
func (p *scalingPage) Charts() []*lineChart {
	charts := []*lineChart{p.speedUpChart(), p.efficiencyChart()}
	for _, m := range p.metrics() {
		line := curve{legendEntry: legendEntry{Paint: "base"}}
		for i, run := range p.Runs {
			if s := m.single(i); s != nil {
				line.points = append(line.points, curvePoint{float64(i), s.Value, s.Min, s.Max, run.Label + ": " + threeDigits(s.Value)})
			}
		}
		charts = append(charts, p.chart(m.benchmark+": "+m.kind.Heading(), []curve{line}, valueAxis))
	}
	return slices.DeleteFunc(charts, func(c *lineChart) bool { return c == nil })
}

func (p *scalingPage) speedUpChart() *lineChart {
	curves := p.curves(func(step result.Step) *float64 { return step.SpeedUp }, 1)
	if p.Over == result.OverNames {
		return p.chart("Speed-up over the first run", curves, valueAxis)
	}
	curves = p.withIdeal(curves, func(run result.ScalingRun) float64 { return float64(run.Workers) / float64(p.Runs[0].Workers) })
	return p.chart("Speed-up", curves, func(e extent) axis { return logAxis(e.min, e.max, 2, tickLabel) })
}

func (p *scalingPage) efficiencyChart() *lineChart {
	curves := p.curves(func(step result.Step) *float64 { return step.Efficiency }, 100)
	curves = p.withIdeal(curves, func(result.ScalingRun) float64 { return 100 })
	return p.chart("Efficiency", curves, func(e extent) axis { return percentAxis(linearAxis(0, e.max), "") })
}

// curves gives a curve for each series that has the figure. A point's x is the index of its run.
func (p *scalingPage) curves(figure func(result.Step) *float64, scale float64) []curve {
	var curves []curve
	add := func(series result.Series, paint string) {
		line := curve{legendEntry: legendEntry{paint, p.name(series)}}
		for i, step := range series.Steps {
			if value := figure(step); value != nil {
				y := *value * scale
				line.points = append(line.points, curvePoint{float64(i), y, y, y, p.Runs[i].Label + ": " + threeDigits(y)})
			}
		}
		if line.points != nil {
			curves = append(curves, line)
		}
	}
	for _, series := range p.Benchmarks {
		add(series, seriesPaint(len(curves)))
	}
	if len(curves) > 1 {
		for _, series := range p.Overall {
			add(series, "overall overall-"+string(series.Tune))
		}
	}
	return curves
}

func (p *scalingPage) withIdeal(curves []curve, at func(result.ScalingRun) float64) []curve {
	if curves == nil {
		return nil
	}
	ideal := curve{legendEntry: legendEntry{"ideal", "ideal"}}
	for i, run := range p.Runs {
		ideal.points = append(ideal.points, curvePoint{x: float64(i), y: at(run), low: at(run), high: at(run)})
	}
	return append([]curve{ideal}, curves...)
}

// chart spaces the runs by the logarithm of their workers, or evenly where two
// have as many. It is nil where there is nothing to draw.
func (p *scalingPage) chart(title string, curves []curve, yAxis func(extent) axis) *lineChart {
	_, y := curveExtents(curves)
	if !y.filled {
		return nil
	}
	position := func(run int) float64 { return math.Log(float64(p.Runs[run].Workers)) }
	for i := 1; i < len(p.Runs); i++ {
		if p.Runs[i].Workers == p.Runs[i-1].Workers {
			position = func(run int) float64 { return float64(run) }
		}
	}
	chart := &lineChart{Title: title, XLabel: capitalized(string(p.Over)), X: axis{min: position(0), max: position(len(p.Runs) - 1)}, Y: yAxis(y)}
	label := func(run int) string { return p.Runs[run].Label }
	if p.numbered() {
		chart.XLabel, label = "Run, as numbered in the table of runs", func(run int) string { return strconv.Itoa(run + 1) }
	}
	for i := range p.Runs {
		at := chart.X.place(position(i))
		if n := len(chart.X.Ticks); n == 0 || at-chart.X.Ticks[n-1].At >= 1.0/(maxTicks+1) {
			chart.X.Ticks = append(chart.X.Ticks, tick{at, label(i)})
		}
	}
	for _, c := range curves {
		for i, point := range c.points {
			c.points[i].x = position(int(point.x))
		}
	}
	chart.draw(curves)
	return chart
}

// numbered reports whether the labels are too long for an axis.
func (p *scalingPage) numbered() bool {
	const longest = 12
	return slices.ContainsFunc(p.Runs, func(run result.ScalingRun) bool { return len(run.Label) > longest })
}
