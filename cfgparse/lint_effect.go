package cfgparse

import (
	"slices"
	"strings"

	"github.com/runhpc/runhpc/cfgparse/option"
	"github.com/runhpc/runhpc/internal/diag"
)

// overriddenLines warns of a line that a later one replaces in every section that it is in.
func (l *linter) overriddenLines() {
	frozen := map[string]bool{}
	for _, s := range l.lines {
		noteReferences(s.text, "$[", frozen)
	}
	replacedBy := map[*assignment]*statement{}
	for _, layer := range l.layers {
		for _, in := range layer.sections {
			for _, list := range in.assignments {
				var next *statement
				for _, a := range slices.Backward(list) {
					if next != nil {
						replacedBy[a] = next
					}
					if !a.appends {
						next = a.statement
					}
				}
			}
		}
	}
	for _, s := range l.lines {
		if len(s.assignments) == 0 || frozen[s.name] || slices.ContainsFunc(s.assignments, func(a *assignment) bool { return replacedBy[a] == nil }) {
			continue
		}
		if later := replacedBy[s.assignments[0]]; losesText(s, later) && l.first("overridden "+s.key.name) {
			l.found.Add(diag.Warnf(s.nameAt(), "this line has no effect, because %s is set again at %s", s.name, later.at).
				WithHint("delete one of the two, or write += in the later to keep both"))
		}
	}
}

// losesText is false where the later line repeats the earlier one, or
// refines a default from inside a conditional or another file.
func losesText(earlier, later *statement) bool {
	deliberate := later.at.File != earlier.at.File || later.branch != 0 && later.branch != earlier.branch
	return !deliberate && earlier.text != "" && !strings.Contains(" "+later.text+" ", " "+earlier.text+" ")
}

// hiddenPeak warns where a suite's section beats default=peak, which leaves peak the same as base.
func (l *linter) hiddenPeak(s *statement) {
	for _, a := range s.assignments {
		in := a.section
		if s.appends || in.benchmark == defaultWord || in.tune != defaultWord || l.isBenchmark(in.benchmark) {
			continue
		}
		forPeak := func(benchmark string) []*assignment {
			if peak := l.layers[in.layer].sections[address{benchmark, "peak", in.label}]; peak != nil {
				return peak.assignments[s.key]
			}
			return nil
		}
		if lost := forPeak(defaultWord); len(lost) > 0 && len(forPeak(in.benchmark)) == 0 && lost[len(lost)-1].text != s.text && l.first("peak "+s.key.name) {
			l.found.Add(diag.Warnf(lost[len(lost)-1].nameAt(), "this line has no effect on %s, because a suite's section (%s) beats default=peak", in.benchmark, s.at).
				WithHint("repeat it under %s=peak:, or move that line to %[1]s=base:", in.benchmark))
		}
	}
}

// unusedLabel warns where the active label selects no section, though the config has sections for labels.
func (l *linter) unusedLabel() {
	labels, places := l.markerLabels()
	if len(labels) == 0 || slices.Contains(labels, l.label) {
		return
	}
	if _, set := l.Header().Get("label"); !set {
		l.found.Add(diag.Warnf(places[0], "no label is set, so the sections for a label do not apply").WithHint("add --label %s, or label = %[1]s", labels[0]))
	} else if i := slices.Index(labels, diag.Nearest(l.label, labels)); i >= 0 {
		l.found.Add(diag.Warnf(places[i], "this section does not apply, because the label is %q", l.label).WithHint("if it should, spell the two alike"))
	}
}

// strayParts warns where a section's line of a descriptive field is added to inherited lines, when it looks meant to replace them.
func (l *linter) strayParts() {
	for _, s := range l.lines {
		parts := l.parts[s.key.whole]
		if s.key.kind != option.KindDescriptive || len(parts) < 2 || len(parts) > maxErrors || len(s.assignments) == 0 || s.cancels() {
			continue
		}
		in := s.assignments[0].section
		if in.layer == 0 && in.address == headerAddress || !l.first("parts "+s.key.whole+" "+in.name+" "+s.at.File) {
			continue
		}
		if kept := l.inheritedPart(in, parts); kept != nil {
			l.found.Add(diag.Warnf(s.nameAt(), "%s is added to %s at %s; it does not replace that line", s.name, kept.name, kept.at).
				WithHint("use the same number to replace it, or write %s = %%undef%%", kept.name))
		}
	}
}

// inheritedPart finds a part that shows through a section. Within one layer, a
// section that replaces some part is taken to know about the others.
func (l *linter) inheritedPart(in *section, parts []*key) (kept *assignment) {
	view := l.settings(l.lineageOf(in))
	for _, k := range parts {
		all, live := view.assignments(k)
		if len(in.assignments[k]) > 0 && all[0].section != in && all[0].section.layer == in.layer {
			return nil
		}
		if kept == nil && len(live) > 0 && live[len(live)-1].section != in && live[len(live)-1].section.layer <= in.layer {
			kept = live[len(live)-1]
		}
	}
	return kept
}

// environment warns of ENV_ and preENV_ settings that reach no process.
func (l *linter) environment() {
	var enabled []address
	envVars := l.lookup("env_vars")
	for _, layer := range l.layers {
		for a, in := range layer.sections {
			if len(in.assignments[envVars]) > 0 && l.settings(l.lineageOf(in)).Bool("env_vars") {
				enabled = append(enabled, a)
			}
		}
	}
	isEnabled := func(a *assignment) bool {
		return len(enabled) > maxErrors || slices.ContainsFunc(enabled, func(b address) bool { return l.overlap(a.section.address, b) })
	}
	for _, s := range l.lines {
		if s.key.kind != option.KindEnv && s.key.kind != option.KindPreEnv || len(s.assignments) == 0 || s.cancels() || l.referenced[s.name] {
			continue
		}
		switch _, variable, _ := strings.Cut(s.name, "_"); {
		case (variable == "OMP_NUM_THREADS" || variable == "ACC_NUM_CORES") && !l.sibling:
			if l.first("threads " + s.name) {
				l.found.Add(diag.Warnf(s.nameAt(), "%s does not reach the benchmarks, because threads sets %s", s.name, variable).WithHint("write threads = N"))
			}
		case s.key.kind == option.KindEnv && !slices.ContainsFunc(s.assignments, isEnabled) && l.first("without env_vars"):
			l.found.Add(diag.Warnf(s.nameAt(), "%s has no effect, because env_vars is off", s.name).
				WithHint("add env_vars = 1, which every ENV_ setting needs"))
		}
	}
}

// overlap reports whether two sections can apply to one run.
func (c *Config) overlap(a, b address) bool {
	agree := func(x, y string) bool { return x == y || x == defaultWord || y == defaultWord }
	related := agree(a.benchmark, b.benchmark) || slices.Contains(c.setsOf[a.benchmark], b.benchmark) || slices.Contains(c.setsOf[b.benchmark], a.benchmark) ||
		!c.isBenchmark(a.benchmark) && !c.isBenchmark(b.benchmark) // Sets may share members.
	return related && agree(a.tune, b.tune) && agree(a.label, b.label)
}
