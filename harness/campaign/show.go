package campaign

import (
	"bufio"
	"fmt"
	"slices"
	"strings"

	"github.com/runhpc/runhpc/cfgparse"
	"github.com/runhpc/runhpc/cfgparse/option"
	"github.com/runhpc/runhpc/internal/diag"
	"github.com/runhpc/runhpc/internal/textfile"
)

// ShowOptions choose what show prints.
type ShowOptions struct {
	JSON, Preprocessed bool
	// Keys limits it to some settings.
	Keys []string
}

// Show prints each resolved setting with the lines that made it, and those that it overrode.
func (c *Caller) Show(line option.Line, options ShowOptions) error {
	configs, line := splitConfigs(line)
	if len(configs) > 1 {
		return fmt.Errorf("show takes one config, not %s", strings.Join(configs, ", "))
	}
	line.Config = configs[0]
	in, err := c.loadAnyProduct(line)
	if err != nil {
		return err
	}
	// Warnings are check's job.
	c.diagnose(slices.DeleteFunc(slices.Clone(in.problems), func(d diag.Diagnostic) bool { return d.Severity == diag.Warning }))
	if in.problems.HasErrors() {
		return ErrRefused
	}
	if options.Preprocessed {
		c.printf("%s", in.config.Preprocessed())
		return nil
	}
	views := in.views(options.Keys)
	c.diagnose(unsetKeys(views, options.Keys))
	if options.JSON {
		return writeJSON(c.Out, viewsAsJSON(views))
	}
	out := bufio.NewWriter(c.Out)
	printViews(out, views)
	return out.Flush()
}

// A view is the settings of one benchmark under one tuning.
type view struct {
	benchmark, tune string
	keys            []string
	settings        cfgparse.Settings
}

// views covers both tunings unless --tune picks one, and with nothing selected, the sections that reach every benchmark.
func (in *inputs) views(only []string) []view {
	tunes := []string{"base", "peak"}
	if asked := strings.ToLower(in.line.Text("tune")); asked == "base" || asked == "peak" {
		tunes = []string{asked}
	}
	var views []view
	add := func(name string, scope cfgparse.Scope) {
		for _, scope.Tune = range tunes {
			settings := in.config.Resolve(scope)
			views = append(views, view{name, scope.Tune, keysAmong(settings.Keys(), only), settings})
		}
	}
	for _, selection := range in.selections {
		for _, b := range selection.Benchmarks {
			sets := slices.Clone(in.library.Sets(b.Name))
			if len(sets) > 0 && selection.Suite != nil {
				sets[len(sets)-1] = selection.Suite.Name
			}
			add(b.Name, cfgparse.Scope{Benchmark: b.Name, Sets: sets})
		}
	}
	if len(views) == 0 {
		add("default", cfgparse.Scope{})
	}
	return views
}

func keysAmong(keys, only []string) []string {
	if len(only) == 0 {
		return keys
	}
	return slices.DeleteFunc(keys, func(key string) bool {
		name, _ := option.Part(key)
		return !slices.ContainsFunc(only, func(asked string) bool { return option.Canonical(asked) == key || option.Canonical(asked) == name })
	})
}

// unsetKeys explains each key that was asked for and that no view has.
func unsetKeys(views []view, asked []string) diag.List {
	var notes diag.List
	for _, key := range asked {
		if slices.ContainsFunc(views, func(v view) bool { return len(keysAmong(slices.Clone(v.keys), []string{key})) > 0 }) {
			continue
		}
		d := diag.Notef(diag.Place{}, "%s has no value in the sections shown", key)
		if o, known := option.Lookup(key); known && o.Default != "" {
			d.Message += ", so it has its default, " + o.Default
		} else if !known {
			d.Hint = diag.DidYouMean(key, views[0].settings.Keys())
		}
		notes.Add(d)
	}
	return notes
}

type shownValue struct {
	Value      string   `json:"value"`
	Origins    []string `json:"origins"`
	Overridden []string `json:"overridden,omitempty"`
}

// viewsAsJSON is keyed by benchmark, tuning and setting.
func viewsAsJSON(views []view) map[string]map[string]map[string]shownValue {
	places := func(origins []cfgparse.Origin) []string {
		var texts []string
		for _, origin := range origins {
			texts = append(texts, origin.String())
		}
		return texts
	}
	all := map[string]map[string]map[string]shownValue{}
	for _, v := range views {
		values := map[string]shownValue{}
		for _, key := range v.keys {
			value, _ := v.settings.Get(key)
			values[key] = shownValue{textfile.Redact(value.Text), places(value.Origins), places(value.Overridden)}
		}
		if all[v.benchmark] == nil {
			all[v.benchmark] = map[string]map[string]shownValue{}
		}
		all[v.benchmark][v.tune] = values
	}
	return all
}

// printViews prints once what all views have in common, and then the rest of each.
func printViews(out *bufio.Writer, views []view) {
	explained := make([]map[string]string, len(views))
	count := map[string]int{}
	for i, v := range views {
		explained[i] = map[string]string{}
		for _, key := range v.keys {
			value, _ := v.settings.Get(key)
			explained[i][key] = explain(key, value)
			count[explained[i][key]]++
		}
	}
	section := func(heading string, i int, common bool) {
		for _, key := range views[i].keys {
			if text := explained[i][key]; (count[text] == len(views)) == common {
				_, _ = out.WriteString(heading + text)
				heading = ""
			}
		}
	}
	if len(views) == 1 {
		section(views[0].benchmark+" "+views[0].tune+":\n", 0, true)
		return
	}
	section("Every benchmark and tuning shown:\n", 0, true)
	for i, v := range views {
		section("\n"+v.benchmark+" "+v.tune+":\n", i, false)
	}
}

func explain(key string, value cfgparse.Value) string {
	var b strings.Builder
	fmt.Fprintf(&b, "  %s = %s\n", key, strings.ReplaceAll(value.Text, "\n", "\n    "))
	cite := func(verb string, origin cfgparse.Origin, withText bool) {
		fmt.Fprintf(&b, "      %s %s", verb, origin.Place)
		if origin.Section != "" {
			fmt.Fprintf(&b, " in %s:", origin.Section)
		}
		if withText {
			fmt.Fprintf(&b, "  %s", strings.ReplaceAll(origin.Text, "\n", " "))
		}
		b.WriteString("\n")
	}
	for _, origin := range value.Origins {
		if origin.Appends {
			cite("added at", origin, true)
		} else {
			cite("set at", origin, len(value.Origins) > 1)
		}
	}
	for _, frozen := range value.Frozen {
		fmt.Fprintf(&b, "      with $[%s] frozen as %q\n", frozen.Key, frozen.Text)
	}
	for _, origin := range slices.Backward(value.Overridden) {
		cite("overrides", origin, true)
	}
	return textfile.Redact(b.String())
}
