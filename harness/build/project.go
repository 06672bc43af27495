package build

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/runhpc/runhpc/flags"
	"github.com/runhpc/runhpc/harness/plan"
	"github.com/runhpc/runhpc/harness/result"
	"github.com/runhpc/runhpc/internal/diag"
	"github.com/runhpc/runhpc/internal/shell"
	"github.com/runhpc/runhpc/internal/textfile"
	"github.com/runhpc/runhpc/internal/workdir"
)

// fillProject copies a user's folder. The copies keep their dates, so that generated files stay up to date.
func fillProject(folder *workdir.Folder, build *plan.Build, keep bool) error {
	for _, file := range build.Files {
		name := filepath.Join(plan.ProjectSources, file.Name)
		if keep && folder.Has(name) {
			continue
		}
		info, err := fs.Stat(file.FS, file.Path)
		if err != nil {
			return err
		}
		if err := folder.Copy(name, file.Open); err != nil {
			return err
		}
		if err := os.Chtimes(folder.File(name), time.Time{}, info.ModTime()); err != nil {
			return err
		}
	}
	// A Makefile may count on a folder that holds nothing but objects.
	for _, dir := range build.Project.Folders {
		if err := os.MkdirAll(folder.File(filepath.Join(plan.ProjectSources, dir)), 0o777); err != nil {
			return err
		}
	}
	script := "# Written by runhpc. These are the commands of the build.\nset -e\n" + textfile.Redact(strings.Join(build.Project.Commands, "\n")) + "\n"
	return errors.Join(folder.Write("build.sh", script), folder.Write("options.out", flags.FormatOptions(build.Steps)), folder.Remove(makeOutput))
}

// withoutStrayFlags keeps the flags of the caller's shell out of a build. The config's preENV_ values stay.
func withoutStrayFlags(environ shell.Environ, build *plan.Build) shell.Environ {
	return environ.Without(slices.DeleteFunc(slices.Clone(plan.FlagVariables), func(name string) bool {
		return slices.ContainsFunc(build.PreEnv, func(v result.Setting) bool { return v.Name == name })
	})...)
}

// harvest finds the program that a project built, and makes the record say only what the build's output bears out.
func (b *Builder) harvest(folder *workdir.Folder, build *plan.Build, r *record) (product string) {
	var programs []string
	r.Libraries = map[string]string{}
	root := folder.File(build.Project.Output)
	// What can't be listed is not found, and that is reported.
	_ = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.Name() == "CMakeFiles" {
			return fs.SkipDir
		}
		if strings.Contains(entry.Name()+".", ".so.") || strings.HasSuffix(path, ".dylib") {
			r.Libraries[path] = libraryHash(path)
		} else if _, runs := build.Environ.LookPath(path); runs {
			programs = append(programs, path)
		}
		return nil
	})
	if printed, err := os.ReadFile(folder.File(makeOutput)); err == nil {
		var unseen []string
		if r.Steps, unseen = borneOut(r.Steps, string(printed)); len(unseen) > 0 {
			d := diag.Warnf(diag.Place{File: folder.File(makeOutput)}, "the build of %s shows no use of %s, so the result leaves that out", build.Benchmark, strings.Join(unseen, ", ")).
				WithHint("have the Makefile print its commands; if it has other names for these, add to program_build_args words such as MPICC={CC} OPT={CFLAGS}")
			b.Emit(result.Message{To: result.Alarm, Text: d.Render()})
		}
		if !slices.ContainsFunc(r.Steps[0].Variables, isCompiler) {
			r.CompilerVersion = ""
		}
	}
	slices.SortStableFunc(programs, func(x, y string) int { return strings.Count(x, "/") - strings.Count(y, "/") })
	for _, name := range build.Project.Products {
		if i := slices.IndexFunc(programs, func(path string) bool { return strings.HasSuffix(path, "/"+filepath.Clean(name)) }); i >= 0 {
			return programs[i]
		}
	}
	return ""
}

func isCompiler(v flags.Variable) bool { return v.Role == flags.CompilerRole }

// borneOut drops the variables that no printed command holds, since a Makefile is free to ignore ours.
func borneOut(steps []flags.Step, printed string) (kept []flags.Step, unseen []string) {
	bare := func(word string) string {
		return filepath.Base(strings.NewReplacer(`"`, "", "'", "", `\`, "").Replace(word))
	}
	seen := map[string]bool{}
	for word := range strings.FieldsSeq(printed) {
		seen[word] = true
		if strings.ContainsAny(word, `/"'\`) {
			seen[bare(word)] = true
		}
	}
	for _, step := range steps {
		step.Variables = slices.DeleteFunc(slices.Clone(step.Variables), func(v flags.Variable) bool {
			missing := slices.ContainsFunc(strings.Fields(v.Value), func(word string) bool { return !seen[word] && !seen[bare(word)] })
			if setting := fmt.Sprintf("%s = %s", v.Name, v.Value); missing && v.Name != "LD" && !slices.Contains(unseen, setting) {
				unseen = append(unseen, setting)
			}
			return missing
		})
		kept = append(kept, step)
	}
	return kept, unseen
}

// libraryHash gives "" for a library that can't be read.
func libraryHash(path string) string {
	hash, _ := workdir.DigestFile(func() (fs.File, error) { return os.Open(path) })
	return hash
}

// libraryChanges says which libraries went when the build folder was cleaned, or used for another build.
func (r record) libraryChanges() []string {
	now := map[string]string{}
	for path := range r.Libraries {
		now[path] = libraryHash(path)
	}
	return differences(r.Libraries, now, func(path, _, after string) string {
		if after == "" {
			return "its library " + path + " is gone"
		}
		return "its library " + path + " changed"
	})
}
