package rsf_test

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/runhpc/runhpc/flags"
	"github.com/runhpc/runhpc/harness/result"
	"github.com/runhpc/runhpc/internal/testenv"
	"github.com/runhpc/runhpc/output/rsf"
)

// golden is never regenerated: it is the promise that version 1 keeps opening.
const golden = "testdata/version1.rsf"

const toyFlags = `<?xml version="1.0"?>
<flagsdescription><filename>toy</filename><title>Toy flags</title>
<flag name="mpicc" class="compiler" regexp="mpicc">The C compiler.</flag>
<flag name="O" class="optimization" regexp="-O\d">Optimizes.</flag>
</flagsdescription>
`

// ourRun is what the golden file holds.
func ourRun() *result.Result {
	benchmark := func(name string, tune result.Tune, optimize string, reference float64, seconds ...float64) result.Benchmark {
		b := result.Benchmark{
			Name: name, Tune: tune, Language: "C", Model: "MPI", Ranks: 4, Threads: 2, RanksConfirmed: true, UsedSubmit: true, Reference: reference,
			Settings: []result.Setting{{Name: "OPTIMIZE", Value: optimize}, {Name: "submit", Value: "mpirun -np $ranks $command"}},
			Build: result.Build{ExeHash: "e3b0c442", CompilerVersion: "toycc 1.0\nNo warranty.\n", Steps: []flags.Step{{
				Name: "COMP", Command: "mpicc -c " + optimize + " <source>",
				Variables: []flags.Variable{{Role: "C", Name: "CC", Value: "mpicc"}, {Role: "O", Name: "OPTIMIZE", Value: optimize}},
			}}},
		}
		for _, s := range seconds {
			b.Iterations = append(b.Iterations, result.Iteration{Status: result.Success, Seconds: s, RanksSeen: 4, Timer: &result.Timer{Init: 0.25, Core: s - 1, Resid: 0.25, Total: s - 0.5}})
		}
		return b
	}
	r := &result.Result{
		Suite: result.Suite{Name: "toys", Metric: "toys", Members: []string{"901.sum", "902.ping"}, Hash: "5f1d2c"},
		Size:  "ref", Label: "gcc", Tunes: []result.Tune{result.Base, result.Peak}, Number: 7,
		Started: time.Date(2026, 3, 4, 5, 6, 7, 8000, time.FixedZone("", 2*3600)), Tool: "runhpc 0.1.0",
		Invocation: []string{"runhpc", "--comment", "rack 4", "toys"},
		Options:    result.Options{Reportable: true, Table: true, Iterations: 2},
		Benchmarks: []result.Benchmark{
			benchmark("901.sum", result.Base, "-O2", 20, 10, 9.5), benchmark("902.ping", result.Base, "-O2", 1000, 120.5, 125),
			benchmark("901.sum", result.Peak, "-O3", 20, 7.75, 8), benchmark("902.ping", result.Peak, "-O3", 1000, 100, 99),
		},
		Description: result.Description{
			Fields: []result.Field{
				{Name: "node_compute_count", Lines: []string{"2"}},
				{Name: "node_compute_hw_memory", Lines: []string{"64 GB"}, Detected: true},
				{Name: "node_compute_purpose", Lines: []string{"compute"}},
				{Name: "system_name", Lines: []string{"Toy cluster", "rack 4"}},
				{Name: "tester", Lines: []string{"Café Lab"}},
			},
			Notes: []result.Notes{{Section: "submit", Lines: []string{" mpirun -np $ranks $command"}}, {Lines: []string{"First", "", "Third"}}},
		},
		Config:     result.Config{Text: "# Invocation command line:\nranks = 4\n", Overlay: "threads = 2\n", Macros: []result.Setting{{Name: "host_cores", Value: "8"}}},
		FlagsFiles: []flags.File{{Name: "toy.xml", Text: toyFlags}},
		Host:       "n1", Allocation: result.Allocation{Scheduler: "slurm", JobID: "42", Nodes: []string{"n1", "n2"}},
		Environment: []result.Setting{{Name: "OMP_PLACES", Value: "cores"}},
	}
	for i, latency := range []float64{1.25, 1.5} {
		r.Benchmarks[1].Iterations[i].Metrics = []result.Metric{
			{Name: "latency", Unit: "us", Points: []result.Point{{Size: 0, Value: latency}, {Size: 1024, Value: 2 * latency}}},
			{Name: "bandwidth", Unit: "MB/s", HigherIsBetter: true, Value: 9000 / latency},
		}
	}
	return r
}

type fataler interface {
	Helper()
	Fatal(...any)
}

func write(t fataler, r *result.Result) []byte {
	t.Helper()
	var out bytes.Buffer
	if err := rsf.Write(&out, r); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

func read(t fataler, data []byte) *result.Result {
	t.Helper()
	r, err := rsf.Read("test.rsf", data)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func contents(t fataler, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// replace changes the first occurrence, which must exist.
func replace(t fataler, data []byte, old, replacement string) []byte {
	t.Helper()
	if !bytes.Contains(data, []byte(old)) {
		t.Fatal("the file lacks ", old)
	}
	return bytes.Replace(data, []byte(old), []byte(replacement), 1)
}

func differences(want, got *result.Result) string {
	return cmp.Diff(want, got, cmpopts.EquateEmpty(), cmpopts.IgnoreFields(result.Result{}, "Origin"))
}

// eachSample runs a subtest for each real file that matches.
func eachSample(t *testing.T, pattern string, test func(t *testing.T, path string)) {
	paths, _ := filepath.Glob(testenv.Shared(t, "results", pattern))
	if len(paths) == 0 {
		t.Fatal("no sample matches ", pattern)
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) { test(t, path) })
	}
}
