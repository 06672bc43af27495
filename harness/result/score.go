package result

import (
	"cmp"
	"math"
	"slices"
)

// A Score is the geometric mean of the selected ratios under one tuning.
type Score struct {
	Value float64
	// OK is false where there is no score.
	OK bool
	// Partial is set where mean_anyway gave a score to a failed or incomplete suite.
	Partial bool
}

// Failed reports whether the status is that of an attempt that went wrong.
func (s Status) Failed() bool { return s != Success && s != NotRun }

// Meaning gives the status in words.
func (s Status) Meaning() string {
	switch s {
	case Success:
		return "success"
	case CompileError:
		return "compile error"
	case RunError:
		return "run error"
	case ValidationError:
		return "wrong output"
	case NotRun:
		return "not run"
	}
	return "failed"
}

// Launch gives the seconds spent outside the program, if the program timed itself.
func (it Iteration) Launch() (float64, bool) {
	if it.Timer == nil || it.Timer.Total <= 0 {
		return 0, false
	}
	return max(it.Seconds-it.Timer.Total, 0), true
}

// Status gives the status of the first failed iteration, else [Success], or
// [NotRun] if nothing ran.
func (b *Benchmark) Status() Status {
	status := NotRun
	for _, it := range b.Iterations {
		if it.Status.Failed() {
			return it.Status
		}
		if it.Status == Success {
			status = Success
		}
	}
	return status
}

// Selected gives the iteration that counts: the median, or the slower of the
// middle two. A benchmark with a failed iteration has none.
func (b *Benchmark) Selected() (index int, ok bool) {
	if b.Status() != Success {
		return 0, false
	}
	order := b.fastestFirst()
	return order[len(order)/2], true
}

// fastestFirst gives the indexes of the successful iterations.
func (b *Benchmark) fastestFirst() []int {
	var order []int
	for i, it := range b.Iterations {
		if it.Status == Success {
			order = append(order, i)
		}
	}
	slices.SortStableFunc(order, func(i, j int) int {
		return cmp.Compare(b.Iterations[i].Seconds, b.Iterations[j].Seconds)
	})
	return order
}

// Ratio gives the reference time over the time of iteration i, to six decimals.
// There is none for a failed iteration or without a reference time.
func (b *Benchmark) Ratio(i int) (float64, bool) {
	it := b.Iterations[i]
	if it.Status != Success || b.Reference <= 0 || it.Seconds <= 0 {
		return 0, false
	}
	ratio := sixDecimals(b.Reference / it.Seconds)
	return ratio, !math.IsInf(ratio, 0)
}

func sixDecimals(x float64) float64 { return math.Round(x*1e6) / 1e6 }

// Scored reports whether the run is one that can have a score: some benchmark
// has a reference time.
func (r *Result) Scored() bool {
	return slices.ContainsFunc(r.Benchmarks, func(b Benchmark) bool { return b.Reference > 0 })
}

// HasTune reports whether the run included a tuning.
func (r *Result) HasTune(tune Tune) bool { return slices.Contains(r.Tunes, tune) }

// Under gives the benchmarks of one tuning.
func (r *Result) Under(tune Tune) []*Benchmark {
	var found []*Benchmark
	for i := range r.Benchmarks {
		if r.Benchmarks[i].Tune == tune {
			found = append(found, &r.Benchmarks[i])
		}
	}
	return found
}

// Score gives the suite's score. Unless mean_anyway is on, there is one only
// if every member ran all its iterations correctly.
func (r *Result) Score(tune Tune) Score {
	if r.Origin.Printed != nil {
		return r.Origin.Printed[tune]
	}
	var logs float64
	var count int
	partial := len(r.absent(tune)) > 0
	for _, b := range r.Under(tune) {
		var ratio float64
		i, ok := b.Selected()
		if ok {
			ratio, ok = b.Ratio(i)
		}
		if ok {
			logs += math.Log(ratio)
			count++
		}
		partial = partial || !ok || len(b.fastestFirst()) < r.Options.Iterations
	}
	if count == 0 || partial && !r.Options.MeanAnyway {
		return Score{}
	}
	return Score{Value: sixDecimals(math.Exp(logs / float64(count))), OK: true, Partial: partial}
}

// absent gives the members of the suite that have no entry under a tuning.
func (r *Result) absent(tune Tune) []string {
	present := map[string]bool{}
	for _, b := range r.Under(tune) {
		present[b.Name] = true
	}
	return slices.DeleteFunc(slices.Clone(r.Suite.Members), func(name string) bool { return present[name] })
}
