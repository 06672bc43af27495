package benchspec

import (
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/runhpc/runhpc/internal/diag"
	"github.com/runhpc/runhpc/internal/ordered"
)

const (
	// AltDir is the folder, among the sources, that holds a folder for each set of alternate sources.
	AltDir = "src.alt"
	// PatchIndex marks an alternate that SPEC ships as patches, which only its own tool can apply.
	PatchIndex = "srcalt.pm"
)

// A Tree is all that a build starts from.
type Tree struct {
	// Files are to be laid in the build folder. They are sorted by name.
	Files []File
	// Units are in an order in which they can be compiled.
	Units []Unit
	// Sources name the units in the manifest's order, which is the order of linking.
	Sources []string
}

// A Unit is a source that is compiled to one object.
type Unit struct {
	Source   string
	Language Language
	// Preprocess marks Fortran whose ending asks for the C preprocessor.
	Preprocess bool
	// Needs are the sources that must be compiled first.
	Needs []string
}

// UnitOf tells from its ending how a source is compiled.
func UnitOf(source string) (Unit, bool) {
	switch path.Ext(source) {
	case ".c":
		return Unit{Source: source, Language: C}, true
	case ".cpp", ".cc", ".cxx", ".c++", ".C":
		return Unit{Source: source, Language: CXX}, true
	case ".f", ".for", ".ftn", ".f77", ".f90", ".f95", ".f03", ".f08":
		return Unit{Source: source, Language: Fortran}, true
	case ".F", ".FOR", ".FTN", ".F77", ".F90", ".F95", ".F03", ".F08", ".fpp", ".FPP":
		return Unit{Source: source, Language: Fortran, Preprocess: true}, true
	}
	return Unit{Source: source}, false
}

// Tree lists the sources with the named alternates applied in turn. It is empty
// for a benchmark with an [Origin]. An error is a [diag.Diagnostic].
func (b *Benchmark) Tree(srcalts []string) (Tree, error) {
	if err := b.usable(); err != nil || b.Origin != nil {
		return Tree{}, err
	}
	files, err := b.sourceFiles(srcalts)
	if err != nil {
		return Tree{}, err
	}
	tree := Tree{Files: files.sorted()}
	for i, source := range b.Sources {
		source = path.Clean(source)
		if _, found := files[source]; !found {
			return Tree{}, b.missingSource(i, files)
		}
		tree.Sources = append(tree.Sources, source)
	}
	tree.Sources = ordered.Unique(tree.Sources)
	tree.Units, err = b.compileOrder(tree.Sources, files)
	return tree, err
}

func (b *Benchmark) missingSource(index int, files fileSet) diag.Diagnostic {
	problem := diag.Errorf(b.Place("sources", strconv.Itoa(index)), "%s has no source %s", b.Name, b.Sources[index])
	sources := slices.DeleteFunc(files.names(), func(name string) bool {
		_, isSource := UnitOf(name)
		return !isSource
	})
	if len(sources) == 0 {
		return problem.WithHint("there is no source in %s", b.sourceDirs()[0])
	}
	return problem.WithHint("%s", strings.TrimSpace(diag.DidYouMean(b.Sources[index], sources)+" there are "+listSome(sources)))
}

func (b *Benchmark) sourceDirs() []folder {
	if len(b.SourceDirs) == 0 {
		return []folder{b.home.sub("src")}
	}
	var dirs []folder
	for _, dir := range b.SourceDirs {
		dirs = append(dirs, b.home.sub(dir))
	}
	return dirs
}

// IsBuildProduct picks out, by its name in a source folder, what an earlier
// build by hand may have left. Make would take it for up to date, or for our makefile.
func IsBuildProduct(name string) bool {
	return slices.Contains([]string{"Makefile", "makefile", "GNUmakefile", "Makefile.spec", "Makefile.deps"}, name) ||
		slices.Contains([]string{".o", ".mod", ".smod"}, path.Ext(name)) || strings.Contains(name, ".fppized.")
}

func (b *Benchmark) sourceFiles(srcalts []string) (fileSet, error) {
	files := fileSet{}
	for i, dir := range b.sourceDirs() {
		if err := files.addFolder(dir, b.notASource(dir)); err != nil {
			return nil, diag.Errorf(b.Place("source_dirs", strconv.Itoa(i)), "can't read the sources of %s: %v", b.Name, err)
		}
	}
	if err := files.addMap(b.home, b.SourceFiles); err != nil {
		return nil, diag.Errorf(b.Place("source_files"), "can't read the sources of %s: %v", b.Name, err)
	}
	for _, name := range srcalts {
		if err := b.applyAlternate(files, name); err != nil {
			return nil, err
		}
	}
	return files, nil
}

func (b *Benchmark) notASource(dir folder) func(name string) bool {
	// With source_dirs = ["."], the folders that runs fill may lie among the sources.
	besideManifest := []string{ManifestName, "data", "build", "exe", "run"}
	return func(name string) bool {
		return name == AltDir || name == b.Exe && !dir.sub(name).isDir() || strings.HasPrefix(path.Base(name), ".") || IsBuildProduct(name) ||
			dir.path == b.home.path && slices.Contains(besideManifest, name)
	}
}

func (f folder) isDir() bool {
	info, err := f.stat()
	return err == nil && info.IsDir()
}

func (b *Benchmark) applyAlternate(files fileSet, name string) error {
	if listed, ok := b.SrcAlts[name]; ok {
		if err := files.addMap(b.home, listed); err != nil {
			return diag.Errorf(b.Place("srcalt", name), "can't read the srcalt %s of %s: %v", name, b.Name, err)
		}
		return nil
	}
	known := b.alternates()
	if !slices.Contains(known, name) {
		problem := diag.Errorf(b.At, "%s has no srcalt %q", b.Name, name)
		if len(known) == 0 {
			return problem.WithHint("it has none; a srcalt is a folder in %s", b.sourceDirs()[0].sub(AltDir))
		}
		return problem.WithHint("it has %s", listSome(known))
	}
	for _, dir := range b.sourceDirs() {
		alternate := dir.sub(AltDir).sub(name)
		if !alternate.isDir() {
			continue
		}
		if _, err := alternate.sub(PatchIndex).stat(); err == nil {
			return diag.Errorf(b.At, "the srcalt %s of %s holds patches that only SPEC's tool can apply", name, b.Name).
				WithHint("run runhpc import again, and follow what it says about this srcalt")
		}
		if err := files.addFolder(alternate, b.notASource(alternate)); err != nil {
			return diag.Errorf(b.At, "can't read the srcalt %s of %s: %v", name, b.Name, err)
		}
	}
	return nil
}

// alternates lists the names that srcalt can have.
func (b *Benchmark) alternates() []string {
	if !b.Installed {
		return nil
	}
	names := slices.Collect(maps.Keys(b.SrcAlts))
	for _, dir := range b.sourceDirs() {
		entries, _ := dir.sub(AltDir).entries() // Most benchmarks have no such folder.
		for _, entry := range entries {
			if dir.sub(AltDir).sub(entry.Name()).isDir() {
				names = append(names, entry.Name())
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}
