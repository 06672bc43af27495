package benchspec

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/runhpc/runhpc/internal/ordered"
)

// A Suite is a set of benchmarks with one score.
type Suite struct {
	Name string
	// Metric is SPEC's, such as "hpc2021_tny", or the name of a suite of ours.
	Metric string
	SPEC   bool
	// Members are in the order in which they run.
	Members []*Benchmark
}

// A Library holds the benchmarks and suites of one product. It reads
// a built-in manifest in full when it first hands the benchmark out.
type Library struct {
	family     string
	benchmarks []*Benchmark
	byName     map[string]*Benchmark
	suites     []*Suite
	// auxiliary sets have sections in a config, but no score.
	auxiliary map[string][]*Benchmark
	// unlisted is true where no list of the product's benchmarks is known.
	unlisted   bool
	completing sync.Mutex
}

func newLibrary(family string, byName map[string]*Benchmark) *Library {
	l := &Library{family: family, byName: byName, benchmarks: slices.SortedFunc(maps.Values(byName), inRunOrder)}
	suites := map[string]*Suite{}
	for _, b := range l.benchmarks {
		for _, name := range b.Suites {
			if suites[name] == nil {
				suites[name] = l.newSuite(name)
				l.suites = append(l.suites, suites[name])
			}
			suites[name].Members = append(suites[name].Members, b)
		}
	}
	l.auxiliary = map[string][]*Benchmark{}
	for _, b := range l.benchmarks {
		for _, name := range ordered.Unique(b.Sets) {
			if suites[name] == nil {
				l.auxiliary[name] = append(l.auxiliary[name], b)
			}
		}
	}
	slices.SortStableFunc(l.suites, func(a, b *Suite) int { return strings.Compare(a.sortKey(), b.sortKey()) })
	return l
}

func (l *Library) newSuite(name string) *Suite {
	if l.family != SPEChpc {
		return &Suite{Name: name, Metric: name, SPEC: true}
	}
	metric, isSPEC := specCatalog().metrics[name]
	return &Suite{Name: name, Metric: cmp.Or(metric, name), SPEC: isSPEC}
}

// sortKey leaves SPEC's suites first, in the order of their members.
func (s *Suite) sortKey() string {
	if s.SPEC {
		return ""
	}
	return s.Name
}

// Benchmarks lists all of them, installed or not, in order of number.
func (l *Library) Benchmarks() []*Benchmark {
	l.complete(l.benchmarks...)
	return l.benchmarks
}

// Suites lists SPEC's suites, and then the others by name.
func (l *Library) Suites() []*Suite {
	l.complete(l.benchmarks...)
	return l.suites
}

// Lookup finds a benchmark by its full name.
func (l *Library) Lookup(name string) (*Benchmark, bool) {
	b, ok := l.byName[name]
	l.complete(b)
	return b, ok
}

// Suite finds a suite by its name.
func (l *Library) Suite(name string) (*Suite, bool) {
	s, ok := l.suite(name)
	if ok {
		l.complete(s.Members...)
	}
	return s, ok
}

func (l *Library) suite(name string) (*Suite, bool) {
	i := slices.IndexFunc(l.suites, func(s *Suite) bool { return s.Name == name })
	if i < 0 {
		return nil, false
	}
	return l.suites[i], true
}

// StandIn finds the benchmark that takes the place of one of SPEC's. One of the user's beats an embedded one.
func (l *Library) StandIn(spec *Benchmark) (*Benchmark, bool) {
	var found *Benchmark
	for _, b := range l.benchmarks {
		if spec.SPEC && b.StandsInFor == spec.code() && (found == nil || found.Builtin && !b.Builtin) {
			found = b
		}
	}
	l.complete(found)
	return found, found != nil
}

// code gives "sph_exa" for 532.sph_exa_t.
func (b *Benchmark) code() string {
	bare := b.Bare()
	if i := strings.LastIndex(bare, "_"); i > 0 {
		return bare[:i]
	}
	return bare
}

// Sets lists the sets whose sections apply to a benchmark, lowest precedence
// first. The last is its first suite; where it was selected with another suite, that takes this place.
// A manifest's own sets are narrower than its one suite, so they beat it: the
// suite is then listed first as well, and a repeat counts for nothing.
func (l *Library) Sets(benchmark string) []string {
	b, ok := l.byName[benchmark]
	if !ok || len(b.Suites) == 0 {
		return nil
	}
	if len(b.Sets) > 0 {
		return slices.Concat(b.Suites[:1], b.Sets, b.Suites[:1])
	}
	var sets []string
	for name, members := range l.auxiliary {
		if slices.Contains(members, b) {
			sets = append(sets, name)
		}
	}
	slices.Sort(sets)
	slices.Reverse(sets)
	return append(sets, b.Suites[0])
}

// setNames lists the suites and the auxiliary sets.
func (l *Library) setNames() []string {
	var names []string
	for _, s := range l.suites {
		names = append(names, s.Name)
	}
	return append(names, slices.Sorted(maps.Keys(l.auxiliary))...)
}

func (l *Library) isSet(name string) bool {
	_, isSuite := l.suite(name)
	_, isAuxiliary := l.auxiliary[name]
	return isSuite || isAuxiliary
}

func namesOf(benchmarks []*Benchmark) []string {
	names := make([]string, len(benchmarks))
	for i, b := range benchmarks {
		names[i] = b.Name
	}
	return names
}
