package benchspec

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/runhpc/runhpc/internal/testenv"
)

func TestBuiltinBenchmarksAreComplete(t *testing.T) {
	l, problems := Load(t.TempDir(), nil)
	if _, ok := l.Suite("open"); !ok || len(problems) > 0 {
		t.Fatalf("open exists: %t\n%s", ok, allText(problems))
	}
	for _, b := range l.Benchmarks() {
		if !b.Builtin {
			continue
		}
		if _, err := b.Tree(nil); err != nil {
			t.Error(err)
		}
		for size, w := range b.Workloads {
			if _, err := b.Inputs(size); err != nil {
				t.Error(err)
			}
			for _, c := range w.Compare {
				if _, err := b.Expected(size, c.File); err != nil {
					t.Error(err)
				}
			}
		}
	}
}

func TestCatalogAgreesWithTheRecordedFacts(t *testing.T) {
	table, err := os.ReadFile(testenv.Shared(t, "spec", "catalog.tsv"))
	if err != nil {
		t.Fatal(err)
	}
	rows := strings.Split(strings.TrimSpace(string(table)), "\n")[1:]
	if got := len(specCatalog().benchmarks); got != len(rows) {
		t.Errorf("%d benchmarks, want %d", got, len(rows))
	}
	for _, row := range rows {
		cells := strings.Split(row, "\t")
		refTime, _ := strconv.ParseFloat(cells[5], 64)
		language := map[string]Language{"C": C, "C++14": CXX, "Fortran": Fortran}[strings.Fields(cells[3])[0]]
		b, ok := Cataloged(cells[1])
		if !ok || b.Installed || b.Number() != cells[0] || b.Suites[0] != cells[2] || b.Language != language || b.Exe != cells[7] || b.Workloads["ref"].RefTime != refTime {
			t.Errorf("%s: %+v", cells[1], b)
		}
	}
}

func TestWaysToNameAFolder(t *testing.T) {
	root := writeFiles(t, map[string]string{
		"one/a/benchmark.toml": toyManifest, "many/10.b/benchmark.toml": toyManifest, "many/9.c/benchmark.toml": toyManifest,
		"many/README": "", "many/common/x.h": "", "tree/benchspec/HPC/d/benchmark.toml": toyManifest,
	})
	t.Chdir(root)
	l, problems := load(embeddedSuite, "tree", []string{"one/a", "many", "tree", "one/a/benchmark.toml"})
	toys, _ := l.Suite("toys")
	if diff := cmp.Diff([]string{"9.c", "10.b", "a", "d"}, namesOf(toys.Members)); diff != "" || len(problems) > 0 {
		t.Error(diff, allText(problems))
	}
	if toys.Metric != "toys" || toys.SPEC || toys.Members[2].Dir != filepath.Join(root, "one/a") {
		t.Errorf("%+v", toys)
	}
	for _, dir := range []string{"absent", "many/common"} {
		if _, problems := load(embeddedSuite, ".", []string{dir}); !problems.HasErrors() {
			t.Errorf("--benchspec %s is no error", dir)
		}
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	l, problems := loadManifests(t, map[string]string{"toy": "\ufeff" + strings.ReplaceAll(strings.TrimSpace(toyManifest), "\n", "\r\n")})
	if b, _ := l.Lookup("toy"); len(problems) > 0 || b.Description != "Sums a series" {
		t.Error(allText(problems))
	}
}

func TestReplacing(t *testing.T) {
	l, problems := loadManifests(t, map[string]string{
		"505.lbm_t": toyManifest, "935.clouds": toyWith(`"toys"`, `"open"`), "pingpong": toyManifest,
		"mine": toyWith(`["toys"]`, "['toys']\nstands_in_for = 'lbm'"),
	})
	text := allText(problems)
	if len(problems) != 2 || !strings.Contains(text, "935.clouds replaces the built-in one\n") || !strings.Contains(text, "takes it out of fabric") {
		t.Error(text)
	}
	tiny, _ := l.Suite("tiny")
	if lbm := tiny.Members[0]; len(tiny.Members) != 9 || tiny.Metric != "hpc2021_tny" || !lbm.Installed || !lbm.SPEC {
		t.Errorf("%+v", tiny)
	}
	if standIn, ok := l.StandIn(tiny.Members[0]); !ok || standIn.Name != "mine" {
		t.Errorf("stand-in %+v", standIn)
	}
	if _, ok := l.StandIn(tiny.Members[1]); ok {
		t.Error("soma has a stand-in")
	}
}

func BenchmarkLoad(b *testing.B) {
	for _, count := range []int{0, 900} {
		files := map[string]string{}
		for i := range count {
			files[fmt.Sprintf("%s/%03d.toy/%s", TreeDir, i, ManifestName)] = toyManifest
		}
		top := writeFiles(b, files)
		b.Run(strconv.Itoa(count), func(b *testing.B) {
			for b.Loop() {
				Load(top, nil)
			}
		})
	}
}
