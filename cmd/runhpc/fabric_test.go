package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/runhpc/runhpc/harness/result"
	"github.com/runhpc/runhpc/internal/testenv"
	"github.com/runhpc/runhpc/output/rsf"
)

// fabricRun runs the program in dir, off the network, with a config of this text.
func fabricRun(t *testing.T, dir, config string, args ...string) (printed string, status int) {
	t.Helper()
	if err := os.WriteFile(filepath.Join(dir, "fabric.cfg"), []byte(config), 0o666); err != nil {
		t.Fatal(err)
	}
	cmd := exec.CommandContext(t.Context(), filepath.Join(testdata(), "bin", "loopback"),
		append([]string{"runhpc", "-c", "fabric.cfg", "--size", "test", "--iterations", "1"}, args...)...)
	cmd.Dir, cmd.Env = dir, testEnviron(dir)
	text, err := cmd.CombinedOutput()
	if cmd.ProcessState == nil {
		t.Fatal(err)
	}
	return string(text), cmd.ProcessState.ExitCode()
}

// lastTable reads a program's own output by the place of each column, independently of the manifest's headings.
func lastTable(t *testing.T, path string, column int) []result.Point {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	var points []result.Point
	for line := range strings.Lines(string(text)) {
		cells := strings.Fields(line)
		if len(cells) > 0 && strings.HasSuffix(cells[0], "bytes") {
			points = nil
		}
		if len(cells) >= column {
			size, notSize := strconv.ParseInt(cells[0], 10, 64)
			if value, err := strconv.ParseFloat(cells[column-1], 64); notSize == nil && err == nil {
				points = append(points, result.Point{Size: size, Value: value})
			}
		}
	}
	return points
}

// wantRawNumbers holds the raw file to the programs' output. columns gives, by benchmark, the place of each metric.
func wantRawNumbers(t *testing.T, dir string, columns map[string]map[string]int) {
	t.Helper()
	r, err := rsf.Load(filepath.Join(dir, "runhpc-work", "result", "fabric.001.test.rsf"))
	if err != nil {
		t.Fatal(err)
	}
	if len(r.Benchmarks) != len(columns) || !r.Validity().Correct() {
		t.Fatalf("%d benchmarks ran, want %d; failures: %q", len(r.Benchmarks), len(columns), r.Validity().Failures)
	}
	for _, b := range r.Benchmarks {
		outputs, _ := filepath.Glob(filepath.Join(dir, "runhpc-work", "benchspec", "HPC", b.Name, "run", "*.0000", "*.out"))
		want, got := map[string][]result.Point{}, map[string][]result.Point{}
		for name, column := range columns[b.Name] {
			if want[name] = lastTable(t, outputs[0], column); len(want[name]) < 9 {
				t.Errorf("%s has only %d rows", outputs[0], len(want[name]))
			}
		}
		for _, metric := range b.Iterations[0].Metrics {
			got[metric.Name] = metric.Points
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%s (-printed +reported):\n%s", b.Name, diff)
		}
	}
}

const openMPIFabric = "CC = mpicc.openmpi\nOPTIMIZE = -O2\nARMCI_LIBS = -larmci-openmpi\nranks = 3\nsubmit = mpirun.openmpi -np $ranks $command\n"

func needARMCI(t *testing.T) {
	t.Helper()
	testenv.Need(t, "mpicc.openmpi", "mpirun.openmpi", "make")
	if _, err := os.Stat("/usr/include/armci.h"); err != nil && testenv.Strict() {
		t.Fatal(err)
	} else if err != nil {
		t.Skip("ARMCI-MPI is not installed")
	}
}

func TestFabricOwnPrograms(t *testing.T) {
	t.Parallel()
	needARMCI(t)
	dir := t.TempDir()
	printed, status := fabricRun(t, dir, openMPIFabric, "--ranks", "1", "armci_flood")
	if _, err := os.Stat(filepath.Join(dir, "runhpc-work")); status != 2 || err == nil || !strings.Contains(printed, "needs at least 2 ranks") {
		t.Fatalf("one rank was not refused beforehand; status %d:\n%s", status, printed)
	}
	if printed, status = fabricRun(t, dir, openMPIFabric, "fabric", "^imb"); status != 0 {
		t.Fatalf("status %d:\n%s", status, printed)
	}
	wantRawNumbers(t, dir, map[string]map[string]int{"armci_flood": {"bandwidth": 4}, "mpi_pingpong": {"latency": 3, "bandwidth": 4}})
}

// A library that loses the last byte of some messages must fail both programs.
func TestFabricNoticesLostBytes(t *testing.T) {
	t.Parallel()
	needARMCI(t)
	dir := t.TempDir()
	lossy := `#include <mpi.h>
#include <armci.h>
#define ARMCI_NbPut(from, to, n, rank, handle) ARMCI_NbPut(from, to, (n) - ((n) == 64), rank, handle)
#define MPI_Send(from, n, type, rank, tag, comm) MPI_Send(from, (n) - ((n) == 64), type, rank, tag, comm)
`
	if err := os.WriteFile(filepath.Join(dir, "lossy.h"), []byte(lossy), 0o666); err != nil {
		t.Fatal(err)
	}
	printed, status := fabricRun(t, dir, openMPIFabric+"PORTABILITY = -include "+dir+"/lossy.h\n", "-I", "armci_flood", "mpi_pingpong")
	for _, want := range []string{"FAILED: 48 wrong bytes after puts of 64 bytes", "FAILED: the message of 64 bytes came back changed"} {
		if status != 1 || !strings.Contains(printed, want) {
			t.Errorf("status %d, want 1 and %q in:\n%s", status, want, printed)
		}
	}
}

func TestFabricIntelMPIBenchmarks(t *testing.T) {
	t.Parallel()
	prefix := os.Getenv("RUNHPC_TEST_IMPI")
	if reason := "RUNHPC_TEST_IMPI does not name a prefix with bin/mpiexec and bin/IMB-*"; prefix == "" && testenv.Strict() {
		t.Fatal(reason)
	} else if prefix == "" {
		t.Skip(reason)
	}
	dir := t.TempDir()
	config := fmt.Sprintf("ranks = 2\nenv_vars = yes\nENV_I_MPI_FABRICS = shm\nimb:\nprogram_path = %[1]s\nsubmit = %[1]s/bin/mpiexec -n $ranks $command\n", prefix)
	// The runtime package has neither of these two programs.
	if printed, status := fabricRun(t, dir, config, "imb", "^imb_ext_put", "^imb_io_write"); status != 0 {
		t.Fatalf("status %d:\n%s", status, printed)
	}
	pair, collective := map[string]int{"latency": 3, "bandwidth": 4}, map[string]int{"time": 4, "average_time": 5}
	wantRawNumbers(t, dir, map[string]map[string]int{
		"imb_pingpong": pair, "imb_p2p": pair, "imb_rma_put": pair,
		"imb_allreduce": collective, "imb_alltoall": collective, "imb_bcast": collective,
		"imb_nbc_allreduce": {"time": 4, "overlap": 6}, "imb_mt_pingpong": {"latency": 5, "bandwidth": 6},
	})
}
