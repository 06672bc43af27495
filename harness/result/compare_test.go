package result_test

import (
	"encoding/json"
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/runhpc/runhpc/flags"
	"github.com/runhpc/runhpc/harness/result"
)

func holding(benchmarks ...result.Benchmark) result.Named {
	return result.Named{Name: "toys.rsf", Result: &result.Result{
		Suite: result.Suite{Name: "toys", Metric: "toys", Hash: "1"}, Size: "ref", Tunes: []result.Tune{result.Base}, Benchmarks: benchmarks,
	}}
}

func ended(status result.Status) result.Benchmark {
	b := timed("toy", 1, 100, 100)
	b.Iterations[1].Status = status
	return b
}

func TestCompareTimes(t *testing.T) {
	toy := func(seconds ...float64) result.Benchmark { return timed("toy", 1, seconds...) }
	for i, c := range []struct {
		a, b result.Benchmark
		want result.Outcome
	}{
		{toy(1), toy(1.05), result.Same},
		{toy(100), toy(95), result.Same},
		{toy(100), toy(105.001), result.Slower},
		{toy(100, 101, 99), toy(90, 91, 92), result.Faster},
		{toy(100), toy(104, 106, 107), result.Inconclusive},
		{toy(100), toy(100, 101, 107), result.Inconclusive},
		{toy(100), toy(90, 110), result.Inconclusive},
		{toy(100, 100, 108), toy(110), result.Inconclusive},
		{toy(100, 150, 200), toy(200, 100, 150), result.Same},
		{toy(0), toy(1), result.Slower},
		{toy(100), ended(result.ValidationError), result.Failed},
		{ended(result.RunError), ended(result.RunError), result.Failed},
		{toy(100), toy(), result.Failed},
		{ended(result.RunError), toy(100), result.Missing},
	} {
		got := result.Compare(holding(c.a), holding(c.b), result.DefaultTolerance)
		if got.Benchmarks[0].Outcome != c.want || got.Regressed() != (c.want == result.Slower || c.want == result.Failed) {
			t.Errorf("case %d is %s, want %s", i, got.Benchmarks[0].Outcome, c.want)
		}
		if _, err := json.Marshal(got); err != nil {
			t.Errorf("case %d: %v", i, err)
		}
	}
}

func TestCompareNamesWhatIsMissing(t *testing.T) {
	a, b := holding(timed("both", 1, 5), timed("old", 1, 5)), holding(timed("new", 1, 5), timed("both", 1, 5))
	b.Skipped = []result.Skipped{{Name: "old", Reason: "no IMB"}}
	var got []string
	c := result.Compare(a, b, 0)
	for _, change := range c.Benchmarks {
		got = append(got, fmt.Sprint(change.Name, " ", change.Outcome, " ", change.Note))
	}
	if diff := cmp.Diff([]string{"both same ", "old missing B: skipped: no IMB", "new missing A: not in the result"}, got); diff != "" || c.Regressed() {
		t.Error(diff)
	}
}

func TestCompareMetrics(t *testing.T) {
	ping := func(reference, seconds, rate float64, latency ...result.Point) result.Named {
		b := timed("ping", reference, seconds)
		b.Iterations[0].Metrics = []result.Metric{{Name: "rate", HigherIsBetter: true, Value: rate}, {Name: "latency", Points: latency}}
		return holding(b)
	}
	small, large, worse := result.Point{Size: 0, Value: 1}, result.Point{Size: 8, Value: 2}, result.Point{Size: 8, Value: 3}
	for i, c := range []struct {
		a, b result.Named
		want result.Outcome
	}{
		{ping(0, 1, 10, small, large), ping(0, 9, 10, small, large), result.Same},
		{ping(5, 1, 10, small, large), ping(5, 9, 10, small, large), result.Slower},
		{ping(0, 1, 10, small, large), ping(0, 1, 20, small, large), result.Better},
		{ping(0, 1, 10, small, large), ping(0, 1, 5, small, large), result.Worse},
		{ping(0, 1, 10, small, large), ping(0, 1, 20, worse, small), result.Worse},
		{ping(0, 1, 10, small, large), ping(0, 1, 10, small), result.Same},
		{ping(0, 1, 10, large), ping(0, 1, 10, small), result.Missing},
	} {
		if got := result.Compare(c.a, c.b, 0.05).Benchmarks[0].Outcome; got != c.want {
			t.Errorf("case %d is %s, want %s", i, got, c.want)
		}
	}
}

func TestCompareCurves(t *testing.T) {
	// Each character is a size of B: the same, worse, better, noisy, or 0 on both sides.
	iterations := map[rune][2]float64{'.': {10, 10}, 'w': {5, 5}, 'b': {20, 20}, '?': {10, 5}, '0': {0, 0}}
	curve := func(sizes string) result.Named {
		b := timed("ping", 0, 1, 1)
		for i := range b.Iterations {
			metric := result.Metric{Name: "bandwidth", HigherIsBetter: true}
			for size, c := range sizes {
				metric.Points = append(metric.Points, result.Point{Size: int64(size), Value: iterations[c][i]})
			}
			b.Iterations[i].Metrics = []result.Metric{metric}
		}
		return holding(b)
	}
	for sizes, want := range map[string]result.Outcome{
		"0.......w..............": result.Same,
		"0..w....?...b....w...b.": result.Same,
		"0...................www": result.Worse,
		"0bbbbbbbbbbbbbwww......": result.Worse,
		"ww?ww?ww.ww.":            result.Worse,
		"0....................ww": result.Inconclusive,
		"0.......?w?............": result.Inconclusive,
		"0..w.........bbb.......": result.Better,
		"....ww..":                result.Worse,
		"....w...":                result.Same,
		"0...w":                   result.Worse,
		"000":                     result.Same,
	} {
		flat := strings.NewReplacer("w", ".", "b", ".", "?", ".").Replace(sizes)
		got := result.Compare(curve(flat), curve(sizes), result.DefaultTolerance)
		if got.Benchmarks[0].Outcome != want || got.Regressed() != (want == result.Worse) {
			t.Errorf("%s is %s, want %s", sizes, got.Benchmarks[0].Outcome, want)
		}
	}
}

func TestUnlikeWorkGetsNoVerdict(t *testing.T) {
	for _, c := range []struct {
		change func(a, b *result.Result)
		want   string
	}{
		{func(_, b *result.Result) { b.Suite.Name = "open" }, "suites differ"},
		{func(_, b *result.Result) { b.Size = "test" }, "workloads differ"},
		{func(_, b *result.Result) { b.Suite.Hash = "2" }, "hashes differ"},
		{func(a, b *result.Result) { b.Suite.Hash, a.Origin.BySPEC, b.Origin.BySPEC = "2", true, true }, ""},
		{func(a, b *result.Result) { b.Suite.Hash, a.Origin.BySPEC = "2", true }, ""},
		{func(a, b *result.Result) { b.Benchmarks[0].Reference, a.Origin.BySPEC = 7, true }, "reference times"},
		{func(a, b *result.Result) { a.Suite.SPEC, b.Suite.StandsInFor = true, "tiny" }, "stood in"},
		{func(a, b *result.Result) { a.Suite.StandsInFor, b.Suite.StandsInFor = "tiny", "tiny" }, ""},
		{func(_, b *result.Result) { b.Benchmarks[0].Tune = result.Peak }, "no benchmark in common"},
	} {
		a, b := holding(timed("toy", 1, 10)), holding(timed("toy", 1, 20))
		c.change(a.Result, b.Result)
		got := result.Compare(a, b, 0.05)
		_, err := result.Scale([]result.Named{a, b})
		if alike := c.want == ""; !strings.Contains(got.NoVerdict, c.want) || got.Regressed() != alike || (err == nil) != alike {
			t.Errorf("got %q and %v, want %q", got.NoVerdict, err, c.want)
		}
	}
}

func TestDifferences(t *testing.T) {
	run := func(node, memory, flag, config string, ranks int) result.Named {
		r := holding(timed("one", 1, 1), timed("two", 1, 1))
		for i := range r.Benchmarks {
			b := &r.Benchmarks[i]
			b.Ranks, b.Settings = ranks, []result.Setting{{Name: "ranks", Value: fmt.Sprint(ranks)}, {Name: "submit", Value: "srun " + flag}}
			b.Build.CompilerVersion = fmt.Sprintf("Using specs\ngcc %d.1\nInstalled in /%s", ranks, node)
		}
		r.Benchmarks[1].Build.Steps = []flags.Step{{Variables: []flags.Variable{{Name: "OPTIMIZE", Value: "-g  " + flag}}}}
		r.Description.Fields = []result.Field{{Name: "node_" + node + "_hw_memory", Lines: []string{memory}}, {Name: "node_" + node + "_sw_os", Lines: []string{"Linux"}}}
		r.Config.Text = config
		return r
	}
	var got []string
	for _, d := range result.Compare(run("a", "1 GB", "-O2", "# old\nx = 1\ny = 2\n", 4), run("b", "2 GB", "-O3", "x   = 1\n\ny = 3\n", 8), 0).Differences {
		got = append(got, fmt.Sprintf("%s %s%v %v", d.Area, d.Name, d.Benchmarks, d.Words))
	}
	if diff := cmp.Diff([]string{
		"settings ranks[] [{a 4} {b 8}]", "settings submit[] [{both srun } {a -O2} {b -O3}]", "flags OPTIMIZE[two] [{both -g } {a -O2} {b -O3}]",
		"compilers version[] [{both gcc } {a 4.1} {b 8.1}]", "hardware node hw_memory[] [{a 1} {b 2} {both  GB}]", "config config[] [{both y = } {a 2} {b 3}]",
	}, got); diff != "" {
		t.Error(diff)
	}
}

func TestWordsMakeUpBothSides(t *testing.T) {
	text := rapid.StringMatching(`([abcé]{1,2}[ \n]){1,30}`)
	rapid.Check(t, func(t *rapid.T) {
		a, b := holding(timed("toy", 1, 1)), holding(timed("toy", 1, 1))
		repeats := rapid.SampledFrom([]int{1, 1, 1, 200}).Draw(t, "repeats")
		a.Config.Text, b.Config.Text = strings.Repeat(text.Draw(t, "a"), repeats), text.Draw(t, "b")
		for _, d := range result.Compare(a, b, 0).Differences {
			var ofA, ofB strings.Builder
			for _, span := range d.Words {
				if span.In != result.OnlyB {
					ofA.WriteString(span.Text)
				}
				if span.In != result.OnlyA {
					ofB.WriteString(span.Text)
				}
			}
			if ofA.String() != d.A || ofB.String() != d.B {
				t.Fatalf("%+v", d)
			}
		}
	})
}

func TestScale(t *testing.T) {
	// A time of 0 stands for a failure.
	point := func(name string, ranks, threads int, seconds ...float64) result.Named {
		r := holding()
		for i, s := range seconds {
			b := timed(fmt.Sprint("toy", i), 100, s)
			if b.Ranks, b.Threads = ranks, threads; s == 0 {
				b.Iterations[0].Status = result.RunError
			}
			r.Benchmarks = append(r.Benchmarks, b)
		}
		r.Name = name
		return r
	}
	figure := func(x *float64) float64 {
		if x == nil {
			return math.NaN()
		}
		return *x
	}
	for want, results := range map[string][]result.Named{
		"ranks; 2: 1 1; 8: 2.83 0.707":                 {point("x", 8, 4, 25, 40), point("y", 2, 4, 100, 80)},
		"ranks × threads; 1 × 2: 1 1; 2 × 4: 2 0.5":    {point("x", 1, 2, 10), point("y", 2, 4, 5)},
		"run; x: 1 NaN; y: 0.5 NaN":                    {point("x", 4, 1, 10), point("y", 4, 1, 20)},
		"ranks; 1: 1 1; 2 (y): 2 1; 2 (z): 1.25 0.625": {point("y", 2, 1, 5), point("z", 2, 1, 8), point("x", 1, 1, 10)},
		"ranks; 1: 1 1; 2: NaN NaN; 4: 2 0.5; failed":  {point("x", 1, 1, 10, 10), point("y", 2, 1, 5, 0), point("z", 4, 1, 5, 5)},
		"ranks; 1: NaN NaN; 2: NaN NaN; failed":        {point("x", 1, 1, 10, 0), point("y", 2, 1, 5, 5)},
	} {
		s, err := result.Scale(results)
		if err != nil {
			t.Fatal(err)
		}
		got := string(s.Over)
		for i, step := range s.Overall[0].Steps {
			got += fmt.Sprintf("; %s: %.3g %.3g", s.Runs[i].Label, figure(step.SpeedUp), figure(step.Efficiency))
		}
		if s.Failed() {
			got += "; failed"
		}
		if got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
