package benchspec

import (
	"path"
	"slices"
	"strings"

	"github.com/runhpc/runhpc/internal/diag"
)

// A graph holds, for each unit by its index, the units that it needs. Each is
// true if the need is certain, and false if the preprocessor may remove it.
type graph []map[int]bool

func (g graph) add(from, to int, certain bool) {
	if g[from] == nil {
		g[from] = map[int]bool{}
	}
	if from != to {
		g[from][to] = g[from][to] || certain
	}
}

func (g graph) needs(unit int) []int {
	needs := make([]int, 0, len(g[unit]))
	for other := range g[unit] {
		needs = append(needs, other)
	}
	slices.Sort(needs)
	return needs
}

// compileOrder keeps the order of sources, except that what a unit needs comes before it.
func (b *Benchmark) compileOrder(sources []string, files fileSet) ([]Unit, error) {
	g, err := b.dependencies(sources, files)
	if err != nil {
		return nil, diag.Errorf(b.Place("sources"), "can't read the sources of %s: %v", b.Name, err)
	}
	order, cycle := g.sort()
	for cycle != nil && g.breakCycle(cycle) {
		order, cycle = g.sort()
	}
	named := func(indexes []int) (names []string) {
		for _, i := range indexes {
			names = append(names, sources[i])
		}
		return names
	}
	if cycle != nil {
		return nil, diag.Errorf(b.Place("sources"), "the sources of %s need each other's modules in a circle: %s", b.Name, strings.Join(named(cycle), " needs ")).
			WithHint("move one of the modules to a file of its own")
	}
	units := make([]Unit, len(order))
	for position, i := range order {
		units[position], _ = UnitOf(sources[i])
		units[position].Needs = named(g.needs(i))
	}
	return units, nil
}

func (b *Benchmark) dependencies(sources []string, files fileSet) (graph, error) {
	reader := newModuleReader(files, b.Flags)
	index := make(map[string]int, len(sources))
	definers := map[string][]int{}
	uses := make([][]reference, len(sources))
	for i, source := range sources {
		index[source] = i
		if unit, _ := UnitOf(source); unit.Language != Fortran {
			continue
		}
		facts, err := reader.read(source)
		if err != nil {
			return nil, err
		}
		uses[i] = facts.uses
		for _, module := range facts.defines {
			if !slices.Contains(definers[module.name], i) {
				definers[module.name] = append(definers[module.name], i)
			}
		}
	}
	g := make(graph, len(sources))
	for i := range sources {
		// A module that no source defines is the compiler's or a library's. Of several definitions, #if leaves one.
		for _, use := range uses[i] {
			for _, definer := range definers[use.name] {
				g.add(i, definer, !use.guarded && len(definers[use.name]) == 1)
			}
		}
	}
	for source, needs := range b.Needs {
		for _, need := range needs {
			g.add(index[path.Clean(source)], index[path.Clean(need)], true)
		}
	}
	return g, nil
}

// sort gives an order in which to compile, or else a cycle whose last unit is its first.
func (g graph) sort() (order, cycle []int) {
	const unseen, open, done = 0, 1, 2
	state := make([]int, len(g))
	var trail []int
	var visit func(unit int)
	visit = func(unit int) {
		switch {
		case cycle != nil:
		case state[unit] == open:
			cycle = append(slices.Clone(trail[slices.Index(trail, unit):]), unit)
		case state[unit] == unseen:
			state[unit], trail = open, append(trail, unit)
			for _, need := range g.needs(unit) {
				visit(need)
			}
			state[unit], trail = done, trail[:len(trail)-1]
			order = append(order, unit)
		}
	}
	for unit := range g {
		visit(unit)
	}
	return order, cycle
}

// breakCycle drops one uncertain need, if there is one: by choice, one that goes against the manifest's order.
func (g graph) breakCycle(cycle []int) bool {
	for _, againstOrderOnly := range []bool{true, false} {
		for i, from := range cycle[:len(cycle)-1] {
			if to := cycle[i+1]; !g[from][to] && (to > from || !againstOrderOnly) {
				delete(g[from], to)
				return true
			}
		}
	}
	return false
}
