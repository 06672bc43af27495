package cfgparse

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/runhpc/runhpc/cfgparse/option"
	"github.com/runhpc/runhpc/internal/diag"
)

const (
	defaultWord = "default"
	submitKey   = "submit"
)

var tunes = []string{defaultWord, "base", "peak"}

func isTune(word string) bool { return slices.Contains(tunes, word) }

// An address names a section. Its benchmark may be a set.
type address struct{ benchmark, tune, label string }

var headerAddress = address{defaultWord, defaultWord, defaultWord}

// String spells the address as the shortest marker would, without the colon.
func (a address) String() string {
	switch {
	case a.label != defaultWord:
		return a.benchmark + "=" + a.tune + "=" + a.label
	case a.tune != defaultWord:
		return a.benchmark + "=" + a.tune
	}
	return a.benchmark
}

// lineage lists the sections that a inherits from and then a itself: the
// benchmark part decides first, then the tuning, then the label.
func (a address) lineage(sets []string) []address {
	var lineage []address
	for _, benchmark := range afterDefault(append(slices.Clip(sets), a.benchmark)...) {
		for _, tune := range afterDefault(a.tune) {
			for _, label := range afterDefault(a.label) {
				lineage = append(lineage, address{benchmark, tune, label})
			}
		}
	}
	return lineage
}

func afterDefault(words ...string) []string {
	list := []string{defaultWord}
	for _, word := range words {
		if word != "" && !slices.Contains(list, word) {
			list = append(list, word)
		}
	}
	return list
}

// A section holds the assignments of one layer to one address, however many markers opened it.
type section struct {
	address
	name        string
	layer       int
	assignments map[*key][]*assignment
	// replacesSubmit is set by "=" on any part of submit.
	replacesSubmit bool
}

// An assignment is a setting in one of the sections that its marker stands for.
type assignment struct {
	*statement
	section *section
	// order is the statement's position in its layer.
	order int
	// settled is the value after $[name] substitution, where that is the same for every benchmark.
	settled *piece
}

// A key is what the option table says about one name, looked up once.
type key struct {
	name   string
	kind   option.Kind
	option *option.Option
	// whole is the name that this key continues, as part number; else it is name, with -1.
	whole  string
	number int
	// overlaid is the highest overlay that sets the key in a section other than the header, or 0.
	overlaid int
}

func (c *Config) intern(spelling string) *key {
	k := c.keys[spelling]
	if k != nil {
		return k
	}
	name := option.Canonical(spelling)
	if k = c.keys[name]; k == nil {
		k = &key{name: name, kind: option.Classify(name)}
		if k.kind == option.KindOption {
			k.option, _ = option.Lookup(name)
		}
		k.whole, k.number = option.Part(name)
		c.parts[k.whole] = append(c.parts[k.whole], k)
	}
	c.keys[spelling], c.keys[name] = k, k
	return k
}

// lookup gives the key that a spelling means, or nil if nothing sets it.
func (c *Config) lookup(spelling string) *key {
	if k := c.keys[spelling]; k != nil {
		return k
	}
	return c.keys[option.Canonical(spelling)]
}

// A misplacement is the reason why a setting does not count in its section.
type misplacement int

const (
	wellPlaced misplacement = iota
	headerOnly
	wholeRunOnly
)

func (c *Config) placement(k *key, a address) misplacement {
	switch {
	// A config for SPEC's tool may use the name of one of our own options for a variable, anywhere.
	case k.option != nil && k.option.Scope == option.Header && !k.option.Ours && a != headerAddress:
		return headerOnly
	case k.kind == option.KindPreEnv && (a.tune == "peak" || c.isBenchmark(a.benchmark)):
		return wholeRunOnly
	}
	return wellPlaced
}

func (c *Config) isBenchmark(name string) bool {
	return len(c.setsOf[name]) > 0 || strings.Contains(name, ".")
}

// buildSections sorts the settings into sections. It returns the complaints
// about names in markers, whose severity depends on a setting.
func (c *Config) buildSections(report *reporter) diag.List {
	b := sectionBuilder{Config: c, report: report}
	names := c.markerNames()
	if len(names) > maxMarkerNames {
		report.stop(diag.Place{File: c.input.Config.Name}, "the markers name more benchmarks than the limit of %d", maxMarkerNames)
		return nil
	}
	if c.input.Names != nil {
		b.namer = c.input.Names(names)
	}
	for index, l := range c.layers {
		l.sections = map[address]*section{}
		open := b.open(index, []address{headerAddress})
		for order, s := range l.statements {
			if s.marker != nil {
				open = b.open(index, b.addresses(s))
			} else if s.name != "" {
				b.assign(s, order, open)
			}
			if s.marker == nil && s.name == "" {
				continue
			}
			if b.count += len(open); b.count > maxAssignments {
				report.stop(s.at, "the settings, counted once for each section of their marker, pass the limit of %d", maxAssignments)
				return nil
			}
		}
	}
	for _, parts := range c.parts {
		slices.SortStableFunc(parts, func(a, b *key) int { return cmp.Compare(a.number, b.number) })
	}
	return b.misnamed
}

func (c *Config) markerNames() []string {
	names := map[string]bool{}
	for _, l := range c.layers {
		for _, s := range l.statements {
			if s.marker != nil {
				for _, word := range s.marker.part(benchmarkPart) {
					names[word] = true
				}
			}
		}
	}
	delete(names, defaultWord)
	return slices.Sorted(maps.Keys(names))
}

type sectionBuilder struct {
	*Config
	report   *reporter
	namer    Namer
	misnamed diag.List
	count    int
}

func (b *sectionBuilder) open(index int, addresses []address) []*section {
	known := b.layers[index].sections
	sections := make([]*section, len(addresses))
	for i, a := range addresses {
		if known[a] == nil {
			known[a] = &section{address: a, name: a.String(), layer: index, assignments: map[*key][]*assignment{}}
		}
		sections[i] = known[a]
	}
	return sections
}

func (b *sectionBuilder) assign(s *statement, order int, open []*section) {
	s.key = b.intern(s.name)
	if startsWithTune(s.text) && s.key.kind == option.KindUser && b.namesSections(s.name) {
		b.report.add(diag.Warnf(s.nameAt(), "this line sets a variable called %s; it opens no section", s.name).
			WithHint("a section marker has no blanks, and ends with a colon"))
	}
	for _, in := range open {
		if reason := b.placement(s.key, in.address); reason != wellPlaced {
			s.ignored = reason
			continue
		}
		a := &assignment{statement: s, section: in, order: order}
		in.assignments[s.key], s.assignments = append(in.assignments[s.key], a), append(s.assignments, a)
		in.replacesSubmit = in.replacesSubmit || s.key.whole == submitKey && !s.appends
		if in.address != headerAddress {
			s.key.overlaid = in.layer
		}
	}
}

func (b *sectionBuilder) namesSections(word string) bool {
	if word == defaultWord || b.namer == nil {
		return word == defaultWord
	}
	name, problem := b.namer.Marker(word)
	return name == word && problem == nil
}

// addresses lists the sections that a marker stands for, leaving out those with an unknown name.
func (b *sectionBuilder) addresses(s *statement) []address {
	m := s.marker
	if len(m.Parts) == 0 || len(b.misnamed) > maxLines {
		return nil
	}
	if len(m.part(benchmarkPart))*len(m.part(tunePart))*len(m.part(labelPart)) > maxCombinations {
		b.report.stop(s.at, "this marker stands for more sections than the limit of %d", maxCombinations)
		return nil
	}
	benchmarks := distinct(m.part(benchmarkPart), func(word string) string { return b.benchmark(word, s.at) })
	tunings := distinct(m.part(tunePart), func(word string) string {
		if isTune(word) {
			return word
		}
		b.misnamed.Add(diag.Errorf(pointAt(s.at, word), "unknown tuning %q in a section marker", word).
			WithHint("%s", cmp.Or(diag.DidYouMean(word, tunes), `the tunings are default, base and peak; to set a variable, put blanks around its "="`)))
		return ""
	})
	if machines := m.part(machinePart); !slices.Contains(machines, defaultWord) {
		b.misnamed.Add(diag.Errorf(pointAt(s.at, machines[0]+":"), "the fourth part of a section marker can only be default").WithHint("select sections with a label instead"))
		return nil
	}
	labels := distinct(m.part(labelPart), func(word string) string { return word })
	var addresses []address
	for _, benchmark := range benchmarks {
		for _, tune := range tunings {
			for _, label := range labels {
				addresses = append(addresses, address{benchmark, tune, label})
			}
		}
	}
	return addresses
}

// distinct maps words to names, without "" or repeats: a name listed twice must not append twice.
func distinct(words []string, name func(string) string) []string {
	names := make([]string, len(words))
	for i, word := range words {
		names[i] = name(word)
	}
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool { return name == "" })
}

// benchmark gives the full name of a benchmark or set in a marker, or "".
func (b *sectionBuilder) benchmark(word string, at diag.Place) string {
	name := word
	if word != defaultWord && b.namer != nil {
		var problem *diag.Diagnostic
		if name, problem = b.namer.Marker(word); problem == nil && name == "" {
			problem = new(diag.Errorf(at, "unknown benchmark or suite %q in a section marker", word))
		}
		if problem != nil {
			d := *problem
			d.Place = pointAt(at, word)
			b.misnamed.Add(d)
		}
	}
	if _, known := b.setsOf[name]; !known && name != "" && name != defaultWord && b.input.Sets != nil {
		b.setsOf[name] = b.input.Sets(name)
	}
	return name
}
