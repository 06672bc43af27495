package build

import (
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/runhpc/runhpc/harness/plan"
	"github.com/runhpc/runhpc/internal/diag"
	"github.com/runhpc/runhpc/internal/process"
	"github.com/runhpc/runhpc/internal/textfile"
)

// An identity is all that shapes an executable, each part under a name fit for a message.
type identity struct {
	Options map[string]string `json:"options"`
	Sources map[string]string `json:"sources"`
	// Toolchain is nil on a node that has no working compiler.
	Toolchain map[string]string `json:"toolchain"`
}

// changesFrom says how the identity differs from the one that an executable was built with.
func (now identity) changesFrom(old identity) []string {
	changes := slices.Concat(
		differences(old.Options, now.Options, valueChange),
		differences(old.Sources, now.Sources, func(name, before, after string) string {
			switch {
			case before == "":
				return "the file " + name + " is new"
			case after == "":
				return "the file " + name + " is gone"
			}
			return "the file " + name + " changed"
		}))
	if now.Toolchain != nil {
		changes = append(changes, differences(old.Toolchain, now.Toolchain, valueChange)...)
	}
	return changes
}

func valueChange(name, before, after string) string {
	// Of a version's many lines, the first that differs is enough.
	oldLines, newLines := strings.Split(before, "\n"), strings.Split(after, "\n")
	for len(oldLines) > 1 && len(newLines) > 1 && oldLines[0] == newLines[0] {
		oldLines, newLines = oldLines[1:], newLines[1:]
	}
	return fmt.Sprintf("%s changed from %q to %q", name, oldLines[0], newLines[0])
}

func differences(old, now map[string]string, phrase func(name, before, after string) string) []string {
	names := slices.Concat(slices.Collect(maps.Keys(old)), slices.Collect(maps.Keys(now)))
	slices.Sort(names)
	var changes []string
	for _, name := range slices.Compact(names) {
		if old[name] != now[name] {
			changes = append(changes, phrase(name, old[name], now[name]))
		}
	}
	return changes
}

// identify works out what a build would be made from, here and now.
func (b *Builder) identify(ctx context.Context, build *plan.Build) (id identity, mainVersion string, problems diag.List, err error) {
	id = identity{Options: optionsOf(build), Sources: map[string]string{}, Toolchain: map[string]string{}}
	for _, file := range build.Files {
		if id.Sources[file.Name], err = b.Digests.Of(file); err != nil {
			return id, "", nil, err
		}
	}
	for i, compiler := range build.Compilers {
		v, err := b.version(ctx, build, compiler)
		if err != nil {
			return id, "", nil, err
		}
		problems.Add(v.problems...)
		if !v.present {
			id.Toolchain = nil
			break
		}
		if i == 0 {
			mainVersion = v.text
		}
		id.Toolchain["the path of "+compiler.Variable] = v.path
		id.Toolchain["the version of "+compiler.Variable] = v.text
	}
	if id.Toolchain != nil && build.IsNative() {
		id.Toolchain["the CPU that the native flag compiles for"] = b.CPU()
	}
	return id, mainVersion, problems, nil
}

func optionsOf(build *plan.Build) map[string]string {
	options := map[string]string{}
	set := func(name, value string) {
		if value != "" {
			options[name] = textfile.Redact(value)
		}
	}
	for name, value := range build.Values {
		set(name, value)
	}
	for _, v := range build.PreEnv {
		set("preENV_"+v.Name, v.Value)
	}
	set("pmodel", build.Model)
	set("modules", strings.Join(build.Modules, " "))
	set("the list of objects", strings.Join(build.Rules[len(build.Rules)-1].Inputs, " "))
	set("build_pre_bench", build.Pre.Command.Fill(plan.Late{}))
	set("build_post_bench", build.Post.Command.Fill(plan.Late{}))
	if project := build.Project; project != nil {
		set("the source folder", project.Source)
		set("the build command", strings.Join(project.Commands, "\n"))
	}
	if build.NoClobber {
		// The sources in the build folder may have been edited.
		set("make_no_clobber", "yes")
	}
	return options
}

// A version is what a compiler says of itself.
type version struct {
	path, text string
	present    bool
	problems   diag.List
}

// versionTimeout leaves room for a slow licence server.
const versionTimeout = 2 * time.Minute

func (b *Builder) version(ctx context.Context, build *plan.Build, compiler plan.Tool) (version, error) {
	if compiler.Absent {
		return version{}, nil
	}
	type key struct {
		tool    plan.Tool
		environ *string
	}
	return once(&b.versions, key{compiler, &build.Environ[0]}, func() (version, error) {
		v := version{path: compiler.Path}
		if resolved, err := filepath.EvalSymlinks(compiler.Path); err == nil && compiler.Path != "" && resolved != compiler.Path {
			v.path += " -> " + resolved
		}
		ask := func(option string) (string, process.Outcome, error) {
			text, outcome, err := process.Output(ctx, process.Command{
				Text: compiler.Command + " " + option, Dir: filepath.Dir(build.Exe), Environ: build.Environ, Timeout: versionTimeout,
			})
			return strings.TrimRight(strings.ToValidUTF8(text, "?"), "\n"), outcome, err
		}
		text, outcome, err := ask(compiler.VersionOption.Text)
		v.text, v.present = text, outcome.OK()
		if err != nil || v.present {
			return v, err
		}
		if text, retried, err := ask("--version"); err != nil || retried.OK() {
			v.text, v.present = text, true
			v.problems.Add(diag.Warnf(compiler.VersionOption.At, "%s rejects %s, so its version was read with --version", compiler.Command, compiler.VersionOption.Text))
			return v, err
		}
		// Some compilers print their version and fail. A wrapper whose compiler is missing prints none.
		const notFound = 127
		v.present = outcome.Status.ExitStatus() != notFound && strings.ContainsAny(text, "0123456789") &&
			!strings.Contains(text, "unable to find") && !strings.Contains(text, "not found")
		return v, nil
	})
}
