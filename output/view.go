package output

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/runhpc/runhpc/flags"
	"github.com/runhpc/runhpc/harness/result"
)

// A view is what the reports say, in no format. Its text is the user's own, so
// each format escapes it.
type view struct {
	Result *result.Result
	Title  string
	Header header

	Validity result.Validity
	// Verdict is the validity in a few words, such as "Correct, but not reportable".
	Verdict   string
	Caveats   []string
	Estimated bool
	// Scores has base and then peak, or nothing for a run that can have no score.
	Scores []scoreLine

	// Rows has every member of the suite, run or not.
	Rows    []benchmarkRow
	Metrics []metricSummary
	// ShowTimer asks for the table of the programs' own timers.
	ShowTimer bool

	// Details are the rows of BENCHMARK DETAILS.
	Details []fact
	// Run identifies the run: suite, size, suite hash, label, host, job.
	Run []fact
	// Blocks describes the nodes and then the interconnects.
	Blocks    []block
	Notes     []notesSection
	Compilers []compilerGroup
	Flags     []flags.Section

	// Trademark is empty where none of SPEC's names appears.
	Trademark string
	Footer    []string
}

// A header holds the facts that open a report. Those not given are empty.
type header struct {
	Vendor, System, Sponsor, Tester, License       string
	TestDate, HardwareAvailable, SoftwareAvailable string
}

// A scoreLine is the score of one tuning.
type scoreLine struct {
	result.Score
	Tune result.Tune
	// Name is "open_base". Label adds the marks: "Est. open_base (partial)".
	Name, Label string
	// Text is the value, "Not Run" or "No score".
	Text string
	Ran  bool
}

// A benchmarkRow is one benchmark. Base or Peak is nil where it was not selected.
type benchmarkRow struct {
	Name       string
	Base, Peak *result.Benchmark
}

// Under gives the row's entry for a tuning, or nil.
func (row benchmarkRow) Under(tune result.Tune) *result.Benchmark {
	if tune == result.Peak {
		return row.Peak
	}
	return row.Base
}

// bothTunes is the order of every report.
var bothTunes = []result.Tune{result.Base, result.Peak}

func newView(r *result.Result) *view {
	v := &view{
		Result:    r,
		Title:     r.Title(),
		Header:    newHeader(r),
		Validity:  r.Validity(),
		Caveats:   append(r.SkipNotes(), r.Caveats()...),
		Estimated: r.Estimated(),
		Rows:      benchmarkRows(r),
		ShowTimer: slices.Contains([]string{"1", "yes", "true", "on"}, strings.ToLower(r.Description.Text("showtimer"))),
		Details:   detailFacts(r),
		Run:       runFacts(r),
		Blocks:    partBlocks(r.Description),
		Notes:     notesSections(r),
		Flags:     r.FlagSections(),
		Trademark: trademarkLine(r),
		Footer:    footerLines(r),
	}
	v.Verdict = verdictOf(v.Validity)
	v.Compilers = compilerGroups(v.entries())
	v.Metrics = summarizeMetrics(v.entries())
	if r.Scored() || r.Suite.SPEC {
		v.Scores = []scoreLine{v.scoreLine(result.Base), v.scoreLine(result.Peak)}
	}
	return v
}

func newHeader(r *result.Result) header {
	text := r.Description.Text
	h := header{
		Vendor: text("system_vendor"), System: text("system_name"),
		Sponsor: text("test_sponsor"), Tester: text("tester"), License: text("license_num"),
		TestDate: text("test_date"), HardwareAvailable: text("hw_avail"), SoftwareAvailable: text("sw_avail"),
	}
	h.Sponsor = cmp.Or(h.Sponsor, h.Vendor)
	h.Tester = cmp.Or(h.Tester, h.Sponsor)
	if h.TestDate == "" && !r.Started.IsZero() {
		h.TestDate = r.Started.Format("Jan-2006")
	}
	return h
}

// A problemList is one of the two ways in which a run can be invalid.
type problemList struct {
	Heading string
	Lines   []string
}

// problems keeps wrong answers apart from broken rules, and leaves out an empty list.
func (v *view) problems() []problemList {
	return slices.DeleteFunc([]problemList{
		{result.FailuresHeading, v.Validity.Failures}, {result.BrokenRulesHeading, v.Validity.BrokenRules},
	}, func(list problemList) bool { return len(list.Lines) == 0 })
}

func verdictOf(validity result.Validity) string {
	switch {
	case validity.Reportable():
		return "Valid and reportable"
	case validity.Correct():
		return "Correct, but not reportable"
	}
	return "Failed: answers were wrong or missing"
}

func (v *view) scoreLine(tune result.Tune) scoreLine {
	r := v.Result
	line := scoreLine{Score: r.Score(tune), Tune: tune, Name: r.MetricName(tune), Text: "Not Run", Ran: r.HasTune(tune)}
	line.Label = line.Name
	if v.Estimated {
		line.Label = "Est. " + line.Label
	}
	if line.Partial {
		line.Label += " (partial)"
	}
	if line.OK {
		line.Text = threeDigits(line.Value)
	} else if line.Ran {
		line.Text = "No score"
	}
	return line
}

func benchmarkRows(r *result.Result) []benchmarkRow {
	var rows []benchmarkRow
	index := map[string]int{}
	row := func(name string) *benchmarkRow {
		if _, seen := index[name]; !seen {
			index[name] = len(rows)
			rows = append(rows, benchmarkRow{Name: name})
		}
		return &rows[index[name]]
	}
	for _, name := range r.Suite.Members {
		row(name)
	}
	for i := range r.Benchmarks {
		if b := &r.Benchmarks[i]; b.Tune == result.Peak {
			row(b.Name).Peak = b
		} else {
			row(b.Name).Base = b
		}
	}
	return rows
}

// entries gives the selected benchmarks in report order: by row, base before peak.
func (v *view) entries() []*result.Benchmark {
	var entries []*result.Benchmark
	for _, row := range v.Rows {
		for _, tune := range bothTunes {
			if b := row.Under(tune); b != nil {
				entries = append(entries, b)
			}
		}
	}
	return entries
}

// wallTimesTitle heads the times of a result whose metrics come first.
const wallTimesTitle = "Wall times"

// standing says in a few words how a benchmark ended.
func (v *view) standing(b *result.Benchmark) string {
	switch {
	case b.Status() != result.Success:
		return fmt.Sprintf("%s (%s)", b.Status().Meaning(), b.Status())
	case v.Result.Failure(b) != "":
		return "incomplete"
	}
	return "ok"
}

func trademarkLine(r *result.Result) string {
	if !r.Suite.SPEC && !r.HasStandIns() {
		return ""
	}
	return "SPEC and SPEChpc are trademarks of the Standard Performance Evaluation Corporation. " +
		"runhpc is an independent program, and this report is not a SPEC publication."
}

// footerLines leave out the time of writing, so that a result always gives the same report.
func footerLines(r *result.Result) []string {
	tested := "Tested with " + cmp.Or(r.Tool, "an unnamed tool")
	if !r.Started.IsZero() {
		tested += " on " + r.Started.Format("2006-01-02 15:04:05-0700")
	}
	return []string{tested + ".", "Report generated by runhpc, an open benchmark harness that is not affiliated with SPEC."}
}
