package spectree

import (
	"iter"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/runhpc/runhpc/benchspec"
	"github.com/runhpc/runhpc/internal/diag"
)

const (
	makefileName = "Makefile.spec"
	depsName     = "Makefile.deps"
)

// makeLines yields a makefile's lines by number, continuations joined, without blank lines and comments.
func makeLines(text string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		var parts []string
		for i, line := range strings.Split(text+"\n", "\n") {
			line, continued := strings.CutSuffix(line, `\`)
			if parts = append(parts, strings.TrimSpace(line)); continued {
				continue
			}
			if joined := strings.Join(parts, " "); joined != "" && joined[0] != '#' && !yield(i+2-len(parts), joined) {
				return
			}
			parts = parts[:0]
		}
	}
}

// A recipe is what one Makefile.spec says about building its benchmark.
type recipe struct {
	exe      string
	language benchspec.Language
	sources  []string
	math     bool
	flags    benchspec.Flags
	// srcalts were applied to the folder, whose sources came from sourceDir.
	srcalts   []string
	sourceDir string
}

type assignment struct {
	value string
	at    diag.Place
}

func readMakefile(file, text string) (recipe, error) {
	variables := map[string]assignment{}
	for number, line := range makeLines(text) {
		if name, value, ok := strings.Cut(line, "="); ok {
			variables[strings.TrimSpace(name)] = assignment{strings.TrimSpace(value), diag.Place{File: file, Line: number}}
		}
	}
	if err := checkVariables(file, variables); err != nil {
		return recipe{}, err
	}
	value := func(name string) string { return variables[name].value }
	r := recipe{
		exe: value("EXEBASE"), language: benchspec.Language(value("BENCHLANG")),
		math: value("NEED_MATH") != "", sourceDir: value("srcsource"),
		srcalts: strings.Fields(strings.ReplaceAll(value("srcalt"), ",", " ")),
		flags: benchspec.Flags{
			All: ownFlags(value("BENCH_FLAGS")), C: ownFlags(value("BENCH_CFLAGS")), CXX: ownFlags(value("BENCH_CXXFLAGS")),
			Fortran: ownFlags(value("BENCH_FFLAGS")), Preprocessor: ownFlags(value("BENCH_FPPFLAGS")),
		},
	}
	listed := map[string]bool{}
	for source := range strings.FieldsSeq(value("SOURCES")) {
		if source = path.Clean(source); !listed[source] {
			listed[source] = true
			r.sources = append(r.sources, source)
		}
	}
	return r, nil
}

func checkVariables(file string, variables map[string]assignment) error {
	required := []string{"SOURCES", "EXEBASE", "BENCHLANG"}
	for _, name := range required {
		if variables[name].value == "" {
			return diag.Errorf(diag.Place{File: file}, "the makefile has no %s", name).WithHint(regenerate)
		}
	}
	understood := append([]string{"BENCH_FLAGS", "BENCH_CFLAGS", "BENCH_CXXFLAGS", "BENCH_FFLAGS", "BENCH_FPPFLAGS"}, required...)
	for _, name := range slices.Sorted(maps.Keys(variables)) {
		v := variables[name]
		isBenchmarks := strings.HasPrefix(name, "BENCH_") || strings.HasPrefix(name, "SOURCES_") || name == "USE_SPACK"
		switch isUnderstood := slices.Contains(understood, name); {
		case isUnderstood && strings.ContainsAny(v.value, "$#"):
			return diag.Errorf(v.at, "%s has a value that only make can work out", name)
		case !isUnderstood && isBenchmarks && v.value != "":
			return diag.Errorf(v.at, "what %s does is not known", name)
		}
	}
	return nil
}

// ownFlags drops the macros of the parallel model, which each run adds for its own model.
func ownFlags(flags string) string {
	models := []string{"-DSPEC_OPENMP", "-DSPEC_OPENACC", "-DSPEC_OPENMP_TARGET"}
	return strings.Join(slices.DeleteFunc(strings.Fields(flags), func(flag string) bool { return slices.Contains(models, flag) }), " ")
}

// readDeps gives, for each source, the sources whose objects its own object
// depends on. It also gives the first line that is no such rule, or 0.
func readDeps(text string, sources []string) (needs map[string][]string, strangeLine int) {
	byStem := map[string]string{}
	for _, source := range sources {
		byStem[stem(source)] = source
	}
	needs = map[string][]string{}
	for number, line := range makeLines(text) {
		left, right, isRule := strings.Cut(line, ":")
		targets := objectsIn(left, byStem)
		if (!isRule || len(targets) != 1) && strangeLine == 0 {
			strangeLine = number
		}
		if len(targets) == 1 {
			others := slices.DeleteFunc(objectsIn(right, byStem), func(source string) bool { return source == targets[0] })
			needs[targets[0]] = append(needs[targets[0]], others...)
		}
	}
	maps.DeleteFunc(needs, func(_ string, others []string) bool { return len(others) == 0 })
	return needs, strangeLine
}

// objectsIn finds the sources of the objects in a list. An object is NAME.o,
// NAME$(OBJ), or what $(addsuffix $(OBJ),$(basename SOURCE)) makes.
func objectsIn(list string, byStem map[string]string) []string {
	words := strings.Fields(strings.NewReplacer("$(OBJ)", ".o", "$(basename", " $ ", "(", " ", ")", " ) ", ",", " ").Replace(list))
	var sources []string
	inBasename := false
	for _, word := range words {
		if word == "$" || word == ")" {
			inBasename = word == "$"
		} else if source, ok := byStem[stem(word)]; ok && (inBasename || path.Ext(word) == ".o") {
			sources = append(sources, source)
		}
	}
	return sources
}

func stem(name string) string {
	return strings.TrimSuffix(strings.TrimSuffix(name, path.Ext(name)), ".fppized")
}
