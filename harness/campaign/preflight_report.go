package campaign

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/runhpc/runhpc/cfgparse/option"
	"github.com/runhpc/runhpc/harness/preflight"
	"github.com/runhpc/runhpc/harness/probe"
	"github.com/runhpc/runhpc/internal/diag"
	"github.com/runhpc/runhpc/internal/shell"
	"github.com/runhpc/runhpc/output"
)

// keepToThisMachine stops what would queue a job or swamp a login node, and says how to try the rest.
func (c *Caller) keepToThisMachine(trials []*preflight.Trial, p *planned, line option.Line) {
	for _, t := range trials {
		t.CompileOnly = launchesElsewhere(t.Job) || t.Job.Ranks*t.Threads > probe.Cores()
	}
	again := shell.Join(append([]string{"runhpc", "preflight"}, withoutJob(line).Args()...))
	job, _ := jobOf(p)
	c.diagnose(diag.List{diag.Notef(diag.Place{}, "preflight submits no job: it tries only this machine, and launches only what fits on it").
		WithHint("to try the compute nodes, run it in a job: %s", job.Interactive(c.Dir, again))})
}

// reportTrials prints the problems, the table and the verdict.
func (c *Caller) reportTrials(trials []*preflight.Trial, checked diag.List) (faulty bool, err error) {
	var found diag.List
	unlaunched := 0
	rows := [][]string{{"Language", "Tune", "Compiler", "For", "Ranks", "Threads", "Hosts", "CPUs", "GPUs", "Result"}}
	for _, t := range trials {
		found.Add(t.Problems...)
		if t.Verdict == preflight.NotLaunched {
			unlaunched++
		}
		b, s, benchmarks := t.Job.Build, t.Summary(), t.Benchmarks[0]
		if more := len(t.Benchmarks) - 1; more > 0 {
			benchmarks += " +" + strconv.Itoa(more)
		}
		rows = append(rows, []string{
			b.Spec.Language.Name(), string(t.Job.Tune), filepath.Base(cmp.Or(b.Compilers[0].Program, b.Compilers[0].Command)), benchmarks,
			s.Ranks, s.Threads, s.Hosts, s.CPUs, s.GPUs, string(t.Verdict),
		})
	}
	problems := mergeProblems(inFileOrder(checked), found)
	c.diagnose(problems)
	c.printf("\n")
	if err := output.WriteTable(c.Out, rows); err != nil {
		return false, err
	}
	verdict := "passed"
	faulty = slices.ContainsFunc(trials, func(t *preflight.Trial) bool { return t.Problems.HasErrors() })
	if faulty {
		verdict, err = "failed with "+diag.Counted(problems.Count(diag.Error), "error"), ErrFailed
	} else if unlaunched > 0 {
		verdict = fmt.Sprintf("found no fault, but launched only %d of %d", len(trials)-unlaunched, len(trials))
	}
	if warnings := problems.Count(diag.Warning); warnings > 0 {
		verdict += ", " + diag.Counted(warnings, "warning")
	}
	c.printf("\nPreflight %s\n", verdict)
	return faulty, err
}
