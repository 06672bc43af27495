package harness

import (
	"context"
	"strings"

	"github.com/runhpc/runhpc/harness/build"
	"github.com/runhpc/runhpc/harness/plan"
	"github.com/runhpc/runhpc/internal/workdir"
)

// Clean carries out a cleaning action, or under dryRun only lists what it would remove.
func Clean(ctx context.Context, p *plan.Plan, dryRun bool) ([]workdir.Candidate, error) {
	locker := workdir.Locker{Off: !p.Locking}
	everyones := p.Action == plan.Trash || p.Action == plan.Scrub
	ownsFolder := func(owner workdir.Owner) bool { return everyones || owner.User == p.User && owner.Label == p.Label }
	ownsExe := func(name string) bool {
		return everyones || strings.HasSuffix(name, "_base."+p.Label) || strings.HasSuffix(name, "_peak."+p.Label)
	}
	var all []workdir.Candidate
	for _, benchmark := range p.Selected {
		for _, kind := range []string{"build", "run"} {
			found, err := locker.Clean(p.BenchmarkDir(benchmark.Name, kind), ownsFolder, dryRun)
			if all = append(all, found...); err != nil {
				return all, err
			}
		}
		if p.Action == plan.Clobber || p.Action == plan.Scrub {
			found, err := build.RemoveExecutables(ctx, locker, p.BenchmarkDir(benchmark.Name, "exe"), ownsExe, dryRun)
			if all = append(all, found...); err != nil {
				return all, err
			}
		}
	}
	return all, nil
}
