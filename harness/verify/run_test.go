package verify

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/BurntSushi/toml"
	"github.com/google/go-cmp/cmp"

	"github.com/runhpc/runhpc/benchspec"
	"github.com/runhpc/runhpc/harness/result"
	"github.com/runhpc/runhpc/internal/testenv"
)

type files = map[string]string

// newCheck sets up a run of 2 ranks whose standard output is "out", where "sum 2.000" is expected.
func newCheck(t testing.TB, manifest string, outputs files) Check {
	t.Helper()
	c := Check{Dir: t.TempDir(), Stdout: "out", Ranks: 2, DiffLines: 10}
	if meta, err := toml.Decode(manifest, &c.Checks); err != nil || len(meta.Undecoded()) > 0 {
		t.Fatal(err, meta.Undecoded())
	}
	c.Expected = func(name string) (benchspec.File, error) {
		return benchspec.File{FS: fstest.MapFS{"out": {Data: []byte("sum 2.000\n")}}, Path: name}, nil
	}
	for name, text := range outputs {
		if err := os.WriteFile(filepath.Join(c.Dir, name), []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	return c
}

const (
	compareOut = `compare = [{file = "out", abstol = 4e-7, reltol = 0.006}]`
	oneMetric  = `metric = [{name = "speed", unit = "m/s", pattern = 'speed (\S+)', min = 2.0}]`
	oneTable   = `table = [{start = '^# go', until = '^# other', end = '^done', last_size = 8, column = [{name = "bw", unit = "MB/s", index = 2}]}]`
	fullTable  = "# go\nsize bw\n1 0.5\nwarning\n8 40\n\n16 things\ndone\n"
)

var runs = []struct {
	manifest string
	outputs  files
	status   result.Status
	cause    string
}{
	{compareOut, files{"out": "sum 2.001\n"}, "S", ""},
	{compareOut, files{"out": "sum 2.100\n"}, "VE", "out, line 1: expected 2.000, got 2.100; with abstol=4e-07, reltol=0.006; abstol=0.1 or reltol=0.05 would pass"},
	{compareOut, files{"out": ""}, "VE", "'out' is empty"},
	{compareOut, nil, "VE", "'out' is missing"},
	{`compare = [{file = "x"}]`, files{"x": "1"}, "VE", "can't read the expected output for 'x'"},
	{`compare = [{file = "../x"}]`, nil, "VE", "not a file name inside the run folder"},
	{compareOut, files{"out": "sum 2\n", timesFile: "Verification: FAILED\n"}, "VE", "own verification failed"},
	{compareOut, files{"out": "sum 1\nsum 1\n", timesFile: "Ranks: 1\n"}, "RE", "saw 1 rank, not the 2 asked for; the usual cause is a mismatched launcher"},
	{`ranks = {pattern = 'np=(\d+)'}`, files{"out": "np=1\n", timesFile: "Ranks: 2\n"}, "RE", "saw 1 rank"},
	{`ranks = {pattern = 'np=(\d+)'}`, files{"out": "np=1\nnp=2\n"}, "S", ""},
	{`ranks = {pattern = 'np=(\d+)'}`, files{"out": "hello\n"}, "VE", "does not give the rank count"},
	{`require = [{pattern = '^ok$'}]`, files{"out": "ok\r\n"}, "S", ""},
	{`require = [{pattern = 'ok$'}]`, files{"out": strings.Repeat("x", 3*maxLineLength+50) + "ok"}, "S", ""},
	{`require = [{pattern = '^ok$'}]`, files{"out": "not ok\n"}, "VE", "no line that matches the required '^ok$'"},
	{`require = [{pattern = '('}]`, files{"out": "x\n"}, "VE", "manifest is faulty"},
	{"require = [{pattern = 'ok'}]\nforbid = [{pattern = 'ERR'}]", files{"out": "a\nERR 5\n"}, "VE", `out, line 2: "ERR 5" matches the forbidden`},
	{"require = [{pattern = 'ok'}]\nforbid = [{file = 'err', pattern = '.'}]", files{"out": "ok\n", "err": ""}, "S", ""},
	{`forbid = [{pattern = 'ERR'}]`, files{"out": ""}, "VE", "'out' is empty"},
	{oneMetric, files{"out": "speed 1\nspeed 2.0D+00\n"}, "S", ""},
	{oneMetric, files{"out": "speed 1.5\n"}, "VE", "speed is 1.5 m/s, but the benchmark requires >= 2"},
	{oneMetric, files{"out": "speed nan\n"}, "VE", `"nan" is not a usable number`},
	{`metric = [{name = "speed", pattern = 'speed'}]`, files{"out": "speed\n"}, "VE", "needs parentheses"},
	{oneTable, files{"out": fullTable}, "S", ""},
	{oneTable, files{"out": "hello\n"}, "VE", "has no table"},
	{oneTable, files{"out": "# go\ndone\n"}, "VE", "no rows"},
	{oneTable, files{"out": "# go\n# other\n8 1\ndone\n"}, "VE", "no rows"},
	{oneTable, files{"out": "# go\n4 1\ndone\n"}, "VE", "stops at size 4, before 8"},
	{oneTable, files{"out": "# go\n8 1\n"}, "VE", "no line after the table matches '^done'"},
	{oneTable, files{"out": fullTable + "# go\n8 1\n"}, "VE", "no line after the table"},
	{oneTable, files{"out": "# go\n8 1"}, "VE", "cut short in line 2"},
	{oneTable, files{"out": "# go\n8 time-out.; Time limit\ndone\n"}, "VE", `no bw for size 8, in line 2: "8 time-out.; Time limit"`},
	{oneTable, files{"out": "# go\n8 1\n8 2\ndone\n"}, "VE", "size 8 twice"},
	{oneTable, files{"out": "# go\n8 1\n\nwarning\n16 2\ndone\n"}, "VE", "goes on after a blank line, in line 5"},
	{oneTable, files{"out": "# go\n8 1\n\n1 5\n16 2\ndone\n"}, "S", ""},
	{oneTable, files{"out": "# go\n8 1\n\n# other\n16 2\ndone\n"}, "S", ""},
	{oneTable, files{"out": "# go\n8 1\n4K 2\ndone\n"}, "VE", "size is not a whole number"},
	{oneTable, files{"out": "# go\n8 1\ntotal 2\n12:00 warning\ndone\n"}, "S", ""},
	{oneTable, files{"out": "# go\n8 1,234.5\ndone\n"}, "VE", "a comma in it"},
	{oneTable, files{"out": "# go\n8,192 1\ndone\n"}, "VE", "a comma in it"},
	{oneTable, files{"out": "# go\n4,1,2\n8, 1, 2\ndone\n"}, "S", ""},
	{oneTable, files{"out": "# go\n4 1\n8 8 1\ndone\n"}, "VE", "3 cells where the first row has 2"},
	{`table = [{column = [{name = "t", heading = "Min"}]}]`, files{"out": "Size Avg Time Min Time Max Time\n8 2 1 3\n"}, "VE", "7 headings over the 4 cells"},
	{`table = [{column = [{name = "bw", heading = "MB/s"}]}]`, files{"out": "size GB/s\n1 2\n"}, "VE", "no column headed 'MB/s'"},
	{`table = [{column = [{name = "bw", heading = "MB/s", min = 5.0, at = 2}]}]`, files{"out": "# size MB/s\n1 2\n2 5\n"}, "S", ""},
	{`table = [{column = [{name = "bw", index = 2, max = 4.0}]}]`, files{"out": "1 2\n2 5\n"}, "VE", "bw is 5 at size 2"},
}

func TestRun(t *testing.T) {
	for _, c := range runs {
		got := Run(newCheck(t, c.manifest, c.outputs))
		if got.Status != c.status || c.cause != "" && !strings.Contains(got.Errors[0], c.cause) {
			t.Errorf("%s on %.60q: %s %q, want %s %q", c.manifest, c.outputs, got.Status, got.Errors, c.status, c.cause)
		}
	}
}

func TestMiscompareLeavesItsAccount(t *testing.T) {
	c := newCheck(t, compareOut, files{"out": "sum 3\n"})
	got, path := Run(c), filepath.Join(c.Dir, "out.mis")
	if text, _ := os.ReadFile(path); !strings.HasPrefix(string(text), "0001: sum 2.000\n      sum 3\n") {
		t.Errorf("out.mis holds %q", text)
	}
	want := []string{"*** Miscompare of out, see " + path, "comparing 'out' with abstol=4e-07, reltol=0.006"}
	if diff := cmp.Diff(want, slices.Concat(got.Errors[1:], got.Compared)); diff != "" {
		t.Error(diff)
	}
}

func TestOutputs(t *testing.T) {
	c := newCheck(t, `compare = [{}, {file = "a"}, {file = "/etc/x"}]
		require = [{file = "b"}, {}]
		forbid = [{file = "c"}, {file = "../up"}, {file = "."}]
		ranks = {file = "d"}
		metric = [{file = "e"}]
		table = [{file = "f"}]`, nil)
	want := []string{"a", "a.mis", "b", "c", "d", "e", "f", "out", "out.mis", timesFile}
	if diff := cmp.Diff(want, Outputs(c.Checks, "out")); diff != "" {
		t.Error(diff)
	}
}

func TestLimits(t *testing.T) {
	for _, c := range []struct{ metric, text, want string }{
		{"bw", ">= 40 at 8, >0.1 at 1", ""},
		{"bw", "<= 40", ""},
		{"bw", "< 40", "bw is 40 MB/s at size 8, but limit_bw requires < 40"},
		{"bw", ">= 0.5, >= 5e3 at 8", "requires >= 5000"},
		{"bw", ">= 1 at 4", "not measured at size 4"},
		{"speed", "<= 2.5", "speed is 3 m/s, but limit_speed requires <= 2.5"},
		{"speed", ">= 1 at 8", "not measured at size 8"},
		{"sped", ">= 1", "no such metric"},
	} {
		limit, err := ParseLimit(c.metric, c.text)
		if err != nil {
			t.Fatal(err)
		}
		check := newCheck(t, oneTable+"\n"+oneMetric, files{"out": fullTable + "speed 3\n"})
		check.Limits = []Limit{limit}
		got := Run(check)
		if (got.Status == result.Success) != (c.want == "") || !strings.Contains(strings.Join(got.Errors, ""), c.want) || len(got.Metrics) != 2 {
			t.Errorf("limit_%s = %s: %+v", c.metric, c.text, got)
		}
		if Measures(check.Checks, c.metric) != (c.metric != "sped") {
			t.Errorf("Measures is wrong about %s", c.metric)
		}
	}
	for _, text := range []string{"", "5", "= 5", ">= five", ">= nan", ">= 5,000", ">= 5 at", ">= 5 at 1M", ">= 5 MB/s"} {
		if _, err := ParseLimit("bw", text); err == nil {
			t.Errorf("%q was accepted", text)
		}
	}
}

func shared(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(testenv.Shared(t, path))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestRealTimes(t *testing.T) {
	times := shared(t, "results/zaratan-small-workdirs/605.lbm_s/run/run_base_ref_gnu_mpi.0010/spectimes.txt")
	got := Run(newCheck(t, "", files{timesFile: times}))
	want := Verdict{Status: result.Success, Timer: &result.Timer{Init: 3.790149401, Core: 2652.726599111, Resid: 0.026729080, Total: 2656.543477592}}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestRealOutputs(t *testing.T) {
	const imb = `ranks = {pattern = '^# #processes = (\d+)'}
		table = [{start = '^# Benchmarking', end = 'entering MPI_Finalize', last_size = 65536, column = [{name = "m", heading = "%s"}]}]`
	for _, c := range []struct {
		file, manifest string
		ranks, points  int
		last           float64
	}{
		{"imb-mpi1-PingPong.txt", fmt.Sprintf(imb, "Mbytes/sec"), 2, 18, 43526.83},
		{"imb-mpi1-Allreduce.txt", fmt.Sprintf(imb, "t_avg[usec]"), 2, 16, 5.55},
		{"oneccl-benchmark.txt", `ranks = {pattern = '^# #processes: (\d+)'}
			table = [{start = '^# Benchmarking:', end = '^# All done', column = [{name = "m", heading = "t_avg[usec]"}]}]`, 2, 13, 12.75},
		{"oneccl-benchmark.csv", `table = [{size_column = 7, last_size = 16384, column = [{name = "m", heading = "t_max[usec]"}]}]`, 0, 13, 12.7812},
		{"armci-flood-mpich.txt", `table = [{last_size = 8388608, column = [{name = "m", index = 5}]}]`, 0, 14, 0.50036866},
		{"hpccoutf.txt", `ranks = {pattern = '^CommWorldProcs=(\d+)'}
			require = [{pattern = '^Success=1$'}, {pattern = '^End of HPC Challenge tests'}]
			metric = [{name = "m", pattern = '^HPL_Tflops=(\S+)'}]`, 4, 0, 0.00172439},
	} {
		text := shared(t, "outputs/"+c.file)
		check := newCheck(t, c.manifest, files{"out": text})
		check.Ranks = c.ranks
		got := Run(check)
		if got.Status != result.Success {
			t.Fatal(c.file, got.Errors)
		}
		metric := got.Metrics[0]
		if n := len(metric.Points); n > 0 {
			metric.Value = metric.Points[n-1].Value
		}
		if got.RanksSeen != c.ranks || len(metric.Points) != c.points || metric.Value != c.last {
			t.Errorf("%s: %+v", c.file, got)
		}
		for _, cut := range []int{len(text) / 2, len(text) * 9 / 10} {
			if Run(newCheck(t, c.manifest, files{"out": text[:cut]})).Status == result.Success {
				t.Errorf("%s passes when cut to %d bytes", c.file, cut)
			}
		}
	}
}

func FuzzTable(f *testing.F) {
	for _, c := range runs {
		if len(c.outputs["out"]) < 100 {
			f.Add(c.outputs["out"], uint8(0))
		}
	}
	f.Fuzz(func(t *testing.T, output string, sizeColumn uint8) {
		table := newTable(benchspec.Table{
			Start: "^# go", End: "^done", SizeColumn: int(sizeColumn % 3), Columns: []benchspec.Column{{Index: 2}, {Index: 1, Heading: "bw"}},
		}, &patterns{})
		if _, err := scanLines(strings.NewReader(output), table.see); err != nil {
			t.Fatal(err)
		}
		var v Verdict
		table.finish(Check{}, "out", &v)
		if _, err := json.Marshal(v); err != nil {
			t.Error(err)
		}
		if len(v.Errors) == 0 && len(v.Metrics[1].Points) == 0 || strings.ContainsAny(strings.Join(v.Errors, ""), "\r\n") {
			t.Errorf("%+v", v)
		}
	})
}

func BenchmarkRun(b *testing.B) {
	checks := map[string]Check{"tiny": newCheck(b, compareOut, files{"out": "sum 2.001\n"})}
	for _, rows := range []int{10_000, 100_000} {
		text := []byte("speed 3\n# go\n")
		for size := range rows {
			text = fmt.Appendf(text, "%10d %12.2f\n", size, float64(size)/3)
		}
		checks[fmt.Sprint(rows, "rows")] = newCheck(b, oneTable+"\n"+oneMetric, files{"out": string(text) + "done\n"})
	}
	for name, check := range checks {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if got := Run(check); got.Status != result.Success {
					b.Fatal(got.Errors)
				}
			}
		})
	}
}
