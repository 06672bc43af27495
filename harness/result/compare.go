package result

import (
	"fmt"
	"slices"
	"time"
)

// DefaultTolerance is the change that still counts as none: 5%.
const DefaultTolerance = 0.05

// Named is a result with the name under which it is shown, such as its file's.
type Named struct {
	Name string
	*Result
}

// An Outcome says how B stands against A. It is "" where there is no verdict.
type Outcome string

// The outcomes. A time is Faster or Slower, and a metric Better or Worse.
const (
	Same         Outcome = "same"
	Faster       Outcome = "faster"
	Slower       Outcome = "slower"
	Better       Outcome = "better"
	Worse        Outcome = "worse"
	Inconclusive Outcome = "inconclusive"
	// Failed means that B was to run the benchmark and did not finish it correctly.
	Failed Outcome = "failed"
	// Missing means that B doesn't include it, or that A has no measurement of it.
	Missing Outcome = "missing"
)

// Outcomes lists the outcomes, the most worrying first.
func Outcomes() []Outcome {
	return []Outcome{Failed, Slower, Worse, Inconclusive, Missing, Faster, Better, Same}
}

// A Comparison sets result B against result A.
type Comparison struct {
	A Heading `json:"a"`
	B Heading `json:"b"`
	// Tolerance is a fraction: 0.05 for 5%.
	Tolerance float64 `json:"tolerance"`
	// NoVerdict says why the two did not do the same work. If it is set, there
	// are measurements but no changes or outcomes.
	NoVerdict   string            `json:"no_verdict,omitempty"`
	Scores      []ScoreChange     `json:"scores"`
	Benchmarks  []BenchmarkChange `json:"benchmarks"`
	Differences []Difference      `json:"differences"`
}

// A Heading identifies a result among others.
type Heading struct {
	Name       string    `json:"name"`
	Title      string    `json:"title"`
	Size       string    `json:"size"`
	System     string    `json:"system,omitempty"`
	Started    time.Time `json:"started,omitzero"`
	Reportable bool      `json:"reportable"`
	// Warnings are reasons to doubt its numbers.
	Warnings []string `json:"warnings,omitempty"`
}

// A ScoreChange holds the two scores of one tuning; either may be nil.
type ScoreChange struct {
	Tune Tune         `json:"tune"`
	A    *MarkedScore `json:"a"`
	B    *MarkedScore `json:"b"`
	// Change is B over A, less 1. Partial scores have none.
	Change *float64 `json:"change"`
}

// A MarkedScore is a score with its name and the marks that must go with it.
type MarkedScore struct {
	Metric    string  `json:"metric"`
	Value     float64 `json:"value"`
	Estimated bool    `json:"estimated"`
	Partial   bool    `json:"partial"`
}

// A BenchmarkChange compares one benchmark under one tuning.
type BenchmarkChange struct {
	Name string `json:"name"`
	Tune Tune   `json:"tune"`
	// Outcome is the most worrying among those of Seconds and Metrics.
	Outcome Outcome `json:"verdict,omitempty"`
	// Note says which side failed or lacks the benchmark, and why.
	Note string `json:"note,omitempty"`
	// ByMetrics is set for a benchmark with metrics and no reference time. Its
	// wall time says how long it chose to measure, and is not judged.
	ByMetrics bool           `json:"by_metrics"`
	Seconds   Change         `json:"seconds"`
	Metrics   []MetricChange `json:"metrics,omitempty"`
}

// A MetricChange compares one metric, with a row for each message size.
type MetricChange struct {
	MetricKind
	// Outcome is decided by ranges of sizes, so that one noisy size does not decide it.
	Outcome Outcome      `json:"verdict,omitempty"`
	Rows    []SizeChange `json:"rows"`
}

// A SizeChange is a metric's change at one size, which is nil for a single value.
type SizeChange struct {
	Size *int64 `json:"size"`
	Change
}

// Compare sets b against a. The tolerance is a fraction of a's measurement.
func Compare(a, b Named, tolerance float64) Comparison {
	c := Comparison{
		A: a.heading(), B: b.heading(), Tolerance: tolerance,
		NoVerdict: unlike(a.Result, b.Result), Differences: differences(a.Result, b.Result),
	}
	j := judge{tolerance: tolerance, abstain: c.NoVerdict != ""}
	c.Scores = j.scores(a.Result, b.Result)
	for _, pair := range pairBenchmarks(a.Result, b.Result) {
		c.Benchmarks = append(c.Benchmarks, j.benchmark(a.Result, b.Result, pair))
	}
	return c
}

// Count gives the number of benchmarks with an outcome.
func (c Comparison) Count(outcome Outcome) int {
	n := 0
	for _, b := range c.Benchmarks {
		if b.Outcome == outcome {
			n++
		}
	}
	return n
}

// Regressed reports whether any benchmark of B is slower, worse or failed.
func (c Comparison) Regressed() bool { return c.Count(Slower)+c.Count(Worse)+c.Count(Failed) > 0 }

func (n Named) heading() Heading {
	h := Heading{
		Name: n.Name, Title: n.Title(), Size: n.Size, Started: n.Started.UTC(),
		System: n.Description.Text("system_name"), Reportable: n.Validity().Reportable(),
	}
	if h.System == "" {
		h.System = n.Host
	}
	if n.Edited {
		h.Warnings = append(h.Warnings, editedRule)
	}
	if n.Origin.Printed != nil {
		h.Warnings = append(h.Warnings, "It was read from a text report, whose times have three significant digits")
	}
	if n.HasStandIns() {
		h.Warnings = append(h.Warnings, "Open benchmarks stood in for SPEC's")
	}
	return h
}

// HasStandIns reports whether open benchmarks took the place of SPEC's.
func (r *Result) HasStandIns() bool {
	return r.Suite.StandsInFor != "" || slices.ContainsFunc(r.Benchmarks, func(b Benchmark) bool { return b.StandsInFor != "" })
}

// unlike says why two results did not do the same work, or gives "".
func unlike(a, b *Result) string {
	switch {
	case a.Suite.SPEC && b.HasStandIns() || b.Suite.SPEC && a.HasStandIns():
		return "open benchmarks stood in for SPEC's in one of them, and those are other programs"
	case a.Suite.Name != b.Suite.Name || a.Suite.SPEC != b.Suite.SPEC:
		return fmt.Sprintf("the suites differ (%s and %s)", a.Suite.Name, b.Suite.Name)
	case a.Size != b.Size:
		return fmt.Sprintf("the workloads differ (%s and %s)", a.Size, b.Size)
	case a.Suite.Metric != b.Suite.Metric:
		return fmt.Sprintf("the suites differ (%s and %s)", a.Suite.Metric, b.Suite.Metric)
	// SPEC's hash changes with every release of its kit, and its results stay
	// comparable. There, a changed workload shows in the reference times.
	case !a.Origin.BySPEC && !b.Origin.BySPEC && a.Suite.Hash != "" && b.Suite.Hash != "" && a.Suite.Hash != b.Suite.Hash:
		return "the suite hashes differ, so its members, sources, inputs or reference times have changed"
	}
	shared := false
	for _, pair := range pairBenchmarks(a, b) {
		if pair.a == nil || pair.b == nil {
			continue
		}
		shared = true
		exact := a.Origin.Printed == nil && b.Origin.Printed == nil
		if exact && pair.a.Reference > 0 && pair.b.Reference > 0 && pair.a.Reference != pair.b.Reference {
			return fmt.Sprintf("the reference times of %s differ (%g s and %g s), so its workload has changed", pair.name, pair.a.Reference, pair.b.Reference)
		}
	}
	if !shared {
		return "they have no benchmark in common under the same tuning"
	}
	return ""
}

// A benchmarkKey tells apart the entries of a result.
type benchmarkKey struct {
	name string
	tune Tune
}

// A benchmarkPair is the same benchmark in two results; one side may be nil.
type benchmarkPair struct {
	benchmarkKey
	a, b *Benchmark
}

func pairBenchmarks(a, b *Result) []benchmarkPair {
	var pairs []benchmarkPair
	for _, tune := range []Tune{Base, Peak} {
		for _, m := range match(a.Under(tune), b.Under(tune), func(b *Benchmark) string { return b.Name }) {
			pairs = append(pairs, benchmarkPair{benchmarkKey{m.key, tune}, m.a, m.b})
		}
	}
	return pairs
}

// A matched pair has the zero value on a side that lacks the key.
type matched[K comparable, T any] struct {
	key  K
	a, b T
}

// match pairs items by key: those of as in order, then those only in bs.
func match[K comparable, T any](as, bs []T, keyOf func(T) K) []matched[K, T] {
	var pairs []matched[K, T]
	index := map[K]int{}
	find := func(item T) *matched[K, T] {
		key := keyOf(item)
		if _, known := index[key]; !known {
			index[key] = len(pairs)
			pairs = append(pairs, matched[K, T]{key: key})
		}
		return &pairs[index[key]]
	}
	for _, item := range as {
		find(item).a = item
	}
	for _, item := range bs {
		find(item).b = item
	}
	return pairs
}
