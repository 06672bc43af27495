package result

import (
	"maps"
	"math"
	"slices"
)

// A Sample sums up one measurement over the successful iterations.
type Sample struct {
	// Value is the median, or the worse of the middle two.
	Value float64 `json:"value"`
	Min   float64 `json:"min"`
	Max   float64 `json:"max"`
	// Spread is Max less Min, as a fraction of Value.
	Spread     float64 `json:"spread"`
	Iterations int     `json:"iterations"`
}

// A MetricKind says what a metric measures. Only like kinds are compared.
type MetricKind struct {
	Name           string `json:"name"`
	Unit           string `json:"unit"`
	HigherIsBetter bool   `json:"higher_is_better"`
}

// Better is "higher" or "lower".
func (k MetricKind) Better() string {
	if k.HigherIsBetter {
		return "higher"
	}
	return "lower"
}

// Label is "latency (us)".
func (k MetricKind) Label() string {
	if k.Unit == "" {
		return k.Name
	}
	return k.Name + " (" + k.Unit + ")"
}

// Heading is "latency (us, lower is better)".
func (k MetricKind) Heading() string {
	if k.Unit == "" {
		return k.Name + " (" + k.Better() + " is better)"
	}
	return k.Name + " (" + k.Unit + ", " + k.Better() + " is better)"
}

// Readings hold one metric of one benchmark, in order of message size.
type Readings struct {
	MetricKind
	Rows []Reading `json:"rows"`
}

// A Reading is a metric at one size, which is nil for a single value.
type Reading struct {
	Size *int64 `json:"size"`
	*Sample
	// Values are in the order of the iterations.
	Values []float64 `json:"-"`
}

// noSize keys the reading of a single value.
const noSize = math.MinInt64

func (r Reading) sizeKey() int64 {
	if r.Size == nil {
		return noSize
	}
	return *r.Size
}

func newSample(values []float64, higherIsBetter bool) *Sample {
	sorted := slices.Sorted(slices.Values(values))
	middle := len(sorted) / 2
	if higherIsBetter {
		middle = (len(sorted) - 1) / 2
	}
	s := &Sample{Value: sorted[middle], Min: sorted[0], Max: sorted[len(sorted)-1], Iterations: len(sorted)}
	if spread := finite((s.Max - s.Min) / math.Abs(s.Value)); spread != nil {
		s.Spread = *spread
	}
	return s
}

// Seconds sums up the wall times; its Value is that of [Benchmark.Selected].
// It gives nil where b is nil or has no iteration that counts.
func (b *Benchmark) Seconds() *Sample {
	if b == nil || b.Status() != Success {
		return nil
	}
	var times []float64
	for _, i := range b.fastestFirst() {
		times = append(times, b.Iterations[i].Seconds)
	}
	return newSample(times, false)
}

// countedReadings gives nil where [Benchmark.Seconds] does.
func (b *Benchmark) countedReadings() []Readings {
	if b == nil || b.Status() != Success {
		return nil
	}
	return b.Readings()
}

// Readings sums up the metrics of the successful iterations.
func (b *Benchmark) Readings() []Readings {
	var all []Readings
	values := map[MetricKind]map[int64][]float64{}
	for _, it := range b.Iterations {
		if it.Status != Success {
			continue
		}
		for _, metric := range it.Metrics {
			kind := MetricKind{metric.Name, metric.Unit, metric.HigherIsBetter}
			if values[kind] == nil {
				values[kind] = map[int64][]float64{}
				all = append(all, Readings{MetricKind: kind})
			}
			if len(metric.Points) == 0 {
				metric.Points = []Point{{noSize, metric.Value}}
			}
			for _, point := range metric.Points {
				values[kind][point.Size] = append(values[kind][point.Size], point.Value)
			}
		}
	}
	for i, readings := range all {
		bySize := values[readings.MetricKind]
		for _, size := range slices.Sorted(maps.Keys(bySize)) {
			row := Reading{&size, newSample(bySize[size], readings.HigherIsBetter), bySize[size]}
			if size == noSize {
				row.Size = nil
			}
			all[i].Rows = append(all[i].Rows, row)
		}
	}
	return all
}

// ByMetrics reports whether b has metrics and no reference time. Its wall time
// then says only how long it chose to measure.
func (b *Benchmark) ByMetrics() bool {
	return b != nil && b.Reference <= 0 && slices.ContainsFunc(b.Iterations, func(it Iteration) bool { return len(it.Metrics) > 0 })
}

// ByMetrics reports whether metrics are the point of r: it has some, and can have no score.
func (r *Result) ByMetrics() bool {
	return !r.Suite.SPEC && !r.Scored() && slices.ContainsFunc(r.Benchmarks, func(b Benchmark) bool { return b.ByMetrics() })
}
