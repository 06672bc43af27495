package benchspec

import (
	_ "embed"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/runhpc/runhpc/internal/diag"
	"github.com/runhpc/runhpc/internal/ordered"
)

// SPEChpc is the family of SPEChpc 2021, and of every benchmark that can be run.
const SPEChpc = "hpc2021"

//go:embed products.toml
var productsText string

// A product is another suite of SPEC's that shares the config language. Lists of members are separated by blanks.
type product struct {
	Name         string
	Suites, Sets map[string]string
	Crossed      []string
	// Claims is a pattern for the names that are this product's if no other lists them.
	Claims string
}

var products = sync.OnceValue(func() []product {
	var data struct{ Product []product }
	mustDecode(productsText, &data)
	return data.Product
})

// Family names the product: [SPEChpc], "cpu2017" and so on.
func (l *Library) Family() string { return l.family }

// ForMarkers returns the library that a config's markers speak of, given their
// benchmark parts. That is l unless family, or else the markers, name another product.
func (l *Library) ForMarkers(markerNames []string, family string) (*Library, error) {
	names := slices.DeleteFunc(ordered.Unique(markerNames), func(name string) bool { return name == "default" })
	family = strings.ToLower(family)
	if family == SPEChpc || family == "" && l.countKnown(names) == len(names) {
		return l, nil
	}
	if family == "" {
		return l.likeliest(names), nil
	}
	families := []string{SPEChpc}
	for _, p := range products() {
		if p.Name == family {
			return p.library(names), nil
		}
		families = append(families, p.Name)
	}
	return nil, fmt.Errorf("unknown family %q; the families are %s", family, strings.Join(families, ", "))
}

func (l *Library) knows(name string) bool { return l.byName[name] != nil || l.isSet(name) }

func (l *Library) countKnown(names []string) int {
	count := 0
	for _, name := range names {
		if l.knows(name) {
			count++
		}
	}
	return count
}

func (l *Library) likeliest(names []string) *Library {
	best, bestCount := l, l.countKnown(names)
	unclaimed := slices.Clone(names)
	for _, p := range products() {
		claimed := slices.DeleteFunc(slices.Clone(unclaimed), func(name string) bool { return !matches(p.Claims, name) })
		other := p.library(claimed)
		if count := other.countKnown(names); count > bestCount {
			best, bestCount = other, count
		}
		unclaimed = slices.DeleteFunc(unclaimed, other.knows)
	}
	// One name that only SPEChpc has settles it, so that a slip stays an error.
	if slices.ContainsFunc(names, func(name string) bool { return l.knows(name) && !best.knows(name) }) {
		return l
	}
	if i := slices.IndexFunc(products(), func(p product) bool { return p.Name == best.family }); best.unlisted {
		return products()[i].library(names)
	}
	return best
}

func matches(pattern, name string) bool {
	matched, _ := path.Match(pattern, name)
	return matched
}

// library makes the product's library. One without a list takes the numbered names among markers.
func (p product) library(markers []string) *Library {
	byName := map[string]*Benchmark{}
	join := func(name, suite string) {
		if byName[name] == nil {
			byName[name] = &Benchmark{Name: name, SPEC: true}
			byName[name].Exe = byName[name].Bare()
		}
		byName[name].Suites = append(byName[name].Suites, suite)
	}
	for _, suite := range slices.Sorted(maps.Keys(p.Suites)) {
		for _, name := range strings.Fields(p.Suites[suite]) {
			join(name, suite)
		}
	}
	for _, name := range markers {
		if number, _ := splitName(name); number != "" && len(p.Suites) == 0 {
			join(name, "cpu")
		}
	}
	l := newLibrary(p.Name, byName)
	l.unlisted = len(p.Suites) == 0
	l.auxiliary = p.auxiliarySets(l)
	return l
}

func (p product) auxiliarySets(l *Library) map[string][]*Benchmark {
	among := func(benchmarks []*Benchmark, set string) []*Benchmark {
		words := strings.Fields(p.Sets[set])
		return slices.DeleteFunc(slices.Clone(benchmarks), func(b *Benchmark) bool {
			return !slices.ContainsFunc(words, func(word string) bool { return slices.Contains(b.Suites, word) || matches(word, b.Name) })
		})
	}
	sets := map[string][]*Benchmark{}
	for name := range p.Sets {
		sets[name] = among(l.benchmarks, name)
	}
	for _, name := range p.Crossed {
		for _, suite := range l.suites {
			sets[suite.Name+"_"+name] = among(suite.Members, name)
		}
	}
	return sets
}

// Marker resolves the benchmark part of a section marker. The problem, if any, has no place.
// An unknown word gives "" and an error, but for another product, whose list
// may be incomplete, the word itself and a warning.
func (l *Library) Marker(word string) (canonical string, problem *diag.Diagnostic) {
	if word == "default" || l.isSet(word) || l.byName[word] != nil && !l.unlisted {
		return word, nil
	}
	found, _ := l.matching(word)
	if len(found) == 1 && !l.unlisted {
		return found[0].Name, new(diag.Warnf(diag.Place{}, "%s is taken to mean %s", word, found[0].Name).
			WithHint("write the full name, which SPEC's tool may insist on"))
	}
	if l.family != SPEChpc {
		return word, new(diag.Warnf(diag.Place{}, "%s is not in our list of the benchmarks and sets of %s, which may be incomplete", word, l.family).
			WithHint("%s", l.unknownHint(word)))
	}
	unknown := l.unknown(word, namesOf(found))
	if word == "all" {
		unknown.Hint = `the section for every benchmark is "default"`
	}
	return "", &unknown
}

func (l *Library) unknownHint(word string) string {
	if l.unlisted {
		return ""
	}
	return l.unknown(word, nil).Hint
}
