package harness

import (
	"context"
	"fmt"
	"runtime"

	"golang.org/x/sync/errgroup"

	"github.com/runhpc/runhpc/harness/plan"
	"github.com/runhpc/runhpc/harness/result"
	"github.com/runhpc/runhpc/internal/process"
	"github.com/runhpc/runhpc/internal/workdir"
)

// setUpAll readies the folders of the jobs that have turns to take.
func (g *groupRun) setUpAll(ctx context.Context, turns []turn) error {
	g.say("Setting Up Run Directories")
	needed := make([]bool, len(g.group.Jobs))
	for _, t := range turns {
		needed[t.job] = true
	}
	var filling errgroup.Group
	filling.SetLimit(runtime.GOMAXPROCS(0))
	for i := range needed {
		if needed[i] {
			filling.Go(func() error { return g.fillFolder(ctx, i) })
		}
	}
	if err := filling.Wait(); err != nil {
		return err
	}
	for i := range needed {
		if needed[i] {
			if err := g.finishFolder(ctx, i); err != nil {
				return err
			}
		}
	}
	return g.groupHook(ctx, g.group.PostSetup)
}

func (g *groupRun) fillFolder(ctx context.Context, i int) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	job := g.group.Jobs[i]
	claimed, err := g.locker.Claim(ctx, workdir.Request{
		Parent: job.Folder, Stem: job.Stem, Fresh: g.Plan.FreshRunDirs,
		Owner: workdir.Owner{User: g.Plan.User, Label: job.Label, Tune: string(job.Tune)},
	})
	if err != nil {
		return err
	}
	folder := &runFolder{Folder: claimed, job: job}
	g.folders[i] = folder
	if folder.contents, err = g.contentsOf(job); err != nil {
		return err
	}
	if err := folder.fill(g.Plan.StrictRunDirs); err != nil {
		return fmt.Errorf("can't set up %s: %w", folder.Path, err)
	}
	return folder.writeCommandFiles(g.late(folder, 0), g.Executable)
}

// finishFolder runs the set-up hook, whose changes to the inputs then last for all iterations.
func (g *groupRun) finishFolder(ctx context.Context, i int) error {
	job, folder := g.group.Jobs[i], g.folders[i]
	g.Emit(result.Message{To: result.Routine, Text: fmt.Sprintf("  Setting up %s %s %s %s: %s", job.Benchmark, job.Size, job.Tune, job.Label, folder.Name())})
	return g.hook(ctx, job.PostSetup, g.late(folder, 0), process.Command{Dir: folder.Path, Environ: job.Environ})
}

// readyFolder gives a job's folder as its first iteration would find it.
func (g *groupRun) readyFolder(ctx context.Context, i int) (*runFolder, error) {
	if folder := g.folders[i]; folder != nil && folder.lostHookWork() {
		// Only the hook can make its version of an input again.
		g.folders[i] = nil
		folder.Release()
	}
	if g.folders[i] == nil {
		if err := g.fillFolder(ctx, i); err != nil {
			return nil, err
		}
		if err := g.finishFolder(ctx, i); err != nil {
			return nil, err
		}
	}
	return g.folders[i], g.folders[i].reset()
}

// afterTurn leaves a failure's folder as it is, so later iterations get another.
func (g *groupRun) afterTurn(i int, iteration result.Iteration) error {
	folder := g.folders[i]
	switch {
	case iteration.Status != result.Success:
		g.folders[i] = nil
		folder.Release()
	case g.Plan.MinimizeRunDirs:
		g.folders[i] = nil
		return folder.Discard()
	}
	return nil
}

func (g *groupRun) releaseFolders() {
	for _, folder := range g.folders {
		if folder != nil {
			folder.Release()
		}
	}
}

func (r *Run) late(folder *runFolder, iteration int) plan.Late {
	late := r.Late
	late.Folder, late.Iteration = folder.Name(), iteration
	return late
}
