package result

import (
	"fmt"
	"strings"
)

// specTag gives "tny" for SPEChpc's tiny suite, and so on.
func (s Suite) specTag() (string, bool) {
	tag, ok := strings.CutPrefix(s.Metric, "hpc2021_")
	return tag, ok && s.SPEC
}

// MetricName gives the name of the score: "SPEChpc 2021_tny_base" or "open_base".
func (r *Result) MetricName(tune Tune) string {
	if tag, ok := r.Suite.specTag(); ok {
		return fmt.Sprintf("SPEChpc 2021_%s_%s", tag, tune)
	}
	return fmt.Sprintf("%s_%s", r.Suite.Metric, tune)
}

// Title heads the reports: "SPEChpc 2021 Tiny Result" or "runhpc open Result".
func (r *Result) Title() string {
	name := r.Suite.Name
	if _, ok := r.Suite.specTag(); ok && name != "" {
		letters := []rune(name)
		return "SPEChpc 2021 " + strings.ToUpper(string(letters[0])) + string(letters[1:]) + " Result"
	}
	if r.Suite.SPEC {
		return "SPEC " + r.Suite.Metric + " Result"
	}
	return "runhpc " + r.Suite.Metric + " Result"
}

// Estimated reports whether the scores must be marked "Est.": SPEC accepts
// only valid runs of its own tool, and we only valid runs.
func (r *Result) Estimated() bool {
	return r.Suite.SPEC && !r.Origin.BySPEC || !r.Validity().Reportable()
}

// scoredSize reports whether the size is the one that the metric is defined on.
func (r *Result) scoredSize() bool {
	return r.Size == "ref" || !r.Suite.SPEC && r.Suite.Metric == r.Suite.Name+"_"+r.Size
}

// BaseName gives the name of the result's files without their extension. It is
// a plain file name whatever the result holds.
func (r *Result) BaseName() string {
	parts := []string{filePart(r.Suite.Metric), fmt.Sprintf("%03d", r.Number)}
	if r.Suite.SPEC {
		parts = append(parts, filePart(r.Suite.Name))
	}
	if !r.scoredSize() || r.Suite.SPEC && !r.Options.Reportable {
		parts = append(parts, filePart(r.Size))
	}
	return strings.Join(parts, ".")
}

// maxFilePart keeps a whole name within the 255 bytes that file systems allow.
const maxFilePart = 64

func filePart(text string) string {
	part := []byte(text[:min(len(text), maxFilePart)])
	for i, c := range part {
		safe := 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9' || c == '-' && i > 0
		if !safe {
			part[i] = '_'
		}
	}
	if len(part) == 0 {
		return "result"
	}
	return string(part)
}

// Compiler gives SPEC's name for the compiler of the benchmark's language: CC, CXXC or FC.
func (b *Benchmark) Compiler() string { return b.Language + "C" }
