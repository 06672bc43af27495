package flags

import (
	"slices"
	"strings"
)

// Built says how one benchmark was compiled under one tuning.
type Built struct {
	// Tune is base or peak, and Language is C, CXX or F.
	Benchmark, Tune, Language string
	// Basepeak is set on a peak entry that repeats base.
	Basepeak bool
	Steps    []Step
}

// A Section of a report lists one class of flags for one tuning.
type Section struct {
	// Title is such as "Base Optimization Flags".
	Title  string
	Tune   string
	Class  Class
	Groups []Group
}

// A Group is one entry of a section. A language whose benchmarks differ has a
// group with only a Heading, followed by a group for each of them.
type Group struct {
	// Heading is "C benchmarks" or a benchmark's name. It is empty where Short stands for the whole section.
	Heading string
	// Benchmark is set where Heading is a benchmark's name.
	Benchmark bool
	Uses      []Use
	// Short stands in place of Uses: "Same as 505.lbm_t", "basepeak = yes", "No flags used".
	Short string
}

// Words gives what a report prints after the heading. Lines may break between them.
func (g Group) Words() []string {
	if g.Short != "" {
		return []string{g.Short}
	}
	words := make([]string, len(g.Uses))
	for i, use := range g.Uses {
		words[i] = use.String()
	}
	return words
}

// A listing is one benchmark's flags, or those of them that are in one class.
type listing struct {
	Built
	uses []Use
}

func (l listing) key() string { return strings.Join(Group{Uses: l.uses}.Words(), "\x00") }

// Reduce gives the flag sections of a report, in order, leaving out empty
// sections and benchmarks that were never built.
func Reduce(catalog *Catalog, builds []Built) []Section {
	var sections []Section
	for _, tune := range []struct{ name, title string }{{"base", "Base "}, {"peak", "Peak "}} {
		listings := list(catalog, builds, tune.name)
		for _, kind := range []struct {
			class Class
			title string
			group func([]listing, Class) []Group
		}{
			{Unknown, "Unknown Flags", byBenchmark},
			{Forbidden, "Forbidden Flags", byBenchmark},
			{Compiler, "Compiler Invocation", byLanguage},
			{Portability, "Portability Flags", byBenchmark},
			{Optimization, "Optimization Flags", byLanguage},
			{Other, "Other Flags", byLanguage},
		} {
			if narrowed, used := narrow(listings, kind.class); used {
				section := Section{tune.title + kind.title, tune.name, kind.class, kind.group(narrowed, kind.class)}
				sections = append(sections, shorten(section, sections))
			}
		}
	}
	return sections
}

func list(catalog *Catalog, builds []Built, tune string) []listing {
	baseSteps := map[string][]Step{}
	for _, b := range builds {
		if b.Tune == "base" {
			baseSteps[b.Benchmark] = b.Steps
		}
	}
	var listings []listing
	for _, b := range builds {
		if b.Basepeak = b.Basepeak && b.Tune == "peak"; b.Basepeak && len(b.Steps) == 0 {
			b.Steps = baseSteps[b.Benchmark]
		}
		if b.Tune == tune && len(b.Steps) > 0 {
			listings = append(listings, listing{b, withoutRepeats(catalog.Classify(b.Steps))})
		}
	}
	slices.SortStableFunc(listings, func(a, b listing) int { return strings.Compare(a.Benchmark, b.Benchmark) })
	return listings
}

// withoutRepeats drops what an earlier step already listed. Repeats within a
// step stay, because "-O2 -O3 -O2" does not mean "-O2 -O3".
func withoutRepeats(uses []Use) []Use {
	type inStep struct{ step, text string }
	listed, seen := map[string]int{}, map[inStep]int{}
	return slices.DeleteFunc(uses, func(use Use) bool {
		if use.Class == Mandatory {
			return true
		}
		key := inStep{use.Step, use.String()}
		if seen[key]++; seen[key] <= listed[key.text] {
			return true
		}
		listed[key.text]++
		return false
	})
}

func narrow(listings []listing, class Class) (narrowed []listing, used bool) {
	for _, l := range listings {
		var uses []Use
		for _, use := range l.uses {
			if use.Class == class {
				uses, used = append(uses, use), true
			}
		}
		narrowed = append(narrowed, listing{l.Built, uses})
	}
	return narrowed, used
}

func byBenchmark(listings []listing, _ Class) []Group {
	var groups []Group
	for _, l := range listings {
		if len(l.uses) > 0 {
			groups = append(groups, Group{Heading: l.Benchmark, Benchmark: true, Uses: l.uses})
		}
	}
	return groups
}

func byLanguage(listings []listing, class Class) []Group {
	var groups []Group
	for _, heading := range []string{"C benchmarks", "C++ benchmarks", "Fortran benchmarks", "Other benchmarks"} {
		members := slices.DeleteFunc(slices.Clone(listings), func(l listing) bool { return languageHeading(l.Language) != heading })
		if !slices.ContainsFunc(members, func(l listing) bool { return len(l.uses) > 0 }) {
			continue
		}
		first := members[0].key()
		if slices.ContainsFunc(members, func(l listing) bool { return l.key() != first || l.Basepeak && class == Optimization }) {
			groups = append(append(groups, Group{Heading: heading}), oneByOne(members, class)...)
		} else {
			groups = append(groups, Group{Heading: heading, Uses: members[0].uses})
		}
	}
	return groups
}

func languageHeading(language string) string {
	switch language {
	case "C":
		return "C benchmarks"
	case "CXX":
		return "C++ benchmarks"
	case "F":
		return "Fortran benchmarks"
	}
	return "Other benchmarks"
}

func oneByOne(members []listing, class Class) []Group {
	var groups []Group
	firstWith := map[string]string{}
	for _, l := range members {
		group, key := Group{Heading: l.Benchmark, Benchmark: true}, l.key()
		switch {
		case l.Basepeak && class == Optimization:
			group.Short = "basepeak = yes"
		case len(l.uses) == 0:
			group.Short = "No flags used"
		case firstWith[key] != "":
			group.Short = "Same as " + firstWith[key]
		default:
			group.Uses, firstWith[key] = l.uses, l.Benchmark
		}
		groups = append(groups, group)
	}
	return groups
}

// shorten replaces peak's portability flags with a reference, where they are base's.
func shorten(section Section, earlier []Section) Section {
	same := func(a, b Group) bool { return a.Heading == b.Heading && slices.Equal(a.Words(), b.Words()) }
	for _, base := range earlier {
		if section.Class == Portability && base.Class == Portability && slices.EqualFunc(section.Groups, base.Groups, same) {
			section.Groups = []Group{{Short: "Same as " + base.Title}}
		}
	}
	return section
}
