package campaign

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/runhpc/runhpc/cfgparse"
	"github.com/runhpc/runhpc/cfgparse/option"
	"github.com/runhpc/runhpc/harness/batch"
	"github.com/runhpc/runhpc/harness/plan"
	"github.com/runhpc/runhpc/harness/probe"
	"github.com/runhpc/runhpc/harness/result"
	"github.com/runhpc/runhpc/internal/diag"
)

// JobOptions mean something only where a job is submitted.
var JobOptions = []string{"walltime", "queue", "account", "scheduler_directive", "detach"}

// submitterOf lets --scheduler ask for a new job from inside another. A config's scheduler does not.
func (c *Caller) submitterOf(line option.Line) *Caller {
	if schedulerOf(line.Text) != "" && c.inJob() {
		return c.withEnviron(probe.OutsideJob(c.Environ))
	}
	return c
}

// needsJob reports whether the plan has work for compute nodes, and a scheduler to ask for them.
func (c *Caller) needsJob(p *planned) bool {
	return p.scheduler() != "" && !c.inJob() &&
		(p.plan.Action.Runs() || p.plan.Action.Compiles() && slices.ContainsFunc(p.plan.Builds, (*plan.Build).IsNative))
}

// checkJob adds what is wrong with the settings of a plan's job, or with having them when there is no job.
func (c *Caller) checkJob(p *planned, why purpose) {
	header := p.config.Header()
	for _, key := range []string{"scheduler", "nodes", "tasks_per_node"} {
		// An overlay may empty them.
		if header.Text(key) != "" {
			p.problems.Add(header.Check(key)...)
		}
	}
	scheduler, _ := header.Get("scheduler")
	switch {
	case c.needsJob(p):
		job, problems := jobOf(p)
		p.problems.Add(problems...)
		p.problems.Add(misfits(p, job)...)
		if _, found := c.Environ.LookPath(job.Scheduler.Program()); !found {
			missing := diag.Errorf(scheduler.At(), "%s is not on PATH, so no job can be submitted from here", job.Scheduler.Program()).
				WithHint("--scheduler none runs on this machine")
			if why == toPreview {
				missing.Severity = diag.Warning
			}
			p.problems.Add(missing)
		}
	case p.scheduler() == "":
		p.problems.Add(idleJobSettings(p, "no scheduler is named", "add --scheduler slurm or --scheduler pbs")...)
	case c.inJob():
		p.problems.Add(diag.Notef(scheduler.At(), "this is job %s already, so the run stays in it", c.realJob().ID).
			WithHint("--scheduler on the command line submits a new job"))
		if err := refuseJobOptions(p.line, "this is a job already"); err != nil {
			p.problems.Add(diag.From(err, diag.Place{}))
		}
	case p.line.Has("scheduler") || slices.ContainsFunc(JobOptions, p.line.Has):
		p.problems.Add(diag.Notef(diag.Place{}, "--action %s needs no compute nodes, so no job is submitted", p.plan.Action))
	}
}

// idleJobSettings are errors on the command line. A config may hold them for the times when it is scheduled.
func idleJobSettings(p *planned, reason, remedy string) diag.List {
	var problems diag.List
	turnedOff := strings.EqualFold(p.config.Header().Text("scheduler"), noScheduler)
	for _, name := range JobOptions {
		if p.line.Has(name) {
			problems.Add(diag.Errorf(diag.Place{}, "--%s would have no effect: %s", name, reason).WithHint("%s", remedy))
		} else if values := p.config.Header().Lines(name); len(values) > 0 && values[0].Text != "" && p.plan.Action.Runs() && !turnedOff {
			problems.Add(diag.Warnf(values[0].At(), "%s has no effect: %s", name, reason).WithHint("%s", remedy))
		}
	}
	return problems
}

func refuseJobOptions(line option.Line, reason string) error {
	if i := slices.IndexFunc(JobOptions, line.Has); i >= 0 {
		return diag.Errorf(diag.Place{}, "--%s would have no effect: %s", JobOptions[i], reason)
	}
	return nil
}

// jobOf gives the job that a plan needs.
func jobOf(p *planned) (batch.Job, diag.List) {
	header := p.config.Header()
	asked := shapeOf(header.Text)
	job := batch.Job{Scheduler: batch.Scheduler(asked.scheduler), Nodes: cmp.Or(asked.nodes, 1), TasksPerNode: asked.tasksPerNode}
	for _, group := range p.plan.Groups {
		for _, b := range group.Result.Benchmarks {
			job.Ranks, job.Threads = max(job.Ranks, b.Ranks), max(job.Threads, b.Threads)
		}
	}
	var problems diag.List
	for _, key := range JobOptions {
		problems.Add(header.Check(key)...)
	}
	if !problems.HasErrors() {
		problems.Add(amendJob(&job, header)...)
	}
	return job, problems
}

// amendJob sets what the settings give, and leaves the rest.
func amendJob(job *batch.Job, settings cfgparse.Settings) diag.List {
	var problems diag.List
	check := func(key string, value cfgparse.Value, err error) {
		if err != nil {
			problems.Add(diag.Errorf(value.At(), "%s: %v", key, err))
		}
	}
	var err error
	if value, _ := settings.Get("walltime"); value.Text != "" {
		job.Walltime, err = job.Scheduler.ParseWalltime(value.Text)
		check("walltime", value, err)
	}
	if value, set := settings.Get("queue"); set {
		job.Queue = value.Text
		check("queue", value, batch.CheckName(value.Text))
	}
	if value, set := settings.Get("account"); set {
		job.Account = value.Text
		check("account", value, batch.CheckName(value.Text))
	}
	values := settings.Lines("scheduler_directive")
	if len(values) == 0 {
		// Those that stay must still agree with the queue and the account.
		values = []cfgparse.Value{{Text: strings.Join(job.Directives, "\n")}}
	}
	job.Directives = nil
	for _, value := range values {
		for line := range strings.Lines(value.Text) {
			if strings.TrimSpace(line) != "" {
				directive, err := job.Directive(line)
				check("scheduler_directive", value, err)
				job.Directives = append(job.Directives, directive)
			}
		}
	}
	return problems
}

// misfits warns, before the wait in the queue, of what doesn't suit the job.
func misfits(p *planned, job batch.Job) diag.List {
	var problems diag.List
	if tasks := job.Nodes * job.TasksPerNode; tasks > 0 && job.Ranks > tasks {
		problems.Add(diag.Warnf(diag.Place{}, "%d ranks are to run on %s with room for %s", job.Ranks, diag.Counted(job.Nodes, "node"), diag.Counted(tasks, "task")).
			WithHint("raise --nodes or --tasks-per-node, or set ranks = %%{alloc_tasks}"))
	} else if job.Ranks > 0 && job.Ranks < job.Nodes {
		problems.Add(diag.Warnf(diag.Place{}, "%s can't use the job's %d nodes", diag.Counted(job.Ranks, "rank"), job.Nodes).
			WithHint("give --ranks, or set ranks = %%{alloc_tasks} and give --tasks-per-node"))
	}
	for _, group := range p.plan.Groups {
		_, conflicts := probe.Merge(group.Result.Description.Fields, []result.Field{detected("node_compute_count", strconv.Itoa(job.Nodes))})
		for _, conflict := range conflicts {
			problems.Add(diag.Warnf(group.FieldPlaces[conflict.Name], "%s is %q, but the job will have %s", conflict.Name, conflict.Typed, diag.Counted(job.Nodes, "node")).
				WithHint("correct the line, or remove it to have it filled in"))
		}
	}
	var ofHost []string
	for _, macro := range p.config.MacrosRead() {
		if strings.HasPrefix(macro.Name, "host") {
			ofHost = append(ofHost, macro.Name)
		}
	}
	if len(ofHost) > 0 {
		problems.Add(diag.Notef(diag.Place{}, "checked with this machine's %s; the job reads those of its first node", strings.Join(ofHost, ", ")))
	}
	return problems
}
