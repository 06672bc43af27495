package cfgparse

import (
	"cmp"
	"slices"

	"github.com/runhpc/runhpc/internal/diag"
	"github.com/runhpc/runhpc/internal/textfile"
)

// Limits, all far above real use. The manual states them.
const (
	maxLines        = 100_000  // in all files together, counting a file each time it is included
	maxIncludes     = 1000     // include lines followed
	maxIncludeDepth = 32       // files open at once
	maxDepth        = 100      // of conditionals, and of macros or variables that refer to others
	maxValue        = 1 << 20  // bytes in a line or a value, after expansion
	maxWork         = 64 << 20 // see budget
	maxCombinations = 10_000   // sections that one marker stands for
	maxAssignments  = 250_000  // markers and settings, counted once for each section that they stand for
	maxMarkerNames  = 2000     // different benchmarks and sets in markers
	maxFolderName   = 200      // characters in a label or an expid
	maxErrors       = 200
)

// A budget bounds the time and memory of expansion as a whole, which limits on
// each value cannot. It is counted in bytes produced, plus stepCost for each lookup.
type budget struct{ spent int }

const stepCost = 64

func (b *budget) spend(cost int) bool {
	b.spent += cost
	return b.spent <= maxWork
}

// A reporter collects the diagnostics of one piece of work, and says when to give it up.
type reporter struct {
	budget
	found   diag.List
	errors  int
	stopped bool
}

func (r *reporter) add(d diag.Diagnostic) {
	if r.stopped {
		return
	}
	r.found.Add(redacted(d))
	if d.Severity == diag.Error {
		if r.errors++; r.errors == maxErrors {
			r.found.Add(diag.Notef(d.Place, "giving up after %d errors", maxErrors).WithHint("is this file a config?"))
			r.stopped = true
		}
	}
}

// stop reports a passed limit. Nothing is reported after it, since all else would be its echo.
func (r *reporter) stop(at diag.Place, format string, args ...any) {
	r.add(diag.Errorf(at, format, args...))
	r.stopped = true
}

// charge pays for a step that leaves a value of the given size, and reports whether work may go on.
func (r *reporter) charge(at diag.Place, cost, size int) bool {
	switch {
	case r.stopped:
	case size > maxValue:
		r.stop(at, "this is longer than the limit of %d MiB for a line or an expanded value", maxValue>>20)
	case !r.spend(stepCost + cost):
		r.stop(at, "expansion has passed the limit of %d MiB in all", maxWork>>20)
	}
	return !r.stopped
}

func redacted(d diag.Diagnostic) diag.Diagnostic {
	d.Message, d.Hint = textfile.Redact(d.Message), textfile.Redact(d.Hint)
	return d
}

// inReadingOrder sorts diagnostics by file and line, and drops repeats.
func (c *Config) inReadingOrder(found diag.List) diag.List {
	rank := map[string]int{}
	for i, file := range slices.Backward(c.files) {
		rank[file.Name] = i + 1
	}
	found = found.Unique()
	slices.SortStableFunc(found, func(a, b diag.Diagnostic) int {
		return cmp.Or(cmp.Compare(rank[a.File], rank[b.File]), cmp.Compare(a.Line, b.Line))
	})
	return found
}
