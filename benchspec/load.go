package benchspec

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/runhpc/runhpc/benchspec/builtin"
	"github.com/runhpc/runhpc/internal/diag"
	"github.com/runhpc/runhpc/internal/textfile"
)

// TreeDir is where a tree keeps its benchmarks.
const TreeDir = "benchspec/HPC"

// Load reads the embedded benchmarks, those in the tree at top, and those of
// each of dirs: a benchmark's folder, a folder of them, or a tree. A later
// benchmark replaces an earlier one of its name.
//
// The library is never nil. A folder of dirs without benchmarks is an error. A
// broken manifest is only a warning here, and an error in [Library.Select] when it matters.
func Load(top string, dirs []string) (*Library, diag.List) {
	return load(builtin.FS, top, dirs)
}

func load(embedded fs.FS, top string, dirs []string) (*Library, diag.List) {
	found, problems := discover(embedded, top, dirs)
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for _, b := range found {
		if b.Builtin {
			b.skim()
		} else {
			group.Go(func() error { b.read(); return nil })
		}
	}
	byName := map[string]*Benchmark{}
	for name := range specCatalog().benchmarks {
		byName[name], _ = Cataloged(name)
	}
	_ = group.Wait() // Problems are kept with each benchmark.

	for _, b := range found {
		if old, ok := byName[b.Name]; ok && old.Installed {
			problems.Add(b.replace(old))
		}
		byName[b.Name] = b
	}
	l := newLibrary(SPEChpc, byName)
	for _, b := range l.benchmarks {
		if len(b.Problems) > 0 {
			first := b.Problems[0]
			problems.Add(diag.Warnf(diag.Place{File: first.File, Line: first.Line}, "%s can't be run: %s", b.Name, first.Message))
		}
	}
	return l, problems
}

// replace says what it means that b hides old. A broken b stays in old's suites, so that they don't shrink.
func (b *Benchmark) replace(old *Benchmark) diag.Diagnostic {
	hidden := "the one in " + old.Dir
	if old.Builtin {
		hidden = "the built-in one"
	}
	left := slices.DeleteFunc(slices.Clone(old.Suites), func(suite string) bool { return slices.Contains(b.Suites, suite) })
	if len(b.Problems) > 0 {
		b.Suites, b.anySuite = append(b.Suites, left...), b.anySuite && old.anySuite
	} else if len(left) > 0 {
		return diag.Warnf(b.Place("suites"), "this %s replaces %s, and so takes it out of %s", b.Name, hidden, strings.Join(left, " and "))
	}
	return diag.Notef(b.At, "this %s replaces %s", b.Name, hidden)
}

// discover lists the benchmarks, unread, in rising order of precedence.
func discover(embedded fs.FS, top string, dirs []string) (found []*Benchmark, problems diag.List) {
	manifests, _ := fs.Glob(embedded, "*/*/"+ManifestName) // The pattern is valid.
	for _, name := range manifests {
		dir := path.Dir(name)
		found = append(found, &Benchmark{
			Name: path.Base(dir), Installed: true, Builtin: true,
			At: diag.Place{File: "builtin/" + name}, home: folder{embedded: embedded, path: dir},
		})
	}
	inTree, err := benchmarksIn(filepath.Join(top, TreeDir))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		problems.Add(diag.Errorf(diag.Place{}, "can't list the benchmarks: %v", err))
	}
	found = append(found, inTree...)
	for _, dir := range dirs {
		named, err := benchmarksAt(dir)
		if err != nil {
			problems.Add(diag.Errorf(diag.Place{}, "--benchspec: %v", err))
		} else if len(named) == 0 {
			problems.Add(diag.Errorf(diag.Place{}, "--benchspec %s holds no benchmark", dir).
				WithHint("name a folder with a %s, a folder of such folders, or a tree with %s", ManifestName, TreeDir))
		}
		found = append(found, named...)
	}
	return lastOfEachFolder(found), problems
}

// lastOfEachFolder keeps a folder that is reached twice from replacing itself.
func lastOfEachFolder(found []*Benchmark) []*Benchmark {
	last := map[string]*Benchmark{}
	for _, b := range found {
		last[b.Dir] = b
	}
	return slices.DeleteFunc(found, func(b *Benchmark) bool { return !b.Builtin && last[b.Dir] != b })
}

func benchmarksAt(dir string) ([]*Benchmark, error) {
	if filepath.Base(dir) == ManifestName {
		dir = filepath.Dir(dir)
	}
	if hasManifest(dir) {
		return []*Benchmark{onDisk(dir)}, nil
	}
	found, err := benchmarksIn(dir)
	if err != nil {
		return nil, err
	}
	inTree, err := benchmarksIn(filepath.Join(dir, TreeDir))
	if errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	return append(found, inTree...), err
}

func benchmarksIn(parent string) ([]*Benchmark, error) {
	entries, err := os.ReadDir(parent)
	var found []*Benchmark
	for _, entry := range entries {
		dir := filepath.Join(parent, entry.Name())
		if !entry.Type().IsRegular() && !strings.HasPrefix(entry.Name(), ".") && hasManifest(dir) {
			found = append(found, onDisk(dir))
		}
	}
	return found, err
}

// hasManifest counts one that can't be read, so that it is reported rather than passed over.
func hasManifest(dir string) bool {
	_, err := os.Lstat(filepath.Join(dir, ManifestName))
	return err == nil || errors.Is(err, fs.ErrPermission)
}

func onDisk(dir string) *Benchmark {
	absolute, err := filepath.Abs(dir)
	if err != nil {
		absolute = dir
	}
	return &Benchmark{
		Name: filepath.Base(absolute), Installed: true, Dir: absolute,
		At: diag.Place{File: filepath.Join(dir, ManifestName)}, home: folder{path: absolute},
	}
}

func (b *Benchmark) read() {
	var data []byte
	var err error
	if b.Builtin {
		data, err = fs.ReadFile(b.home.embedded, path.Join(b.home.path, ManifestName))
	} else {
		data, err = textfile.ReadBytes(b.At.File)
	}
	if err != nil {
		b.Problems.Add(diag.Errorf(b.At, "%v", err))
		b.settleSuites()
		return
	}
	b.parse(textfile.Decode(data))
}

// Parse reads text as though it were the manifest in dir. Its errors are in the benchmark's Problems.
func Parse(dir, text string) *Benchmark {
	b := onDisk(dir)
	b.parse(text)
	return b
}
