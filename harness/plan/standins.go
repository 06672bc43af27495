package plan

import (
	"fmt"
	"slices"

	"github.com/runhpc/runhpc/benchspec"
	"github.com/runhpc/runhpc/harness/result"
)

const openSuite = "open"

// runsAs gives the benchmark that is built and run when one is selected.
func (p *planner) runsAs(selected *benchspec.Benchmark) *benchspec.Benchmark {
	if p.StandIns && selected.SPEC {
		if standIn, found := p.Library.StandIn(selected); found {
			return standIn
		}
	}
	return selected
}

// identify names a suite for its result. Stand-ins are named and scored as ours.
func (p *planner) identify(selected *benchspec.Suite) result.Suite {
	identity := result.Suite{Name: selected.Name, Metric: selected.Metric, SPEC: selected.SPEC}
	for _, member := range selected.Members {
		identity.Members = append(identity.Members, p.runsAs(member).Name)
	}
	if !p.StandIns || !selected.SPEC {
		return identity
	}
	slices.Sort(identity.Members)
	identity.SPEC, identity.StandsInFor, identity.Name = false, selected.Name, openSuite
	if open, found := p.Library.Suite(openSuite); found && len(open.Members) != len(identity.Members) {
		// The mean of some members must not pass for the score of all.
		identity.Name += fmt.Sprintf("_%dof%d", len(identity.Members), len(open.Members))
	}
	identity.Metric = identity.Name
	return identity
}
