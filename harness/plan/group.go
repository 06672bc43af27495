package plan

import (
	"slices"

	"github.com/runhpc/runhpc/harness/result"
	"github.com/runhpc/runhpc/internal/diag"
)

func (p *planner) addGroup(s *suite, size string) {
	o, h := &p.plan.Options, p.header
	g := &Group{Environ: p.environ(s, s.view)}
	g.Result = result.Result{
		Suite: s.identity, Size: size, Label: o.Label, Tunes: o.Tunes, Skipped: s.skipped,
		Options: result.Options{
			Reportable: o.Reportable, MeanAnyway: h.flag("mean_anyway"), Basepeak: h.flag("basepeak"),
			Table: h.flag("table"), Iterations: o.Iterations,
		},
		BrokenRules: slices.Clone(s.brokenRules),
	}
	if !p.admitSize(s, g) {
		return
	}
	for _, member := range s.selection.Suite.Members {
		g.Members = append(g.Members, p.runsAs(member))
	}
	builtin := p.runBuiltin(size)
	if s.view.monitored(size) {
		g.MonitorPre, g.MonitorPost = p.hook(s.view, "monitor_pre", builtin), p.hook(s.view, "monitor_post", builtin)
	}
	if !o.MinimizeRunDirs {
		g.PostSetup = p.hook(s.view, "post_setup", builtin)
	}
	p.describe(s, g)

	baseJobs := map[*target]*Job{}
	add := func(t *target, tune result.Tune) *Job {
		job, record := p.planJob(t, tune, size)
		g.Jobs, g.Result.Benchmarks = append(g.Jobs, job), append(g.Result.Benchmarks, record)
		return job
	}
	for _, t := range s.base {
		baseJobs[t] = add(t, result.Base)
	}
	for _, t := range s.peak {
		job := add(t, result.Peak)
		job.Base = baseJobs[t]
		job.Skip = job.Base != nil && g.Result.Options.Basepeak
	}
	g.Result.Remarks = append(g.Result.Remarks, originRemarks(g.Jobs)...)
	p.checkHookRules(s, g)

	if slices.ContainsFunc(p.plan.Groups, func(other *Group) bool { return other.Name() == g.Name() }) {
		p.add(diag.Errorf(diag.Place{}, "two selected suites would both be reported as %s", s.identity.Name).WithHint("select one suite at a time with --standins"))
	}
	p.plan.Groups = append(p.plan.Groups, g)
}
