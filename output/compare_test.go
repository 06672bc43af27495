package output_test

import (
	"encoding/json"
	"fmt"
	"io"
	"path/filepath"
	"strings"
	"testing"

	"github.com/runhpc/runhpc/harness/result"
	"github.com/runhpc/runhpc/output"
	"github.com/runhpc/runhpc/output/rsf"
)

func comparisonAs(t *testing.T, format output.CompareFormat, a, b *result.Result) string {
	var out strings.Builder
	c := result.Compare(result.Named{Name: "a.rsf", Result: a}, result.Named{Name: "b.rsf", Result: b}, result.DefaultTolerance)
	if err := output.WriteComparison(&out, format, c); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func scalingAs(t *testing.T, format output.CompareFormat, results []result.Named) string {
	var out strings.Builder
	s, err := result.Scale(results)
	if err == nil {
		err = output.WriteScaling(&out, format, s)
	}
	if err != nil {
		t.Fatal(err)
	}
	return out.String()
}

// slowedRun takes half as long again for 901.sum in base, with other flags.
func slowedRun(t *testing.T) *result.Result {
	r := toysRun(t)
	for i := range r.Benchmarks[0].Iterations {
		r.Benchmarks[0].Iterations[i].Seconds *= 1.5
	}
	r.Benchmarks[0].Build.Steps[0].Variables[1].Value = "-O2 -g\x1b[2J"
	return r
}

func TestComparisonInEachFormat(t *testing.T) {
	a, b := toysRun(t), slowedRun(t)
	same := []string{"901.sum (base) 10.0 15.0 +50.0% slower 5.0% 5.0%", "toys_base 4.00 Est. 3.27 -18.4%", "latency (us) 1 KiB 3 3 0.0% same", "B is worse than A: 1 slower, 3 same (tolerance 5%)."}
	mustHold(t, squeezed(comparisonAs(t, output.CompareTable, a, b)), append(same, `OPTIMIZE (901.sum (base)): -O2 -> -O2 -g\x1b[2J`)...)
	page := comparisonAs(t, output.CompareHTML, a, b)
	mustHold(t, pageText(t, page), same...)
	mustHold(t, page, `<rect class="slower"`, `<rect class="tolerance"`, `-O2<span class="added"> -g`)

	var decoded struct {
		Regressed   bool
		Comparisons []result.Comparison
	}
	if err := json.Unmarshal([]byte(comparisonAs(t, output.CompareJSON, a, b)), &decoded); err != nil {
		t.Fatal(err)
	}
	if first := decoded.Comparisons[0].Benchmarks[0]; !decoded.Regressed || first.Outcome != result.Slower || *first.Seconds.Fraction != 0.5 {
		t.Errorf("JSON gives %+v", decoded)
	}
}

// fabricRun has no reference times, and one benchmark with curves and a single value.
func fabricRun(t *testing.T, seconds float64) *result.Result {
	r := toysRun(t)
	r.Tunes, r.Benchmarks, r.Suite.Members = r.Tunes[:1], r.Benchmarks[:1], []string{"ping"}
	r.Skipped = []result.Skipped{{Name: "imb_a", Reason: "no IMB"}, {Name: "imb_b", Reason: "no IMB"}}
	b := &r.Benchmarks[0]
	b.Name, b.Reference = "ping", 0
	for i := range b.Iterations {
		b.Iterations[i] = result.Iteration{Status: result.Success, Seconds: seconds * float64(i+1), Metrics: pingPongMetrics(1)}
	}
	return r
}

func TestComparisonOfCurvesIsShort(t *testing.T) {
	b := fabricRun(t, 77)
	for _, it := range b.Benchmarks[0].Iterations {
		it.Metrics[0].Points[4].Value *= 9
		for i := 21; i < 24; i++ {
			it.Metrics[1].Points[i].Value /= 2
		}
	}
	table := comparisonAs(t, output.CompareTable, fabricRun(t, 1), b)
	for _, text := range []string{squeezed(table), pageText(t, comparisonAs(t, output.CompareHTML, fabricRun(t, 1), b))} {
		mustHold(t, text, "0.0% same 0.0% 0.0% worse at 8 B", "-50.0% worse 0.0% 0.0% worse at 1 MiB to 4 MiB", "B is worse than A: 1 worse")
		if strings.Contains(text, "seconds") || strings.Contains(text, "slower") {
			t.Errorf("wall times are shown:\n%s", text)
		}
	}
	if strings.Count(table, "\n") > 15 {
		t.Errorf("too long:\n%s", table)
	}
}

func TestMetricsLeadWhereThereIsNoScore(t *testing.T) {
	r := fabricRun(t, 1)
	text := reportAs(t, "text", r)
	for _, report := range []string{text, pageText(t, reportAs(t, "html", r))} {
		before, _, found := strings.Cut(report, "latency (us")
		if !found || !strings.Contains(before, "imb_a, imb_b were skipped: no IMB") || strings.Contains(before, "Ranks") {
			t.Errorf("the skips and the metrics don't come first:\n%s", report)
		}
		for _, word := range []string{"Estimated", "Ratio", "Peak  ", "outlier"} {
			if strings.Contains(report, word) {
				t.Errorf("%q is in:\n%s", word, report)
			}
		}
	}
	mustHold(t, squeezed(reportAs(t, "screen", r)), "Smallest size Largest size Best", "1.11 at 1 B 10974.1 at 4 MiB 10974.1 at 4 MiB", "why): imb_a, imb_b")

	// Without its metrics, a text report would be judged by wall time.
	mixed := toysRun(t)
	mixed.Benchmarks[1].Reference = 0
	for _, text := range []string{text, reportAs(t, "text", mixed)} {
		if _, err := rsf.ReadText("run.txt", []byte(text)); err == nil || !strings.Contains(err.Error(), "use the raw file") {
			t.Errorf("reading the text gives %v", err)
		}
	}
}

func TestUnlikeResultsShowNoChange(t *testing.T) {
	b := slowedRun(t)
	b.Size = "test"
	for _, text := range []string{comparisonAs(t, output.CompareTable, toysRun(t), b), pageText(t, comparisonAs(t, output.CompareHTML, toysRun(t), b))} {
		mustHold(t, squeezed(text), "No verdict: the workloads differ (ref and test).", "10.0 15.0")
		if strings.Contains(text, "50.0%") || strings.Contains(text, "slower") {
			t.Errorf("a change is shown:\n%s", text)
		}
	}
}

func TestScalingOfPublishedResults(t *testing.T) {
	var results []result.Named
	for _, path := range realFiles(t, "hkust-small-*/*.rsf") {
		results = append(results, result.Named{Name: filepath.Base(path), Result: loadResult(t, path)})
	}
	first, last := results[0].Score(result.Base).Value, results[1].Score(result.Base).Value // 1 node and 16
	want := fmt.Sprintf("%.2f %.0f%%", last/first, 100*last/first/16)
	mustHold(t, squeezed(scalingAs(t, output.CompareTable, results)), "Scaling over ranks", want, "1.00 100% ####################|")
	page := scalingAs(t, output.CompareHTML, results)
	mustHold(t, pageText(t, page), want)
	// Two charts, each of nine benchmarks, their mean and the ideal.
	if lines := strings.Count(page, "<polyline"); lines != 2*11 {
		t.Errorf("the charts have %d lines", lines)
	}
}

func TestScalingOfMetricsOverNames(t *testing.T) {
	results := []result.Named{{Name: "OPT=fast", Result: toysRun(t)}, {Name: "OPT=slow", Result: slowedRun(t)}}
	for _, text := range []string{squeezed(scalingAs(t, output.CompareTable, results)), pageText(t, scalingAs(t, output.CompareHTML, results))} {
		mustHold(t, text, "Speed-up from run to run", "OPT=slow 15.0 0.67", "Size OPT=fast OPT=slow", "1 KiB 3.0 3.0")
	}
	mustHold(t, scalingAs(t, output.CompareJSON, results), `"over": "run"`, `"efficiency": null`)
}

func BenchmarkScaling(b *testing.B) {
	for _, count := range []int{100, 1000} {
		var results []result.Named
		for i := range count {
			r := crowdedRun(b, 9, 3)
			for j := range r.Benchmarks {
				r.Benchmarks[j].Ranks = i + 1
			}
			results = append(results, result.Named{Name: fmt.Sprint(i), Result: r})
		}
		for _, format := range []output.CompareFormat{output.CompareTable, output.CompareHTML} {
			b.Run(fmt.Sprint(format, count), func(b *testing.B) {
				for b.Loop() {
					s, err := result.Scale(results)
					if err != nil || output.WriteScaling(io.Discard, format, s) != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}
