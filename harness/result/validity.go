package result

import (
	"fmt"
	"slices"
	"strings"

	"github.com/runhpc/runhpc/internal/ordered"
)

// Validity says what, if anything, is wrong with a run. Each entry is one line.
type Validity struct {
	// Failures says which answers were wrong or missing.
	Failures []string
	// BrokenRules says which run rules were not met.
	BrokenRules []string
}

// Correct reports whether everything that was to run gave the right answers.
func (v Validity) Correct() bool { return len(v.Failures) == 0 }

// Reportable reports whether the run was correct and met the run rules.
func (v Validity) Reportable() bool { return v.Correct() && len(v.BrokenRules) == 0 }

// The headings under which reports give the two lists of a [Validity].
const (
	FailuresHeading    = "The answers were wrong or missing"
	BrokenRulesHeading = "The run rules were not met"
)

const (
	// NotReportable is the broken rule of a run made without --reportable, in SPEC's words.
	NotReportable = "'reportable' flag not set during run"
	editedRule    = "The raw file was edited below the fence: its checksum does not match"
	// minIterations is the fewest that a reportable run may have.
	minIterations = 2
)

// Validity judges the run. Nothing else does.
func (r *Result) Validity() Validity {
	v := Validity{Failures: r.failures()}
	if r.Edited {
		v.BrokenRules = append(v.BrokenRules, editedRule)
	}
	if r.Origin.Verdict != nil {
		v.BrokenRules = append(v.BrokenRules, r.storedRules(v.Failures)...)
	} else {
		v.BrokenRules = slices.Concat(v.BrokenRules, r.scopeRules(), r.conductRules(), r.BrokenFlagRules())
	}
	v.BrokenRules = ordered.Unique(append(v.BrokenRules, r.BrokenRules...))
	return v
}

// ID names a benchmark under its tuning, as messages do: "505.lbm_t (base)".
func (b *Benchmark) ID() string { return fmt.Sprintf("%s (%s)", b.Name, b.Tune) }

// Cause gives the first line of the reason why an iteration failed.
func (it Iteration) Cause() string {
	if len(it.Errors) == 0 {
		return ""
	}
	line, _, _ := strings.Cut(strings.TrimSpace(it.Errors[0]), "\n")
	return line
}

func (r *Result) failures() []string {
	if len(r.Benchmarks) == 0 {
		return []string{"No benchmark ran"}
	}
	var failures []string
	for i := range r.Benchmarks {
		if failure := r.Failure(&r.Benchmarks[i]); failure != "" {
			failures = append(failures, failure)
		}
	}
	return failures
}

// Failure says why a benchmark's answers are wrong or missing, or gives "".
func (r *Result) Failure(b *Benchmark) string {
	if failure := r.Origin.PrintedFailures[b.ID()]; failure != "" {
		return failure
	}
	for i, it := range b.Iterations {
		if !it.Status.Failed() {
			continue
		}
		text := fmt.Sprintf("%s: %s (%s)", b.ID(), it.Status.Meaning(), it.Status)
		if it.Status != CompileError {
			text += fmt.Sprintf(" in iteration %d", i+1)
		}
		if cause := it.Cause(); cause != "" {
			text += ": " + cause
		}
		return text
	}
	switch ran := len(b.fastestFirst()); {
	case ran == 0:
		return b.ID() + ": not run (NR)"
	case ran < r.Options.Iterations:
		return fmt.Sprintf("%s: only %d of %d iterations ran", b.ID(), ran, r.Options.Iterations)
	}
	return ""
}

// scopeRules checks what was asked to run.
func (r *Result) scopeRules() []string {
	var broken []string
	if !r.Options.Reportable {
		broken = append(broken, NotReportable)
	}
	if !r.scoredSize() {
		broken = append(broken, fmt.Sprintf("Input set must be 'ref' for a valid run (set to '%s' for this run)", r.Size))
	}
	if r.HasTune(Peak) && !r.HasTune(Base) {
		broken = append(broken, "Peak was run without base")
	}
	for _, tune := range r.Tunes {
		if absent := r.absent(tune); len(absent) > 0 {
			broken = append(broken, fmt.Sprintf("The whole suite must run; %s lacks %s", tune, someOf(absent)))
		}
	}
	return broken
}

// conductRules checks how it ran.
func (r *Result) conductRules() []string {
	var broken, few, foreign []string
	for i := range r.Benchmarks {
		b := &r.Benchmarks[i]
		// A benchmark that failed is listed among the failures, and only there.
		if r.Failure(b) == "" && len(b.fastestFirst()) < minIterations {
			few = append(few, b.ID())
		}
		if b.Build.Foreign {
			foreign = append(foreign, b.ID())
		}
	}
	if len(few) > 0 {
		broken = append(broken, fmt.Sprintf("%s did not have enough runs: at least %d are needed", someOf(few), minIterations))
	}
	if len(foreign) > 0 {
		broken = append(broken, "runhpc did not build the executable of "+someOf(foreign))
	}
	if r.Resumed {
		broken = append(broken, "The run was resumed; a reportable run is one invocation")
	}
	if r.Interrupted != "" {
		broken = append(broken, "The run was interrupted by "+r.Interrupted)
	}
	return broken
}

// storedRules gives the file's own verdict, less what no longer applies to the
// result and what is already among the failures.
func (r *Result) storedRules(failures []string) []string {
	verdict := r.Origin.Verdict
	rejudge := !slices.Equal(verdict.FlagsFiles, r.FlagsFiles)
	failed := map[string]bool{}
	for _, failure := range failures {
		failed[failure] = true
	}
	var broken []string
	for _, line := range verdict.Errors {
		switch {
		case failed[line], len(failures) > 0 && aboutFailure(line):
		case rejudge && aboutFlags(line):
		case !r.HasTune(Peak) && (strings.Contains(line, " (peak)") || strings.Contains(line, " for peak ")):
		default:
			broken = append(broken, line)
		}
	}
	if rejudge {
		broken = append(broken, r.BrokenFlagRules()...)
	}
	return broken
}

func aboutFailure(line string) bool {
	return strings.HasPrefix(line, "Error ") || strings.HasPrefix(line, "Run of ") || strings.HasSuffix(line, "had invalid runs!")
}

// aboutFlags also knows the two lines that follow SPEC's own message.
func aboutFlags(line string) bool {
	return strings.HasPrefix(line, unknownFlagsRule) || strings.HasPrefix(line, forbiddenFlagsRule) ||
		strings.HasSuffix(line, "#flagsurl") || strings.HasPrefix(line, "for information about how to")
}

// maxListed is how many names one message gives.
const maxListed = 10

func someOf(names []string) string {
	if len(names) <= maxListed {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(names[:maxListed], ", "), len(names)-maxListed)
}
