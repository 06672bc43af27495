package campaign

import (
	"slices"
	"strings"

	"github.com/runhpc/runhpc/cfgparse/option"
	"github.com/runhpc/runhpc/harness/campaign/published"
	"github.com/runhpc/runhpc/internal/diag"
)

// warnOfLostDefines is for a config that came out of a result. Without the
// macros of that run, its conditionals quietly choose other settings.
func (in *inputs) warnOfLostDefines() {
	original, err := published.ParseInvocation(in.config.Invocation())
	if err != nil {
		return
	}
	var lost []string
	for _, define := range original.Defines {
		given := slices.ContainsFunc(in.line.Defines, func(d option.Define) bool { return d.Name == define.Name })
		if !given && strings.Contains(in.source.Text, "%{"+define.Name+"}") {
			lost = append(lost, define.Name)
		}
	}
	if len(lost) > 0 {
		in.problems.Add(diag.Warnf(diag.Place{File: in.source.Name}, "the run that this config came from had a --define for %s, and this one has not", strings.Join(lost, ", ")).
			WithHint("the comment at its top has the values; `runhpc reproduce` applies them"))
	}
}
