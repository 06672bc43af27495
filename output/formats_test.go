package output_test

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"encoding/xml"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/runhpc/runhpc/flags"
	"github.com/runhpc/runhpc/harness/result"
	"github.com/runhpc/runhpc/output"
	"github.com/runhpc/runhpc/output/rsf"
)

// toysRun is a valid run of base and peak, with the scores 4 and 5, as a run would hold it.
func toysRun(t testing.TB) *result.Result {
	r := loadResult(t, "rsf/testdata/version1.rsf")
	r.Origin = result.Origin{}
	return r
}

func loadResult(t testing.TB, path string) *result.Result {
	t.Helper()
	r, err := rsf.Load(path)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func reportAs(t testing.TB, name string, r *result.Result) string {
	t.Helper()
	formats, _, err := output.ParseFormats(name)
	if err != nil {
		t.Fatal(err)
	}
	var out strings.Builder
	if err := formats[len(formats)-1].Write(&out, r); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func mustHold(t *testing.T, report string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(report, part) {
			t.Errorf("%q is not in:\n%s", part, report)
		}
	}
}

// miscompare fails the second base iteration of 902.ping.
func miscompare(r *result.Result, cause string) {
	it := &r.Benchmarks[1].Iterations[1]
	it.Status, it.Errors = result.ValidationError, []string{cause}
}

func TestParseFormats(t *testing.T) {
	for list, want := range map[string]string{
		"":                      "raw []",
		"ASC:Web,cfgfile":       "raw flags? config html text []",
		"default,noflags,noraw": "raw html text []",
		"all,nopdf,nohtml":      "raw flags config csv json junit text []",
		"flag,ps,email,term":    "raw flags screen [postscript mail]",
		"txt,notext, subcheck":  "raw check []",
		"adobe":                 "raw flags? pdf []",
		"txet":                  `unknown output format "txet"; did you mean "text"?`,
	} {
		formats, notCarriedOut, err := output.ParseFormats(list)
		got := ""
		for _, format := range formats {
			if got += format.Name; !format.Applies(new(result.Result)) {
				got += "?"
			}
			got += " "
		}
		if got += fmt.Sprint(notCarriedOut); err != nil {
			got = err.Error()
		}
		if got != want {
			t.Errorf("%q gives %q, want %q", list, got, want)
		}
	}
}

func TestTheRawFileReproducesEveryFormat(t *testing.T) {
	failed := toysRun(t)
	miscompare(failed, "line 3 differs\n2.000\n2.100")
	failed.Benchmarks[2].Iterations = nil
	failed.Benchmarks[3].Iterations = []result.Iteration{{Status: result.CompileError, Errors: []string{"no such file"}}}
	failed.Options.MeanAnyway, failed.Interrupted, failed.FlagsFiles = true, "SIGINT", nil
	formats, _, _ := output.ParseFormats("all,screen,check")
	for _, r := range []*result.Result{toysRun(t), failed, hostileRun(t)} {
		again, err := rsf.Read("run.rsf", []byte(reportAs(t, "rsf", r)))
		if err != nil {
			t.Fatal(err)
		}
		for _, format := range formats {
			if reportAs(t, format.Name, r) != reportAs(t, format.Name, again) {
				t.Errorf("%s differs when made from the raw file", format.Name)
			}
		}
	}
}

const hostileText = "=cmd() <script>é</script>\x1b[2J ratio=9\nspec.hpc2021.added: 1"

func hostileRun(t testing.TB) *result.Result {
	r := toysRun(t)
	r.Label, r.Remarks = hostileText, []string{hostileText}
	r.Config.Macros[0].Value = hostileText
	r.Description.Notes[1].Lines[0], r.Description.Fields[3].Lines[0] = hostileText, hostileText
	r.Benchmarks[0].Build.Steps[0].Variables[1].Value = "-cmd|x!A0 " + hostileText
	r.Benchmarks[0].Build.CompilerVersion = hostileText
	r.Benchmarks[1].Iterations[0].Metrics[0].Name = hostileText
	r.Benchmarks[2].Model = hostileText
	miscompare(r, hostileText)
	return r
}

func TestUsersTextStaysText(t *testing.T) {
	r := hostileRun(t)
	for _, name := range []string{"rsf", "text", "cfg", "csv", "json", "junit", "screen"} {
		report := reportAs(t, name, r)
		if strings.Contains(report, "\x1b") || strings.Contains(report, "\nspec.hpc2021.added") || !strings.Contains(report, "é") {
			t.Errorf("%s has a control character or a forged line, or lost a letter:\n%s", name, report)
		}
	}
	if screen := reportAs(t, "screen", r); strings.Contains(screen, "ratio=") {
		t.Errorf("scripts would count a line of:\n%s", screen)
	}
	for _, row := range csvRows(t, r) {
		for _, cell := range row {
			if text := strings.TrimSpace(cell); strings.HasPrefix(text, "=") || strings.HasPrefix(text, "-cmd") {
				t.Errorf("a spreadsheet would evaluate %q", cell)
			}
		}
	}
	var report struct{ Label string }
	if err := json.Unmarshal([]byte(reportAs(t, "json", r)), &report); err != nil || report.Label != hostileText {
		t.Errorf("JSON gives %q, %v", report.Label, err)
	}
	if junit := reportAs(t, "junit", r); strings.Contains(junit, "<script>") || xml.Unmarshal([]byte(junit), new(struct{})) != nil {
		t.Errorf("bad XML:\n%s", junit)
	}
}

func csvRows(t *testing.T, r *result.Result) [][]string {
	reader := csv.NewReader(strings.NewReader(reportAs(t, "csv", r)))
	reader.FieldsPerRecord = -1
	rows, err := reader.ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	return rows
}

func TestAFailedSuiteHasNoScoreUnlessMarkedPartial(t *testing.T) {
	r := toysRun(t)
	r.BaseOnly()
	miscompare(r, "line 3 differs")
	for name, want := range map[string][2]string{
		"text":   {"No score", " Est. toys_base (partial)                             2.00\n"},
		"screen": {"\nNo score for toys_base.\n", "Est. toys_base (partial): 2.00"},
		"csv":    {`"Est. toys_base","No score"`, `"Est. toys_base (partial)",2,,,,2`},
		"json":   {`"base": null`, "\"partial\": {\n    \"base\": true"},
		"junit":  {"value=\"false\"></property>\n    </properties>", `name="Est. toys_base (partial)" value="2"`},
		"rsf":    {"basemean: --", "runhpc_base_partial: 1"},
	} {
		for i, part := range want {
			r.Options.MeanAnyway = i == 1
			mustHold(t, reportAs(t, name, r), part, "line 3")
		}
	}
}

func TestCSV(t *testing.T) {
	mustHold(t, reportAs(t, "csv", toysRun(t)), "valid,1\n", `"Selected Results Table"`,
		`902.ping,MPI,4,2,120.5,8.298755,0,S,MPI,4,2,100,10,1,S,"ref iteration #1"`,
		`902.ping,MPI,4,2,125,8,1,S,MPI,4,2,100,10,1,S,"SelectedIteration (base #2; peak #1)"`,
		"902.ping,base,latency,us,lower,1024,3,2.5,3,2.5,3\n", `Memory,"64 GB (detected)"`, `"C benchmarks"," -O3"`)
	rows := csvRows(t, toysRun(t))
	peak := rows[slices.IndexFunc(rows, func(row []string) bool { return row[0] == "toys_peak" })]
	if column := slices.Index(rows[3], "Peak Ratio"); peak[1] != "5" || peak[column] != "5" {
		t.Errorf("the peak score is not under its ratios: %q", peak)
	}
}

func TestJSON(t *testing.T) {
	r := toysRun(t)
	r.BaseOnly()
	var compact bytes.Buffer
	if err := json.Compact(&compact, []byte(reportAs(t, "json", r))); err != nil {
		t.Fatal(err)
	}
	mustHold(t, compact.String(), `"suite":"toys"`, `"reportable":true`, `"score":{"base":4,"peak":null}`,
		`"benchmarks":[{"name":"901.sum","tune":"base"`, `"iterations":[{"status":"S","seconds":10,`, `"ratio":2.105263,"selected":false}`,
		`{"name":"bandwidth","unit":"MB/s","higher_is_better":true,"median":6000,"min":6000,"max":7200}`,
		`"validity":{"failures":[],"broken_rules":[]}`, `"settings":{"OPTIMIZE":"-O2",`)
}

func TestJUnit(t *testing.T) {
	r := toysRun(t)
	mustHold(t, reportAs(t, "junit", r), `tests="5" failures="0" errors="0" skipped="0"`, `classname="toys.peak" name="901.sum" time="8"`)
	miscompare(r, "line 3 differs")
	r.Benchmarks[2].Iterations, r.Skipped, r.Resumed = nil, []result.Skipped{{Name: "imb", Reason: "no IMB"}}, true
	mustHold(t, reportAs(t, "junit", r), `tests="6" failures="2" errors="1" skipped="1"`, `type="VE">line 3 differs</failure>`)
	r.Options.Reportable = false
	mustHold(t, reportAs(t, "junit", r), `failures="1" errors="1" skipped="2"`)
}

func TestConfigCarriesWhatShapedTheRun(t *testing.T) {
	r := toysRun(t)
	added, ok := strings.CutPrefix(reportAs(t, "cfg", r), r.Config.Text)
	added, endsInOverlay := strings.CutSuffix(added, r.Config.Overlay)
	mustHold(t, added, "--define", "host_cores=8\n")
	for line := range strings.Lines(added) {
		if !ok || !endsInOverlay || line != "\n" && line[0] != '#' {
			t.Errorf("%q would change the config", line)
		}
	}
}

func TestScreen(t *testing.T) {
	r := toysRun(t)
	mustHold(t, squeezed(reportAs(t, "screen", r)), "901.sum base MPI 4 2 10.0 9.50-10.0 2.00 ok",
		"latency (us, lower is better) 3 at 1 KiB 3 at 1 KiB", "toys_base: 4.00 toys_peak: 5.00 Valid and reportable.")
	miscompare(r, "line 3 differs")
	r.Resumed = true
	mustHold(t, squeezed(reportAs(t, "screen", r)), "902.ping base MPI 4 2 125 wrong output (VE)",
		"missing: - 902.ping (base): wrong output (VE) in iteration 2: line 3 differs The run rules were not met: - The run was resumed")
}

func TestCheck(t *testing.T) {
	r := toysRun(t)
	for name, value := range map[string]string{
		"hw_avail": "sep-2024", "node_compute_hw_cpu_mhz": "2.4 GHz",
		"node_compute_hw_nchips": "2", "node_compute_hw_ncoresperchip": "8", "node_compute_hw_ncores": "8",
	} {
		r.Description.Fields = append(r.Description.Fields, result.Field{Name: name, Lines: []string{value}})
	}
	report := reportAs(t, "check", r)
	mustHold(t, report, `hw_avail is "sep-2024"; write a month`, `hw_cpu_mhz is "2.4 GHz"`, "2 chips of 8 cores make 16", "system_vendor is not set")
	if strings.Contains(report, "hw_memory") {
		t.Errorf("a good field is listed:\n%s", report)
	}
}

// BenchmarkTextAndRaw gives each benchmark its own options, and each round new ones.
func BenchmarkTextAndRaw(b *testing.B) {
	formats, _, _ := output.ParseFormats("text")
	for _, count := range []int{9, 90, 900} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			r := toysRun(b)
			r.BaseOnly()
			r.Benchmarks, r.Suite.Members = slices.Repeat(r.Benchmarks[:1], count), nil
			for round := 0; b.Loop(); round++ {
				for i := range r.Benchmarks {
					entry := &r.Benchmarks[i]
					entry.Name = fmt.Sprintf("%03d.toy", i)
					entry.Build.Steps = []flags.Step{{Name: "COMP", Command: fmt.Sprint(round, count, i), Variables: entry.Build.Steps[0].Variables}}
				}
				for _, format := range formats {
					if err := format.Write(io.Discard, r); err != nil {
						b.Fatal(err)
					}
				}
			}
		})
	}
}
