package build

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/runhpc/runhpc/benchspec"
	"github.com/runhpc/runhpc/harness/plan"
	"github.com/runhpc/runhpc/harness/result"
	"github.com/runhpc/runhpc/internal/diag"
	"github.com/runhpc/runhpc/internal/workdir"
)

// A finding is the decision about one executable: it is ready, it is to be built, or it stops the run.
type finding struct {
	ready    *Executable
	reasons  []string
	problems diag.List
	// identity and version describe the build that would be made.
	identity identity
	version  string
}

func (f *finding) refuse(exe, remedy, format string, args ...any) {
	f.problems.Add(diag.Errorf(diag.Place{File: exe}, format, args...).WithHint("%s", remedy))
}

// examine decides what to do about an executable. The caller holds its lock.
func (b *Builder) examine(ctx context.Context, build *plan.Build) (f finding, err error) {
	existing, stored, err := openExisting(build)
	if err != nil {
		return f, err
	}
	defer func() {
		if existing != nil && f.ready == nil {
			_ = existing.File.Close()
		}
	}()
	if required, resumed := b.Required[build.Exe]; resumed {
		if existing != nil && existing.ExeHash == required && len(stored.libraryChanges()) == 0 {
			f.ready = existing
		} else {
			f.refuse(build.Exe, "start a new run", "the executable has changed since the run that is being resumed")
		}
		return f, nil
	}
	if f.identity, f.version, f.problems, err = b.identify(ctx, build); err != nil {
		return f, err
	}

	switch {
	case build.Fail:
		return f, nil
	case b.Plan.Rebuild:
		f.reasons = []string{"a rebuild was asked for"}
	case existing == nil:
	case existing.Foreign && b.Plan.NoBuild && b.Plan.Reportable:
		f.refuse(build.Exe, "add --loose to run it anyway", "not reportable: runhpc did not build this executable")
		return f, nil
	case existing.Foreign && !b.Plan.NoBuild:
		f.refuse(build.Exe, "--rebuild replaces it, and --nobuild runs it, though not as a reportable run", "runhpc did not build this executable, or it was changed since")
		return f, nil
	case existing.Foreign || !b.Plan.VerifyBinaries:
		f.ready = existing
		return f, nil
	default:
		f.reasons = append(f.identity.changesFrom(stored.Identity), stored.libraryChanges()...)
		// Only make can tell whether a compiler that a function names is here.
		mayCompile := f.identity.Toolchain != nil || slices.ContainsFunc(build.Compilers, func(t plan.Tool) bool { return t.Program == "" })
		if len(f.reasons) == 0 && build.Dynamic && !b.Plan.NoBuild && mayCompile {
			f.reasons = []string{"a make function may give other flags each time"}
		}
		if len(f.reasons) == 0 {
			f.ready = existing
			return f, nil
		}
	}
	b.requireBuildable(build, &f)
	return f, nil
}

// examineInstalled records which program runs. It never writes beside it.
func (b *Builder) examineInstalled(build *plan.Build) (f finding, err error) {
	path := build.Installed.Path
	hash, err := b.Digests.Of(benchspec.File{FS: os.DirFS(filepath.Dir(path)), Path: filepath.Base(path), OnDisk: path})
	// A site may let its programs be run but not read.
	if err != nil && !errors.Is(err, fs.ErrPermission) {
		return f, err
	}
	if required, resumed := b.Required[build.Exe]; resumed && required != hash {
		f.refuse(path, "start a new run", "the program has changed since the run that is being resumed")
		return f, nil
	}
	f.ready = &Executable{Build: result.Build{ExeHash: hash}, Model: build.Model}
	return f, nil
}

func (b *Builder) requireBuildable(build *plan.Build, f *finding) {
	switch {
	case b.Plan.NoBuild && len(f.reasons) == 0:
		f.refuse(build.Exe, "build it first with --action build, or drop --nobuild", "the executable doesn't exist, and nobuild is on")
	case b.Plan.NoBuild:
		f.refuse(build.Exe, "drop --nobuild", "the executable is out of date, and nobuild is on: %s", strings.Join(f.reasons, "; "))
	default:
		for _, tool := range build.Tools() {
			if tool.Absent {
				f.problems.Add(tool.Missing())
			}
		}
	}
}

// openExisting gives nil if there is no executable.
func openExisting(build *plan.Build) (*Executable, record, error) {
	file, err := os.Open(build.Exe)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, record{}, nil
	}
	if err != nil {
		return nil, record{}, err
	}
	hash, err := workdir.Digest(file)
	stored, recordErr := readRecord(build.Exe)
	if err = errors.Join(err, recordErr); err != nil {
		return nil, record{}, errors.Join(err, file.Close())
	}
	if stored.ExeHash != hash {
		return &Executable{File: file, Model: build.Model, Build: result.Build{ExeHash: hash, Foreign: true}}, record{}, nil
	}
	return stored.executable(file), stored, nil
}

func (r record) executable(file *os.File) *Executable {
	return &Executable{
		File: file, Model: r.Model, Folder: r.Folder,
		Build: result.Build{ExeHash: r.ExeHash, Steps: r.Steps, CompilerVersion: r.CompilerVersion},
	}
}
