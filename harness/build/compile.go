package build

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"strings"

	"github.com/runhpc/runhpc/harness/plan"
	"github.com/runhpc/runhpc/harness/result"
	"github.com/runhpc/runhpc/internal/process"
	"github.com/runhpc/runhpc/internal/textfile"
	"github.com/runhpc/runhpc/internal/workdir"
)

const makeOutput = "make.out"

// compile builds and publishes an executable. A failed build is an Executable with Errors.
func (b *Builder) compile(ctx context.Context, build *plan.Build, f finding, budget *budget) (*Executable, error) {
	if build.Fail {
		return &Executable{Model: build.Model, Build: result.Build{Steps: build.Steps}, Errors: []string{"the config sets fail or fail_build"}}, nil
	}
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
		failure = append(explain(build, printed, outcome), "Error with make '"+textfile.Redact(command)+"': see "+log.Name())
	}
	// After a failure too, a monitor of the build must be stopped.
	return failure, b.hook(ctx, build, build.Post, folder)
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
