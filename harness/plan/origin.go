package plan

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/runhpc/runhpc/internal/diag"
	"github.com/runhpc/runhpc/internal/ordered"
	"github.com/runhpc/runhpc/internal/shell"
)

// The settings that say where a program comes from. At most one may have a value.
const (
	pathKey   = "program_path"
	spackKey  = "program_spack"
	sourceKey = "program_source"
)

const pathHint = "a relative path starts at the current folder, and ~ is not expanded"

var originKeys = []string{pathKey, spackKey, sourceKey}

// An Installed program runs where it is, so that it finds the libraries beside it.
type Installed struct {
	// Path is "" in a preview that can't tell it without starting Spack or loading modules.
	Path string
	// Word names the program in a shell command.
	Word string
	// Spack is the spec that supplies the program and its environment, if one does.
	Spack string
}

func installedAt(path string) *Installed { return &Installed{Path: path, Word: shell.Quote(path)} }

// planOrigin makes a build the project or the installed program that the
// config or else the manifest names. It says why if the software is absent.
func (p *planner) planOrigin(t *target, b *Build) (absence string) {
	set := slices.DeleteFunc(slices.Clone(originKeys), func(key string) bool { return t.text(key) == "" })
	if len(set) == 0 {
		return p.manifestOrigin(t, b)
	}
	key := set[0]
	if len(set) > 1 {
		p.add(diag.Errorf(t.at(set[1]), "%s and %s (%s) both say where a program comes from", set[1], key, t.at(key)).
			WithHint("remove one, or clear it in this section with a line such as: %s =", key))
	}
	value := t.text(key)
	// A setting that leads nowhere is a mistake, and no reason to skip a benchmark. A preview still shows its commands.
	mislaid := func(absence, hint string, standIn *Installed) string {
		b.Installed = standIn
		p.lack(diag.Errorf(t.at(key), "%s leads nowhere: %s", key, absence).WithHint("%s", hint))
		return ""
	}
	if key == spackKey {
		absence, found := p.fromSpack(t, b, value)
		if !found {
			return mislaid(absence, "`spack find -v` lists what is installed; runhpc installs nothing", unlocated(b, value))
		}
		return absence
	}
	if key == pathKey && !strings.Contains(value, "/") {
		if absence := p.fromPATH(t, b, value); absence != "" {
			return mislaid(absence, "load its module, or give a path with a slash in it", installedAt(value))
		}
		return ""
	}
	path, err := filepath.Abs(value)
	if err != nil {
		return mislaid(err.Error(), "give an absolute path", installedAt(value))
	}
	switch {
	case key == sourceKey:
		p.planProject(t, b, path, t.at(key))
		return ""
	case !p.Host.Exists(path):
		return mislaid(path+" doesn't exist", pathHint, installedAt(path))
	}
	return fromPlace(b, path)
}

func (p *planner) manifestOrigin(t *target, b *Build) (absence string) {
	spec, origin := t.benchmark, t.benchmark.Origin
	var tried []string
	if origin.Source != "" {
		dir := spec.Abs(origin.Source)
		if p.Host.Exists(dir) {
			p.planProject(t, b, dir, spec.Place("origin", "source"))
			return ""
		}
		tried = append(tried, dir+" doesn't exist")
	}
	if origin.Path != "" {
		if strings.Contains(origin.Path, "/") {
			absence = fromPlace(b, spec.Abs(origin.Path))
		} else {
			absence = p.fromPATH(t, b, origin.Path)
		}
		if absence == "" {
			return ""
		}
		tried = append(tried, absence)
	}
	if origin.Spack != "" && (len(tried) == 0 || p.spackProgram(b.Environ) != "") {
		if absence, _ = p.fromSpack(t, b, origin.Spack); absence == "" {
			return ""
		}
		tried = append(tried, absence)
	}
	return cmp.Or(strings.Join(tried, ", and "), "the config names no program")
}

func (p *planner) fromPATH(t *target, b *Build, name string) (absence string) {
	if !p.canLookUp(t, name) {
		b.Installed = &Installed{Word: shell.Quote(name)}
		return ""
	}
	path := p.find(b.Environ, name)
	if path == "" {
		return name + " is not on PATH"
	}
	b.Installed = installedAt(path)
	return ""
}

// fromPlace takes a program by its path, or by that of a folder that holds it.
func fromPlace(b *Build, place string) (absence string) {
	for _, file := range append([]string{"."}, b.Spec.ProgramFiles()...) {
		if path, found := b.Environ.LookPath(filepath.Join(place, file)); found {
			b.Installed = installedAt(path)
			return ""
		}
	}
	return fmt.Sprintf("%s has no program %s", place, productNames(b.Spec.ProgramFiles()))
}

// productNames lists for a message what a program may be called.
func productNames(files []string) string {
	names := make([]string, len(files))
	for i, file := range files {
		names[i] = filepath.Base(file)
	}
	return strings.Join(ordered.Unique(names), " or ")
}

// warnOriginUnused finds lines that only a benchmark with an origin, or with a source folder, could heed.
func (p *planner) warnOriginUnused() {
	type line struct {
		key string
		at  diag.Place
	}
	var lines []line
	heeded := map[line]bool{}
	for _, t := range p.targets {
		for _, key := range append([]string{"program_target", "program_build_args"}, originKeys...) {
			if l := (line{key, t.at(key)}); t.Text(key) != "" {
				lines = append(lines, l)
				heeded[l] = heeded[l] || t.build.Project != nil || t.benchmark.Origin != nil && slices.Contains(originKeys, key)
			}
		}
	}
	for _, l := range lines {
		if !heeded[l] {
			p.add(diag.Warnf(l.at, "%s has no effect on the selected benchmarks", l.key).
				WithHint("it is for a benchmark whose manifest has an [origin]; a target and build arguments also need a source folder"))
		}
	}
}

// words splits a setting as a shell would, but expands nothing.
func (p *planner) words(t *target, key string) []string {
	text := t.text(key)
	if text == "" {
		return nil
	}
	found := p.inspect("program " + text)
	if found.err != nil || !found.IsSimple || len(found.Calls) != 1 || found.HasComment || slices.Contains(found.Calls[0].Words, "") || strings.ContainsAny(unquoted(text), "<>") {
		p.add(diag.Errorf(t.at(key), "%s must be plain words, not shell", key).WithHint("put quotes around a word with a blank or any of $ ; | & < > ( ) in it"))
		return nil
	}
	return found.Calls[0].Words[1:]
}

// unquoted gives the characters that are outside quotes.
func unquoted(text string) string {
	var quote rune
	return strings.Map(func(r rune) rune {
		switch {
		case r == quote:
			quote = 0
		case quote == 0 && (r == '\'' || r == '"'):
			quote = r
		case quote == 0:
			return r
		}
		return -1
	}, text)
}

// originRemarks tell a reader of the result which programs are not runhpc's own.
func originRemarks(jobs []*Job) []string {
	var origins []string
	users := map[string][]string{}
	for _, j := range jobs {
		var origin string
		switch installed, project := j.Build.Installed, j.Build.Project; {
		case project != nil:
			origin = fmt.Sprintf("built from %s by its own %s, which may add flags to those listed", project.Source, project.file())
		case installed == nil:
			continue
		case installed.Spack != "":
			origin = fmt.Sprintf("ran as installed in %s (Spack: %s); the config's compilers and flags had no part", filepath.Dir(installed.Path), installed.Spack)
		default:
			origin = fmt.Sprintf("ran as installed in %s; the config's compilers and flags had no part", filepath.Dir(installed.Path))
		}
		origins, users[origin] = append(origins, origin), append(users[origin], j.Benchmark)
	}
	var remarks []string
	for _, origin := range ordered.Unique(origins) {
		remarks = append(remarks, fmt.Sprintf("%s: %s.", strings.Join(ordered.Unique(users[origin]), ", "), origin))
	}
	return remarks
}
