package plan

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/runhpc/runhpc/benchspec"
	"github.com/runhpc/runhpc/cfgparse/option"
	"github.com/runhpc/runhpc/harness/result"
	"github.com/runhpc/runhpc/internal/diag"
	"github.com/runhpc/runhpc/internal/shell"
	"github.com/runhpc/runhpc/internal/textfile"
)

const placeholderArguments = "<arguments>"

// planJob plans a target's iterations. Under basepeak, tune is peak while the target's is base.
func (p *planner) planJob(t *target, tune result.Tune, size string) (*Job, result.Benchmark) {
	o := &p.plan.Options
	builtin := p.jobBuiltins(t, size)
	j := &Job{
		Subject: result.Subject{Benchmark: t.benchmark.Name, Tune: tune, Size: size, Label: o.Label},
		Spec:    t.benchmark, Workload: p.workload(t, size), Build: t.build,
		Folder: o.BenchmarkDir(t.benchmark.Name, "run"), Stem: "run_" + string(tune) + "_" + size + "_" + o.Label,
		Ranks: t.count("ranks"), NoInput: strings.ToLower(t.text("no_input_handler")),
		Redirected: p.header.flag("command_add_redirect"),
		Environ:    t.build.Environ, Variables: p.variables(t, builtin),
		Timeout: t.seconds("timeout"), DiffLines: t.count("difflines"), Limits: t.limits(),
		DeleteWork: t.flag("deletework"), Fail: t.flag("fail") || t.flag("fail_run"),
		PostSetup: p.hook(t.reader, "bench_post_setup", builtin),
	}
	if !o.Reportable {
		j.Delay = t.seconds("delay")
	}
	j.Launch = p.benchmarkCommand(t, j, builtin)
	if t.monitored(size) {
		j.MonitorPre, j.MonitorPost = p.hook(t.reader, "monitor_pre_bench", builtin), p.hook(t.reader, "monitor_post_bench", builtin)
		if wrapper := p.wrapper(t.reader, "monitor_specrun_wrapper", builtin); wrapper.Template != "" {
			j.Wrapper = Hook{Name: "monitor_specrun_wrapper", Command: wrapper.Template}
		}
		if wrapper := p.wrapper(t.reader, "monitor_wrapper", builtin); wrapper.Template != "" {
			j.Launch = wrapper.wrapping(j.Launch)
		}
	}
	var submit command
	if t.flag("use_submit_for_speed") {
		submit = p.wrapper(t.reader, "submit", builtin)
	}
	if submit.Template != "" {
		j.Launch, j.Launcher = submit.wrapping(j.Launch), submit.launcher()
		if o.Action.Runs() {
			p.requirePrograms(t, submit.script, j.Environ.With(j.Assignments(Late{})...), submit.at)
		}
	}

	record := result.Benchmark{
		Name: j.Benchmark, Tune: tune, Language: string(t.benchmark.Language),
		Model: t.build.Model, Ranks: j.Ranks, Threads: t.count("threads"), RanksConfirmed: p.checkRanks(t, j, submit),
		Basepeak: tune != t.tune, UsedSubmit: submit.Template != "",
		Reference: j.Workload.RefTime, Settings: t.recorded(),
	}
	if installed := t.build.Installed; installed != nil {
		// What was found, and not only where to look, is what compare must show.
		record.Settings = slices.DeleteFunc(record.Settings, func(s result.Setting) bool { return s.Name == pathKey })
		record.Settings = append(record.Settings, result.Setting{Name: pathKey, Value: installed.Path})
		slices.SortStableFunc(record.Settings, func(a, b result.Setting) int { return strings.Compare(a.Name, b.Name) })
	}
	if t.benchmark != t.settingsOf {
		record.StandsInFor = t.settingsOf.Name
	}
	return j, record
}

// jobBuiltins has $commandexe name an installed program where it is.
func (p *planner) jobBuiltins(t *target, size string) builtins {
	outer := p.benchmarkBuiltins(t, size)
	return func(name string) (string, bool) {
		if name == "commandexe" && t.build.Installed != nil {
			return t.build.Installed.Word, true
		}
		return outer(name)
	}
}

func (p *planner) workload(t *target, size string) benchspec.Workload {
	workload, defined := t.benchmark.Workloads[size]
	sizes := slices.Sorted(maps.Keys(t.benchmark.Workloads))
	if !t.benchmark.Installed {
		sizes = []string{"test", "train", "ref"}
		defined = slices.Contains(sizes, size)
	}
	if !defined {
		p.add(diag.Errorf(p.header.at("size"), "%s has no workload %q", t.benchmark.Name, size).WithHint("it has %s", strings.Join(sizes, ", ")))
	}
	if more := p.words(t, "program_args"); len(more) > 0 {
		if t.benchmark.SPEC || workload.RefTime > 0 {
			p.add(diag.Errorf(t.at("program_args"), "program_args would change the work that the reference time of %s stands for", t.benchmark.Name).
				WithHint("move the line to the section of the benchmark that it is for"))
		}
		workload.Args = slices.Concat(workload.Args, more)
	}
	workload.Stdout = cmp.Or(workload.Stdout, t.benchmark.Exe+".out")
	workload.Stderr = cmp.Or(workload.Stderr, t.benchmark.Exe+".err")
	return workload
}

// benchmarkCommand gives the value of $command.
func (p *planner) benchmarkCommand(t *target, j *Job, builtin builtins) Template {
	text, _ := builtin("commandexe")
	if !t.benchmark.Installed {
		text += " " + placeholderArguments
	}
	for _, arg := range j.Workload.Args {
		arg = strings.ReplaceAll(arg, "{ranks}", strconv.Itoa(j.Ranks))
		text += " " + shell.Quote(strings.ReplaceAll(arg, "{threads}", strconv.Itoa(t.count("threads"))))
	}
	if j.Redirected {
		text += " " + j.redirections()
	}
	return Template(text)
}

// redirections gives the workload's files in shell syntax.
func (j *Job) redirections() string {
	text := "> " + shell.Quote(j.Workload.Stdout) + " 2>> " + shell.Quote(j.Workload.Stderr)
	if j.Workload.Stdin != "" {
		return "< " + shell.Quote(j.Workload.Stdin) + " " + text
	}
	return text
}

func (r reader) monitored(size string) bool {
	return r.flag("force_monitor") || r.flag("enable_monitor") && !slices.Contains(r.list("no_monitor"), size)
}

// checkRanks refuses a rank count that can't be what runs, and reports whether submit or the allocation confirms it.
func (p *planner) checkRanks(t *target, j *Job, submit command) (confirmed bool) {
	if !t.need("ranks") {
		return false
	}
	at, w := t.at("ranks"), j.Workload
	if w.MaxRanks > 0 && j.Ranks > w.MaxRanks {
		p.add(diag.Errorf(at, "%s's %s workload can use at most %d ranks, not %d", j.Benchmark, j.Size, w.MaxRanks, j.Ranks).
			WithHint("lower --ranks, or choose a larger --size"))
	}
	if j.Ranks < w.MinRanks {
		p.add(diag.Errorf(at, "%s needs at least %d ranks, not %d", j.Benchmark, w.MinRanks, j.Ranks).WithHint("add --ranks %d", w.MinRanks))
	} else if w.RanksMultiple > 0 && j.Ranks%w.RanksMultiple != 0 {
		p.add(diag.Errorf(at, "%s needs a multiple of %d ranks, not %d", j.Benchmark, w.RanksMultiple, j.Ranks).
			WithHint("change --ranks, or leave it out with ^%s", j.Benchmark))
	}
	if submit.Template == "" || submit.Template == holeCommand {
		if j.Ranks > 1 && p.plan.Action != Report {
			p.add(diag.Errorf(at, "ranks is %d, but no submit line starts more than one process", j.Ranks).
				WithHint("add a line such as: submit = mpirun -np $ranks $command"))
		}
		return true
	}
	if named, found := submit.ranksNamed(); found {
		if named != j.Ranks {
			p.add(diag.Warnf(submit.at, "submit starts %d ranks, but ranks, which is reported, is %d", named, j.Ranks).WithHint("write $ranks in submit"))
		}
		return named == j.Ranks
	}
	return slices.Contains(submit.reads, "ranks") || p.Host.Tasks == j.Ranks
}

func (r reader) limits() []Limit {
	var limits []Limit
	for _, key := range r.Keys(option.KindLimit) {
		if r.Text(key) != "" {
			limits = append(limits, Limit{Metric: strings.TrimPrefix(key, option.LimitPrefix), Text: r.text(key), At: r.at(key)})
		}
	}
	return limits
}

// recorded lists the settings that can shape a benchmark's build or run, for the result.
func (r reader) recorded() []result.Setting {
	var settings []result.Setting
	for _, key := range r.Keys(option.KindOption, option.KindMakeVariable, option.KindUser, option.KindEnv, option.KindPreEnv, option.KindLimit) {
		switch option.Classify(key) {
		case option.KindEnv:
			if !r.Bool("env_vars") {
				continue
			}
		case option.KindOption:
			if o, _ := option.Lookup(key); o.Scope == option.Header || o.Status != option.Works {
				continue
			}
		}
		settings = append(settings, result.Setting{Name: key, Value: textfile.Redact(r.Text(key))})
	}
	return settings
}
