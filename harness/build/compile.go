package build

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"strings"

	"github.com/runhpc/runhpc/flags"
	"github.com/runhpc/runhpc/harness/plan"
	"github.com/runhpc/runhpc/harness/result"
	"github.com/runhpc/runhpc/internal/process"
	"github.com/runhpc/runhpc/internal/textfile"
	"github.com/runhpc/runhpc/internal/workdir"
)

const makeOutput = "make.out"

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
		Parent: build.Folder, Stem: build.Stem,
		Owner: workdir.Owner{User: b.Plan.User, Label: build.Label, Tune: string(build.Tune)},
	})
	if err != nil {
		return nil, err
	}
	if err := fill(folder, build); err != nil {
		folder.Release()
		return nil, err
	}
	return folder, nil
}

func fill(folder *workdir.Folder, build *plan.Build) error {
	keep := folder.Reused && build.NoClobber && !build.DeleteWork
	if folder.Reused && !keep {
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

// compile builds and publishes an executable. A failed build is an Executable with Errors.
func (b *Builder) compile(ctx context.Context, build *plan.Build, f finding, budget *budget) (*Executable, error) {
	// An old executable must not outlive a failed attempt to replace it.
	if err := os.Remove(build.Exe); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	folder, err := b.layOut(ctx, build)
	if err != nil {
		return nil, err
	}
	r := record{Identity: f.identity, Steps: build.Steps, Model: build.Model, CompilerVersion: f.version, Folder: folder.Path}
	exe := r.executable(nil)
	err = budget.spend(func() error {
		b.Emit(result.BuildStarted{Subject: build.Subject, Folder: folder.Name(), Reasons: f.reasons})
		exe.Errors, err = b.make(ctx, build, folder, budget)
		return err
	})
	if err == nil && len(exe.Errors) == 0 {
		product := folder.File(build.Spec.Exe)
		if build.Project != nil {
			product = b.harvest(folder, build, &r)
		}
		exe, err = keepExecutable(folder, product, build, r)
	}
	if err == nil && len(exe.Errors) == 0 && b.Plan.MinimizeBuildDirs && len(build.SaveFiles)+len(r.Libraries) == 0 {
		return exe, folder.Discard()
	}
	folder.Release()
	return exe, err
}

// make runs make between the build hooks, and says why it failed if it did.
func (b *Builder) make(ctx context.Context, build *plan.Build, folder *workdir.Folder, budget *budget) (failure []string, err error) {
	if build.Fail {
		return []string{"the config sets fail or fail_build"}, nil
	}
	if err := b.hook(ctx, build, build.Pre, folder); err != nil {
		return nil, err
	}
	log, err := process.Append(folder.File(makeOutput))
	if err != nil {
		return nil, err
	}
	defer log.Close()
	command := strings.TrimSpace(build.Make.Command + " " + build.MakeFlags)
	// A make that started us must not pass its variables down.
	environ := build.Environ.Without("MFLAGS", "GNUMAKEFLAGS", "MAKEFILES", "MAKELEVEL", "MAKEOVERRIDES").With("MAKEFLAGS=" + jobserverFlags)
	if build.Project != nil {
		command, environ = strings.Join(build.Project.Commands, " && "), withoutStrayFlags(environ, build)
	}
	outcome, err := process.Detached(ctx, process.Command{
		Text: command, Dir: folder.Path, Stdout: log, Stderr: log, Extra: budget.files(), Environ: environ,
	})
	if err != nil {
		return nil, err
	}
	printed, err := textfile.Read(log.Name())
	if err != nil {
		printed = err.Error()
	}
	b.Emit(result.Message{To: result.Tee, Text: printed})
	if !outcome.OK() {
		return append(explain(build, printed, outcome), "Error with make '"+textfile.Redact(command)+"': see "+log.Name()), nil
	}
	return nil, b.hook(ctx, build, build.Post, folder)
}

func (b *Builder) hook(ctx context.Context, build *plan.Build, hook plan.Hook, folder *workdir.Folder) error {
	if hook.Command == "" {
		return nil
	}
	late := b.Late
	late.Folder = folder.Name()
	warning, err := process.Hook(ctx, hook.Name, process.Command{Text: hook.Command.Fill(late), Dir: folder.Path, Environ: build.Environ})
	if warning != "" {
		b.Emit(result.Message{To: result.Alarm, Text: warning})
	}
	return err
}

func keepExecutable(folder *workdir.Folder, product string, build *plan.Build, r record) (*Executable, error) {
	built, err := os.Open(product)
	if errors.Is(err, fs.ErrNotExist) {
		failed := r.executable(nil)
		failed.Errors = []string{"make succeeded, but left no " + build.Spec.Exe + " in " + folder.Path}
		return failed, nil
	}
	if err != nil {
		return nil, err
	}
	defer built.Close()
	if r.ExeHash, err = workdir.Digest(built); err != nil {
		return nil, err
	}
	if err := errors.Join(folder.Write("compiler-version.out", r.CompilerVersion+"\n"), publish(built, build.Exe, r)); err != nil {
		return nil, err
	}
	published, err := os.Open(build.Exe)
	return r.executable(published), err
}
