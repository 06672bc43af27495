package spectree

import (
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/runhpc/runhpc/benchspec"
	"github.com/runhpc/runhpc/internal/testenv"
	"github.com/runhpc/runhpc/internal/textfile"
)

func samples(t *testing.T, pattern string, count int) []string {
	t.Helper()
	found, _ := filepath.Glob(testenv.Shared(t, "results", "zaratan-small-workdirs", pattern))
	if len(found) != count {
		t.Fatalf("%d of %s, want %d", len(found), pattern, count)
	}
	return found
}

func read(t *testing.T, file string) string {
	t.Helper()
	text, err := textfile.Read(file)
	must(t, err)
	return text
}

// commandsFor lays a recipe out with the compilers and flags of the config that made the samples.
func commandsFor(r recipe) []string {
	compiler := map[benchspec.Language]string{benchspec.C: "mpiicc", benchspec.CXX: "mpiicpc", benchspec.Fortran: "mpiifort"}
	tuning := map[benchspec.Language]string{benchspec.C: "-lm", benchspec.CXX: "-std=c++14", benchspec.Fortran: "-fno-stack-protector -ffree-line-length-none"}
	own := map[benchspec.Language]string{benchspec.C: r.flags.C, benchspec.CXX: r.flags.CXX, benchspec.Fortran: r.flags.Fortran}
	const optimize, macros = "-Ofast -march=native", "-DSPEC -DNDEBUG"
	var commands []string
	add := func(words ...string) {
		commands = append(commands, strings.Join(strings.Fields(strings.Join(words, " ")), " "))
	}
	link := []string{compiler[r.language], optimize, tuning[r.language]}
	for _, source := range r.sources {
		unit, _ := benchspec.UnitOf(source)
		base, defines := strings.TrimSuffix(source, path.Ext(source)), macros
		if unit.Preprocess {
			base, defines = base+".fppized", ""
			add("specpp", macros, r.flags.Preprocessor, source, "-o", base+".f90")
			source = base + ".f90"
		}
		add(compiler[unit.Language], "-c -o", base+".o", defines, r.flags.All, own[unit.Language], optimize, tuning[unit.Language], source)
		link = append(link, base+".o")
	}
	if r.math {
		link = append(link, "-lm")
	}
	add(append(link, "-o", r.exe)...)
	return commands
}

func TestMakefilesGiveTheCommandsThatRan(t *testing.T) {
	for _, log := range samples(t, "*/build/*/make.out", 6) {
		file := filepath.Join(filepath.Dir(log), makefileName)
		r, err := readMakefile(file, read(t, file))
		must(t, err)
		ran := map[string]bool{}
		for line := range strings.Lines(read(t, log)) {
			words := strings.Fields(line)
			if len(words) > 1 && path.Base(words[0]) == "specperl" {
				ran[strings.Join(append([]string{"specpp"}, words[2:]...), " ")] = true
			} else if strings.HasPrefix(line, "mpii") {
				ran[strings.Join(words, " ")] = true
			}
		}
		var unmatched []string
		for _, command := range commandsFor(r) {
			if !ran[command] {
				unmatched = append(unmatched, command)
			}
			delete(ran, command)
		}
		// Two of pot3d's specpp lines are garbled in the log.
		garbled := r.exe == "pot3d" && len(unmatched) <= 2 && len(ran) <= 2 &&
			!slices.ContainsFunc(unmatched, func(command string) bool { return !strings.HasPrefix(command, "specpp") })
		if len(unmatched)+len(ran) > 0 && !garbled {
			t.Errorf("%s:\nonly ours: %.400q\nonly theirs: %.400q", r.exe, unmatched, slices.Collect(maps.Keys(ran)))
		}
	}
}

func TestCommandFilesGiveArgumentsAndTolerances(t *testing.T) {
	dirs := samples(t, "*/run/*", 3)
	for i, want := range []struct{ exe, args, stdout, stderr, compared string }{
		{"lbm", "", "lbm.out", "lbm.err", "lbm.out"},
		{"soma", "-r 42 -t 400 --npoly=25000000 --gen-state-file", "soma.out", "soma.err", "stateR42time400Npoly25000000.txt"},
		{"sweep", "--niterations 80 --ncell_x 128 --ncell_y 64 --ncell_z 64 --ne 64 --na 32 --nblock_z 8 --nthread_e 1", "sweep_1.out", "sweep_1.err", "sweep_1.out"},
	} {
		r, err := readRun(dirs[i], want.exe)
		must(t, err)
		comparison := benchspec.Comparison{File: want.compared, Tolerance: benchspec.Tolerance{Abs: 4e-7, Rel: 0.006}}
		if strings.Join(r.args, " ") != want.args || r.redirections != (redirections{"", want.stdout, want.stderr}) ||
			r.ranks != 256 || r.threads != 1 || len(r.checks) != 1 || r.checks[0].Comparison != comparison {
			t.Errorf("%+v", r)
		}
		// One folder can't tell whether "--nthread_e 1" is the thread count.
		if _, err := argumentTemplates([]run{r}); (err != nil) != (want.exe == "sweep") {
			t.Errorf("%s: %v", want.exe, err)
		}
	}
}

func TestIncompleteBenchmarksAreRefusedByName(t *testing.T) {
	top := t.TempDir()
	must(t, os.Mkdir(filepath.Join(top, "benchspec"), 0o755))
	must(t, os.Symlink(samples(t, ".", 1)[0], filepath.Join(top, benchspec.TreeDir)))
	manifests, problems := Import(top)
	if len(manifests) != 0 || len(problems) != 9 {
		t.Fatal(manifests, problems)
	}
	for i, dir := range samples(t, "6*", 9) {
		if !strings.HasPrefix(problems[i].Message, filepath.Base(dir)+" is not imported") {
			t.Error(problems[i])
		}
	}
	if needs, strange := readDeps(read(t, samples(t, "*/build/*/"+depsName, 1)[0]), []string{"lbm.c"}); len(needs) > 0 || strange != 0 {
		t.Error(needs, strange)
	}
}

const sampleDeps = `# rules
a.fppized.o: a.F90 a.h \
	d/b.fppized.o
$(addsuffix $(OBJ), $(basename d/b.fppized.f90)): d/b.F90 $(addsuffix $(OBJ),$(basename c.c)) a.F90
export X
`

func TestDeps(t *testing.T) {
	needs, strange := readDeps(sampleDeps, []string{"a.F90", "d/b.F90", "c.c"})
	if diff := cmp.Diff(map[string][]string{"a.F90": {"d/b.F90"}, "d/b.F90": {"c.c"}}, needs); diff != "" || strange != 5 {
		t.Error(diff, strange)
	}
}

var launches = map[string]string{
	"-o o -e e -i in srun --ntasks=4 ../r/x_base.l 'a b' \"c\"d ;":    "a b|cd <in >o",
	"-E F '() {\n-o it'\\''s\n}'\ndate; $RUN -n 4 ./x_peak.l 2 <i >o": "2 <i >o",
	"-o o sh -c '../r/x_base.l 2' x":                                  "does not plainly run",
	"../r/x_base.l; ../r/x_base.l":                                    "does not plainly run",
	"../r/x_base.l *.in":                                              "shell has expanded",
	"../r/x_base.l 2>&1":                                              "redirection",
	"-Z ../r/x_base.l":                                                "option -Z",
	"-E TOKEN 'secret\n../r/x_base.l":                                 "inside a quoted value",
	strings.Repeat("(", 40<<10):                                       "limit",
}

func TestLaunches(t *testing.T) {
	for text, want := range launches {
		r, err := readLaunch("f", text, "x")
		got := strings.Join(r.args, "|") + " <" + r.stdin + " >" + r.stdout
		if err == nil && (got != want || r.ranks != 4) || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%.50q: %s, %d ranks, %v", text, got, r.ranks, err)
		}
	}
}

func TestSpecdiffOptions(t *testing.T) {
	checks, err := readChecks("f", "-k specdiff -m -l -1 --abstol 0 --cw -o -O -s 2 --skipreltol 3 -i /t/out/d/f d/f")
	must(t, err)
	want := benchspec.Tolerance{FloatCompare: true, CollapseWhite: true, Skip: 2, SkipRel: 3, IgnoreCase: true}
	if checks[0] != (check{benchspec.Comparison{File: "d/f", Tolerance: want}, "/t/out"}) {
		t.Errorf("%+v", checks)
	}
}

func TestArgumentTemplates(t *testing.T) {
	at := func(ranks, threads int, args string) run {
		return run{ranks: ranks, threads: threads, args: strings.Fields(args)}
	}
	for want, runs := range map[string][]run{
		"-t{threads} 1 {ranks}x{threads} 4": {at(4, 1, "-t1 1 4x1 4"), at(6, 3, "-t3 1 6x3 4")},
		"{threads}":                         {at(4, 2, "2"), at(4, 3, "3")},
		"count of ranks":                    {at(4, 2, "4"), at(4, 3, "4")},
		"may or may not be":                 {at(0, 2, "7")},
		"threads or of ranks":               {at(2, 2, "2"), at(3, 3, "3")},
		"not as the count":                  {at(4, 2, "fast"), at(6, 3, "slow")},
		"number of arguments":               {at(4, 2, "a"), at(6, 3, "a b")},
	} {
		args, err := argumentTemplates(runs)
		if err == nil && strings.Join(args, " ") != want || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%q, %v; want %s", args, err, want)
		}
	}
}

func FuzzReaders(f *testing.F) {
	for text := range launches {
		f.Add(text[:min(len(text), 200)])
	}
	f.Add(sampleDeps)
	f.Add("SOURCES= a.c \\\n\t a.c\nEXEBASE=x\nBENCHLANG=C\nsrcalt = a,b")
	f.Add("-k -o f.cmp specperl specdiff -m -l 10 --abstol 4e-07 /t/f f")
	f.Fuzz(func(t *testing.T, text string) {
		readDeps(text, []string{"a.F90", "c.c"})
		if r, err := readMakefile("f", text); err == nil && r.exe == "" {
			t.Error("a recipe with no executable")
		}
		if checks, err := readChecks("f", text); err == nil && len(checks) == 0 {
			t.Error("a workload with no check")
		}
		if r, err := readLaunch("f", text, "x"); err == nil {
			if args, err := argumentTemplates([]run{r}); err == nil && !slices.Equal(args, r.args) {
				t.Errorf("one folder turned %q into %q", r.args, args)
			}
		}
	})
}
