package campaign

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/runhpc/runhpc/cfgparse/option"
	"github.com/runhpc/runhpc/harness/result"
	"github.com/runhpc/runhpc/internal/shell"
	"github.com/runhpc/runhpc/output"
)

// publishedPath is a staged file that holds the path of the published times, for a run that is finished later.
const publishedPath = "compare-with"

// whyNoVerdict is "" for a run that can be compared with the published one.
func (r *reproduction) whyNoVerdict() string {
	switch original := r.run.Result; {
	case r.Rehearse:
		return "This was a rehearsal, so it gets no verdict against the published times."
	case original == nil || !slices.ContainsFunc(original.Benchmarks, func(b result.Benchmark) bool { return b.Seconds() != nil }):
		return r.file + " holds no times, so there is no verdict. With a published result: runhpc compare PUBLISHED OURS.rsf"
	case original.Suite.SPEC && r.own.Bool("standins"):
		return "Open benchmarks stood in for SPEC's, so there is no verdict against the published times."
	}
	return ""
}

// putOffVerdict is for a run that has no result yet.
func (r *reproduction) putOffVerdict() {
	if r.whyNoVerdict() == "" {
		r.printf("\nFor the verdict, once there is a result: runhpc compare %s OURS.rsf\n", shell.Quote(r.file))
	}
}

// suggestVerdict prints the command that compares each result of a resumed reproduction with the published one.
func (c *Caller) suggestVerdict(reported []Reported) {
	for _, ours := range reported {
		invocation := ours.Result.Invocation
		line, err := option.Parse(invocation[min(1, len(invocation)):], nil)
		if err != nil || filepath.Base(line.Config) != publishedConfig {
			continue
		}
		if path, err := os.ReadFile(filepath.Join(filepath.Dir(line.Config), publishedPath)); err == nil {
			c.printf("For the verdict: %s\n", shell.Join([]string{"runhpc", "compare", c.relative(string(path)), c.relative(ours.Path)}))
		}
	}
}

// judge ends a reproduction as `compare` would.
func (r *reproduction) judge(reported []Reported, tolerance float64) error {
	if reason := r.whyNoVerdict(); reason != "" {
		r.printf("\n%s\n", reason)
		return nil
	}
	if len(reported) == 0 {
		r.putOffVerdict()
		return nil
	}
	// What was left out or replayed on purpose would bury the differences that matter.
	alike := *r.run.Result
	alike.Config = r.run.Config
	alike.Config.Macros = slices.DeleteFunc(slices.Clone(alike.Config.Macros), func(m result.Setting) bool { return slices.Contains(r.replayed, m) })
	results := []result.Named{{Name: r.file, Result: &alike}}
	for _, ours := range reported {
		results = append(results, result.Named{Name: r.relative(ours.Path), Result: ours.Result})
	}
	_, _ = fmt.Fprintln(r.Out)
	return r.compareWithFirst(results, tolerance, output.CompareTable, "")
}
