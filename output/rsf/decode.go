package rsf

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/runhpc/runhpc/flags"
	"github.com/runhpc/runhpc/harness/result"
)

// A decoder gives the keys below the fence their types, and keeps the first fault.
type decoder struct {
	keys
	unpacker
	// optionsSize counts the bytes of the options dumps so far.
	optionsSize int
	err         error
}

func (d *decoder) fail(key, format string, args ...any) {
	if d.err == nil {
		d.err = fmt.Errorf("%s is damaged: %w", key, fmt.Errorf(format, args...))
	}
}

func (d *decoder) parseNumber(key, text string) float64 {
	if text = strings.TrimSpace(text); text == "" || text == noValue {
		return 0
	}
	x, err := strconv.ParseFloat(text, 64)
	if err != nil || math.IsNaN(x) || math.IsInf(x, 0) {
		d.fail(key, "%.40q is not a number", text)
		return 0
	}
	return x
}

func (d *decoder) number(key string) float64 { return d.parseNumber(key, d.text(key)) }

func (d *decoder) count(key string) int {
	x := d.number(key)
	if math.Abs(x) > math.MaxInt32 {
		d.fail(key, "%g is out of range", x)
		return 0
	}
	return int(x)
}

func (d *decoder) flag(key string) bool { return d.number(key) != 0 }

func (d *decoder) blob(key string) string {
	if d.err != nil {
		return ""
	}
	text, err := d.unpack(d.list(key))
	if err != nil {
		d.fail(key, "%w", err)
	}
	return text
}

func (d *decoder) settings(key string) []result.Setting {
	var settings []result.Setting
	for _, line := range d.list(key) {
		name, value, _ := strings.Cut(line, "=")
		settings = append(settings, result.Setting{Name: unescapeName(name), Value: value})
	}
	return settings
}

func (d *decoder) tune(key, text string) result.Tune {
	tune := result.Tune(text)
	if tune != result.Base && tune != result.Peak {
		d.fail(key, "%.40q is neither base nor peak", text)
	}
	return tune
}

func decode(doc *document) (*result.Result, error) {
	d := &decoder{keys: doc.protected}
	if version := d.count("runhpc_format"); version > formatVersion {
		return nil, fmt.Errorf("the raw file has format version %d, and this runhpc reads up to %d; use a newer runhpc", version, formatVersion)
	}
	if !d.has("size") && !d.has("runhpc_format") {
		return nil, fmt.Errorf("the raw file is cut short: it has no key %ssize", doc.prefix)
	}
	r := &result.Result{
		Description: readDescription(doc.editable, d.list("runhpc_detected")),
		Edited:      !doc.intact,
		Origin:      result.Origin{Raw: doc.text},
	}
	d.identity(r)
	d.options(&r.Options)
	d.inputs(r)
	d.conduct(r)
	r.Benchmarks = d.benchmarks()
	if !d.has("runhpc_format") {
		d.completeSPEC(r, doc.prefix)
	}
	return r, d.err
}

func (d *decoder) identity(r *result.Result) {
	r.Suite = result.Suite{
		Name: d.text("name"), Metric: d.text("metric"), SPEC: d.flag("runhpc_suite_is_spec"),
		Members: d.list("runhpc_suite_member"), Hash: d.text("runhpc_suite_hash"), StandsInFor: d.text("runhpc_suite_stands_in_for"),
	}
	r.Size, r.Label, r.Number = d.text("size"), d.text("label"), d.count("lognum")
	for _, tune := range d.list("tunelist") {
		r.Tunes = append(r.Tunes, d.tune("tunelist", tune))
	}
	if d.has("runhpc_started") {
		var err error
		if r.Started, err = time.Parse(time.RFC3339Nano, d.text("runhpc_started")); err != nil {
			d.fail("runhpc_started", "%w", err)
		}
	}
	r.Tool, r.Invocation, r.Host = d.text("runhpcver"), d.list("runhpc_argument"), d.text("runhpc_host")
	r.Allocation = result.Allocation{Scheduler: d.text("runhpc_scheduler"), JobID: d.text("runhpc_job"), Nodes: d.list("runhpc_node")}
}

func (d *decoder) options(o *result.Options) {
	o.Reportable, o.MeanAnyway, o.Basepeak = d.flag("runhpc_reportable"), d.flag("mean_anyway"), d.flag("basepeak")
	o.Table, o.Review, o.Iterations = d.flag("table"), d.flag("runhpc_review"), d.count("runhpc_iterations")
	o.GraphMin, o.GraphMax, o.GraphAuto = d.number("runhpc_graph_min"), d.number("runhpc_graph_max"), d.flag("runhpc_graph_auto")
}

func (d *decoder) inputs(r *result.Result) {
	r.Config = result.Config{Text: d.blob("rawconfig"), Overlay: d.blob("runhpc_overlay"), Macros: d.settings("runhpc_macro")}
	if d.has("rawconfig") && !d.flag("runhpc_config_unended") {
		r.Config.Text += "\n"
	}
	r.Environment = d.settings("runhpc_environment")
	r.FlagsFiles = d.flagsFiles()
}

func (d *decoder) flagsFiles() []flags.File {
	names, sizes, rest := d.list("flagsurl"), d.list("runhpc_flags_size"), d.blob("rawflags")
	var files []flags.File
	if sizes == nil && rest != "" {
		files = flags.Split(rest)
	}
	for _, text := range sizes {
		size, err := strconv.Atoi(text)
		if err != nil || size < 0 || size > len(rest) {
			d.fail("runhpc_flags_size", "it does not fit rawflags")
			return nil
		}
		files, rest = append(files, flags.File{Text: rest[:size]}), rest[size:]
	}
	if len(names) == len(files) {
		for i := range files {
			files[i].Name = names[i]
		}
	}
	return files
}

func (d *decoder) conduct(r *result.Result) {
	r.BrokenRules, r.Remarks = d.list("runhpc_broken_rule"), d.list("runhpc_remark")
	r.Resumed, r.Interrupted = d.flag("runhpc_resumed"), d.text("runhpc_interrupted")
	for _, s := range d.settings("runhpc_skipped") {
		r.Skipped = append(r.Skipped, result.Skipped{Name: s.Name, Reason: s.Value})
	}
}

// completeSPEC fills in, from SPEC's own keys, what our files state in keys of ours.
func (d *decoder) completeSPEC(r *result.Result, prefix string) {
	r.Tool = "SPEChpc2021 v" + d.text("suitever")
	if prefix == cpuPrefix {
		r.Tool = "CPU2017 v" + d.text("suitever")
	}
	if d.has("time") {
		r.Started = time.UnixMicro(int64(math.Round(d.number("time") * 1e6))).UTC()
	}
	if argv := cmp.Or(d.text("runhpc_argv"), d.text("runcpu_argv")); argv != "" {
		r.Invocation = strings.Fields(argv)
	}
	errors := d.list("errors")
	if errors == nil && (d.flag("invalid") || d.text("valid") != "S") {
		errors = []string{"SPEC's tool marked the run invalid"}
	}
	r.Suite.SPEC, r.Origin.BySPEC = true, true
	adoptVerdict(r, errors)
}

// adoptVerdict completes a result whose file does not list the suite or the options.
func adoptVerdict(r *result.Result, errors []string) {
	r.Origin.Verdict = &result.Verdict{Errors: errors, FlagsFiles: slices.Clone(r.FlagsFiles)}
	r.Options.Reportable = !slices.Contains(errors, result.NotReportable)
	for _, b := range r.Benchmarks {
		r.Suite.Members = append(r.Suite.Members, b.Name)
		r.Options.Iterations = max(r.Options.Iterations, len(b.Iterations))
	}
	// A member that was never attempted shows only here.
	for _, line := range errors {
		if name, ok := strings.CutSuffix(line, " (base) did not have enough runs!"); ok {
			r.Suite.Members = append(r.Suite.Members, name)
		}
	}
	slices.Sort(r.Suite.Members)
	r.Suite.Members = slices.Compact(r.Suite.Members)
}
