package benchspec

import (
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/runhpc/runhpc/internal/diag"
)

// A validator adds to a benchmark's Problems all that is wrong with its manifest. It opens no file.
type validator struct {
	*Benchmark
	locator *locator
}

func (v *validator) full() bool { return len(v.Problems) >= maxProblems }

// A reported problem is no error to be handled; it is returned only so that its Hint can be set.
type reported diag.Diagnostic

func (v *validator) fail(at key, format string, args ...any) *reported {
	if v.full() {
		return new(reported)
	}
	if v.locator == nil {
		v.locator = newLocator(v.At.File, v.text)
	}
	v.Problems.Add(diag.Errorf(v.locator.place(at), format, args...))
	return (*reported)(&v.Problems[len(v.Problems)-1])
}

func (v *validator) missing(name, example string) {
	v.fail(key{name}, "the manifest gives no %s", name).Hint = "add " + example
}

func (v *validator) manifest() {
	v.names()
	switch v.Language {
	case C, CXX, Fortran:
	case "":
		// An installed program needs none, and a config may still point it at sources.
		if v.Origin == nil || v.Origin.Source != "" {
			v.missing("language", `language = "C", "CXX" or "F"`)
		}
		v.Language = C
	default:
		v.fail(key{"language"}, "unknown language %q", v.Language).Hint = `write "C", "CXX" for C++, or "F" for Fortran`
	}
	if v.Origin != nil {
		v.origin()
	} else {
		v.sources()
	}
	v.optional()
	v.flags()
	if len(v.Workloads) == 0 {
		v.missing("workload", "a [workload.ref] table")
	}
	for _, size := range slices.Sorted(maps.Keys(v.Workloads)) {
		v.workload(size)
	}
}

// isName allows what is safe as a file's name, in a section marker, and to make and the shell.
func isName(name, alsoAllowed string) bool {
	isOdd := func(r rune) bool {
		return r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' && !strings.ContainsRune(alsoAllowed, r)
	}
	return name != "" && name[0] != '.' && name[0] != '-' && !strings.ContainsFunc(name, isOdd)
}

func isReserved(name string) bool { return name == "default" || name == "all" }

func (v *validator) names() {
	if _, isSuite := specCatalog().metrics[v.Name]; isSuite || isReserved(v.Name) || !isName(v.Name, ".-") {
		v.fail(nil, "a benchmark can't be called %q", v.Name).Hint = "rename its folder, using letters, digits, _, - and ."
	}
	if _, isSPEC := Cataloged(v.Name); len(v.Suites) == 0 && !isSPEC {
		v.missing("suites", `suites = ["mine"]`)
	}
	for i, suite := range v.Suites {
		if problem := v.suiteProblem(suite); problem != "" {
			v.fail(key{"suites", strconv.Itoa(i)}, "%s", problem)
		}
	}
	if len(v.Sets) > 0 && len(v.Suites) > 1 {
		v.fail(key{"sets"}, "a set is a part of one suite, but the benchmark is in %d", len(v.Suites))
	}
	for i, set := range v.Sets {
		if _, isSPEC := specCatalog().metrics[set]; isSPEC || v.suiteProblem(set) != "" || slices.Contains(v.Suites, set) {
			v.fail(key{"sets", strconv.Itoa(i)}, "a set can't be called %q", set).Hint = "name it as you would a suite, but differently from each"
		}
	}
	switch {
	case v.Exe == "":
		v.missing("exe", `exe = "NAME"`)
	case !isName(v.Exe, ".-+"):
		v.fail(key{"exe"}, "an executable can't be called %q", v.Exe).Hint = "use letters, digits, _, +, - and ."
	case v.Exe == "build" || v.Exe == "clean" || strings.HasPrefix(v.Exe, "Makefile"):
		v.fail(key{"exe"}, "an executable can't be called %q", v.Exe).Hint = "the build folder's makefile uses that name"
	}
	if v.StandsInFor != "" {
		v.standsInFor()
	}
}

func (b *Benchmark) suiteProblem(suite string) string {
	if _, isSPEC := specCatalog().metrics[suite]; isSPEC {
		if spec, ok := Cataloged(b.Name); !ok || spec.Suites[0] != suite {
			return fmt.Sprintf("%s is SPEC's suite, and %s is not one of its benchmarks", suite, b.Name)
		}
		return ""
	}
	lower := strings.ToLower(suite)
	switch {
	case isReserved(suite) || strings.HasPrefix(lower, SPEChpc) || strings.HasPrefix(lower, "spechpc"):
		return fmt.Sprintf("the name %q is reserved, so a suite can't have it", suite)
	case !isName(suite, "-") || !unicode.IsLetter(rune(suite[0])):
		return fmt.Sprintf("a suite's name is a letter and then letters, digits, _ and -, not %q", suite)
	}
	return ""
}

func (v *validator) standsInFor() {
	var codes []string
	for _, spec := range specCatalog().benchmarks {
		codes = append(codes, spec.code())
	}
	if !slices.Contains(codes, v.StandsInFor) {
		slices.Sort(codes)
		v.fail(key{"stands_in_for"}, "SPEChpc has no code %q", v.StandsInFor).Hint = "its codes are " + strings.Join(slices.Compact(codes), ", ")
	}
}

func (v *validator) sources() {
	if len(v.Sources) == 0 {
		v.missing("sources", `sources = ["main.c"], or an [origin] table`)
	}
	listed := map[string]bool{}
	objects := map[string]string{}
	for i, source := range v.Sources {
		at := key{"sources", strconv.Itoa(i)}
		source = path.Clean(source)
		listed[source] = true
		unit, known := UnitOf(source)
		object := strings.TrimSuffix(source, path.Ext(source))
		if unit.Preprocess && len(v.Preprocessor) > 0 {
			object += ".fppized"
		}
		switch other := objects[object]; {
		case !filepath.IsLocal(source):
			v.fail(at, "the source %q is outside the source folder", source).Hint = "add its folder to source_dirs, and name it from there"
		case !isName(source, "./-+"):
			v.fail(at, "make can't take a source called %q", source).Hint = "name each file, using letters, digits, _, +, - and ."
		case !known:
			v.fail(at, "%s is not C, C++ or Fortran by its ending", source).Hint = "headers need not be listed: the whole source folder is copied"
		case other != "" && other != source:
			v.fail(at, "%s and %s would compile to the same object file", other, source).Hint = "rename one"
		}
		objects[object] = source
	}
	for _, source := range slices.Sorted(maps.Keys(v.Needs)) {
		for _, name := range append([]string{source}, v.Needs[source]...) {
			if !listed[path.Clean(name)] {
				v.fail(key{"needs", source}, "%s is not one of the sources", name)
			}
		}
	}
	v.fileMap(key{"source_files"}, v.SourceFiles)
	for _, name := range slices.Sorted(maps.Keys(v.SrcAlts)) {
		v.fileMap(key{"srcalt", name}, v.SrcAlts[name])
	}
}

func (v *validator) flags() {
	f := v.Flags
	for _, flags := range [][2]string{{"all", f.All}, {"c", f.C}, {"cxx", f.CXX}, {"fortran", f.Fortran}, {"fpp", f.Preprocessor}, {"libs", f.Libs}} {
		if strings.ContainsAny(flags[1], "\n\r\x00") {
			v.fail(key{"flags", flags[0]}, "flags must be on one line").Hint = "end each line of a long string with a backslash"
		}
	}
}

func (v *validator) fileMap(at key, files FileMap) {
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if name == "" {
			v.fail(at, "a file has no name")
		}
		v.localFile(at.with(name), name)
	}
}

// localFile checks the name, if one is given, of a file in a build or run folder.
func (v *validator) localFile(at key, name string) {
	if name != "" && (!filepath.IsLocal(name) || path.Clean(name) == "." || strings.ContainsFunc(name, unicode.IsControl)) {
		v.fail(at, "%q is not a file inside the working folder", name).Hint = "give a relative name without .."
	}
}
