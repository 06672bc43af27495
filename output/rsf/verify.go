package rsf

import (
	"fmt"
	"math"
	"strconv"

	"github.com/runhpc/runhpc/harness/result"
)

// Verify works out again the checksum, ratios, selections and scores of the
// raw file from which r was read. It gives a finding for each that the file
// states otherwise, so none means that the file is consistent.
func Verify(r *result.Result) []string {
	if r.Origin.Raw == "" {
		return []string{"there is no raw file to verify"}
	}
	doc, err := parse("the raw file", r.Origin.Raw)
	if err != nil {
		return []string{err.Error()}
	}
	// r may have been changed since it was read.
	stored, err := decode(doc)
	if err != nil {
		return []string{err.Error()}
	}
	v := verifier{decoder: decoder{keys: doc.protected}}
	if !doc.intact {
		v.report("the checksum does not match: the file was edited below the fence")
	}
	for i, l := range locate(doc.protected) {
		v.benchmark(&stored.Benchmarks[i], l, stored.Origin.BySPEC)
	}
	// SPEC's tool states the mean of whatever succeeded.
	stored.Options.MeanAnyway = stored.Options.MeanAnyway || stored.Origin.BySPEC
	for _, tune := range []result.Tune{result.Base, result.Peak} {
		score := stored.Score(tune)
		v.compare(string(tune)+"mean", "the "+string(tune)+" score", score.Value, score.OK && stored.HasTune(tune))
	}
	if v.err != nil {
		v.report("%v", v.err)
	}
	return v.findings
}

type verifier struct {
	decoder
	findings []string
}

func (v *verifier) report(format string, args ...any) {
	v.findings = append(v.findings, fmt.Sprintf(format, args...))
}

// sixthDecimal is the step of stored ratios and scores, and of times.
const sixthDecimal = 1e-6

// compare checks a stated number against the one worked out, if there is one.
func (v *verifier) compare(key, what string, want float64, ok bool) {
	text := v.text(key)
	stated, err := strconv.ParseFloat(text, 64)
	switch {
	case !ok && err == nil && stated != 0:
		v.report("%s is stated as %s, but the times give none", what, text)
	case ok && (err != nil || !(math.Abs(stated-want) < sixthDecimal/2)):
		v.report("%s is stated as %.40q, but the times give %s", what, text, formatNumber(want))
	}
}

func (v *verifier) benchmark(b *result.Benchmark, l location, bySPEC bool) {
	selected, ok := b.Selected()
	marked := 0
	for i, at := range l.iterations {
		name := fmt.Sprintf("%s iteration %d", b.ID(), i+1)
		seconds := b.Iterations[i].Seconds
		if parts := v.number(at+"reported_sec") + v.number(at+"reported_nsec")/1e9; math.Abs(parts-seconds) > sixthDecimal {
			v.report("%s: the time is stated both as %s and as %.6f seconds", name, formatNumber(seconds), parts)
		}
		if v.number(at+"reference") != v.number(l.iterations[0]+"reference") {
			v.report("%s: the reference time differs from that of iteration 1", name)
		}
		ratio, hasRatio := b.Ratio(i)
		// What SPEC's tool states of a benchmark that failed is not known well enough to check.
		if bySPEC && !ok {
			continue
		}
		v.compare(at+"ratio", name+": the ratio", ratio, hasRatio)
		if !v.flag(at + "selected") {
			continue
		}
		marked++
		if !ok {
			v.report("%s is selected, but the benchmark failed", name)
		} else if seconds != b.Iterations[selected].Seconds {
			v.report("%s is selected, but the times select iteration %d", name, selected+1)
		}
	}
	if ok && marked != 1 {
		v.report("%s has %d selected iterations in place of one", b.ID(), marked)
	}
}
