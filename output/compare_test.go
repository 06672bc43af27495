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
	same := []string{"901.sum (base) 10.0 15.0 +50.0% slower 5.0% 5.0%", "toys_base 4.00 Est. 3.27 -18.4%", "1 KiB 3.0 3.0 0.0% same", "B is worse than A: 1 slower, 3 same (tolerance 5%)."}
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
