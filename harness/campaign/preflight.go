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

	"github.com/runhpc/runhpc/benchspec"
	"github.com/runhpc/runhpc/cfgparse"
	"github.com/runhpc/runhpc/cfgparse/option"
	"github.com/runhpc/runhpc/harness/campaign/published"
	"github.com/runhpc/runhpc/harness/plan"
	"github.com/runhpc/runhpc/harness/preflight"
	"github.com/runhpc/runhpc/harness/probe"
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
	root := c.makePlan(ctx, in, toPreview).plan.OutputRoot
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

func (c *Caller) nothingTried(problems diag.List) error {
	problems = inFileOrder(problems.Unique())
	c.diagnose(problems)
	c.printf("Preflight found %s before trying the compilers and the launcher\n", counted(problems.Count(diag.Error), "error"))
	return ErrFailed
}

// preflightIn does the work in a scratch folder, and says whether that holds the evidence of a fault.
func (c *Caller) preflightIn(ctx context.Context, folder string, given *inputs) (keep bool, err error) {
	p, err := c.planSubstitutes(ctx, given.line, folder)
	if err != nil {
		return false, err
	}
	if stoppers := p.stoppers(); len(stoppers) > 0 {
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
	if probe.Allocation(c.Environ.Get).Scheduler != "" {
		run.Nodes = p.allocation.NodeCount
	} else if scheduler := p.config.Header().Text("scheduler"); scheduler != "" {
		c.keepToThisMachine(trials, scheduler, given)
	}
	c.printf("%sTrying %s of compiler, flags and launch\n", c.heading(p, ""), counted(len(trials), "combination"))
	if err := run.Try(ctx, trials); err != nil {
		return false, cmp.Or(context.Cause(ctx), err)
	}
	return c.reportTrials(trials, given.problems)
}

// planSubstitutes plans the line's run with the tiny program in the place of each benchmark. It keeps only the errors.
func (c *Caller) planSubstitutes(ctx context.Context, line option.Line, folder string) (*planned, error) {
	if err := preflight.WriteSources(folder); err != nil {
		return nil, err
	}
	line.Settings = slices.Clone(line.Settings)
	for _, s := range [][2]string{
		{"action", "onlyrun"}, {"reportable", "0"}, {"nobuild", "0"}, {"enable_monitor", "0"}, {"force_monitor", "0"},
		{"srcalt", ""}, {"EXTRA_SOURCES", ""}, {"RM_SOURCES", ""},
	} {
		line.Settings = slices.DeleteFunc(line.Settings, func(old option.Setting) bool { return old.Key == s[0] })
		line.Settings = append(line.Settings, option.Setting{Key: s[0], Value: s[1], Flag: "preflight"})
	}
	in, err := c.load(line, onlySPEChpc)
	if err != nil {
		return nil, err
	}
	// The substitutes have their stand-ins' languages already.
	in.line = line.Without("standins")
	for i, selection := range in.selections {
		var substitutes []*benchspec.Benchmark
		for _, selected := range selection.Benchmarks {
			runs := selected
			if standIn, found := in.library.StandIn(selected); found && selected.SPEC && line.Bool("standins") {
				runs = standIn
			}
			if runs.Installed && len(runs.Sources) == 0 {
				c.diagnose(diag.List{diag.Notef(diag.Place{}, "%s is not tried: its manifest lists no sources to compile", runs.Name)})
				continue
			}
			substitutes = append(substitutes, preflight.Substitute(selected, runs, folder))
		}
		in.selections[i].Benchmarks = substitutes
	}
	p := c.makePlan(ctx, in, toRun)
	c.checkSurroundings(in)
	in.problems = slices.DeleteFunc(in.problems, func(d diag.Diagnostic) bool { return d.Severity != diag.Error })
	return p, context.Cause(ctx)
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
