package output

import (
	"maps"
	"slices"

	"github.com/runhpc/runhpc/harness/result"
)

// A metricSummary is one metric of one benchmark over its successful iterations.
type metricSummary struct {
	Benchmark      *result.Benchmark
	Name, Unit     string
	HigherIsBetter bool
	// BySize is false for a single value, which is the only point.
	BySize bool
	// Points are in order of size.
	Points []metricPoint
}

// A metricPoint sums up the values at one message size.
type metricPoint struct {
	Size int64
	// Median is the worse of the middle two for an even count, as with times.
	Median, Min, Max float64
	// Values are in the order of the iterations.
	Values []float64
}

// Heading is "latency (us, lower is better)".
func (m metricSummary) Heading() string {
	if m.Unit == "" {
		return m.Name + " (" + m.Better() + " is better)"
	}
	return m.Name + " (" + m.Unit + ", " + m.Better() + " is better)"
}

// Better is "higher" or "lower".
func (m metricSummary) Better() string {
	if m.HigherIsBetter {
		return "higher"
	}
	return "lower"
}

func summarizeMetrics(benchmarks []*result.Benchmark) []metricSummary {
	var summaries []metricSummary
	for _, b := range benchmarks {
		var names []string
		readings := map[string][]result.Metric{}
		for _, it := range b.Iterations {
			if it.Status != result.Success {
				continue
			}
			for _, metric := range it.Metrics {
				if readings[metric.Name] == nil {
					names = append(names, metric.Name)
				}
				readings[metric.Name] = append(readings[metric.Name], metric)
			}
		}
		for _, name := range names {
			summaries = append(summaries, summarizeMetric(b, readings[name]))
		}
	}
	return summaries
}

func summarizeMetric(b *result.Benchmark, readings []result.Metric) metricSummary {
	first := readings[0]
	m := metricSummary{Benchmark: b, Name: first.Name, Unit: first.Unit, HigherIsBetter: first.HigherIsBetter, BySize: len(first.Points) > 0}
	values := map[int64][]float64{}
	for _, reading := range readings {
		if !m.BySize {
			reading.Points = []result.Point{{Value: reading.Value}}
		}
		for _, point := range reading.Points {
			values[point.Size] = append(values[point.Size], point.Value)
		}
	}
	for _, size := range slices.Sorted(maps.Keys(values)) {
		sorted := slices.Sorted(slices.Values(values[size]))
		middle := len(sorted) / 2
		if m.HigherIsBetter {
			middle = (len(sorted) - 1) / 2
		}
		m.Points = append(m.Points, metricPoint{size, sorted[middle], sorted[0], sorted[len(sorted)-1], values[size]})
	}
	return m
}

// cells gives the median, the least and the greatest, with the digits that the program printed.
func (p metricPoint) cells() []string {
	return []string{allDigits(p.Median), allDigits(p.Min), allDigits(p.Max)}
}
