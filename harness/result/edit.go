package result

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// BaseOnly drops the peak half of the result.
func (r *Result) BaseOnly() {
	r.Tunes = slices.DeleteFunc(slices.Clone(r.Tunes), func(tune Tune) bool { return tune == Peak })
	r.Benchmarks = slices.DeleteFunc(slices.Clone(r.Benchmarks), func(b Benchmark) bool { return b.Tune == Peak })
	r.Options.Basepeak = false
	r.forgetPrintedPeak()
}

// ApplyBasepeak makes the peak entries of the named benchmarks, or of all if
// none is named, repeat base. "505.lbm_t" may be named as "505" or "lbm_t".
// After an error the result is unchanged.
func (r *Result) ApplyBasepeak(names []string) error {
	bases, err := r.basesNamed(names)
	if err != nil {
		return err
	}
	if !r.HasTune(Peak) && len(bases) < len(r.Under(Base)) {
		return errors.New("the result has no peak run, so --basepeak must cover all its benchmarks")
	}
	benchmarks := slices.Clone(r.Benchmarks)
	peaks := map[string]int{}
	for i, b := range benchmarks {
		if b.Tune == Peak {
			peaks[b.Name] = i
		}
	}
	for _, base := range bases {
		peak := *base
		peak.Tune, peak.Basepeak = Peak, true
		if i, ok := peaks[base.Name]; ok {
			benchmarks[i] = peak
		} else {
			benchmarks = append(benchmarks, peak)
		}
	}
	r.Benchmarks = benchmarks
	if !r.HasTune(Peak) {
		r.Tunes = append(slices.Clone(r.Tunes), Peak)
	}
	r.Options.Basepeak = r.Options.Basepeak || len(names) == 0
	r.forgetPrintedPeak()
	return nil
}

func (r *Result) basesNamed(names []string) ([]*Benchmark, error) {
	bases := r.Under(Base)
	if len(bases) == 0 {
		return nil, errors.New("the result has no base run to repeat as peak")
	}
	if len(names) == 0 {
		return bases, nil
	}
	for _, name := range names {
		if !slices.ContainsFunc(bases, func(b *Benchmark) bool { return b.answersTo(name) }) {
			var known []string
			for _, b := range bases {
				known = append(known, b.Name)
			}
			return nil, fmt.Errorf("the result has no base run of %q; it has %s", name, someOf(known))
		}
	}
	return slices.DeleteFunc(bases, func(b *Benchmark) bool { return !slices.ContainsFunc(names, b.answersTo) }), nil
}

func (b *Benchmark) answersTo(name string) bool {
	number, short, _ := strings.Cut(b.Name, ".")
	return name != "" && (name == b.Name || name == number || name == short)
}

func (r *Result) forgetPrintedPeak() {
	r.Origin.Printed = maps.Clone(r.Origin.Printed)
	delete(r.Origin.Printed, Peak)
}
