package output

import (
	"slices"

	"github.com/runhpc/runhpc/harness/result"
)

// Chart shows each change in time against the band of the tolerance. It is nil
// where no time was judged.
func (p *comparePage) Chart() *barChart {
	timed := slices.DeleteFunc(slices.Clone(p.Benchmarks), func(b result.BenchmarkChange) bool { return b.ByMetrics })
	tolerance := 100 * p.Tolerance
	var changes extent
	for _, b := range timed {
		changes.include(changeRange(b.Seconds)...)
	}
	if !changes.filled {
		return nil
	}
	changes.include(-tolerance*1.2, tolerance*1.2)
	chart := &barChart{Caption: "Change in time from A to B; left is faster", Axis: percentAxis(linearAxis(changes.min, changes.max), "+")}
	chart.Rules = []stretch{chart.Axis.between(-tolerance, tolerance, "tolerance"), chart.Axis.between(0, 0, "zero")}
	for _, outcome := range []result.Outcome{result.Faster, result.Same, result.Inconclusive, result.Slower} {
		chart.Legend = append(chart.Legend, legendEntry{string(outcome), string(outcome)})
	}
	chart.Legend = append(chart.Legend, legendEntry{"tolerance", "tolerance"}, legendEntry{"mark", "range of the iterations"})
	for _, b := range timed {
		drawn := bar{Label: string(b.Outcome), Style: outcomeCell(b.Outcome)[0].Style}
		if ends := changeRange(b.Seconds); ends != nil && b.Outcome != result.Failed {
			drawn = bar{
				Stretches: []stretch{chart.Axis.between(0, 100**b.Seconds.Fraction, string(b.Seconds.Outcome))},
				Marks:     []float64{chart.Axis.place(ends[0]), chart.Axis.place(ends[1])},
				Label:     signedPercent(b.Seconds.Fraction),
			}
		}
		chart.Rows = append(chart.Rows, barRow{p.name(b), []bar{drawn}})
	}
	return chart
}

// changeRange gives the least and greatest change that was judged, in percent.
func changeRange(c result.Change) []float64 {
	if c.Least == nil || c.Most == nil || c.Fraction == nil {
		return nil
	}
	return []float64{100 * *c.Least, 100 * *c.Most}
}
