package published

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/runhpc/runhpc/cfgparse"
	"github.com/runhpc/runhpc/cfgparse/option"
	"github.com/runhpc/runhpc/flags"
	"github.com/runhpc/runhpc/harness/result"
	"github.com/runhpc/runhpc/internal/testenv"
	"github.com/runhpc/runhpc/internal/textfile"
)

func recovered(t testing.TB, invocation, text string) Run {
	t.Helper()
	line, err := ParseInvocation("runhpc " + invocation)
	if err != nil {
		t.Fatal(err)
	}
	return Run{Config: result.Config{Text: text}, Line: line}
}

var stripCases = []struct{ name, text, want string }{
	{"fields, notes and comments", "# Acme\ntester = Acme\n  notes_plat_5 = # Acme\nhw_model += Acme\nCC = cc # Acme\n", "\n\n\n\nCC = cc \n"},
	{"a note that looks like a marker", "notes0=Acme:\ndefault=base:\n", "\ndefault=base:\n"},
	{"values of several lines", "notes0 = a\\\nAcme\ntester = <<E\nAcme\n%if 1\nCC = Acme\n%endif\n E\nCC = cc\n", "\n\n\n\n%if 1\n\n%endif\n\nCC = cc\n"},
	{"text in another value", "submit = <<E\ntester=1 # x\nE\nA = \\# \\\ntester = 2\n", "submit = <<E\ntester=1 # x\nE\nA = \\# \\\ntester = 2\n"},
	{"a branch not taken", "%if 0\ntester = Acme\n%endif\n", "%if 0\n\n%endif\n"},
	{"macros of the description", "%ifndef %{a}\n%define a Acme\n%endif\n%define b %{a} Inc\ntester = %{b}\n", "%ifndef %{a}\n%define a\n%endif\n%define b\n"},
	{"a macro that a setting needs too", "%define n 4\nnode_a_count = %{n}\nranks = %{n}\n", "%define n 4\n\nranks = %{n}\n"},
	{"one needed under a built name", "%define f_x 4\nsw_other = %{f_x}\nA = %{f_%{cpu}}\n", "%define f_x 4\n\nA = %{f_%{cpu}}\n"},
	{"a field that a command needs", "node_a_count = 4\nsubmit = srun -N $[node_a_count] \\$node_a_count\n", "published_node_a_count = 4\nsubmit = srun -N $[published_node_a_count] \\$node_a_count\n"},
	{"local options", "output_root = /acme\nmailserver = acme\nscheduler_directive1 = -A acme\nnobuild = 1\nnodes = 2\n", "\n\n\n\nnodes = 2\n"},
	{"checksums", "CC = cc\n__HASH__\nopthash = Acme\n", "CC = cc\n"},
}

func TestStrip(t *testing.T) {
	for _, c := range stripCases {
		run := recovered(t, "", c.text)
		run.Strip("")
		if diff := cmp.Diff(c.want, run.Config.Text); diff != "" {
			t.Errorf("%s: %s", c.name, diff)
		}
	}
}

func TestTheLineKeepsOnlyWhatShapesTheRun(t *testing.T) {
	run := recovered(t, "-c /acme/a.cfg -S who=Acme -S gpu=Acme -S n=4 -S mine=$X --nobuild --nopower -a build --account Acme --ranks 4 -n 3 --tune base:peak tiny",
		"tester = %{who}\n%ifdef %{gpu}\nthreads = %{n}\n%endif\n")
	dropped := run.DropLocalOptions()
	stripped := run.Strip("A = %{mine}\n")
	demoted := run.YieldTo("%define n 2\n505.lbm_t:\nranks = 2\n")
	got := [][]string{dropped, stripped.Macros, {demoted}, run.Line.Args()}
	want := [][]string{{"--nobuild", "--action", "--account"}, {"who"}, {"ranks = 4\n"}, {"--iterations=3", "--tune=base,peak", "--define=gpu", "--define=mine=$X", "tiny"}}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestOnlyCountsAreReplayed(t *testing.T) {
	for ownShape, want := range map[bool]string{false: "--define=host_cores=64 --define=alloc_nodes=2 --define=ENV_NP=8", true: "--define=host_cores=64 --define=ENV_NP=8"} {
		var run Run
		for pair := range strings.FieldsSeq("host_cores=64 alloc_nodes=2 ENV_NP=8 host_root=1 host_has_mpicc=1 host_mpi=mpich ENV_HOME=/acme ENV_SLURM_JOB_ID=7") {
			name, value, _ := strings.Cut(pair, "=")
			run.Config.Macros = append(run.Config.Macros, result.Setting{Name: name, Value: value})
		}
		run.ReplayMacros(ownShape)
		if got := strings.Join(run.Line.Args(), " "); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestScripts(t *testing.T) {
	lines := strings.Split(`Started with:
  mpirun
  as usual
The script '../../bind.sh' is
  a
    b

Contents of two.sh:
#!/bin/sh
c
Contents of two.sh:
#!/bin/sh
d`, "\n")
	want := []Script{{"bind.sh", "#!/bin/bash\na\n  b\n"}, {"two.sh", "#!/bin/sh\nc\n"}, {"3-two.sh", "#!/bin/sh\nd\n"}}
	if diff := cmp.Diff(want, Scripts([]result.Notes{{Lines: lines}})); diff != "" {
		t.Error(diff)
	}
}

// settingsOf gives what runs, and says whether anything describes a system.
func settingsOf(text string, line option.Line) (settings []string, describes bool) {
	input := cfgparse.Input{Config: cfgparse.Source{Text: text}}
	for _, define := range line.Defines {
		input.Defines = append(input.Defines, cfgparse.Define(define))
	}
	config, _ := cfgparse.Load(input)
	for _, tune := range []string{"base", "peak"} {
		view := config.Resolve(cfgparse.Scope{Benchmark: "718.tealeaf_m", Tune: tune})
		for _, key := range slices.DeleteFunc(view.Keys(), isDescription) {
			settings = append(settings, key+"="+view.Text(key))
		}
		describes = describes || len(view.Fields())+len(view.Notes()) > 0
	}
	return settings, describes
}

func TestStrippingRealConfigsChangesNoSetting(t *testing.T) {
	for _, parts := range [][]string{{"seeds", "REPORTABLE.cfg"}, {"results", "hkust-small-omp-dell-r6625-amd9754-slurm-n16", "hpc2021_sml.009.small.cfg"}} {
		text, err := textfile.Read(testenv.Shared(t, parts...))
		if err != nil {
			t.Fatal(err)
		}
		run, err := FromConfig(text)
		before, described := settingsOf(text, run.Line)
		run.Strip("")
		after, describes := settingsOf(run.Config.Text, run.Line)
		if diff := cmp.Diff(before, after); err != nil || diff != "" || !described || describes {
			t.Errorf("%v: %v, %v, %v, %s", parts, err, described, describes, diff)
		}
	}
}

func FuzzRecover(f *testing.F) {
	for _, c := range stripCases {
		f.Add(c.text)
	}
	f.Add("# Invocation command line:\n# runhpc -S a=1 tiny\n# ---- runhpc overlay: a\nA = %{a}\n")
	f.Fuzz(func(t *testing.T, text string) {
		run, _ := FromConfig(text)
		run.DropLocalOptions()
		run.ReplayMacros(false)
		run.Strip(text)
		run.YieldTo(text)
		if lines := strings.Count(run.Config.Text, "\n"); lines > strings.Count(text, "\n")+1 {
			t.Errorf("it grew to %d lines", lines)
		}
		for _, script := range Scripts([]result.Notes{{Lines: strings.Split(text, "\n")}}) {
			if strings.ContainsRune(script.Name, '/') || strings.HasPrefix(script.Name, ".") {
				t.Errorf("a script is named %q", script.Name)
			}
		}
	})
}

func TestFlagsFilesGetPlainNamesOfTheirOwn(t *testing.T) {
	var run Run
	var got []string
	for _, name := range []string{"3-a.xml", "../../a.xml", "/etc/a", "..", `..\\published.cfg`} {
		got = append(got, run.AddFlagsFile(flags.File{Name: name}))
	}
	if diff := cmp.Diff([]string{"3-a.xml", "a.xml", "4-a.xml", "flags.xml", "published.cfg.xml"}, got); diff != "" {
		t.Error(diff)
	}
}
