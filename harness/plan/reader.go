package plan

import (
	"cmp"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/runhpc/runhpc/cfgparse"
	"github.com/runhpc/runhpc/cfgparse/option"
	"github.com/runhpc/runhpc/internal/diag"
)

// A reader checks each setting as it is read, so a fault is reported if this run needs the value, and only then.
type reader struct {
	cfgparse.Settings
	found *findings
}

// findings collects diagnostics, each once however many benchmarks inherit its line.
type findings struct {
	list diag.List
	seen map[diag.Diagnostic]bool
}

func (f *findings) add(all ...diag.Diagnostic) {
	for _, d := range all {
		if !f.seen[d] {
			f.seen[d] = true
			f.list.Add(d)
		}
	}
}

// need checks a value, and reports whether it is sound.
func (r reader) need(key string) bool {
	problems := r.Check(key)
	r.found.add(problems...)
	return !problems.HasErrors()
}

func (r reader) has(key string) bool {
	_, set := r.Get(key)
	return set
}

// at gives the place that last set a key, or no place.
func (r reader) at(key string) diag.Place {
	if value, set := r.Get(key); set {
		return value.At()
	}
	if lines := r.Lines(key); len(lines) > 0 {
		return lines[0].At()
	}
	return diag.Place{}
}

func (r reader) text(key string) string {
	r.need(key)
	return r.Text(key)
}

func (r reader) flag(key string) bool {
	r.need(key)
	return r.Bool(key)
}

func (r reader) count(key string) int {
	r.need(key)
	return r.Int(key)
}

func (r reader) list(key string) []string { return option.SplitList(r.text(key)) }

// maxListed bounds the sizes and the flags files of a run, each of which is planned or read in full.
const maxListed = 100

// bounded refuses a list that is longer than the limit.
func bounded[T any](r reader, key string, list []T) []T {
	if len(list) <= maxListed {
		return list
	}
	r.found.add(diag.Errorf(r.at(key), "%s lists more than the limit of %d", key, maxListed))
	return list[:1]
}

func (r reader) lines(key string) []cfgparse.Value {
	r.need(key)
	return r.Lines(key)
}

func (r reader) seconds(key string) time.Duration {
	// need has reported a value that is no number.
	seconds, _ := strconv.ParseFloat(r.text(key), 64)
	const century = 100 * 365 * 24 * 3600
	return time.Duration(min(seconds, century) * float64(time.Second))
}

// builtins supplies the $names that are not settings.
type builtins func(name string) (string, bool)

// expand gives a key's value with its $names filled in.
func (r reader) expand(key string, builtin builtins) string {
	value, set := r.Get(key)
	if !set {
		return ""
	}
	r.need(key)
	return r.expandValue(key, value, builtin).Text
}

func (r reader) expandValue(key string, value cfgparse.Value, builtin builtins) cfgparse.Expansion {
	expansion := r.Expand(value, builtin)
	r.found.add(expansion.Problems...)
	for _, used := range expansion.Used {
		r.need(used)
	}
	for _, name := range expansion.Unknown {
		r.found.add(r.unknownName(name, key, value.At()))
	}
	r.checkFrozen(key, value)
	for _, used := range expansion.Used {
		if inner, set := r.Get(used); set {
			r.checkFrozen(used, inner)
		}
	}
	return expansion
}

func (r reader) unknownName(name, key string, at diag.Place) diag.Diagnostic {
	if before, _, found := strings.Cut(at.Source, "$"+name); found {
		at.Column = 1 + utf8.RuneCountInString(before)
	}
	d := diag.Warnf(at, "$%s in %s is not a setting, so it becomes empty", name, key)
	remedy := "write \\$" + name + " if the shell should expand it"
	if key == "output_root" || strings.HasPrefix(key, option.EnvPrefix) {
		remedy = "write %{ENV_" + name + "} for the environment variable"
	}
	if key == "output_root" {
		d.Severity = diag.Error // $SCRATCH/runs would be /runs.
	}
	return d.WithHint("%s", cmp.Or(diag.DidYouMean(name, append(r.Keys(), "command", "ranks", "threads")), remedy))
}

// checkFrozen finds a $[x] whose x has changed since.
func (r reader) checkFrozen(key string, value cfgparse.Value) {
	for _, frozen := range value.Frozen {
		now, set := r.Get(frozen.Key)
		if frozen.Key == key || !set || now.Text == frozen.Text || len(now.Undefined) > 0 {
			continue
		}
		d := diag.Warnf(frozen.At, "$[%s] was frozen here as %q, but %s sets %s to %q afterwards",
			frozen.Key, frozen.Text, now.At(), frozen.Key, now.Text).
			WithHint("write ${%s}, which follows later changes, or repeat this line after that one", frozen.Key)
		if strings.HasPrefix(key, option.PreEnvPrefix) {
			d.Hint = "move this line after that one"
		} else if frozen.Key == "ranks" {
			d.Severity = diag.Error
			d.Message += ", so the report would name a rank count that didn't run"
		}
		r.found.add(d)
	}
}
