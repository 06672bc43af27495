package result

import (
	"fmt"
	"slices"
	"strings"
)

// An iteration is an outlier if it is slower than the others by both of these.
const (
	outlierFactor  = 1.2
	outlierSeconds = 0.25
)

// Caveats gives what a reader should know that does not affect validity, apart from [Result.SkipNotes].
func (r *Result) Caveats() []string {
	caveats := slices.Clone(r.Remarks)
	if r.Origin.Printed != nil {
		caveats = append(caveats, "This result was read from a text report, whose times have three significant digits.")
	}
	if r.HasStandIns() {
		caveats = append(caveats, "Open benchmarks stood in for SPEC's and took their settings. These times and scores can't be compared with SPEChpc results.")
	}
	var unverified, outliers []string
	for i := range r.Benchmarks {
		b := &r.Benchmarks[i]
		if r.Origin.Verdict == nil && b.ranksUnverified() {
			unverified = append(unverified, b.ID())
		}
		if outlier := b.outlier(); outlier != "" && !b.Basepeak && !b.ByMetrics() {
			outliers = append(outliers, outlier)
		}
	}
	if len(unverified) > 0 {
		caveats = append(caveats, "The rank count is unverified for "+someOf(unverified)+": neither submit, the allocation nor the program confirms it.")
	}
	return append(caveats, outliers...)
}

// SkipNotes names the skipped members, in one sentence for each reason.
func (r *Result) SkipNotes() []string {
	var notes []string
	names := map[string][]string{}
	for _, skipped := range r.Skipped {
		if names[skipped.Reason] == nil {
			notes = append(notes, skipped.Reason)
		}
		names[skipped.Reason] = append(names[skipped.Reason], skipped.Name)
	}
	for i, reason := range notes {
		verb := "was"
		if len(names[reason]) > 1 {
			verb = "were"
		}
		notes[i] = fmt.Sprintf("%s %s skipped: %s", strings.Join(names[reason], ", "), verb, reason)
	}
	return notes
}

func (b *Benchmark) ranksUnverified() bool {
	return b.UsedSubmit && !b.RanksConfirmed && b.Status() == Success &&
		!slices.ContainsFunc(b.Iterations, func(it Iteration) bool { return it.RanksSeen > 0 })
}

// outlier describes the slowest iteration if it is far from the median of the rest.
func (b *Benchmark) outlier() string {
	order := b.fastestFirst()
	if len(order) < 2 || b.Status() != Success {
		return ""
	}
	index, rest := order[len(order)-1], order[:len(order)-1]
	slow, usual := b.Iterations[index], b.Iterations[rest[len(rest)/2]]
	if slow.Seconds < usual.Seconds*outlierFactor || slow.Seconds-usual.Seconds < outlierSeconds {
		return ""
	}
	text := fmt.Sprintf("%s: iteration %d is an outlier, at %.2f s against %.2f s", b.ID(), index+1, slow.Seconds, usual.Seconds)
	if launch, ok := slow.Launch(); ok {
		text += fmt.Sprintf("; its launch took %.2f s", launch)
		if launch, ok := usual.Launch(); ok {
			text += fmt.Sprintf(" against %.2f s", launch)
		}
	}
	if selected, _ := b.Selected(); selected == index {
		return text + ". It counts, as the slower of two; with --iterations 3 the median would."
	}
	return text + ". It is not the one that counts."
}
