package benchspec

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/runhpc/runhpc/internal/diag"
)

// openSuite is what "all" means where none of SPEC's benchmarks is installed.
const openSuite = "open"

// A Selection is the part of one suite that is to run.
type Selection struct {
	Suite *Suite
	// Benchmarks are in the order in which they run.
	Benchmarks []*Benchmark
	// Named are those that a word asked for singly, and not through a suite or a set.
	Named []*Benchmark
}

// Whole reports whether every member of the suite is selected.
func (s Selection) Whole() bool { return len(s.Benchmarks) == len(s.Suite.Members) }

// A choice is what one word names: whole suites, or single benchmarks.
type choice struct {
	suites     []*Suite
	benchmarks []*Benchmark
	// isSet marks benchmarks that came as an auxiliary set.
	isSet bool
}

// Select resolves the words of a command line or a runlist: suites, metrics,
// "all", benchmarks by name, number or unique abbreviation, and ^exclusions.
// Suites come in the order in which they were named. Benchmarks that are not
// installed can be selected. If there is an error, there is no selection.
func (l *Library) Select(words []string) ([]Selection, diag.List) {
	var problems diag.List
	var choices []choice
	var exclusions []string
	excluded := map[*Benchmark]bool{}
	for _, word := range strings.FieldsFunc(strings.Join(words, ","), func(r rune) bool { return r == ',' || unicode.IsSpace(r) }) {
		name, isExclusion := strings.CutPrefix(word, "^")
		switch c, problem := l.choose(name); {
		case problem != nil:
			problems.Add(*problem)
		case isExclusion:
			exclusions = append(exclusions, name)
			for _, b := range c.members() {
				excluded[b] = true
			}
		default:
			choices = append(choices, c)
		}
	}
	if len(problems) > 0 {
		return nil, problems
	}
	selections := l.gather(choices, excluded)
	for _, selection := range selections {
		l.complete(selection.Suite.Members...)
	}
	problems = slices.Concat(l.idleExclusions(exclusions, choices), l.broken(choices, excluded))
	if len(selections) == 0 && !problems.HasErrors() {
		problems.Add(diag.Errorf(diag.Place{}, "no benchmark is selected").WithHint("name a benchmark, or one of the suites %s", listSome(l.setNames())))
	}
	if problems.HasErrors() {
		return nil, problems
	}
	return selections, problems
}

func (c choice) members() []*Benchmark {
	members := slices.Clone(c.benchmarks)
	for _, s := range c.suites {
		members = append(members, s.Members...)
	}
	return members
}

func (l *Library) gather(choices []choice, excluded map[*Benchmark]bool) []Selection {
	var named, order []*Suite
	var single []*Benchmark
	for _, c := range choices {
		named = append(named, c.suites...)
		if !c.isSet {
			single = append(single, c.benchmarks...)
		}
	}
	alone := map[*Benchmark]*Suite{}
	for _, c := range choices {
		order = append(order, c.suites...)
		for _, b := range c.benchmarks {
			if !b.anySuite && !slices.ContainsFunc(named, func(s *Suite) bool { return slices.Contains(b.Suites, s.Name) }) {
				alone[b], _ = l.Suite(b.Suites[0])
				order = append(order, alone[b])
			}
		}
	}
	var selections []Selection
	done := map[*Suite]bool{}
	for _, suite := range order {
		if done[suite] {
			continue
		}
		done[suite] = true
		whole := slices.Contains(named, suite)
		members := slices.DeleteFunc(slices.Clone(suite.Members), func(b *Benchmark) bool { return excluded[b] || !whole && alone[b] != suite })
		if len(members) > 0 {
			asked := slices.DeleteFunc(slices.Clone(members), func(b *Benchmark) bool { return !slices.Contains(single, b) })
			selections = append(selections, Selection{suite, members, asked})
		}
	}
	return selections
}

func chosen(choices []choice) map[*Benchmark]bool {
	set := map[*Benchmark]bool{}
	for _, c := range choices {
		for _, b := range c.members() {
			set[b] = true
		}
	}
	return set
}

// idleExclusions catches "tiny ^632", which would run the 532 that it was meant to leave out.
func (l *Library) idleExclusions(exclusions []string, choices []choice) (problems diag.List) {
	selected := chosen(choices)
	for _, name := range exclusions {
		c, _ := l.choose(name)
		if !slices.ContainsFunc(c.members(), func(b *Benchmark) bool { return selected[b] || b.anySuite }) {
			problems.Add(diag.Warnf(diag.Place{}, "^%s leaves out nothing that is selected", name))
		}
	}
	return problems
}

// broken gives the errors of each manifest that is selected, or that may be.
func (l *Library) broken(choices []choice, excluded map[*Benchmark]bool) (problems diag.List) {
	selected := chosen(choices)
	// Nothing can join a suite of SPEC's.
	var joinable string
	for _, c := range choices {
		if i := slices.IndexFunc(c.suites, func(s *Suite) bool { return !s.SPEC }); i >= 0 {
			joinable = c.suites[i].Name
		}
	}
	for _, b := range l.benchmarks {
		switch {
		case excluded[b]:
		case selected[b]:
			problems.Add(b.Problems...)
		case b.anySuite && joinable != "":
			problems.Add(b.Problems...)
			problems.Add(diag.Errorf(b.At, "%s may belong to %s, but its suites can't be read", b.Name, joinable).
				WithHint("mend the manifest, or leave it out with ^%s", b.Name))
		}
	}
	return problems
}

func (l *Library) choose(word string) (choice, *diag.Diagnostic) {
	if word == "all" {
		return choice{suites: l.all()}, nil
	}
	if i := slices.IndexFunc(l.suites, func(s *Suite) bool { return s.Name == word || s.Metric == word }); i >= 0 {
		return choice{suites: l.suites[i : i+1]}, nil
	}
	if members, ok := l.auxiliary[word]; ok {
		return choice{benchmarks: members, isSet: true}, nil
	}
	found, exact := l.matching(word)
	var suites []*Suite
	names := namesOf(found)
	for _, s := range l.suites {
		if !exact && word != "" && strings.HasPrefix(s.Name, word) {
			suites, names = append(suites, s), append(names, s.Name)
		}
	}
	if len(names) == 1 {
		return choice{suites: suites, benchmarks: found}, nil
	}
	problem := l.unknown(word, names)
	return choice{}, &problem
}

func (l *Library) all() []*Suite {
	if l.family != SPEChpc {
		return l.suites
	}
	installed := slices.DeleteFunc(slices.Clone(l.suites), func(s *Suite) bool {
		return !s.SPEC || !slices.ContainsFunc(s.Members, func(b *Benchmark) bool { return b.Installed })
	})
	if open, ok := l.Suite(openSuite); ok && len(installed) == 0 {
		return []*Suite{open}
	}
	return installed
}

// matching tries word as a whole name or number, then as the start of a name, then as any part of one.
func (l *Library) matching(word string) (found []*Benchmark, exact bool) {
	if b, ok := l.byName[word]; ok {
		return []*Benchmark{b}, true
	}
	for i, matches := range []func(*Benchmark) bool{
		func(b *Benchmark) bool { return b.Number() == word || b.Bare() == word },
		func(b *Benchmark) bool { return strings.HasPrefix(b.Name, word) || strings.HasPrefix(b.Bare(), word) },
		func(b *Benchmark) bool { return strings.Contains(b.Name, word) },
	} {
		for _, b := range l.benchmarks {
			if word != "" && matches(b) {
				found = append(found, b)
			}
		}
		if len(found) > 0 {
			return found, i == 0
		}
	}
	return nil, false
}

// unknown explains a word that names nothing, or several things.
func (l *Library) unknown(word string, candidates []string) diag.Diagnostic {
	if len(candidates) > 1 {
		return diag.Errorf(diag.Place{}, "%q is ambiguous", word).WithHint("it could be %s", listSome(candidates))
	}
	known := append(l.setNames(), "default", "all")
	for _, b := range l.benchmarks {
		known = append(known, b.Name, b.Bare())
	}
	problem := diag.Errorf(diag.Place{}, "unknown benchmark or suite %q", word)
	if problem.Hint = diag.DidYouMean(word, known); problem.Hint == "" && l.family == SPEChpc {
		problem.Hint = "runhpc list shows them all"
	}
	return problem
}

// listSome keeps a list of names to a few lines.
func listSome(names []string) string {
	const most = 16
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
	}
	return strings.Join(names, ", ")
}
