package cfgparse

import (
	"maps"
	"slices"
	"sort"
	"strings"

	"github.com/runhpc/runhpc/internal/diag"
)

// A Frozen is a $[key] that was replaced when its line was read. Later changes to the key do not reach it.
type Frozen struct {
	Key, Text string
	// At is where the $[key] is written.
	At diag.Place
}

// A piece is what one assignment, or several in a row, contribute to a value.
type piece struct {
	expanded
	frozen []Frozen
	// scoped marks a piece that differs between benchmarks, because an overlay's section can reach into it.
	scoped bool
}

// absorb takes over what is known about a piece that becomes part of p.
func (p *piece) absorb(other piece) {
	p.undefined = mergeUndefined(p.undefined, other.undefined)
	p.freeze(other.frozen...)
	p.scoped = p.scoped || other.scoped
}

func (p *piece) freeze(more ...Frozen) {
	known := p.frozen
	for _, f := range more {
		if !slices.ContainsFunc(known, func(g Frozen) bool { return g.Key == f.Key && g.Text == f.Text }) {
			p.frozen = append(p.frozen, f)
		}
	}
}

// A substitution replaces $[name] in assignments.
type substitution struct {
	*Config
	report *reporter
	// view is the lineage of the benchmark that the value is for. Higher layers are seen from there.
	view []address
	// loading is set in Load, the only time at which results may be kept in the assignments.
	loading bool
	// done holds the scoped pieces, and nil for a piece that is being worked out.
	done map[*assignment]*piece
}

// substituteAll settles every value that it can, and reports the names that mean nothing.
func (c *Config) substituteAll(report *reporter) {
	for _, l := range c.layers {
		for _, s := range l.statements {
			if !strings.Contains(s.text, "$[") {
				continue
			}
			for _, a := range s.assignments {
				(&substitution{Config: c, report: report, view: c.lineageOf(a.section), loading: true}).piece(a)
			}
		}
	}
}

func (c *Config) lineageOf(s *section) []address { return s.lineage(c.setsOf[s.benchmark]) }

// merge runs assignments in order. It expects only the first to be other than "+=".
func (s *substitution) merge(assignments []*assignment, each func(*assignment, string)) piece {
	var merged piece
	var texts []string
	size := 0
	for _, a := range assignments {
		p := s.piece(a)
		size += len(p.text)
		if !s.report.charge(a.at, len(p.text)+cost(merged, p), size) {
			break
		}
		merged.absorb(p)
		if p.text != "" {
			texts = append(texts, p.text)
		}
		if each != nil {
			each(a, p.text)
		}
	}
	merged.text = strings.Join(texts, " ")
	return merged
}

// cost is the price of into.absorb(p).
func cost(into, p piece) int {
	const entryCost = 128
	return (entryCost+len(into.frozen))*len(p.frozen) + (entryCost+len(into.undefined))*len(p.undefined)
}

func (s *substitution) piece(a *assignment) piece {
	if a.settled != nil {
		return *a.settled
	}
	if !strings.Contains(a.text, "$[") {
		return piece{expanded: a.expanded}
	}
	if p, seen := s.done[a]; p != nil {
		return *p
	} else if seen {
		s.report.add(diag.Errorf(a.at, "%s depends on itself, through $[...] in the config and an overlay", a.name).
			WithHint("write out one of the values"))
		return piece{}
	}
	if s.done == nil {
		s.done = map[*assignment]*piece{}
	}
	s.done[a] = nil
	p := s.substitute(a)
	if s.done[a] = &p; s.loading && !p.scoped {
		a.settled = &p
	}
	return p
}

func (s *substitution) substitute(a *assignment) piece {
	p := piece{expanded: expanded{undefined: slices.Clone(a.undefined)}}
	var out strings.Builder
	rest := a.text
	for {
		before, name, after := cutSquare(rest)
		if out.WriteString(before); name == "" {
			p.text = out.String()
			return p
		}
		at := pointAt(a.at, "$["+name+"]")
		value, canonical := s.reference(a, name, at)
		if !s.report.charge(at, len(a.at.Source)/8+len(before)+len(value.text)+len(p.frozen)+cost(p, value), out.Len()+len(value.text)) {
			return piece{}
		}
		out.WriteString(value.text)
		// "X = $[X] more" means the earlier value, so that cannot go stale.
		if canonical != a.key.name {
			p.freeze(Frozen{canonical, value.text, at})
		}
		p.absorb(value)
		rest = after
	}
}

// cutSquare finds the first $[name]. Anything else in the brackets, or a backslash before them, is the shell's.
func cutSquare(text string) (before, name, after string) {
	for from := 0; ; {
		i := strings.Index(text[from:], "$[")
		if i < 0 {
			return text, "", ""
		}
		start := from + i
		from = start + len("$[")
		end := from + nameLength(text[from:])
		if end > from && isLetter(rune(text[from])) && strings.HasPrefix(text[end:], "]") && !strings.HasSuffix(text[:start], `\`) {
			return text[:start], text[from:end], text[end+1:]
		}
	}
}

// reference gives the value of $[name] on the line of a.
func (s *substitution) reference(a *assignment, name string, at diag.Place) (value piece, canonical string) {
	k := s.lookup(name)
	var visible []*assignment
	if k != nil {
		name, visible = k.name, s.visible(a, k)
	}
	scoped := k != nil && k != a.key && k.overlaid > a.section.layer
	if live := inForce(visible); len(live) > 0 {
		value = s.merge(live, nil)
	} else if text, ok := s.builtin(name); ok {
		value.text = text
	} else if s.loading && !scoped && len(visible) == 0 && k != a.key {
		s.report.add(s.invisible(name, k, at))
	}
	value.scoped = value.scoped || scoped
	return value, name
}

// visible lists the assignments to k that the line of a sees, from the last "=" on: those of its
// section's lineage that come before it, and all that a higher layer makes for the benchmark.
func (s *substitution) visible(a *assignment, k *key) []*assignment {
	own := s.lineageOf(a.section)
	var found []*assignment
	for index, l := range slices.Backward(s.layers) {
		lineage := own
		if index > a.section.layer {
			if lineage = s.view; k == a.key {
				continue // That layer is applied to this very value afterwards.
			}
		}
		s.report.spend(stepCost * len(lineage))
		for _, address := range slices.Backward(lineage) {
			var list []*assignment
			if in := l.sections[address]; in != nil {
				list = in.assignments[k]
			}
			if index == a.section.layer {
				list = list[:sort.Search(len(list), func(i int) bool { return list[i].order >= a.order })]
			}
			for _, earlier := range slices.Backward(list) {
				if found = append(found, earlier); !earlier.appends {
					slices.Reverse(found)
					return found
				}
			}
		}
	}
	slices.Reverse(found)
	return found
}

// inForce gives the tail of a list of assignments that makes up the value.
func inForce(list []*assignment) []*assignment {
	for i, a := range slices.Backward(list) {
		switch {
		case a.cancels():
			return list[i+1:]
		case !a.appends:
			return list[i:]
		}
	}
	return list
}

func (s *substitution) invisible(name string, k *key, at diag.Place) diag.Diagnostic {
	if k != nil {
		return diag.Warnf(at, "$[%s] is empty, because %s has no value here", name, name).
			WithHint("$[...] sees only earlier lines, in its own section and those that it inherits from")
	}
	d := diag.Warnf(at, "$[%s] is empty, because nothing sets %s", name, name)
	switch def := s.macros.table[name]; {
	case def != nil:
		return d.WithHint("write %%{%s} for the macro", name)
	case len(s.report.found) < maxErrors:
		return d.WithHint("%s", diag.DidYouMean(name, slices.Sorted(maps.Keys(s.keys))))
	}
	return d
}
