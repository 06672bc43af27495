package plan

import (
	"strconv"
	"strings"
	"time"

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

// folderName reads a value that becomes part of a path, and so must not lead out of the output root.
func (r reader) folderName(key string) string {
	const allowed = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-."
	const longest = 200
	name := r.Text(key)
	switch {
	case !r.need(key):
	case strings.Trim(name, allowed) != "" || name == "." || name == "..":
		r.found.add(diag.Errorf(r.at(key), "the %s %q can't name a folder", key, name).WithHint("use only letters, digits, '_', '-' and '.'"))
	case len(name) > longest:
		r.found.add(diag.Errorf(r.at(key), "the %s is longer than the limit of %d characters", key, longest))
	}
	return name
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
		hint := diag.DidYouMean(name, append(r.Keys(), "command", "ranks", "threads"))
		if hint == "" {
			hint = "write \\$" + name + " if the shell should expand it"
		}
		r.found.add(diag.Warnf(value.At(), "$%s in %s is not a setting, so it becomes empty", name, key).WithHint("%s", hint))
	}
	r.checkFrozen(key, value)
	for _, used := range expansion.Used {
		if inner, set := r.Get(used); set {
			r.checkFrozen(used, inner)
		}
	}
	return expansion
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
		if frozen.Key == "ranks" {
			d.Severity = diag.Error
			d.Message += ", so the report would name a rank count that didn't run"
		}
		r.found.add(d)
	}
}
