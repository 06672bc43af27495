package rsf

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/runhpc/runhpc/flags"
	"github.com/runhpc/runhpc/harness/result"
)

// protectedEntries gives the keys below the fence. Ours start with "runhpc_".
func protectedEntries(r *result.Result) entries {
	const perRun, perBenchmark = 100, 100
	e := make(entries, 0, perRun+perBenchmark*len(r.Benchmarks))
	e.identity(r)
	e.options(r.Options)
	e.inputs(r)
	e.verdict(r)
	e.layout(r)
	e.summary(r.Description)
	slices.SortFunc(e, func(a, b entry) int { return cmp.Compare(a.key, b.key) })

	taken := map[string]int{}
	for i := range r.Benchmarks {
		b := &r.Benchmarks[i]
		id := escapeName(strings.ReplaceAll(b.Name, ".", "_")) + "." + escapeName(string(b.Tune))
		// "a.b" and "a_b" would share their keys.
		if taken[id]++; taken[id] > 1 {
			id = strconv.Itoa(taken[id]) + "+" + id
		}
		e.benchmark(id, b, r.Label)
	}
	return e
}

func (e *entries) identity(r *result.Result) {
	e.count("runhpc_format", formatVersion)
	e.text("metric", r.Suite.Metric)
	e.text("name", r.Suite.Name)
	e.flag("runhpc_suite_is_spec", r.Suite.SPEC)
	e.list("runhpc_suite_member", r.Suite.Members)
	e.text("runhpc_suite_hash", r.Suite.Hash)
	e.text("runhpc_suite_stands_in_for", r.Suite.StandsInFor)
	e.text("size", r.Size)
	e.text("label", r.Label)
	e.text("runmode", "speed")
	var tunes []string
	for _, tune := range r.Tunes {
		tunes = append(tunes, string(tune))
	}
	e.list("tunelist", tunes)
	e.text("lognum", threeWide(r.Number)+".0")
	if !r.Started.IsZero() {
		e.number("time", float64(r.Started.UnixMicro())/1e6)
		e.text("runhpc_started", r.Started.Format(time.RFC3339Nano))
	}
	e.text("runhpcver", r.Tool)
	e.text("runhpc_argv", strings.Join(r.Invocation, " "))
	e.list("runhpc_argument", r.Invocation)
	e.text("runhpc_host", r.Host)
	e.text("runhpc_scheduler", r.Allocation.Scheduler)
	e.text("runhpc_job", r.Allocation.JobID)
	e.list("runhpc_node", r.Allocation.Nodes)
}

func (e *entries) options(o result.Options) {
	e.flag("runhpc_reportable", o.Reportable)
	e.flag("mean_anyway", o.MeanAnyway)
	e.flag("basepeak", o.Basepeak)
	e.flag("table", o.Table)
	e.flag("runhpc_review", o.Review)
	e.count("runhpc_iterations", o.Iterations)
	e.number("runhpc_graph_min", o.GraphMin)
	e.number("runhpc_graph_max", o.GraphMax)
	e.flag("runhpc_graph_auto", o.GraphAuto)
}

func (e *entries) inputs(r *result.Result) {
	// SPEC stores the config without its last newline.
	if config, ended := strings.CutSuffix(r.Config.Text, "\n"); r.Config.Text != "" {
		*e = append(*e, entry{"rawconfig", encoded, []string{config}})
		if !ended {
			e.flag("runhpc_config_unended", true)
		}
	}
	e.blob("runhpc_overlay", r.Config.Overlay)
	e.settings("runhpc_macro", r.Config.Macros)
	e.settings("runhpc_environment", r.Environment)

	var names, texts, sizes []string
	for _, file := range r.FlagsFiles {
		names, texts, sizes = append(names, file.Name), append(texts, file.Text), append(sizes, strconv.Itoa(len(file.Text)))
	}
	e.list("flagsurl", names)
	e.blob("rawflags", strings.Join(texts, ""))
	e.list("runhpc_flags_size", sizes)
}

func (e *entries) verdict(r *result.Result) {
	validity := r.Validity()
	e.flag("invalid", !validity.Reportable())
	if validity.Reportable() {
		e.text("valid", "S")
	} else {
		e.text("valid", "X")
	}
	e.list("errors", slices.Concat(validity.Failures, validity.BrokenRules))
	e.flag("runhpc_estimated", r.Estimated())
	e.list("runhpc_broken_rule", r.BrokenRules)
	e.flag("runhpc_resumed", r.Resumed)
	e.text("runhpc_interrupted", r.Interrupted)
	e.list("runhpc_remark", r.Remarks)
	var skipped []result.Setting
	for _, s := range r.Skipped {
		skipped = append(skipped, result.Setting{Name: s.Name, Value: s.Reason})
	}
	e.settings("runhpc_skipped", skipped)

	for _, tune := range []result.Tune{result.Base, result.Peak} {
		score := r.Score(tune)
		if r.HasTune(tune) {
			e.optional(string(tune)+"mean", score.Value, score.OK)
		} else {
			e.text(string(tune)+"mean", notRun)
		}
		if score.Partial {
			e.flag("runhpc_"+string(tune)+"_partial", true)
		}
	}
}

const notRun = "Not Run"

func (e *entries) layout(r *result.Result) {
	base, peak := r.Layout(result.Base), r.Layout(result.Peak)
	known := func(key string, n int) { e.optional(key, float64(n), n > 0) }
	e.text("base_pmodel", cmp.Or(strings.Join(base.Models, ", "), notRun))
	e.text("peak_pmodel", cmp.Or(strings.Join(peak.Models, ", "), notRun))
	known("base_ranks", base.MaxRanks)
	known("base_threads", base.MaxThreads)
	known("max_ranks", max(base.MaxRanks, peak.MaxRanks))
	known("max_threads", max(base.MaxThreads, peak.MaxThreads))
	known("min_peak_ranks", peak.MinRanks)
	known("max_peak_ranks", peak.MaxRanks)
	known("min_peak_threads", peak.MinThreads)
	known("max_peak_threads", peak.MaxThreads)
	submitted := 0
	for i := range r.Benchmarks {
		if r.Benchmarks[i].UsedSubmit {
			submitted++
		}
	}
	e.count("submit", submitted)
}

const (
	resultsPrefix = "results."
	entryPrefix   = "runhpc_entry."
	versionLabel  = "_VERSION_OPTION:\n"
)

func (e *entries) benchmark(id string, b *result.Benchmark, label string) {
	selected, ok := b.Selected()
	for i := range b.Iterations {
		start := len(*e)
		at := resultsPrefix + id + "." + threeWide(i) + "."
		e.shared(at, b)
		e.iteration(at, b, i)
		e.flag(at+"selected", ok && i == selected)
		e.text(at+"label", label)
		slices.SortFunc((*e)[start:], func(a, b entry) int { return cmp.Compare(a.key[len(at):], b.key[len(at):]) })
	}
	e.blob("compopts."+id, flags.FormatOptions(b.Build.Steps))
	if b.Build.CompilerVersion != "" {
		e.blob("compvers."+id, " "+escapeName(b.Compiler())+versionLabel+b.Build.CompilerVersion)
	}
	at := entryPrefix + id + "."
	if len(b.Iterations) == 0 {
		e.shared(at, b)
	}
	e.text(at+"language", b.Language)
	e.text(at+"stands_in_for", b.StandsInFor)
	e.flag(at+"ranks_confirmed", b.RanksConfirmed)
	e.flag(at+"foreign", b.Build.Foreign)
	e.settings(at+"setting", b.Settings)
}

// shared writes what SPEC repeats in every iteration.
func (e *entries) shared(at string, b *result.Benchmark) {
	*e = append(*e, entry{at + "benchmark", plain, []string{b.Name}})
	e.flag(at+"basepeak", b.Basepeak)
	e.text(at+"exehash", b.Build.ExeHash)
	e.text(at+"pmodel", b.Model)
	e.count(at+"ranks", b.Ranks)
	e.count(at+"threads", b.Threads)
	e.optional(at+"reference", b.Reference, b.Reference != 0)
	e.flag(at+"submit", b.UsedSubmit)
	e.text(at+"runmode", "speed")
}

func (e *entries) iteration(at string, b *result.Benchmark, i int) {
	it := b.Iterations[i]
	e.text(at+"valid", string(it.Status))
	if it.Status == result.CompileError {
		e.count(at+"iteration", -1)
	} else {
		e.count(at+"iteration", i)
	}
	e.count(at+"rc", it.WaitStatus)
	e.list(at+"errors", it.Errors)
	ratio, ok := b.Ratio(i)
	e.optional(at+"ratio", ratio, ok)

	timed := it.Seconds != 0
	whole, fraction := math.Modf(it.Seconds)
	e.optional(at+"reported_time", it.Seconds, timed)
	e.optional(at+"reported_sec", whole, timed)
	e.optional(at+"reported_nsec", math.Round(fraction*1e9), timed)
	if timed {
		e.list(at+"copytime", []string{formatNumber(it.Seconds)})
	}
	if t := it.Timer; t != nil {
		e.number(at+"reported_internal_init", t.Init)
		e.number(at+"reported_internal_core", t.Core)
		e.number(at+"reported_internal_resid", t.Resid)
		e.number(at+"reported_internal_time", t.Total)
		e.number(at+"reported_overhead", math.Round((it.Seconds-t.Total)*1e9)/1e9)
	}
	if it.RanksSeen != 0 {
		e.count(at+"runhpc_ranks_seen", it.RanksSeen)
	}
	for n, metric := range it.Metrics {
		e.metric(metricPrefix(at, n), metric)
	}
}

func metricPrefix(at string, n int) string { return at + "runhpc_metric_" + threeWide(n) + "_" }

func (e *entries) metric(at string, m result.Metric) {
	e.text(at+"name", m.Name)
	e.text(at+"unit", m.Unit)
	e.flag(at+"higher_is_better", m.HigherIsBetter)
	if len(m.Points) == 0 || m.Value != 0 {
		e.number(at+"value", m.Value)
	}
	var points []string
	for _, p := range m.Points {
		points = append(points, strconv.FormatInt(p.Size, 10)+"="+formatNumber(p.Value))
	}
	e.text(at+"points", strings.Join(points, " "))
}
