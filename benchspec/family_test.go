package benchspec

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/runhpc/runhpc/internal/diag"
	"github.com/runhpc/runhpc/internal/testenv"
	"github.com/runhpc/runhpc/internal/textfile"
)

func TestMarkers(t *testing.T) {
	l, _ := loadManifests(t, nil)
	// The first marker is the one that is resolved.
	for _, c := range []struct {
		markers, flag, family, canonical string
		severity                         diag.Severity
	}{
		{"default", "", SPEChpc, "default", ""},
		{"medium large", "", SPEChpc, "medium", ""},
		{"open_c", "", SPEChpc, "open_c", ""},
		{"lbm_t", "", SPEChpc, "505.lbm_t", diag.Warning},
		{"lbm", "", SPEChpc, "", diag.Error},
		{"505.lmb_t", "", SPEChpc, "", diag.Error},
		{"599.nosuch_t medium", "", SPEChpc, "", diag.Error},
		{"505.lbm_r tiny", "", SPEChpc, "", diag.Error},
		{"intrate fprate 513.soma_t", "", SPEChpc, "", diag.Error},
		{"intrate", "hpc2021", SPEChpc, "", diag.Error},
		{"medium 121.pop2", "", "mpi2007", "medium", ""},
		{"fprate_mixed_cpp", "", "cpu2017", "fprate_mixed_cpp", ""},
		{"513.hmmer_r 505.mcf_r", "", "cpu2017", "513.hmmer_r", diag.Warning},
		{"710.omnetpp_r intrate", "", "cpu2026", "710.omnetpp_r", diag.Warning},
		{"nosuch", "CPU2006", "cpu2006", "nosuch", diag.Warning},
	} {
		markers := strings.Fields(c.markers)
		product, err := l.ForMarkers(markers, c.flag)
		if err != nil {
			t.Fatal(err)
		}
		canonical, problem := product.Marker(markers[0])
		if problem == nil {
			problem = &diag.Diagnostic{}
		}
		if product.Family() != c.family || (product == l) != (c.family == SPEChpc) || canonical != c.canonical || problem.Severity != c.severity {
			t.Errorf("%s: %s, %q, %v", c.markers, product.Family(), canonical, problem)
		}
	}
	_, err := l.ForMarkers(nil, "cpu95")
	wantError(t, err, "cpu2017")
}

func TestAuxiliarySets(t *testing.T) {
	l, _ := loadManifests(t, nil)
	cpu, _ := l.ForMarkers(nil, "cpu2017")
	want := []string{"specrate", "serial", "pure_fortran", "intrate_pure_fortran", "intrate_any_fortran", "cpu", "any_fortran", "intrate"}
	if diff := cmp.Diff(want, cpu.Sets("548.exchange2_r")); diff != "" || len(cpu.Benchmarks()) != 47 {
		t.Error(diff, len(cpu.Benchmarks()))
	}
	if got := selected(cpu, "specrate"); got != "intrate[*] fprate[*]" {
		t.Error(got)
	}
	if diff := cmp.Diff([]string{"open"}, l.Sets("905.lattice")); diff != "" {
		t.Error(diff)
	}
}

var (
	markerLine  = regexp.MustCompile(`(?m)^\s*([\w., -]+)(=[\w.,-]+){0,3}:\s*(#.*)?$`)
	includeLine = regexp.MustCompile(`(?m)^\s*include:\s*(\S+)`)
)

// markersOf reads every branch of a config, and the files beside it that it includes.
func markersOf(path string) (names []string) {
	text, _ := textfile.Read(path)
	for _, m := range markerLine.FindAllStringSubmatch(text, -1) {
		names = append(names, strings.Fields(strings.ReplaceAll(m[1], ",", " "))...)
	}
	for _, m := range includeLine.FindAllStringSubmatch(text, -1) {
		names = append(names, markersOf(filepath.Join(filepath.Dir(path), m[1]))...)
	}
	return slices.DeleteFunc(names, func(name string) bool { return name == "default" || strings.HasPrefix(name, "notes") })
}

func TestRealConfigsFindTheirFamily(t *testing.T) {
	index, err := os.ReadFile(testenv.Shared(t, "configs", "INDEX.tsv"))
	if err != nil {
		t.Fatal(err)
	}
	l, _ := loadManifests(t, nil)
	for _, row := range strings.Split(strings.TrimSpace(string(index)), "\n")[1:] {
		cells := strings.Split(row, "\t")
		file, want, markers := cells[0], cells[1], markersOf(testenv.Shared(t, "configs", cells[0]))
		switch {
		case len(markers) == 0:
			want = SPEChpc
		case want == "accel2023" && slices.Contains(markers, "557.pcsp"):
			want = "accel" // Drafts of ACCEL 2023 still use the names of its forerunner.
		}
		product, _ := l.ForMarkers(markers, "")
		if product.Family() != want {
			t.Errorf("%s: family %s, want %s", file, product.Family(), want)
		}
		for _, marker := range markers {
			if _, problem := product.Marker(marker); problem != nil && problem.Severity == diag.Error {
				t.Errorf("%s: %v", file, problem)
			}
		}
	}
}
