package plan

import (
	"fmt"
	"slices"
	"strings"

	"github.com/runhpc/runhpc/benchspec"
	"github.com/runhpc/runhpc/flags"
	"github.com/runhpc/runhpc/harness/result"
	"github.com/runhpc/runhpc/internal/diag"
	"github.com/runhpc/runhpc/internal/ordered"
)

const (
	referenceSize = "ref"
	// fewestIterations is what a reportable run needs.
	fewestIterations = 2
)

// forbid stops a reportable run that would break a rule.
func (p *planner) forbid(at diag.Place, remedy, format string, args ...any) {
	if p.plan.Reportable {
		p.add(diag.Errorf(at, "not reportable: "+format, args...).WithHint("%s, or add --loose to run it anyway", remedy))
	}
}

// breach is [planner.forbid] for a rule that the Result could not work out for itself.
func (p *planner) breach(rules *[]string, at diag.Place, remedy, format string, args ...any) {
	p.forbid(at, remedy, format, args...)
	if rule := fmt.Sprintf(format, args...); !slices.Contains(*rules, rule) {
		*rules = append(*rules, rule)
	}
}

// enforceReportable applies the options that a reportable run fixes.
func (p *planner) enforceReportable() {
	o, h := &p.plan.Options, p.header
	if !o.Reportable {
		return
	}
	overrule := func(key string, option *bool, value bool) {
		if *option != value {
			*option = value
			p.add(diag.Notef(h.at(key), "a reportable run overrules %s", key).WithHint("--loose makes the run not reportable"))
		}
	}
	overrule("verify_binaries", &o.VerifyBinaries, true)
	overrule("strict_rundir_verify", &o.StrictRunDirs, true)
	if !o.Action.Reports() {
		return
	}
	overrule("ignore_errors", &o.IgnoreErrors, false)
	if o.Iterations == 1 {
		o.Iterations = fewestIterations
		p.add(diag.Notef(h.at("iterations"), "a reportable run needs %d iterations, so that many are run", fewestIterations).
			WithHint("--loose makes the run not reportable"))
	}
	if slices.Equal(o.Tunes, []result.Tune{result.Peak}) {
		p.forbid(h.at("tune"), "use --tune all", "peak is run without base")
	}
}

// admitSize applies the rules on a group's scope. It returns false for a size that a reportable run leaves out.
func (p *planner) admitSize(s *suite, g *Group) bool {
	size := g.Result.Size
	ownMetric := size != referenceSize && !slices.ContainsFunc(s.selection.Benchmarks, func(b *benchspec.Benchmark) bool {
		return !p.runsAs(b).Workloads[size].Reportable
	})
	if ownMetric {
		g.Result.Suite.Metric += "_" + size
	}
	if !p.plan.Reportable || !p.plan.Action.Reports() {
		return true
	}
	if !s.selection.Whole() {
		p.forbid(p.header.at("reportable"), "select the suite "+s.selection.Suite.Name, "only %d of the %d benchmarks of %s are selected",
			len(s.selection.Benchmarks), len(s.selection.Suite.Members), s.selection.Suite.Name)
	}
	switch {
	case size == referenceSize || ownMetric:
	case slices.Contains(p.plan.Sizes, referenceSize):
		p.add(diag.Notef(p.header.at("size"), "a reportable run leaves out the size %s", size).WithHint("--loose runs it too"))
		return false
	default:
		p.forbid(p.header.at("size"), "use --size ref", "the size is %s", size)
	}
	return true
}

// checkHookRules looks for what may not be used in a reportable run.
func (p *planner) checkHookRules(s *suite, g *Group) {
	if !p.plan.Action.Reports() {
		return
	}
	banned := func(r reader, key string) {
		p.breach(&g.Result.BrokenRules, r.at(key), "remove it", "%s is used", key)
	}
	if p.plan.MinimizeRunDirs {
		banned(p.header, "minimize_rundirs")
	}
	for _, t := range slices.Concat(s.base, s.peak) {
		hooks := []string{"build_pre_bench", "build_post_bench"}
		if t.monitored(g.Result.Size) {
			hooks = append(hooks, "monitor_pre", "monitor_post", "monitor_pre_bench", "monitor_post_bench", "monitor_specrun_wrapper", "monitor_wrapper")
		}
		for _, key := range hooks {
			if t.Text(key) != "" {
				banned(t.reader, key)
			}
		}
		if t.build.NoClobber {
			banned(t.reader, "make_no_clobber")
		}
		if p.plan.Reportable && t.seconds("delay") > 0 {
			p.add(diag.Notef(t.at("delay"), "a reportable run ignores delay"))
		}
		if p.plan.Reportable && t.Text("save_build_files") != "" {
			p.add(diag.Notef(t.at("save_build_files"), "a reportable run ignores save_build_files"))
		}
	}
}

// checkBaseRules requires one launch for all of base, and one set of flags for each language.
func (p *planner) checkBaseRules(s *suite) {
	if len(s.base) == 0 {
		return
	}
	first := s.base[0]
	// A C file in a Fortran benchmark is held to the C benchmarks' flags too.
	firstToUse := map[string]*target{}
	for _, t := range s.base {
		if p.plan.Action.Reports() {
			for _, key := range ordered.Unique(slices.Concat([]string{"pmodel", "ranks", "threads", "submit", "modules"}, first.envKeys(), t.envKeys())) {
				p.requireSame(key, first, t, p.launchValue(first, key), p.launchValue(t, key))
			}
		}
		for _, rule := range t.build.Rules {
			for _, term := range rule.Recipe {
				if term.role != flags.OptimizationRole && (term.role != flags.CompilerRole || term.Variable == "MATH_LIBS") {
					continue
				}
				use := rule.Recipe[0].Variable + " " + term.Variable
				if firstToUse[use] == nil {
					firstToUse[use] = t
				}
				other := firstToUse[use]
				p.requireSame(term.Variable, other, t, other.build.Values[term.Variable], t.build.Values[term.Variable])
			}
		}
	}
}

// launchValue gives a setting with its variables expanded, but for those that name the benchmark.
func (p *planner) launchValue(t *target, key string) string {
	isEnv := strings.HasPrefix(key, "ENV_")
	switch {
	case key == "pmodel":
		return t.build.Model
	case key == "submit" && !t.Bool("use_submit_for_speed"), isEnv && !t.Bool("env_vars"):
		return ""
	case key != "submit" && !isEnv:
		return t.Text(key)
	}
	builtin := p.benchmarkBuiltins(t, "")
	var lines []string
	for _, line := range t.Lines(key) {
		lines = append(lines, t.Expand(line, func(name string) (string, bool) {
			value, isBuiltin := builtin(name)
			if name == "BIND" {
				return value, true
			}
			// A difference in ranks or threads is reported under its own name.
			return "$" + name, isBuiltin || name == "ranks" || name == "threads"
		}).Text)
	}
	return strings.Join(lines, "; ")
}

func (p *planner) requireSame(key string, a, b *target, valueA, valueB string) {
	if valueA == valueB || slices.Equal(strings.Fields(valueA), strings.Fields(valueB)) {
		return
	}
	// The linker follows the compiler, whose difference is reported already.
	if strings.HasSuffix(key, "LD") && !a.has(key) && !b.has(key) {
		return
	}
	// Point at the exception, which is the value that the suite as a whole doesn't have.
	if b.at(key) == b.suite.view.at(key) {
		a, b, valueA, valueB = b, a, valueB, valueA
	}
	rule := fmt.Sprintf("base must use one %s for all benchmarks", key)
	if slices.ContainsFunc(b.suite.conflicts, func(c conflict) bool { return c == conflict{key, b.at(key)} }) {
		return
	}
	b.suite.conflicts = append(b.suite.conflicts, conflict{key, b.at(key)})
	other := "by default"
	if a.has(key) || len(a.Lines(key)) > 0 {
		other = "from " + a.at(key).String()
	}
	remedy := "move this line to a peak section"
	if _, isFlags := b.build.Values[key]; isFlags {
		remedy += " or, if the benchmark needs it to work, to a PORTABILITY variable"
	}
	p.forbid(b.at(key), remedy, "%s, but %s has %q here and %s has %q %s", rule, b.settingsOf.Name, valueB, a.settingsOf.Name, valueA, other)
	b.suite.brokenRules = append(b.suite.brokenRules, fmt.Sprintf("%s, but %s and %s differ", rule, b.benchmark.Name, a.benchmark.Name))
}

// A conflict is a line that breaks a base rule.
type conflict struct {
	key string
	at  diag.Place
}
