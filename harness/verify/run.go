// Package verify decides whether a finished run was correct, and reads what it
// measured. It streams files of any size, writes only FILE.mis beside an output
// that miscompares, and fails a check that it can't carry out.
package verify

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/runhpc/runhpc/benchspec"
	"github.com/runhpc/runhpc/harness/result"
	"github.com/runhpc/runhpc/internal/diag"
)

const misSuffix = ".mis"

// A Check is one finished iteration and what is asked of it.
type Check struct {
	// Dir is the run folder, and Stdout the file in it that a check reads if it names none.
	Dir, Stdout string
	Checks      benchspec.Checks
	// Expected finds the reference output of a comparison.
	Expected func(name string) (benchspec.File, error)
	// Ranks is the count that was asked for, or 0 to accept any.
	Ranks int
	// DiffLines is how many differences a .mis file shows: see [Options].
	DiffLines int
	// Limits must each name a metric that [Measures] finds.
	Limits []Limit
}

// A Verdict is what the outputs show.
type Verdict struct {
	// Status is Success, ValidationError, or RunError for a wrong rank count.
	Status result.Status
	// Errors has one line for each fault, the cause first.
	Errors []string
	Timer  *result.Timer
	// RanksSeen is the count that the program reported, or 0.
	RanksSeen int
	Metrics   []result.Metric
	// Compared has a line for the log for each comparison.
	Compared []string
}

func (v *Verdict) failf(format string, args ...any) {
	v.Errors = append(v.Errors, fmt.Sprintf(format, args...))
}

// Run carries out all the checks.
func Run(c Check) Verdict {
	var v Verdict
	for _, comparison := range c.Checks.Compare {
		c.compare(comparison, &v)
	}
	c.readTimes(&v)
	c.readLines(&v)
	// A limit means nothing for a wrong answer.
	if len(v.Errors) == 0 {
		c.applyLimits(&v)
	}
	switch {
	case c.Ranks > 0 && v.RanksSeen > 0 && v.RanksSeen != c.Ranks:
		v.Status = result.RunError
		v.Errors = slices.Insert(v.Errors, 0, fmt.Sprintf("the program saw %s, not the %d asked for; "+
			"the usual cause is a mismatched launcher, from another MPI than the one that built the program",
			diag.Counted(int64(v.RanksSeen), "rank"), c.Ranks))
	case len(v.Errors) > 0:
		v.Status = result.ValidationError
	default:
		v.Status = result.Success
	}
	return v
}

// Outputs lists each file of the run folder that [Run] reads or writes. Removing
// them before an iteration keeps an earlier one's output from passing.
func Outputs(checks benchspec.Checks, stdout string) []string {
	names := []string{stdout, timesFile}
	for _, comparison := range checks.Compare {
		if name := cmp.Or(comparison.File, stdout); name != "" {
			names = append(names, name, name+misSuffix)
		}
	}
	for _, r := range lineReaders(checks) {
		names = append(names, r.file)
	}
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool {
		return !filepath.IsLocal(name) || filepath.Clean(name) == "."
	})
}

var errMissing = errors.New("is missing: the program did not write it")

// open opens an output. Its errors are worded as the cause of a failure.
func (c Check) open(name string) (*os.File, error) {
	if !filepath.IsLocal(name) {
		return nil, fmt.Errorf("'%s' is not a file name inside the run folder", name)
	}
	path := filepath.Join(c.Dir, name)
	// Opening a pipe would wait for ever.
	switch info, err := os.Stat(path); {
	case errors.Is(err, fs.ErrNotExist):
		return nil, fmt.Errorf("'%s' %w", name, errMissing)
	case err == nil && !info.Mode().IsRegular():
		return nil, fmt.Errorf("'%s' is not a plain file", name)
	}
	return os.Open(path)
}

func (c Check) compare(comparison benchspec.Comparison, v *Verdict) {
	name := cmp.Or(comparison.File, c.Stdout)
	v.Compared = append(v.Compared, fmt.Sprintf("comparing '%s' with %s", name, describeTolerance(comparison.Tolerance)))
	outcome, err := c.outcome(name, comparison.Tolerance)
	if err == nil && outcome.OK() {
		return
	}
	account := outcome.Text(name)
	if err != nil {
		account = err.Error() + "\n"
		v.failf("%v", err)
	} else {
		v.Errors = append(v.Errors, outcome.causes(name)...)
	}
	if !filepath.IsLocal(name) {
		return
	}
	path := filepath.Join(c.Dir, name+misSuffix)
	if err := os.WriteFile(path, []byte(account), 0o666); err != nil {
		v.failf("*** Miscompare of %s; the details could not be saved: %v", name, err)
		return
	}
	v.failf("*** Miscompare of %s, see %s", name, path)
}

func (c Check) outcome(name string, tol benchspec.Tolerance) (Outcome, error) {
	actual, err := c.open(name)
	if err != nil {
		return Outcome{}, err
	}
	defer actual.Close()
	var expected fs.File
	reference, err := c.Expected(name)
	if err == nil {
		expected, err = reference.Open()
	}
	if err != nil {
		return Outcome{}, fmt.Errorf("can't read the expected output for '%s': %w", name, err)
	}
	defer expected.Close()
	outcome, err := Compare(expected, actual, tol, Options{MaxShown: c.DiffLines})
	if err != nil {
		return Outcome{}, fmt.Errorf("can't compare '%s': %w", name, err)
	}
	return outcome, nil
}
