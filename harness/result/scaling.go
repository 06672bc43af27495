package result

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
)

// Over says what grows from one point of a scaling study to the next.
type Over string

// What a scaling study can be over.
const (
	OverRanks   Over = "ranks"
	OverThreads Over = "ranks × threads"
	// OverNames is for runs with the same ranks and threads, as in a sweep over macro values.
	OverNames Over = "run"
)

// Scaling shows how the same work speeds up over several runs.
type Scaling struct {
	Over Over `json:"over"`
	// Runs are ordered by their Workers. The first is the baseline.
	Runs []ScalingRun `json:"runs"`
	// Overall has the geometric mean of the speed-ups, for each tuning in which
	// some benchmark is judged by its time.
	Overall    []Series `json:"overall"`
	Benchmarks []Series `json:"benchmarks"`
}

// A ScalingRun is one of the results.
type ScalingRun struct {
	Heading
	// Label is short and tells it from the others: "64", "64 × 8", or with its name.
	Label   string `json:"label"`
	Ranks   int    `json:"ranks"`
	Threads int    `json:"threads"`
	// Nodes is 0 where it is not known.
	Nodes int `json:"nodes,omitempty"`
	// Workers is the ranks, times the threads where those vary.
	Workers int `json:"workers"`
}

// A Series follows one benchmark, or the whole suite, under one tuning.
type Series struct {
	Name string `json:"name"`
	Tune Tune   `json:"tune"`
	// ByMetrics is as in [BenchmarkChange]; such a series has no speed-ups.
	ByMetrics bool `json:"by_metrics"`
	// Steps has an entry for each of the runs.
	Steps []Step `json:"steps"`
}

// A Step is a series' measurement in one run. What is not known is nil.
type Step struct {
	// Workers is the benchmark's own, which may differ from the run's.
	Workers int          `json:"workers,omitempty"`
	Seconds *Sample      `json:"seconds,omitempty"`
	Score   *MarkedScore `json:"score,omitempty"`
	// SpeedUp is against the first run in which the benchmark succeeded.
	SpeedUp *float64 `json:"speed_up"`
	// Efficiency is SpeedUp over the growth in Workers.
	Efficiency *float64   `json:"efficiency"`
	Metrics    []Readings `json:"metrics,omitempty"`
	// Failure says why the benchmark did not finish correctly.
	Failure string `json:"failure,omitempty"`
}

// Scale gives the speed-up and efficiency of results that did the same work.
func Scale(results []Named) (Scaling, error) {
	if len(results) < 2 {
		return Scaling{}, errors.New("scaling needs at least two results")
	}
	for _, r := range results[1:] {
		if reason := unlike(results[0].Result, r.Result); reason != "" {
			return Scaling{}, fmt.Errorf("%s and %s can't be points of one curve: %s", results[0].Name, r.Name, reason)
		}
	}
	s := Scaling{Over: whatVaries(results), Overall: []Series{}}
	ordered := s.order(results)
	s.Benchmarks = s.follow(ordered)
	for _, tune := range []Tune{Base, Peak} {
		if overall, ok := s.overall(tune, ordered); ok {
			s.Overall = append(s.Overall, overall)
		}
	}
	return s, nil
}

// Failed reports whether any benchmark failed in any run.
func (s Scaling) Failed() bool {
	return slices.ContainsFunc(s.Benchmarks, func(series Series) bool {
		return slices.ContainsFunc(series.Steps, func(step Step) bool { return step.Failure != "" })
	})
}

// whatVaries looks at each benchmark, since each may have its own counts.
func whatVaries(results []Named) Over {
	over := OverNames
	first := map[benchmarkKey]*Benchmark{}
	for _, r := range results {
		for i := range r.Benchmarks {
			b := &r.Benchmarks[i]
			key := benchmarkKey{b.Name, b.Tune}
			switch earlier := first[key]; {
			case b.Ranks == 0: // a benchmark that never ran may not have its counts
			case earlier == nil:
				first[key] = b
			case max(earlier.Threads, 1) != max(b.Threads, 1):
				return OverThreads
			case earlier.Ranks != b.Ranks:
				over = OverRanks
			}
		}
	}
	return over
}

func (s *Scaling) workers(ranks, threads int) int {
	if s.Over == OverThreads {
		return max(ranks, 1) * max(threads, 1)
	}
	return max(ranks, 1)
}

// order fills in the runs, and gives the results in their order.
func (s *Scaling) order(results []Named) []*Result {
	type point struct {
		ScalingRun
		result *Result
	}
	points := make([]point, len(results))
	uses := map[string]int{}
	for i, r := range results {
		points[i] = point{s.describe(r), r.Result}
		uses[points[i].Label]++
	}
	slices.SortStableFunc(points, func(a, b point) int { return cmp.Compare(a.Workers, b.Workers) })
	var ordered []*Result
	for _, p := range points {
		if s.Over == OverNames {
			p.Label = p.Name
		} else if uses[p.Label] > 1 {
			p.Label += " (" + p.Name + ")"
		}
		s.Runs, ordered = append(s.Runs, p.ScalingRun), append(ordered, p.result)
	}
	return ordered
}

func (s *Scaling) describe(r Named) ScalingRun {
	layout := r.Layout(Base)
	if !r.HasTune(Base) {
		layout = r.Layout(Peak)
	}
	run := ScalingRun{
		Heading: r.heading(), Label: strconv.Itoa(layout.MaxRanks), Ranks: layout.MaxRanks, Threads: layout.MaxThreads,
		Nodes: cmp.Or(r.Description.Totals().Nodes, len(r.Allocation.Nodes)), Workers: s.workers(layout.MaxRanks, layout.MaxThreads),
	}
	if s.Over == OverThreads {
		run.Label += fmt.Sprintf(" × %d", max(run.Threads, 1))
	}
	return run
}

// follow gathers each benchmark's measurements.
func (s *Scaling) follow(results []*Result) []Series {
	var all []Series
	index := map[benchmarkKey]int{}
	for _, tune := range []Tune{Base, Peak} {
		for at, r := range results {
			for _, b := range r.Under(tune) {
				key := benchmarkKey{b.Name, tune}
				if _, known := index[key]; !known {
					index[key] = len(all)
					all = append(all, Series{Name: b.Name, Tune: tune, Steps: make([]Step, len(results))})
				}
				series := &all[index[key]]
				series.ByMetrics = series.ByMetrics || b.ByMetrics()
				series.Steps[at] = Step{Workers: s.workers(b.Ranks, b.Threads), Seconds: b.Seconds(), Metrics: b.countedReadings(), Failure: r.whyFailed(b)}
			}
		}
	}
	for _, series := range all {
		if !series.ByMetrics {
			s.rate(series.Steps)
		}
	}
	return all
}

func (s *Scaling) rate(steps []Step) {
	var baseline *Step
	for i := range steps {
		step := &steps[i]
		if step.Seconds == nil || step.Seconds.Value <= 0 {
			continue
		}
		baseline = cmp.Or(baseline, step)
		speedUp := baseline.Seconds.Value / step.Seconds.Value
		step.SpeedUp = finite(speedUp)
		if s.Over != OverNames {
			step.Efficiency = finite(speedUp * float64(baseline.Workers) / float64(step.Workers))
		}
	}
}

// overall gives a mean only for runs that, like the baseline, have every
// timed benchmark: a mean over fewer would not be on the same curve.
func (s *Scaling) overall(tune Tune, results []*Result) (Series, bool) {
	timed := slices.DeleteFunc(slices.Clone(s.Benchmarks), func(b Series) bool { return b.Tune != tune || b.ByMetrics })
	if len(timed) == 0 {
		return Series{}, false
	}
	mean := func(run int, of func(Step) *float64) *float64 {
		logs := 0.0
		for _, series := range timed {
			value := of(series.Steps[run])
			if value == nil || series.Steps[0].SpeedUp == nil {
				return nil
			}
			logs += math.Log(*value)
		}
		return finite(math.Exp(logs / float64(len(timed))))
	}
	overall := Series{Name: "overall", Tune: tune}
	for i, r := range results {
		overall.Steps = append(overall.Steps, Step{
			Workers: s.Runs[i].Workers, Score: r.markedScore(tune),
			SpeedUp:    mean(i, func(step Step) *float64 { return step.SpeedUp }),
			Efficiency: mean(i, func(step Step) *float64 { return step.Efficiency }),
		})
	}
	return overall, true
}
