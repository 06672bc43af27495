// Package build makes a plan's executables with GNU make, side by side within
// one job budget. It rebuilds exactly when something that shapes an executable
// has changed, publishes it atomically under a lock, and never replaces one
// that it did not make unless told to.
package build

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/runhpc/runhpc/harness/plan"
	"github.com/runhpc/runhpc/harness/result"
	"github.com/runhpc/runhpc/internal/diag"
	"github.com/runhpc/runhpc/internal/workdir"
)

// A Builder carries out the builds of one plan.
type Builder struct {
	Plan   *plan.Plan
	Locker workdir.Locker
	Late   plan.Late
	// Emit may be called from several goroutines.
	Emit    func(result.Event)
	Digests *Digests
	// CPU identifies what a native flag compiles for.
	CPU func() string
	// Required maps the executables of a resumed run to the SHA-256 that each must still have.
	Required map[string]string

	versions sync.Map
}

// An Executable is the outcome of a build.
type Executable struct {
	result.Build
	// File stays this very executable even if another run replaces the one at its path.
	// It is nil for an installed program, which is not copied.
	File *os.File
	// Model is the pmodel that it was built for.
	Model string
	// Folder is where it was built.
	Folder string
	// Errors is empty unless the build failed. The cause comes first.
	Errors []string
}

// Executables holds the outcome of each build.
type Executables map[*plan.Build]*Executable

// Close closes the executables.
func (all Executables) Close() {
	for _, exe := range all {
		if exe != nil && exe.File != nil {
			_ = exe.File.Close()
		}
	}
}

// Run makes every executable ready. If any diagnostic is an error, it has compiled nothing.
func (b *Builder) Run(ctx context.Context) (Executables, diag.List, error) {
	builds := b.Plan.Builds
	findings := make([]finding, len(builds))
	err := b.each(ctx, func(i int) (err error) {
		if builds[i].Installed != nil {
			findings[i], err = b.examineInstalled(builds[i])
			return err
		}
		unlock, err := b.lock(ctx, builds[i])
		if err != nil {
			return err
		}
		defer unlock()
		findings[i], err = b.examine(ctx, builds[i])
		return err
	})
	var problems diag.List
	for _, f := range findings {
		problems.Add(f.problems...)
	}
	if err == nil && !problems.HasErrors() {
		err = b.compileStale(ctx, findings)
	}
	all := Executables{}
	for i, f := range findings {
		all[builds[i]] = f.ready
	}
	return all, problems.Unique(), err
}

func (b *Builder) compileStale(ctx context.Context, findings []finding) error {
	for i, f := range findings {
		if build := b.Plan.Builds[i]; build.Installed != nil {
			b.Emit(result.Message{Text: fmt.Sprintf("  Using %s for %s %s", build.Installed.Path, build.Benchmark, build.Tune)})
		} else if f.ready != nil {
			b.Emit(result.BuildFinished{Subject: build.Subject, UpToDate: true, Build: f.ready.Build})
		}
	}
	budget, err := newBudget(b.Plan.BuildJobs)
	if err != nil {
		return err
	}
	defer budget.close()
	return b.each(ctx, func(i int) (err error) {
		if findings[i].ready == nil {
			findings[i].ready, err = b.compileOnce(ctx, b.Plan.Builds[i], budget)
		}
		return err
	})
}

// compileOnce looks again under the lock, since another run may have built the executable meanwhile.
func (b *Builder) compileOnce(ctx context.Context, build *plan.Build, budget *budget) (*Executable, error) {
	unlock, err := b.lock(ctx, build)
	if err != nil {
		return nil, err
	}
	defer unlock()
	f, err := b.examine(ctx, build)
	if err != nil {
		return nil, err
	}
	if f.problems.HasErrors() {
		return nil, f.problems[len(f.problems)-1]
	}
	exe := f.ready
	if exe == nil {
		if exe, err = b.compile(ctx, build, f, budget); err != nil {
			return nil, err
		}
	}
	b.Emit(result.BuildFinished{Subject: build.Subject, UpToDate: f.ready != nil, Build: exe.Build, Errors: exe.Errors})
	return exe, nil
}

func (b *Builder) each(ctx context.Context, work func(i int) error) error {
	var group errgroup.Group
	group.SetLimit(b.Plan.BuildJobs)
	for i := range b.Plan.Builds {
		group.Go(func() error {
			if ctx.Err() != nil {
				return context.Cause(ctx)
			}
			return work(i)
		})
	}
	return group.Wait()
}

func (b *Builder) lock(ctx context.Context, build *plan.Build) (unlock func(), err error) {
	if err := os.MkdirAll(filepath.Dir(build.Exe), 0o777); err != nil {
		return nil, err
	}
	return b.Locker.Wait(ctx, beside(build.Exe, "lock"), func() {
		b.Emit(result.Message{Text: fmt.Sprintf("  Waiting for another run to build %s %s %s", build.Benchmark, build.Tune, build.Label)})
	})
}

// beside names a hidden file that belongs to an executable.
func beside(exe, extension string) string {
	return filepath.Join(filepath.Dir(exe), "."+filepath.Base(exe)+"."+extension)
}
