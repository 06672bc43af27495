package plan

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/runhpc/runhpc/benchspec"
	"github.com/runhpc/runhpc/cfgparse"
	"github.com/runhpc/runhpc/internal/diag"
)

// preview plans a config for some words, on a machine that has nothing.
func preview(t *testing.T, config string, standIns bool, words ...string) (*Plan, diag.List) {
	t.Helper()
	library, problems := benchspec.Load(t.TempDir(), nil)
	loaded, faults := cfgparse.Load(cfgparse.Input{
		Config: cfgparse.Source{Name: "c.cfg", Text: config}, Sets: library.Sets, Names: func([]string) cfgparse.Namer { return library },
	})
	selections, unknown := library.Select(words)
	if problems.Add(append(faults, unknown...)...); problems.HasErrors() {
		t.Fatal(problems)
	}
	return Make(Input{
		Config: loaded, Library: library, Selections: selections, StandIns: standIns, Preview: true,
		Host: Host{Top: "/top", Environ: []string{"ROOT=/env", "LIBS=-lstray"}, Exists: func(string) bool { return false }},
	})
}

func commands(b *Build) []string {
	var lines []string
	for _, rule := range b.Rules {
		lines = append(lines, b.Command(rule))
	}
	return lines
}

func TestVariablesComeInSPECsOrder(t *testing.T) {
	var config strings.Builder
	for name := range strings.FieldsSeq(`CC OPTIMIZE COPTIMIZE PORTABILITY CPORTABILITY EXTRA_CFLAGS EXTRA_OPTIMIZE EXTRA_COPTIMIZE EXTRA_PORTABILITY
		EXTRA_CPORTABILITY LDFLAGS LDCFLAGS EXTRA_LDFLAGS LDOPTIMIZE LDPORTABILITY LIBS OS_LIBS EXTRA_LIBS EXTRA_CLIBS LDOPTIONS CFLAGS FOPTIMIZE`) {
		config.WriteString(name + " = " + name + "\n")
	}
	p, _ := preview(t, config.String()+"pmodel = tgt\n", false, "505")
	want := []string{
		"CC -c -o <source>.o -DSPEC -DNDEBUG <benchmark-flags> OPTIMIZE COPTIMIZE PORTABILITY CPORTABILITY -DSPEC_OPENMP_TARGET " +
			"EXTRA_CFLAGS EXTRA_OPTIMIZE EXTRA_COPTIMIZE EXTRA_PORTABILITY EXTRA_CPORTABILITY <source>",
		"CC LDFLAGS LDCFLAGS EXTRA_LDFLAGS OPTIMIZE COPTIMIZE LDOPTIMIZE PORTABILITY CPORTABILITY LDPORTABILITY EXTRA_OPTIMIZE EXTRA_COPTIMIZE " +
			"<source>.o LIBS OS_LIBS -lm EXTRA_LIBS EXTRA_CLIBS LDOPTIONS -o lbm",
	}
	if diff := cmp.Diff(want, commands(p.Builds[0])); diff != "" {
		t.Error(diff)
	}
}

func TestMakeSyntaxInFlags(t *testing.T) {
	for setting, want := range map[string]string{
		"":                                  "cc <source>.o -lm -o lbm",
		"EXTRA_LIBS = -L$(ROOT) $(LIBS)":    "cc <source>.o -lm -L/env -lstray -o lbm",
		"ROOT = /cfg\nLIBS = -L${ROOT}":     "cc <source>.o -L/cfg -lm -o lbm",
		"LDFLAGS = -Wl,-rpath,'$$ORIGIN'":   "cc -Wl,-rpath,'$ORIGIN' <source>.o -lm -o lbm",
		"CLD = ld\nMATHLIBOPT = -limf":      "ld <source>.o -limf -o lbm",
		"LDFLAGS = -Wl,-Map=$(EXEBASE).map": "cc -Wl,-Map=lbm.map <source>.o -lm -o lbm",
	} {
		p, _ := preview(t, setting+"\n", false, "505")
		if got := commands(p.Builds[0])[1]; got != want {
			t.Errorf("%q links with %q, not %q", setting, got, want)
		}
	}
}

func TestSubmit(t *testing.T) {
	const command = "../DIR/lbm_base.none <arguments>"
	for _, c := range []struct {
		config, launch string
		confirmed      bool
	}{
		{"", command, true},
		{"ranks = 4\nsubmit = mpirun -np $ranks $command", "mpirun -np 4 " + command, true},
		{"ranks = 4\nsubmit = srun --ntasks=4 $command", "srun --ntasks=4 " + command, true},
		{"ranks = 4\nsubmit = mpirun -np 2 $command", "mpirun -np 2 " + command, false},
		{"ranks = 4\nsubmit = nice -n 4 srun $command", "nice -n 4 srun " + command, false},
		{"ranks = 4\nN = --count $[ranks]\nsubmit = go $N $command", "go --count 4 " + command, true},
		{"ranks = 4\nsubmit = echo $ranks; $command", "echo 4; " + command, false},
		{"submit0 = ulimit -s unlimited\nsubmit1 = $command $iter", "ulimit -s unlimited; " + command + " 2", true},
		{"submit = <<E\n# why\nwatch &\n$command\nE", "# why\nwatch &\n" + command, true},
		{"submit = mpirun $command\nuse_submit_for_speed = no", command, true},
	} {
		p, _ := preview(t, c.config+"\n", false, "505")
		group := p.Groups[0]
		launch, confirmed := group.Jobs[0].Launch.Fill(Late{Folder: "DIR", Iteration: 2}), group.Result.Benchmarks[0].RanksConfirmed
		if launch != c.launch || confirmed != c.confirmed {
			t.Errorf("%q gives %q, confirmed %v", c.config, launch, confirmed)
		}
	}
}

func TestErrors(t *testing.T) {
	for config, want := range map[string]string{
		"makeflags = -j 4 OPTIMIZE=-O0":                        "behind the report's back",
		"rebuild = 1\nnobuild = 1":                             "nobuild contradicts rebuild (c.cfg:1)",
		"size = huge":                                          `has no workload "huge"`,
		"flagsurl = " + strings.Repeat("f,", maxListed+1):      "more than the limit",
		"label = .":                                            "label",
		"reportable = 1\nenv_vars = 1\n513.soma_t:\nENV_A = 1": "base must use one ENV_A",
		"reportable = 1\nsubmit = go $opt $command\nopt = a\n513.soma_t:\nopt = b": "base must use one submit",
		"reportable = 1\n513.soma_t:\nCC = icc":                                    "base must use one CC",
		"reportable = 1\n513.soma_t:\npmodel = OMP":                                "base must use one pmodel",
		"reportable = 1\n519.clvleaf_t:\nLIBS = -lx":                               "base must use one LIBS",
		// Each language has its own flags, and portability flags are free.
		"reportable = 1\n532.sph_exa_t:\nOPTIMIZE = -O1\n513.soma_t:\nCPORTABILITY = -DX": "",
		"reportable = 1\nsubmit = $command 2> $benchmark.log":                             "",
		"action = build\nranks = %{unknown}":                                              "",
	} {
		_, problems := preview(t, config+"\n", false, "tiny")
		var errors []string
		for _, d := range problems {
			if d.Severity == diag.Error {
				errors = append(errors, d.Message)
			}
		}
		if got := strings.Join(errors, "\n"); !strings.Contains(got, want) || want == "" && got != "" {
			t.Errorf("%q gives %q, not %q", config, got, want)
		}
	}
}

func TestJobBudget(t *testing.T) {
	for flags, want := range map[string]int{"": 1, "-j 40": 40, "-j8 -k": 8, "--jobs=3": 3, "-j": unlimitedJobs} {
		if p, _ := preview(t, "makeflags = "+flags+"\n", false, "505"); p.BuildJobs != want || strings.Contains(p.Builds[0].MakeFlags, "j") {
			t.Errorf("%q gives %d jobs, and leaves %q", flags, p.BuildJobs, p.Builds[0].MakeFlags)
		}
	}
}

func TestStandInsTakeSPECsSettingsButNotItsName(t *testing.T) {
	p, problems := preview(t, "medium:\nthreads = 3\n718.tealeaf_m:\nOPTIMIZE = -Otea\nsrcalt = fast\n918.heat:\nOPTIMIZE = -Oheat\n", true, "medium")
	r := p.Groups[0].Result
	heat := r.Benchmarks[1]
	if heat.Name != "918.heat" || heat.StandsInFor != "718.tealeaf_m" || heat.Threads != 3 || p.Builds[1].Values["OPTIMIZE"] != "-Otea" {
		t.Errorf("got %+v", heat)
	}
	if r.Suite.SPEC || r.Suite.Metric != "open_6of9" || r.Suite.StandsInFor != "medium" || problems.HasErrors() {
		t.Errorf("got %+v, %v", r.Suite, problems)
	}
	if _, problems := preview(t, "ranks = 1000000\nsubmit = go $ranks $command\n", true, "705"); !problems.HasErrors() {
		t.Error("more ranks than the workload allows were accepted")
	}
}

func TestWrap(t *testing.T) {
	for line, want := range map[string][]string{
		"short":                 {"short"},
		" one two three four":   {" one two", " ..three", " ..four"},
		"a averyverylongword b": {"a averyverylongword b"},
	} {
		if diff := cmp.Diff(want, wrap(line, 10, "..")); diff != "" {
			t.Error(diff)
		}
	}
}
