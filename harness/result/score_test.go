package result_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/runhpc/runhpc/flags"
	"github.com/runhpc/runhpc/harness/result"
)

func timed(name string, reference float64, seconds ...float64) result.Benchmark {
	b := result.Benchmark{Name: name, Tune: result.Base, Ranks: 2, Threads: 1, Reference: reference, UsedSubmit: true, RanksConfirmed: true}
	for _, s := range seconds {
		b.Iterations = append(b.Iterations, result.Iteration{Status: result.Success, Seconds: s})
	}
	return b
}

// validRun has the ratios 2 and 8, and so the score 4.
func validRun() *result.Result {
	return &result.Result{
		Suite: result.Suite{Name: "open", Metric: "open", Members: []string{"901.a", "902.b"}},
		Size:  "ref", Number: 1, Tunes: []result.Tune{result.Base},
		Options:    result.Options{Reportable: true, Iterations: 2},
		Benchmarks: []result.Benchmark{timed("901.a", 20, 10, 9), timed("902.b", 80, 9.5, 10)},
	}
}

func TestSelected(t *testing.T) {
	for _, test := range []struct {
		seconds []float64
		want    int
	}{{[]float64{5}, 0}, {[]float64{6, 5}, 0}, {[]float64{5, 6}, 1}, {[]float64{7, 5, 6}, 2}, {[]float64{8, 7, 5, 6}, 1}} {
		b := timed("a", 1, test.seconds...)
		if got, ok := b.Selected(); !ok || got != test.want {
			t.Errorf("of %v: selected %d, %v; want %d", test.seconds, got, ok, test.want)
		}
	}
	b := timed("a", 1, 5, 6, 7)
	b.Iterations[2].Status = result.ValidationError
	if _, ok := b.Selected(); ok || b.Status() != result.ValidationError {
		t.Errorf("after a wrong answer: selected %v, status %s", ok, b.Status())
	}
}

func TestScoreAndValidity(t *testing.T) {
	whole, none, partial := result.Score{Value: 4, OK: true}, result.Score{}, result.Score{Value: 2, OK: true, Partial: true}
	crash := func(r *result.Result) {
		r.Benchmarks[1].Iterations[1] = result.Iteration{Status: result.RunError, Errors: []string{"exit 3\nmore"}}
	}
	for name, test := range map[string]struct {
		change        func(*result.Result)
		score         result.Score
		failure, rule string
	}{
		"valid":          {func(*result.Result) {}, whole, "", ""},
		"not reportable": {func(r *result.Result) { r.Options.Reportable = false }, whole, "", "'reportable' flag not set"},
		"test size":      {func(r *result.Result) { r.Size = "test" }, whole, "", "set to 'test'"},
		"own metric":     {func(r *result.Result) { r.Size, r.Suite.Metric = "big", "open_big" }, whole, "", ""},
		"resumed":        {func(r *result.Result) { r.Resumed = true }, whole, "", "resumed"},
		"edited":         {func(r *result.Result) { r.Edited = true }, whole, "", "below the fence"},
		"foreign":        {func(r *result.Result) { r.Benchmarks[0].Build.Foreign = true }, whole, "", "did not build the executable of 901.a (base)"},
		"plan's rule":    {func(r *result.Result) { r.BrokenRules = []string{"base flags differ"} }, whole, "", "base flags differ"},
		"crash":          {crash, none, "902.b (base): run error (RE) in iteration 2: exit 3", ""},
		"mean anyway":    {func(r *result.Result) { crash(r); r.Options.MeanAnyway = true }, partial, "run error", ""},
		"some members":   {func(r *result.Result) { r.Benchmarks = r.Benchmarks[:1] }, none, "", "base lacks 902.b"},
		"never ran":      {func(r *result.Result) { r.Benchmarks[1].Iterations = nil }, none, "902.b (base): not run", ""},
		"nothing":        {func(r *result.Result) { r.Benchmarks, r.Suite.Members = nil, nil }, none, "No benchmark ran", ""},
		"no references":  {func(r *result.Result) { r.Benchmarks[0].Reference, r.Benchmarks[1].Reference = 0, 0 }, none, "", ""},
		"interrupted": {func(r *result.Result) {
			r.Interrupted, r.Benchmarks[1].Iterations[1].Status = "SIGTERM", result.NotRun
		}, none, "only 1 of 2 iterations", "SIGTERM"},
		"one iteration": {func(r *result.Result) {
			r.Options.Iterations, r.Benchmarks[0] = 1, timed("901.a", 20, 10)
		}, whole, "", "901.a (base) did not have enough runs"},
		"peak alone": {func(r *result.Result) {
			r.Tunes[0], r.Benchmarks[0].Tune, r.Benchmarks[1].Tune = result.Peak, result.Peak, result.Peak
		}, none, "", "without base"},
		"unknown flag": {func(r *result.Result) { r.Benchmarks[0].Build.Steps = optimizedWith("-O2 -fzork") }, whole, "", "Unknown flags were used: -fzork;"},
		"forbidden flag": {func(r *result.Result) {
			r.Benchmarks[0].Build.Steps = optimizedWith("-fzork")
			r.FlagsFiles = []flags.File{{Name: "f.xml", Text: `<flagsdescription><flag name="F-fzork" class="forbidden">No.</flag></flagsdescription>`}}
		}, whole, "", "Forbidden flags were used: -fzork"},
	} {
		t.Run(name, func(t *testing.T) {
			r := validRun()
			test.change(r)
			if got := r.Score(result.Base); got != test.score {
				t.Errorf("score %+v, want %+v", got, test.score)
			}
			v := r.Validity()
			wantOnly(t, "failures", v.Failures, test.failure)
			wantOnly(t, "broken rules", v.BrokenRules, test.rule)
			if valid := test.failure+test.rule == ""; v.Reportable() != valid || r.Estimated() == valid || v.Correct() != (test.failure == "") {
				t.Errorf("reportable %v, estimated %v, correct %v", v.Reportable(), r.Estimated(), v.Correct())
			}
		})
	}
}

func optimizedWith(value string) []flags.Step {
	return []flags.Step{{Name: "COMP", Variables: []flags.Variable{{Role: flags.OptimizationRole, Name: "OPTIMIZE", Value: value}}}}
}

// wantOnly wants one line that holds part, or no line if part is empty.
func wantOnly(t *testing.T, what string, lines []string, part string) {
	t.Helper()
	if part == "" && len(lines) > 0 || part != "" && (len(lines) != 1 || !strings.Contains(lines[0], part)) {
		t.Errorf("%s are %q, want %q", what, lines, part)
	}
}

func TestNames(t *testing.T) {
	tiny := result.Suite{Name: "tiny", Metric: "hpc2021_tny", SPEC: true}
	open := result.Suite{Name: "open", Metric: "open"}
	for _, test := range []struct {
		suite        result.Suite
		size         string
		reportable   bool
		file, metric string
	}{
		{tiny, "ref", true, "hpc2021_tny.021.tiny", "SPEChpc 2021_tny_base"},
		{tiny, "ref", false, "hpc2021_tny.021.tiny.ref", "SPEChpc 2021_tny_base"},
		{open, "ref", false, "open.021", "open_base"},
		{open, "test", false, "open.021.test", "open_base"},
		{result.Suite{Name: "open", Metric: "open_big"}, "big", true, "open_big.021", "open_big_base"},
		{result.Suite{Metric: "../x"}, "-a/b", true, "___x.021._a_b", "../x_base"},
	} {
		r := result.Result{Suite: test.suite, Size: test.size, Number: 21, Options: result.Options{Reportable: test.reportable}}
		if r.BaseName() != test.file || r.MetricName(result.Base) != test.metric {
			t.Errorf("got %s and %s, want %s and %s", r.BaseName(), r.MetricName(result.Base), test.file, test.metric)
		}
	}
	r := validRun()
	if r.Suite.SPEC = true; !r.Estimated() {
		t.Error("our run of SPEC's benchmarks is not an estimate")
	}
}

func TestScoreIgnoresTheOrderOfIterations(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		seconds := rapid.SliceOfN(rapid.Float64Range(0.001, 1e4), 2, 7).Draw(t, "seconds")
		a, b := validRun(), validRun()
		a.Benchmarks[0] = timed("901.a", 20, seconds...)
		b.Benchmarks[0] = timed("901.a", 20, rapid.Permutation(seconds).Draw(t, "shuffled")...)
		if x, y := a.Score(result.Base), b.Score(result.Base); x != y || !x.OK {
			t.Fatalf("scores %v and %v", x, y)
		}
	})
}

func TestCaveats(t *testing.T) {
	for want, change := range map[string]func(*result.Result){
		"":                            func(r *result.Result) { r.Benchmarks[0] = timed("901.a", 20, 0.02, 0.01) },
		"unverified for 901.a (base)": func(r *result.Result) { r.Benchmarks[0].RanksConfirmed = false },
		"can't be compared":           func(r *result.Result) { r.Suite.StandsInFor = "medium" },
		"iteration 1 is an outlier, at 14.00 s against 9.00 s; its launch took 5.20 s. It counts": func(r *result.Result) {
			r.Benchmarks[0].Iterations[0] = result.Iteration{Status: result.Success, Seconds: 14, Timer: &result.Timer{Total: 8.8}}
		},
	} {
		r := validRun()
		change(r)
		wantOnly(t, "caveats", r.Caveats(), want)
	}
}

func TestBasepeakAndBaseOnly(t *testing.T) {
	r := validRun()
	for _, names := range [][]string{{"901"}, {"nosuch"}} {
		if err := r.ApplyBasepeak(names); err == nil || !cmp.Equal(r, validRun()) {
			t.Errorf("%v without a peak run: error %v, result changed: %v", names, err, !cmp.Equal(r, validRun()))
		}
	}
	if err := r.ApplyBasepeak(nil); err != nil || r.Score(result.Peak).Value != 4 || !r.Validity().Reportable() {
		t.Fatalf("error %v, peak %v, %v", err, r.Score(result.Peak), r.Validity())
	}
	for _, b := range r.Under(result.Peak) {
		b.Basepeak, b.Iterations = false, timed("", 0, 40, 40).Iterations
	}
	if err := r.ApplyBasepeak([]string{"b"}); err != nil || r.Score(result.Peak).Value != 2 {
		t.Errorf("error %v, peak %v; want the mean of 0.5 and 8", err, r.Score(result.Peak))
	}
	r.BaseOnly()
	if diff := cmp.Diff(validRun(), r); diff != "" {
		t.Error(diff)
	}
}

func TestTotalsCountComputeNodesOnly(t *testing.T) {
	var d result.Description
	for _, line := range []string{
		"node_fat_gpu_count=2", "node_fat_gpu_purpose=Compute", "node_fat_gpu_hw_memory=1.5 TB (24 x 64 GB)", "node_fat_gpu_hw_accel_count=4",
		"node_fat_gpu_hw_nchips=2", "node_fat_gpu_hw_ncores=8", "node_fat_gpu_hw_nthreadspercore=2", "node_fat_gpu_order=2",
		"node_nfs_count=1", "node_nfs_purpose=Fileserver", "node_nfs_hw_ncores=56", "node_nfs_order=1",
	} {
		name, value, _ := strings.Cut(line, "=")
		d.Fields = append(d.Fields, result.Field{Name: name, Lines: []string{value}})
	}
	if got, want := d.Totals(), (result.Totals{Nodes: 2, Chips: 4, Cores: 16, Threads: 32, Accelerators: 8, Memory: "3 TB"}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
	if nodes := d.Nodes(); !slices.Equal([]string{nodes[0].ID, nodes[1].ID}, []string{"nfs", "fat_gpu"}) {
		t.Errorf("nodes are in the order %v", nodes)
	}
}

func TestWallTimeOfAMetricRunIsNoOutlier(t *testing.T) {
	b := timed("ping", 0, 9, 1, 1)
	b.Iterations[0].Metrics = []result.Metric{{Name: "rate", Value: 1}}
	wantOnly(t, "caveats", holding(b).Caveats(), "")
}

func TestSkipNotesShareAReason(t *testing.T) {
	r := result.Result{Skipped: []result.Skipped{{Name: "a", Reason: "no IMB"}, {Name: "b", Reason: "no CCL"}, {Name: "c", Reason: "no IMB"}}}
	if got := strings.Join(r.SkipNotes(), "|"); got != "a, c were skipped: no IMB|b was skipped: no CCL" {
		t.Error(got)
	}
}
