package spectree

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/runhpc/runhpc/benchspec"
	"github.com/runhpc/runhpc/internal/testenv"
)

// copyTree returns the top of a copy of the synthetic tree, and makes its folder of benchmarks the current one.
func copyTree(t *testing.T) string {
	t.Helper()
	top := filepath.Join(t.TempDir(), "a tree")
	must(t, os.CopyFS(top, os.DirFS(filepath.Join(testenv.Root(), "testdata", "spectree"))))
	t.Chdir(filepath.Join(top, benchspec.TreeDir))
	return top
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

const tealeafManifest = heading + `description = "High energy physics"
exe = "tealeaf"
language = "C"
math = true
source_dirs = ["src"]
sources = ["main.c", "sum/series.c"]
suites = ["medium"]

[flags]
c = "-Isum"

[workload]
[workload.ref]
args = ["200", "--threads={threads}"]
output_dirs = ["data/ref/output"]
reftime = 10.0
stderr = "tealeaf.err"
stdout = "tealeaf.out"

[[workload.ref.compare]]
abstol = 1e-09
file = "tealeaf.out"
reltol = 1e-06
[workload.ref.input_files]
"power.in" = "../705.lbm_m/data/all/input/power.in"
`

func TestImport(t *testing.T) {
	top := copyTree(t)
	manifests, problems := Import(top)
	if len(manifests) != 6 || len(problems) > 0 {
		t.Fatal(problems)
	}
	if diff := cmp.Diff(tealeafManifest, manifests[1].Text); diff != "" {
		t.Error(diff)
	}
	for _, m := range manifests {
		must(t, os.WriteFile(m.Path, []byte(m.Text), 0o644))
	}
	library, problems := benchspec.Load(top, nil)
	if selections, _ := library.Select([]string{"all"}); problems.HasErrors() || len(selections) != 1 || selections[0].Suite.Name != "medium" {
		t.Fatal(selections, problems)
	}

	lbm, _ := library.Lookup("705.lbm_m")
	tree, err := lbm.Tree([]string{"backward"})
	must(t, err)
	if patched, _ := fs.ReadFile(tree.Files[1].FS, tree.Files[1].Path); len(tree.Files) != 3 || !strings.Contains(string(patched), "backward") || len(lbm.Workloads) != 2 {
		t.Errorf("%+v", tree)
	}
	clvleaf, _ := library.Lookup("719.clvleaf_m")
	if *clvleaf.Math || len(clvleaf.Needs["main.F90"]) != 1 || clvleaf.Preprocessor[1] != filepath.Join(top, "bin/harness/specpp") {
		t.Errorf("%+v", clvleaf.Manifest)
	}
	if hpgmg, _ := library.Lookup("734.hpgmgfv_m"); hpgmg.Workloads["ref"].Stdout != "hpgmgfv.out" || hpgmg.SourceDirs[0] != "../718.tealeaf_m/src" {
		t.Errorf("%+v", hpgmg.Manifest)
	}
}

func TestRefusals(t *testing.T) {
	testenv.Need(t, "sh", "sed")
	const prelude = `cd 718.tealeaf_m
build=build/build_base_import_a.0000 a=run/run_base_ref_import_a.0000 b=run/run_base_ref_import_b.0000
edit() { s=$1; shift; for f; do sed "$s" "$f" > new && mv new "$f"; done; }
`
	for _, c := range []struct{ damage, want string }{
		{"rm -r $b", "may or may not be the count of threads"},
		{"touch $b/.runhpc", "may or may not be the count of threads"},
		{"rm -r run", "no run folder"},
		{"rm -r build", "no build folder"},
		{"rm run/*/compare.cmd", "compare.cmd"},
		{"rm data/ref/reftime", "reftime"},
		{"rm data/ref/output/*", "expected output is missing"},
		{"echo 3 > $b/power.in", "inputs differ"},
		{"echo ./gen > $a/inputgen.cmd", "made by a program"},
		{"touch $a/speccmds.out $b/speccmds.out $a/extra", "may be an input"},
		{"edit s/threads=3/threads=6/ $b/speccmds.cmd", "not as the count"},
		{"edit 's/ 200/ $N/' run/*/speccmds.cmd", "once the shell has expanded it"},
		{"edit '$p' run/*/speccmds.cmd", "has 2 commands"},
		{"edit s/1e-06/0.5/ $b/compare.cmd", "tolerances differ"},
		{"edit s/--reltol/--newtol/ run/*/compare.cmd", "--newtol"},
		{"edit s/BENCH_CFLAGS/BENCH_LIBS/ $build/Makefile.spec", "BENCH_LIBS"},
		{"edit s/main.c/gone.c/ $build/Makefile.spec", "no source gone.c"},
		{"cp -R $build ${build}1; edit s/-Isum/-I./ $build/Makefile.spec", "sources or flags differ"},
	} {
		top := copyTree(t)
		must(t, exec.Command("sh", "-ec", prelude+c.damage).Run())
		manifests, problems := Import(top)
		if len(manifests) != 5 || len(problems) != 1 || !problems.HasErrors() ||
			!strings.HasPrefix(problems[0].Message, "718.tealeaf_m is not imported") || !strings.Contains(problems[0].Message, c.want) {
			t.Errorf("%s: %d manifests, %v", c.damage, len(manifests), problems)
		}
	}
}

func TestWarnings(t *testing.T) {
	top := copyTree(t)
	must(t, os.RemoveAll("705.lbm_m/build/build_base_import_backward.0000"))
	must(t, os.WriteFile("728.pot3d_m/build/build_base_import_a.0000/c/unpacked.h", nil, 0o644))
	must(t, os.WriteFile("728.pot3d_m/run/run_base_ref_import_a.0000/unpacked.in", nil, 0o644))
	manifests, problems := Import(top)
	if problems.HasErrors() || len(problems) != 3 || strings.Count(manifests[3].Text, "import_a.0000/") != 2 {
		t.Fatal(problems, manifests)
	}
	for i, want := range []string{"srcalt backward of 705.lbm_m is not imported", "c/unpacked.h from this build folder", "unpacked.in from this run folder"} {
		if !strings.Contains(problems[i].Message, want) {
			t.Error(problems[i])
		}
	}
}

func TestATreeWithNothingGenerated(t *testing.T) {
	top := t.TempDir()
	if _, problems := Import(top); !problems.HasErrors() {
		t.Error("an empty folder was taken for a tree")
	}
	must(t, os.MkdirAll(filepath.Join(top, benchspec.TreeDir, "505.lbm_t"), 0o755))
	if _, problems := Import(top); !problems.HasErrors() || !strings.Contains(problems[0].Message, "505.lbm_t") {
		t.Error(problems)
	}
}

// The script is run against a stand-in for SPEC's tool, which prints its config's first line and its arguments.
func TestScript(t *testing.T) {
	testenv.Need(t, "sh")
	top := copyTree(t)
	t.Setenv("TMPDIR", t.TempDir())
	must(t, os.WriteFile(filepath.Join(top, "shrc"), nil, 0o644))
	must(t, os.WriteFile(filepath.Join(top, "bin", "runhpc"), []byte("#!/bin/sh\nhead -n 1 \"$2\"\nshift 2\necho \"$@\"\n"), 0o755))
	output, err := exec.Command("sh", "-c", Script(top)).CombinedOutput()
	must(t, err)
	for _, want := range []string{"label = import_%{name}\n--fake --loose", "--threads 3 all\n", "name=backward --define benchmark=705.lbm_m --action buildsetup 705.lbm_m\n"} {
		if !strings.Contains(string(output), want) {
			t.Errorf("no %q in\n%s", want, output)
		}
	}
}
