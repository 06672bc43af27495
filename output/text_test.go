package output_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/runhpc/runhpc/harness/result"
	"github.com/runhpc/runhpc/internal/testenv"
	"github.com/runhpc/runhpc/output/rsf"
)

func squeezed(text string) string { return strings.Join(strings.Fields(text), " ") }

func fileText(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func realFiles(t *testing.T, pattern string) []string {
	paths, _ := filepath.Glob(testenv.Shared(t, "results", pattern))
	if len(paths) == 0 {
		t.Fatal("no sample matches ", pattern)
	}
	return paths
}

// stretch gives the text from one part up to the next.
func stretch(t *testing.T, text, from, to string) string {
	t.Helper()
	_, rest, started := strings.Cut(text, from)
	inside, _, ended := strings.Cut(rest, to)
	if !started || !ended {
		t.Fatalf("no stretch from %q to %q in:\n%s", from, to, text)
	}
	return from + inside
}

func TestNiagaraTable(t *testing.T) {
	r := &result.Result{
		Suite: result.Suite{Name: "large", Metric: "hpc2021_lrg", SPEC: true}, Size: "ref", Tunes: []result.Tune{result.Base},
		Options: result.Options{Reportable: true, Table: true, Iterations: 2}, Origin: result.Origin{BySPEC: true},
	}
	log := fileText(t, realFiles(t, "niagara-*/*.log")[0])
	catalog := fileText(t, testenv.Shared(t, "spec", "catalog.tsv"))
	for _, entry := range regexp.MustCompile(`\t(\S+)\tlarge\t[^\t]*\t[^\t]*\t(\d+)\t`).FindAllStringSubmatch(catalog, -1) {
		b := result.Benchmark{Name: entry[1], Tune: result.Base, Model: "MPI", Ranks: 4096, Threads: 1}
		b.Reference, _ = strconv.ParseFloat(entry[2], 64)
		for _, run := range regexp.MustCompile(`Success `+b.Name+` .*runtime=([\d.]+)`).FindAllStringSubmatch(log, -1) {
			seconds, _ := strconv.ParseFloat(run[1], 64)
			b.Iterations = append(b.Iterations, result.Iteration{Status: result.Success, Seconds: seconds})
		}
		r.Benchmarks = append(r.Benchmarks, b)
	}
	const first, after = "\n\n               Base ", "BENCHMARK DETAILS"
	want := stretch(t, fileText(t, realFiles(t, "niagara-*/*.txt")[0]), first, after)
	if got := stretch(t, reportAs(t, "text", r), first, after); got != want {
		t.Errorf("got%s\nwant%s", got, want)
	}
}

func TestPublishedConfigs(t *testing.T) {
	for _, path := range realFiles(t, "hkust-*/*.rsf") {
		if reportAs(t, "cfg", loadResult(t, path)) != fileText(t, strings.TrimSuffix(path, "rsf")+"cfg") {
			t.Errorf("the cfg of %s differs", path)
		}
	}
}

func TestTextAgreesWithThePublishedPDF(t *testing.T) {
	pageBreak := regexp.MustCompile(`(?s)(\(Continued on next page\)\s*)?\nPage \d+ .*?Software Availability: \S+\n(\s*[\w ]+ \(Continued\)\n)?`)
	for _, path := range realFiles(t, "hkust-*/decoded/pdf-text.txt") {
		raw, _ := filepath.Glob(filepath.Join(filepath.Dir(path), "..", "*.rsf"))
		r := loadResult(t, raw[0])
		text, pdf := reportAs(t, "text", r), pageBreak.ReplaceAllString(fileText(t, path), "\n")
		words := squeezed(regexp.MustCompile(`(?m)^ *-+$`).ReplaceAllString(text, ""))

		mustHold(t, words, squeezed(stretch(t, pdf, "Base Compiler Invocation", "SPEChpc is a trademark"))+" SPEC and SPEChpc",
			squeezed(stretch(t, pdf, "Submit Notes", "Compiler Version Notes")))
		score := regexp.MustCompile(`(SPEChpc \S+_base) = +(\S+)`).FindStringSubmatch(pdf)
		mustHold(t, words, "* "+score[1]+" "+score[2]+" ")
		for _, total := range regexp.MustCompile(`(Total \w+|Compute Nodes Used|Base \w+ Run): +\d+( [GT]B)?`).FindAllString(pdf, -1) {
			mustHold(t, words, squeezed(total)+" ")
		}

		table := stretch(t, pdf, "Results Table", "Results appear in")
		for i, b := range r.Benchmarks {
			next := "_base"
			if i+1 < len(r.Benchmarks) {
				next = r.Benchmarks[i+1].Name
			}
			rows := regexp.MustCompile(`(?m)^`+b.Name+` +\w+ +\d+ +\d+ +(\S+) +(\S+)`).FindAllStringSubmatch(text, -1)
			if len(rows) != 4 {
				t.Errorf("%s has %d rows, want three iterations and the selected one", b.Name, len(rows))
			}
			for _, row := range rows {
				mustHold(t, squeezed(stretch(t, table, b.Name, next))+" ", " "+row[1]+" ", " "+row[2]+" ")
			}
		}
		if strings.Contains(text, "Copyright 2021") || strings.Contains(text, "spec.org") || strings.Contains(text, "Est.") {
			t.Errorf("the report of %s passes for SPEC's, or is an estimate", raw[0])
		}
	}
}

func TestTextNumbers(t *testing.T) {
	r := toysRun(t)
	for seconds, want := range map[float64]string{9.996: "10.0", 0.000578: "0.000578", 0.9: "0.900", 99.96: "100", 3192.95: "3193", 0.09996: "0.100"} {
		r.Benchmarks[0].Iterations[0].Seconds = seconds
		mustHold(t, squeezed(reportAs(t, "text", r)), "--------- 901.sum MPI 4 2 "+want+" ")
	}
}

func TestTextSections(t *testing.T) {
	r := toysRun(t)
	r.Description.Fields = append(r.Description.Fields, result.Field{Name: "showtimer", Lines: []string{"1"}})
	r.Description.Notes[1].Lines[0] = "See LINK https://example.org/a AS [the page]."
	text := reportAs(t, "text", r)
	mustHold(t, text,
		"901.sum           MPI      4       2      10.0        2.00  *    MPI      4       2       7.75       2.58  S \n",
		" toys_peak"+strings.Repeat(" ", 91)+"5.00\n", "              Memory: 64 GB (detected)\n",
		"    The config file option 'submit' was used.\n     mpirun", "See the page (https://example.org/a).", "CC  901.sum(base, peak) 902.ping(base, peak)")
	mustHold(t, squeezed(text), "901.sum (base) 2 9.500 0.500 0.250 8.500 0.250", "bandwidth (MB/s, higher is better) 6000 6000 7200", "1024 3 2.5 3")
	if strings.Contains(text, "trademark") || strings.Contains(text, "hpc2021") {
		t.Errorf("a suite of ours carries SPEC's names:\n%s", text)
	}
}

func TestOurTextReadsBack(t *testing.T) {
	for name, change := range map[string]func(*result.Result){
		"valid":     func(*result.Result) {},
		"no table":  func(r *result.Result) { r.Options.Table = false; miscompare(r, "differs") },
		"peak only": func(r *result.Result) { r.Tunes, r.Benchmarks = r.Tunes[1:], r.Benchmarks[2:] },
		"uneven":    func(r *result.Result) { r.Benchmarks[0].Iterations = r.Benchmarks[0].Iterations[:1] },
		"SPEC's":    func(r *result.Result) { r.Suite.Name, r.Suite.Metric, r.Suite.SPEC = "tiny", "hpc2021_tny", true },
		"no ratios": func(r *result.Result) {
			r.Size, r.Suite.Members = "test", nil
			for i := range r.Benchmarks {
				b := &r.Benchmarks[i]
				b.Name, b.Reference, b.Model = b.Name+strings.Repeat("_long", 12), 0, ""
				for j := range b.Iterations {
					b.Iterations[j].Metrics = nil
				}
			}
		},
	} {
		r := toysRun(t)
		change(r)
		got, err := rsf.ReadText("run.txt", []byte(reportAs(t, "text", r)))
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		if gist(got) != gist(r) {
			t.Errorf("%s:\n got %s\nwant %s", name, gist(got), gist(r))
		}
	}
}

func TestATextReportKeepsTheFailuresThatItsTableHides(t *testing.T) {
	for ran := range 2 {
		r := toysRun(t)
		for i := range r.Benchmarks {
			r.Benchmarks[i].Iterations = r.Benchmarks[i].Iterations[:min(ran+i, 1)]
		}
		printed, err := rsf.ReadText("run.txt", []byte(reportAs(t, "text", r)))
		if err != nil {
			t.Fatal(err)
		}
		c := result.Compare(result.Named{Result: toysRun(t)}, result.Named{Result: printed}, result.DefaultTolerance)
		if got := c.Count(result.Failed); got != len(r.Benchmarks) {
			t.Errorf("%d of %d unfinished benchmarks count as failed", got, len(r.Benchmarks))
		}
		if len(c.Differences) > 0 {
			t.Errorf("the same settings differ: %v", c.Differences)
		}
	}
}

func TestReportsLeaveOutEmptyHeadings(t *testing.T) {
	r := toysRun(t)
	r.Description.Fields = []result.Field{{Name: "node_a_hw_memory", Lines: []string{"8 GB"}}}
	for _, name := range []string{"text", "csv"} {
		if text := reportAs(t, name, r); !strings.Contains(text, "HARDWARE") || strings.Contains(text, "SOFTWARE") {
			t.Error(text)
		}
	}
}

// gist is what a comparison takes from a result.
func gist(r *result.Result) string {
	parts := []string{r.Suite.Name, r.Suite.Metric, r.Suite.Hash, r.Size, r.Tool, strconv.FormatBool(r.Validity().Reportable()), strconv.FormatBool(r.Estimated())}
	for _, tune := range r.Tunes {
		parts = append(parts, string(tune), strconv.FormatFloat(r.Score(tune).Value, 'g', 3, 64))
		for _, b := range r.Under(tune) {
			parts = append(parts, b.Name, b.Model, strconv.Itoa(b.Ranks), strconv.Itoa(b.Threads), string(b.Status()))
			if i, ok := b.Selected(); ok {
				parts = append(parts, strconv.FormatFloat(b.Iterations[i].Seconds, 'g', 3, 64))
			}
		}
	}
	return strings.Join(parts, " ")
}
