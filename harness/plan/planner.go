package plan

import (
	"fmt"
	"slices"
	"strings"

	"github.com/runhpc/runhpc/benchspec"
	"github.com/runhpc/runhpc/cfgparse"
	"github.com/runhpc/runhpc/cfgparse/option"
	"github.com/runhpc/runhpc/harness/result"
	"github.com/runhpc/runhpc/internal/diag"
	"github.com/runhpc/runhpc/internal/ordered"
	"github.com/runhpc/runhpc/internal/shell"
)

// Input is all that a plan is made from.
type Input struct {
	Config     *cfgparse.Config
	Library    *benchspec.Library
	Selections []benchspec.Selection
	Host       Host
	// StandIns replaces SPEC's benchmarks with ours.
	StandIns bool
	// Preview makes what this machine lacks a warning, for a plan that won't be carried out here and now.
	Preview bool
	// Ask runs a shell command, to consult Spack or to try a compiler. Like
	// [Host.WithModules], it is nil where no program may be started.
	Ask func(command string, environ shell.Environ) Answer
}

type planner struct {
	Input
	*findings
	plan   *Plan
	header reader
	// builds are by the path of their executable.
	builds    map[string]*Build
	environs  map[environKey]shell.Environ
	programs  map[programKey]string
	inspected map[string]inspection
	answers   map[[2]string]Answer
	// targets include those that were left out.
	targets []*target
}

// A target is a benchmark to run under one tuning, with the settings that it takes.
type target struct {
	reader
	benchmark *benchspec.Benchmark
	// settingsOf is the benchmark whose sections apply: itself, or the one that it stands in for.
	settingsOf *benchspec.Benchmark
	tune       result.Tune
	suite      *suite
	build      *Build
}

// A suite is one selection, with stand-ins put in place.
type suite struct {
	selection benchspec.Selection
	identity  result.Suite
	// view holds what the suite's sections set for base.
	view    reader
	preEnv  []result.Setting
	absent  []absentee
	skipped []result.Skipped
	base    []*target
	// peak has a base target in the place of one under basepeak.
	peak []*target
	// brokenRules hold for every size.
	brokenRules []string
	conflicts   []conflict
}

func newPlanner(in Input) *planner {
	p := &planner{
		Input: in, plan: &Plan{}, findings: &findings{seen: map[diag.Diagnostic]bool{}},
		builds: map[string]*Build{}, environs: map[environKey]shell.Environ{},
		programs: map[programKey]string{}, inspected: map[string]inspection{}, answers: map[[2]string]Answer{},
	}
	p.header = reader{in.Config.Header(), p.findings}
	return p
}

// Make plans a run. The plan may be carried out only if no diagnostic is an error.
func Make(in Input) (*Plan, diag.List) {
	p := newPlanner(in)
	p.readOptions()
	p.enforceReportable()
	for _, selection := range in.Selections {
		p.planSuite(selection)
	}
	if p.plan.BuildJobs == 0 {
		p.plan.BuildJobs = max(in.Host.Cores, 1)
	}
	// All of base is built before peak.
	slices.SortStableFunc(p.plan.Builds, func(a, b *Build) int { return strings.Compare(string(a.Tune), string(b.Tune)) })
	p.plan.Selected = ordered.Unique(p.plan.Selected)
	p.warnOriginUnused()
	p.noteUnheeded()
	return p.plan, p.list
}

func (p *planner) planSuite(selection benchspec.Selection) {
	s := &suite{selection: selection, identity: p.identify(selection.Suite)}
	s.view = p.resolve("", selection.Suite, result.Base)
	for _, selected := range selection.Benchmarks {
		p.plan.Selected = append(p.plan.Selected, p.runsAs(selected))
	}
	if p.plan.Action.Cleans() {
		return
	}
	p.requireInstalled(selection)
	s.preEnv = p.preEnv(s.view)
	for _, selected := range selection.Benchmarks {
		p.addTargets(s, selected)
	}
	p.settleAbsent(s)
	// The base rules make a score fair. Without one, members may need different launchers.
	if slices.ContainsFunc(selection.Suite.Members, hasReferenceTime) {
		p.checkBaseRules(s)
	}
	if !p.plan.Action.hasJobs() || len(s.base)+len(s.peak) == 0 {
		return
	}
	for _, size := range p.plan.Sizes {
		p.addGroup(s, size)
	}
}

// hasReferenceTime holds for SPEC's benchmarks even where they aren't installed.
func hasReferenceTime(b *benchspec.Benchmark) bool {
	for _, workload := range b.Workloads {
		if workload.RefTime > 0 {
			return true
		}
	}
	return b.SPEC
}

func (p *planner) resolve(benchmark string, in *benchspec.Suite, tune result.Tune) reader {
	sets := p.Library.Sets(benchmark)
	scope := cfgparse.Scope{Benchmark: benchmark, Sets: append(sets[:max(len(sets)-1, 0)], in.Name), Tune: string(tune)}
	return reader{p.Config.Resolve(scope), p.findings}
}

func (p *planner) addTargets(s *suite, selected *benchspec.Benchmark) {
	under := func(tune result.Tune) *target {
		return &target{
			reader: p.resolve(selected.Name, s.selection.Suite, tune), tune: tune,
			benchmark: p.runsAs(selected), settingsOf: selected, suite: s,
		}
	}
	hasBase, hasPeak := slices.Contains(p.plan.Tunes, result.Base), slices.Contains(p.plan.Tunes, result.Peak)
	var base, peak *target
	if hasBase {
		base = under(result.Base)
	}
	if hasPeak {
		if peak = under(result.Peak); peak.flag("basepeak") {
			if base == nil {
				base = under(result.Base)
			}
			p.warnDeadUnderBasepeak(peak, base)
			peak = base
		}
	}
	targets := ordered.Unique(slices.DeleteFunc([]*target{base, peak}, func(t *target) bool { return t == nil }))
	for _, t := range targets {
		p.targets = append(p.targets, t)
		var absence string
		if t.build, absence = p.planBuild(t); absence != "" {
			p.leaveOut(t, absence)
			return
		}
	}
	for _, t := range targets {
		t.build = p.addBuild(t.build)
	}
	if hasBase {
		s.base = append(s.base, base)
	}
	if hasPeak {
		s.peak = append(s.peak, peak)
	}
}

// warnDeadUnderBasepeak finds settings that were written for this very benchmark's peak.
func (p *planner) warnDeadUnderBasepeak(peak, base *target) {
	sectionOf := func(v cfgparse.Value) string { return v.Origins[len(v.Origins)-1].Section }
	isOwn := func(section string) bool { return strings.Contains(section, peak.settingsOf.Name) }
	basepeak, _ := peak.Get("basepeak")
	for _, key := range peak.Keys() {
		value, _ := peak.Get(key)
		inBase, _ := base.Get(key)
		if key == "basepeak" || len(value.Origins) == 0 || value.Text == inBase.Text {
			continue
		}
		// A wider section than basepeak's still serves other benchmarks.
		if section := sectionOf(value); strings.Contains(section, "=peak") && (isOwn(section) || !isOwn(sectionOf(basepeak))) {
			p.add(diag.Warnf(value.At(), "%s has no effect on %s: basepeak (%s) makes peak repeat base", key, peak.settingsOf.Name, peak.at("basepeak")).
				WithHint("remove one of the two lines"))
		}
	}
}

// noteUnheeded says once which options are accepted but not carried out.
func (p *planner) noteUnheeded() {
	var names []string
	var first diag.Place
	for _, key := range p.header.Keys(option.KindOption) {
		o, known := option.Lookup(key)
		if !known || o.Status != option.NotCarriedOut || key == "backup_config" || o.Type == option.Bool && !p.header.Bool(key) {
			continue
		}
		// A place would quote the line, and with it an address.
		if names = append(names, key); first.File == "" && key != "mailto" {
			first = p.header.at(key)
		}
	}
	if len(names) > 0 {
		p.add(diag.Notef(first, "accepted, but not carried out: %s", strings.Join(names, ", ")))
	}
}

// abridge lists names for a message.
func abridge(names []string) string {
	const most = 3
	if len(names) <= most+1 {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
}
