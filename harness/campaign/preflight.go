package campaign

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/runhpc/runhpc/cfgparse"
	"github.com/runhpc/runhpc/cfgparse/option"
	"github.com/runhpc/runhpc/harness/campaign/published"
	"github.com/runhpc/runhpc/harness/plan"
	"github.com/runhpc/runhpc/harness/preflight"
	"github.com/runhpc/runhpc/internal/diag"
)

// preflightTimeout is how long a launch of the tiny program may take, unless --timeout says.
const preflightTimeout = 30 * time.Second

// Preflight checks a config, then tries its compilers and its launcher on a tiny program.
func (c *Caller) Preflight(ctx context.Context, line option.Line) error {
	line, err := c.preflightLine(line)
	if err != nil {
		return err
	}
	in, err := c.load(line, onlySPEChpc)
	if err != nil {
		return err
	}
	checked, err := c.planHere(ctx, in, toPreview)
	if err != nil {
		return err
	}
	c.checkJob(checked, toDiagnose)
	root := checked.plan.OutputRoot
	if in.problems.HasErrors() {
		return c.nothingTried(in.problems)
	}
	if err := os.MkdirAll(root, 0o777); err != nil {
		return err
	}
	folder, err := os.MkdirTemp(root, "preflight.")
	if err != nil {
		return err
	}
	keep, err := c.preflightIn(ctx, folder, in)
	if keep {
		c.printf("The files are in %s\n", c.relative(folder))
	} else {
		// What a launcher still holds open is merely left behind.
		_ = os.RemoveAll(folder)
	}
	return err
}

// preflightLine takes the config from among the words, and selects benchmarks where nothing else does.
func (c *Caller) preflightLine(line option.Line) (option.Line, error) {
	if line.Bool("fake") {
		return line, diag.Errorf(diag.Place{}, "preflight has no option --fake").WithHint("`runhpc check` runs nothing")
	}
	if err := refuseMisplaced(line); err != nil {
		return line, err
	}
	if c.inJob() {
		// This job stands for the one that the options ask for.
		line = withoutJob(line)
	}
	configs, line := splitConfigs(line)
	if len(configs) > 1 {
		return line, fmt.Errorf("preflight tries one config at a time, not %s", strings.Join(configs, " and "))
	}
	if line.Config != configs[0] {
		named, err := option.Parse([]string{"--config", configs[0]}, nil)
		if err != nil {
			return line, err
		}
		line = named.Merge(line)
	}
	in, err := c.load(line, onlySPEChpc)
	if err != nil || len(in.selectionWords) > 0 {
		return line, err
	}
	line.Words = []string{"open"}
	if invocation, err := published.ParseInvocation(in.config.Invocation()); err == nil && len(invocation.Words) > 0 {
		line.Words = invocation.Words
	}
	c.diagnose(diag.List{diag.Notef(diag.Place{}, "no benchmark is selected, so preflight takes the settings of %s", strings.Join(line.Words, " "))})
	return line, nil
}

func withoutJob(line option.Line) option.Line {
	return line.Without("scheduler").Without(JobOptions...)
}

func (c *Caller) nothingTried(problems diag.List) error {
	problems = inFileOrder(problems.Unique())
	c.diagnose(problems)
	c.printf("Preflight found %s before trying the compilers and the launcher\n", diag.Counted(problems.Count(diag.Error), "error"))
	return ErrFailed
}

// preflightIn does the work in a scratch folder, and says whether that holds the evidence of a fault.
func (c *Caller) preflightIn(ctx context.Context, folder string, given *inputs) (keep bool, err error) {
	p, err := c.planSubstitutes(ctx, given, folder)
	if err != nil {
		return false, err
	}
	if len(p.stoppers()) > 0 || given.problems.HasErrors() {
		return false, c.nothingTried(mergeProblems(given.problems, p.problems))
	}
	trials := preflight.Trials(p.plan, func(suite string, job *plan.Job, key string) diag.Place {
		settings := p.config.Resolve(cfgparse.Scope{Benchmark: job.Benchmark, Sets: []string{suite}, Tune: string(job.Build.Tune)})
		if lines := settings.Lines(key); len(lines) > 0 {
			return lines[0].At()
		}
		return diag.Place{}
	})
	if len(trials) == 0 {
		return false, c.nothingTried(append(given.problems, diag.Errorf(diag.Place{}, "none of the selected benchmarks is compiled from sources")))
	}
	run := preflight.Run{Options: p.plan.Options, Folder: folder, Timeout: preflightTimeout}
	if seconds, _ := strconv.ParseFloat(given.line.Text("timeout"), 64); seconds > 0 {
		run.Timeout = time.Duration(seconds * float64(time.Second))
	}
	if c.inJob() {
		run.Nodes = p.allocation.NodeCount
	} else if c.needsJob(p) {
		c.keepToThisMachine(trials, p, given.line)
	}
	c.printf("%sTrying %s of compiler, flags and launch\n", c.heading(p, ""), diag.Counted(len(trials), "combination"))
	if err := run.Try(ctx, trials); err != nil {
		return false, cmp.Or(context.Cause(ctx), err)
	}
	return c.reportTrials(trials, given.problems)
}

// stoppers leaves out missing compilers, each of which fails only its own trials.
func (p *planned) stoppers() diag.List {
	missing := map[diag.Diagnostic]bool{}
	for _, b := range p.plan.Builds {
		for _, compiler := range b.Compilers {
			missing[compiler.Missing()] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(p.problems), func(d diag.Diagnostic) bool { return missing[d] })
}

// mergeProblems drops each warning of the check that has since proved to be an error.
func mergeProblems(checked, found diag.List) diag.List {
	return append(slices.DeleteFunc(slices.Clone(checked), func(d diag.Diagnostic) bool {
		d.Severity = diag.Error
		return slices.Contains(found, d)
	}), found...).Unique()
}
