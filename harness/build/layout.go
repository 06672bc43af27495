package build

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/runhpc/runhpc/flags"
	"github.com/runhpc/runhpc/harness/plan"
	"github.com/runhpc/runhpc/harness/result"
	"github.com/runhpc/runhpc/internal/diag"
	"github.com/runhpc/runhpc/internal/workdir"
)

// SetUp fills a build folder for each build, and compiles nothing.
func (b *Builder) SetUp(ctx context.Context) error {
	return b.each(ctx, func(i int) error {
		if b.Plan.Builds[i].Installed != nil {
			return nil
		}
		folder, err := b.layOut(ctx, b.Plan.Builds[i])
		if err != nil {
			return err
		}
		folder.Release()
		b.Emit(result.Message{Text: "  Set up " + folder.Path})
		return nil
	})
}

// layOut gives a folder with the sources and makefiles, in which make works by hand.
func (b *Builder) layOut(ctx context.Context, build *plan.Build) (*workdir.Folder, error) {
	folder, err := b.Locker.Claim(ctx, workdir.Request{
		Parent: build.Folder, Stem: stemOf(build),
		Owner: workdir.Owner{User: b.Plan.User, Label: build.Label, Tune: string(build.Tune)},
	})
	if err != nil {
		return nil, err
	}
	if err := b.fill(folder, build); err != nil {
		folder.Release()
		return nil, err
	}
	return folder, nil
}

// stemOf keeps apart the projects of a sweep's points, whose programs use the libraries in their build folders.
func stemOf(build *plan.Build) string {
	if place := filepath.Base(filepath.Dir(build.Exe)); build.Project != nil && strings.HasPrefix(place, SweepPrefix) {
		return build.Stem + "." + place
	}
	return build.Stem
}

func (b *Builder) fill(folder *workdir.Folder, build *plan.Build) error {
	keep := folder.Reused && build.NoClobber && !build.DeleteWork
	if keep {
		b.warnKept(folder, build)
	} else if folder.Reused {
		if err := folder.Empty(func(string) bool { return false }); err != nil {
			return err
		}
	}
	if build.Project != nil {
		return fillProject(folder, build, keep)
	}
	for _, file := range build.Files {
		if keep && folder.Has(file.Name) {
			continue
		}
		if err := folder.Copy(file.Name, file.Open); err != nil {
			return err
		}
	}
	return errors.Join(
		folder.Write("Makefile", makefile(build)),
		folder.Write("Makefile.spec", makefileSpec(build)),
		folder.Write("options.out", flags.FormatOptions(build.Steps)),
		folder.Remove(makeOutput))
}

// warnKept names the sources that make_no_clobber keeps from being the ones compiled.
func (b *Builder) warnKept(folder *workdir.Folder, build *plan.Build) {
	dir := folder.Path
	if build.Project != nil {
		dir = folder.File(plan.ProjectSources)
	}
	var differing []string
	for _, file := range build.Files {
		kept, err := workdir.DigestFile(func() (fs.File, error) { return os.Open(filepath.Join(dir, file.Name)) })
		// A file that is not there is about to be copied.
		if original, _ := b.Digests.Of(file); err == nil && kept != original {
			differing = append(differing, file.Name)
		}
	}
	if len(differing) > 0 {
		d := diag.Warnf(diag.Place{File: dir}, "make_no_clobber builds from this folder, which differs from the sources in %s", strings.Join(differing, ", ")).
			WithHint("delete a copy to have it made afresh")
		b.Emit(result.Message{To: result.Alarm, Text: d.Render()})
	}
}
