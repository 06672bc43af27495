package output

import "github.com/runhpc/runhpc/harness/result"

// A metricSummary is one metric of one benchmark over its successful iterations.
type metricSummary struct {
	Benchmark *result.Benchmark
	result.MetricKind
	// BySize is false for a single value, which is the only point.
	BySize bool
	// Points are in order of size.
	Points []metricPoint
}

// A metricPoint sums up the values at one message size.
type metricPoint struct {
	Size             int64
	Median, Min, Max float64
	// Values are in the order of the iterations.
	Values []float64
}

func summarizeMetrics(benchmarks []*result.Benchmark) []metricSummary {
	var summaries []metricSummary
	for _, b := range benchmarks {
		for _, readings := range b.Readings() {
			m := metricSummary{Benchmark: b, MetricKind: readings.MetricKind}
			for _, row := range readings.Rows {
				point := metricPoint{Median: row.Value, Min: row.Min, Max: row.Max, Values: row.Values}
				if row.Size != nil {
					point.Size, m.BySize = *row.Size, true
				}
				m.Points = append(m.Points, point)
			}
			summaries = append(summaries, m)
		}
	}
	return summaries
}

// cells gives the median, the least and the greatest, with the digits that the program printed.
func (p metricPoint) cells() []string {
	return []string{allDigits(p.Median), allDigits(p.Min), allDigits(p.Max)}
}
