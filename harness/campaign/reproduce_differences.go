package campaign

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/runhpc/runhpc/benchspec"
	"github.com/runhpc/runhpc/cfgparse"
	"github.com/runhpc/runhpc/cfgparse/option"
	"github.com/runhpc/runhpc/harness/result"
	"github.com/runhpc/runhpc/internal/diag"
	"github.com/runhpc/runhpc/internal/textfile"
)

// A departure is a setting that is not as published. Each side lists its values over the benchmarks; "" is unset.
type departure struct {
	key       string
	was, here []string
}

// recordDifferences adds a remark for each way in which the planned run is not the published one.
func (r *reproduction) recordDifferences(p *planned) error {
	r.refuseDescription(p)
	// The config can't be read without the size of the job, nor its markers without the user's benchmarks.
	needed := r.own.Without(slices.DeleteFunc(r.own.Names(), func(name string) bool {
		return name == "benchspec" || (name == "nodes" || name == "tasks_per_node") && !r.asPublished.Has(name)
	})...)
	needed.Words = nil
	nodesWere, nodesHere := r.publishedNodes(), p.allocation.NodeCount
	resized := nodesWere > 0 && nodesHere > 0 && nodesWere != nodesHere
	if resized {
		asThen, _ := option.Parse([]string{"--nodes", strconv.Itoa(nodesWere)}, nil) // It is a count.
		needed = needed.Merge(asThen)
	}
	baseline, err := r.loadLayers(r.asPublished.Merge(needed), nil, onlySPEChpc)
	if err != nil {
		return err
	}
	r.departures = departuresFrom(baseline.config, p)
	if len(baseline.selections) > 0 && !slices.EqualFunc(baseline.selections, p.selections, sameSelection) {
		r.differs("the selection", strings.Join(p.selectionWords, " "), strings.Join(baseline.selectionWords, " "))
	}
	if r.Rehearse {
		return nil
	}
	if p.line.Bool("standins") && !r.asPublished.Bool("standins") {
		r.remarks = append(r.remarks, "Differs: open benchmarks stand in for SPEC's.")
	}
	for _, d := range r.departures {
		r.differs(d.key, quoted(d.here), quoted(d.was))
	}
	if resized {
		r.differs("the node count", strconv.Itoa(nodesHere), strconv.Itoa(nodesWere))
	}
	r.recordMacros(p)
	r.checkLayout(p)
	return nil
}

func sameSelection(a, b benchspec.Selection) bool {
	return a.Suite.Name == b.Suite.Name && slices.EqualFunc(a.Benchmarks, b.Benchmarks, func(x, y *benchspec.Benchmark) bool { return x.Name == y.Name })
}

func (r *reproduction) differs(what, here, was string) {
	r.remarks = append(r.remarks, textfile.Redact(fmt.Sprintf("Differs: %s is %s, and was %s.", what, here, was)))
}

func quoted(values []string) string {
	words := make([]string, len(values))
	for i, value := range values {
		if words[i] = fmt.Sprintf("%q", value); value == "" {
			words[i] = "unset"
		}
	}
	return strings.Join(words, " or ")
}

// refuseDescription catches a field that a macro spells, which can't be told from the text.
func (r *reproduction) refuseDescription(p *planned) {
	for _, view := range p.views(nil) {
		for _, key := range view.settings.Keys(option.KindDescriptive, option.KindNote) {
			if value, _ := view.settings.Get(key); value.At().File == p.source.Name {
				p.problems.Add(diag.Errorf(value.At(), "this line sets %s through a macro, so it can't be left out of our result", key).
					WithHint("remove it from a copy of the config, and reproduce that"))
			}
		}
	}
}

func departuresFrom(baseline *cfgparse.Config, p *planned) []departure {
	found := map[string]*departure{}
	for _, selection := range p.selections {
		for _, benchmark := range selection.Benchmarks {
			for _, tune := range p.plan.Tunes {
				scope := cfgparse.Scope{Benchmark: benchmark.Name, Sets: []string{selection.Suite.Name}, Tune: string(tune)}
				addDepartures(found, baseline.Resolve(scope), p.config.Resolve(scope))
			}
		}
	}
	var all []departure
	for _, key := range slices.Sorted(maps.Keys(found)) {
		all = append(all, *found[key])
	}
	return all
}

func addDepartures(found map[string]*departure, was, here cfgparse.Settings) {
	kinds := []option.Kind{option.KindOption, option.KindMakeVariable, option.KindUser, option.KindEnv, option.KindPreEnv, option.KindLimit}
	// These can't change a time, and some are nobody else's business. The node count has its own remark.
	idle := []string{
		"output_root", "expid", "offline", "http_proxy", "http_timeout", "output_format", "verbose", "teeout", "mailto",
		"nodes", "scheduler", "walltime", "account", "scheduler_directive",
	}
	note := func(values *[]string, value string) {
		if !slices.Contains(*values, value) {
			*values = append(*values, value)
		}
	}
	for _, key := range slices.Concat(was.Keys(kinds...), here.Keys(kinds...)) {
		if whole, _ := option.Part(key); !slices.Contains(idle, whole) && !sameValue(key, was, here) {
			found[key] = cmp.Or(found[key], &departure{key: key})
			note(&found[key].was, was.Text(key))
			note(&found[key].here, here.Text(key))
		}
	}
}

func sameValue(key string, a, b cfgparse.Settings) bool {
	if o, known := option.Lookup(key); known && o.Type == option.Bool {
		return a.Bool(key) == b.Bool(key)
	}
	return a.Text(key) == b.Text(key)
}

// recordMacros says which of the publisher's macros are replayed, and which have another value here.
func (r *reproduction) recordMacros(p *planned) {
	var replayed []string
	for _, macro := range r.replayed {
		if slices.Contains(p.line.Defines, option.Define{Name: macro.Name, Value: macro.Value, HasValue: true}) {
			replayed = append(replayed, macro.Name+"="+macro.Value)
		}
	}
	if len(replayed) > 0 {
		r.remarkOn("Replayed from the publisher's machine, so that the counts are the same", replayed, ": ")
	}
	for _, define := range r.own.Defines {
		was := ""
		if i := slices.IndexFunc(r.asPublished.Defines, func(d option.Define) bool { return d.Name == define.Name }); i >= 0 {
			was = cmp.Or(r.asPublished.Defines[i].Value, "defined")
		}
		if here := cmp.Or(define.Value, "defined"); here != was {
			r.differs("%{"+define.Name+"}", quoted([]string{here}), quoted([]string{was}))
		}
	}
	here := map[string]string{}
	for _, macro := range p.config.MacrosRead() {
		here[macro.Name] = macro.Value
	}
	for _, macro := range r.run.Config.Macros {
		defined := slices.ContainsFunc(p.line.Defines, func(d option.Define) bool { return d.Name == macro.Name })
		if defined || here[macro.Name] == macro.Value || !strings.Contains(r.run.Config.Text+r.run.Config.Overlay, macro.Name) {
			continue
		}
		was := quoted([]string{macro.Value})
		if !strings.HasPrefix(macro.Name, "host_") && !strings.HasPrefix(macro.Name, "alloc_") && !strings.HasSuffix(macro.Name, "_NODES") {
			// It may be the publisher's name, host or home.
			was = "something else"
		}
		r.differs("%{"+macro.Name+"}", quoted([]string{here[macro.Name]}), was)
	}
}

// checkLayout holds the plan to the ranks, threads and model that the result records, which a config may adapt to its machine.
func (r *reproduction) checkLayout(p *planned) {
	if r.run.Result == nil || p.problems.HasErrors() {
		return
	}
	layout := func(b result.Benchmark) string {
		return fmt.Sprintf("%d ranks of %d threads (%s)", b.Ranks, b.Threads, b.Model)
	}
	chosen := r.hasOwnShape() || slices.ContainsFunc([]string{"ranks", "threads", "pmodel", "define", "undef", "overlay", "label"}, r.own.Has)
	said := map[string]bool{}
	for _, group := range p.plan.Groups {
		for _, here := range group.Result.Benchmarks {
			i := slices.IndexFunc(r.run.Result.Benchmarks, func(b result.Benchmark) bool {
				return cmp.Or(b.StandsInFor, b.Name) == cmp.Or(here.StandsInFor, here.Name) && b.Tune == here.Tune && b.Ranks > 0
			})
			if i < 0 {
				continue
			}
			was := r.run.Result.Benchmarks[i]
			was.Threads, was.Model = max(was.Threads, 1), cmp.Or(was.Model, here.Model)
			change := layout(here) + layout(was)
			if layout(was) == layout(here) || said[change] {
				continue
			}
			said[change] = true
			r.differs("the layout of "+here.ID(), layout(here), layout(was))
			if !chosen {
				d := diag.Errorf(diag.Place{File: r.file}, "%s ran on %s, but here the config gives %s", was.ID(), layout(was), layout(here)).
					WithHint("run it in a job like the published one, or choose with --ranks, --threads or an --overlay")
				if r.own.Bool("fake") {
					d.Severity = diag.Warning
				}
				p.problems.Add(d)
				r.problems.Add(d)
			}
		}
	}
}
