package result

import (
	"cmp"
	"math"
	"slices"
	"strings"
)

// A Change holds one measurement from both results; either may be nil.
type Change struct {
	A *Sample `json:"a"`
	B *Sample `json:"b"`
	// Fraction is B's value less A's, over A's.
	Fraction *float64 `json:"change"`
	// Least and Most bound the change of each iteration of either side against
	// the value that counts on the other.
	Least   *float64 `json:"least_change"`
	Most    *float64 `json:"most_change"`
	Outcome Outcome  `json:"verdict,omitempty"`
}

// A judge turns pairs of measurements into outcomes.
type judge struct {
	tolerance float64
	// abstain is set for results that did not do the same work.
	abstain bool
}

// A direction names the outcomes of a rise and of a fall.
type direction struct{ up, down Outcome }

func (j judge) scores(a, b *Result) []ScoreChange {
	changes := []ScoreChange{}
	for _, tune := range []Tune{Base, Peak} {
		c := ScoreChange{Tune: tune, A: a.markedScore(tune), B: b.markedScore(tune)}
		if c.A != nil && c.B != nil && !c.A.Partial && !c.B.Partial && !j.abstain {
			c.Change = finite(growth(c.A.Value, c.B.Value))
		}
		if c.A != nil || c.B != nil {
			changes = append(changes, c)
		}
	}
	return changes
}

func (r *Result) markedScore(tune Tune) *MarkedScore {
	score := r.Score(tune)
	if !score.OK {
		return nil
	}
	return &MarkedScore{Metric: r.MetricName(tune), Value: score.Value, Estimated: r.Estimated(), Partial: score.Partial}
}

func (j judge) benchmark(a, b *Result, pair benchmarkPair) BenchmarkChange {
	c := BenchmarkChange{Name: pair.name, Tune: pair.tune, ByMetrics: pair.a.ByMetrics() || pair.b.ByMetrics()}
	c.Seconds = j.change(pair.a.Seconds(), pair.b.Seconds(), direction{up: Slower, down: Faster})
	if c.ByMetrics {
		c.Seconds.Outcome = ""
	}
	c.Outcome = c.Seconds.Outcome
	for _, m := range match(pair.a.countedReadings(), pair.b.countedReadings(), func(r Readings) MetricKind { return r.MetricKind }) {
		metric := j.metric(m.key, m.a.Rows, m.b.Rows)
		c.Metrics = append(c.Metrics, metric)
		// A metric that one side lacks, as text reports do, doesn't undo the verdict on a time.
		if c.ByMetrics || metric.Outcome != Missing {
			c.Outcome = graver(c.Outcome, metric.Outcome)
		}
	}
	switch {
	case pair.b == nil:
		c.Outcome, c.Note = Missing, "B: "+b.absence(pair.name)
	case b.Failure(pair.b) != "":
		c.Outcome, c.Note = Failed, "B: "+b.whyFailed(pair.b)
	case pair.a == nil:
		c.Outcome, c.Note = Missing, "A: "+a.absence(pair.name)
	case c.Seconds.A == nil:
		c.Outcome, c.Note = Missing, "A: "+a.whyFailed(pair.a)
	}
	if j.abstain {
		c.Outcome = ""
	}
	return c
}

func (r *Result) whyFailed(b *Benchmark) string {
	return strings.TrimPrefix(r.Failure(b), b.ID()+": ")
}

func (r *Result) absence(name string) string {
	if i := slices.IndexFunc(r.Skipped, func(s Skipped) bool { return s.Name == name }); i >= 0 {
		return "skipped: " + r.Skipped[i].Reason
	}
	return "not in the result"
}

func (j judge) metric(kind MetricKind, a, b []Reading) MetricChange {
	c := MetricChange{MetricKind: kind}
	pairs := match(a, b, Reading.sizeKey)
	slices.SortFunc(pairs, func(x, y matched[int64, Reading]) int { return cmp.Compare(x.key, y.key) })
	d := direction{up: Worse, down: Better}
	if kind.HigherIsBetter {
		d = direction{up: Better, down: Worse}
	}
	for _, m := range pairs {
		c.Rows = append(c.Rows, SizeChange{cmp.Or(m.a.Size, m.b.Size), j.change(m.a.Sample, m.b.Sample, d)})
	}
	if !j.abstain {
		c.Outcome = curveOutcome(c.Rows)
	}
	return c
}

// change is inconclusive unless all the iterations agree.
func (j judge) change(a, b *Sample, d direction) Change {
	c := Change{A: a, B: b}
	switch {
	case j.abstain:
		return c
	case a == nil || b == nil:
		c.Outcome = Missing
		return c
	}
	least := min(growth(a.Value, b.Min), growth(a.Max, b.Value))
	most := max(growth(a.Value, b.Max), growth(a.Min, b.Value))
	if *a == *b {
		least, most = 0, 0 // the same measurements, however noisy
	}
	c.Fraction, c.Least, c.Most = finite(growth(a.Value, b.Value)), finite(least), finite(most)
	if c.Outcome = j.outcome(least, d); c.Outcome != j.outcome(most, d) {
		c.Outcome = Inconclusive
	}
	return c
}

func (j judge) outcome(grown float64, d direction) Outcome {
	// Without it, 1.05 against 1 would be more than 5% in binary arithmetic.
	const rounding = 1e-12
	switch {
	case math.Abs(grown) <= j.tolerance+rounding:
		return Same
	case grown > 0:
		return d.up
	}
	return d.down
}

func growth(from, to float64) float64 {
	if from == to {
		return 0
	}
	return (to - from) / math.Abs(from)
}

// finite gives nil for what JSON can't hold.
func finite(x float64) *float64 {
	if math.IsNaN(x) || math.IsInf(x, 0) {
		return nil
	}
	return &x
}

func graver(a, b Outcome) Outcome {
	for _, outcome := range Outcomes() {
		if a == outcome || b == outcome {
			return outcome
		}
	}
	return ""
}
