package output

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/runhpc/runhpc/harness/result"
)

// A page adds to a view the charts and tables that HTML and PDF share.
type page struct {
	*view
	// Headline names the system, and Byline those who stand behind the result.
	Headline, Byline string
	Dates            []fact
	// Checks are the answers and then the run rules.
	Checks []check
	// Cautions are the caveats, after the reasons for any marks on the scores.
	Cautions []string
	Failures []failureDetail

	Chart, TimerChart *barChart
	Tables            []titledGrid
	TimerTable        *grid
	Values            *grid
	Curves            []metricCurve
	// Invocation and Environment say how the run was started.
	Invocation  string
	Environment []fact
}

// A check is one half of the validity.
type check struct {
	Title, Answer string
	Style         style
	Reasons       []string
}

// maxReasons is how many a page shows unfolded, so that both checks are on the first screen.
const maxReasons = 6

// First gives the reasons that are always shown, and Rest the others.
func (c check) First() []string { return c.Reasons[:min(len(c.Reasons), maxReasons)] }
func (c check) Rest() []string  { return c.Reasons[len(c.First()):] }

type failureDetail struct{ Title, Cause string }

type titledGrid struct {
	Title string
	*grid
}

// A metricCurve is a metric by message size.
type metricCurve struct {
	Title string
	Chart *lineChart
	Table *grid
}

func newPage(r *result.Result) *page {
	v := newView(r)
	p := &page{
		view: v, Headline: cmp.Or(v.Header.System, r.Host, r.BaseName()), Byline: v.Header.Vendor, Dates: dateFacts(v.Header),
		Checks: validityChecks(v.Validity), Cautions: append(scoreCautions(v), v.Caveats...), Failures: failureDetails(v),
		Chart: resultChart(v), TimerChart: timerChart(v), TimerTable: timerGrid(v), Invocation: strings.Join(r.Invocation, " "),
	}
	for _, tune := range bothTunes {
		if r.HasTune(tune) {
			p.Tables = append(p.Tables, titledGrid{capitalized(string(tune)), resultGrid(v, tune)})
		}
	}
	for _, variable := range r.Environment {
		p.Environment = append(p.Environment, fact{Label: variable.Name, Lines: strings.Split(variable.Value, "\n")})
	}
	p.addMetrics()
	return p
}

// capitalized is for our own words, which are ASCII.
func capitalized(word string) string { return strings.ToUpper(word[:1]) + word[1:] }

// entryName adds the tuning where the result has two.
func entryName(r *result.Result, b *result.Benchmark) string {
	if len(r.Tunes) > 1 {
		return b.ID()
	}
	return b.Name
}

func dateFacts(h header) []fact {
	var facts factList
	facts.add("Test sponsor", h.Sponsor)
	facts.add("Tested by", h.Tester)
	facts.add("License", h.License)
	facts.add("Test date", h.TestDate)
	facts.add("Hardware availability", h.HardwareAvailable)
	facts.add("Software availability", h.SoftwareAvailable)
	return facts
}

func validityChecks(v result.Validity) []check {
	answers := check{"Answers", "All correct", goodStyle, v.Failures}
	if !v.Correct() {
		answers.Answer, answers.Style = "Wrong or missing", badStyle
	}
	rules := check{"Run rules", "Met", goodStyle, v.BrokenRules}
	if len(v.BrokenRules) > 0 {
		rules.Answer, rules.Style = "Not met", doubtStyle
	}
	return []check{answers, rules}
}

func scoreCautions(v *view) []string {
	var cautions []string
	switch scored := slices.ContainsFunc(v.Scores, func(s scoreLine) bool { return s.OK }); {
	case !scored || !v.Estimated:
	case v.Validity.Reportable():
		cautions = append(cautions, "Est. marks an estimate: SPEC accepts only results from its own tools.")
	default:
		cautions = append(cautions, "Est. marks an estimate: the run is not reportable.")
	}
	if slices.ContainsFunc(v.Scores, func(s scoreLine) bool { return s.Partial }) {
		cautions = append(cautions, "A partial score is the mean of the benchmarks that finished. It can't be compared with the score of a whole suite.")
	}
	return cautions
}

// failureDetails lists iterations that failed in the same way together.
func failureDetails(v *view) []failureDetail {
	var details []failureDetail
	for _, b := range v.entries() {
		var kinds []failureDetail
		iterations := map[failureDetail][]string{}
		for i, it := range b.Iterations {
			if !it.Status.Failed() {
				continue
			}
			kind := failureDetail{fmt.Sprintf("%s: %s (%s)", b.ID(), it.Status.Meaning(), it.Status), strings.TrimSpace(strings.Join(it.Errors, "\n"))}
			if iterations[kind] == nil {
				kinds = append(kinds, kind)
			}
			iterations[kind] = append(iterations[kind], strconv.Itoa(i+1))
		}
		for _, kind := range kinds {
			if b.Status() != result.CompileError {
				kind.Title += " in iteration " + strings.Join(iterations[kind], ", ")
			}
			details = append(details, kind)
		}
	}
	return details
}

// maxIterationColumns is the most iterations that get a column each.
const maxIterationColumns = 3

func resultGrid(v *view, tune result.Tune) *grid {
	most := 1
	for _, b := range v.Result.Under(tune) {
		most = max(most, len(b.Iterations))
	}
	titles := []string{"Iterations"}
	if most <= maxIterationColumns {
		titles = []string{">Iteration 1", ">Iteration 2", ">Iteration 3"}
	}
	g := newGrid(slices.Concat([]string{"Benchmark", ">Seconds", ">Ratio", ">Spread"}, titles, []string{"Model", ">Ranks", ">Threads", "Note"})...)
	for _, row := range v.Rows {
		if b := row.Under(tune); b != nil {
			g.add(slices.Concat(selectedCells(b), iterationCells(b, len(titles)), layoutCells(b))...)
		}
	}
	return g.trimmed()
}

func selectedCells(b *result.Benchmark) []richText {
	seconds := b.Seconds()
	if seconds == nil {
		return []richText{unstyled(b.Name), styled(badStyle, b.Status().Meaning()), nil, nil}
	}
	t := selectedTiming(b)
	return []richText{unstyled(b.Name), unstyled(t.Seconds), styled(strongStyle, strings.Trim(t.Ratio, "-")), styled(quietStyle, spreadText(seconds))}
}

// spreadText is empty for a single iteration, whose spread is unknown.
func spreadText(s *result.Sample) string {
	if s == nil || s.Iterations < 2 {
		return ""
	}
	return percent(s.Spread)
}

func iterationCells(b *result.Benchmark, columns int) []richText {
	cells := make([]richText, columns)
	for i, t := range timings(b) {
		// No-break spaces keep an iteration on one line.
		shown := piece{Text: t.Seconds, Style: quietStyle}
		if t.Ratio != "" && t.Ratio != "--" {
			shown.Text += "\u00a0(" + t.Ratio + ")"
		}
		if t.Selected {
			shown.Style = strongStyle
		} else if t.Mark != string(result.Success) {
			shown = piece{Text: strings.TrimLeft(t.Seconds+"\u00a0", "-\u00a0") + t.Mark, Style: badStyle}
		}
		cell := &cells[min(i, columns-1)]
		if len(*cell) > 0 {
			*cell = append(*cell, piece{Text: ", ", Style: quietStyle})
		}
		*cell = append(*cell, shown)
	}
	return cells
}

func layoutCells(b *result.Benchmark) []richText {
	var notes []string
	if b.Basepeak {
		notes = append(notes, "repeats base")
	}
	if b.StandsInFor != "" {
		notes = append(notes, "stands in for "+b.StandsInFor)
	}
	return []richText{unstyled(b.Model), unstyled(knownCount(b.Ranks)), unstyled(knownCount(b.Threads)), styled(quietStyle, strings.Join(notes, "; "))}
}

func timerGrid(v *view) *grid {
	g := newGrid("Benchmark", ">Iteration", ">Wall", ">Launch", ">Init", ">Core", ">Residual")
	for _, row := range v.timerRows() {
		cells := []richText{unstyled(entryName(v.Result, row.Benchmark)), unstyled(strconv.Itoa(row.Iteration))}
		for _, seconds := range []float64{row.Seconds, row.Launch, row.Init, row.Core, row.Resid} {
			cells = append(cells, unstyled(strconv.FormatFloat(seconds, 'f', 3, 64)))
		}
		g.add(cells...)
	}
	return g
}

func (p *page) addMetrics() {
	p.Values = newGrid("Benchmark", "Metric", ">Value", "Unit", ">Least", ">Greatest", "Better")
	for _, m := range p.Metrics {
		name := entryName(p.Result, m.Benchmark)
		if !m.BySize {
			cells := pointCells(m.Points[0])
			p.Values.add(unstyled(name), unstyled(m.Name), cells[0], unstyled(m.Unit), cells[1], cells[2], styled(quietStyle, m.Better()))
			continue
		}
		table := newGrid(">Size", ">"+cmp.Or(m.Unit, "Median"), ">Least", ">Greatest")
		line := curve{legendEntry: legendEntry{Paint: string(m.Benchmark.Tune)}}
		for _, point := range m.Points {
			table.add(append([]richText{unstyled(byteLabel(point.Size))}, pointCells(point)...)...)
			line.points = append(line.points, sizePoint(point.Size, point.Median, point.Min, point.Max))
		}
		title := name + ": " + m.Heading()
		p.Curves = append(p.Curves, metricCurve{title, sizeChart(title, []curve{line}), table.trimmed().aligned()})
	}
	p.Values = p.Values.trimmed()
}

// pointCells gives the median and, over several iterations, the least and the
// greatest. They are unrounded, to match what the program printed.
func pointCells(point metricPoint) []richText {
	if len(point.Values) < 2 {
		return []richText{styled(strongStyle, allDigits(point.Median)), nil, nil}
	}
	return []richText{styled(strongStyle, allDigits(point.Median)), styled(quietStyle, allDigits(point.Min)), styled(quietStyle, allDigits(point.Max))}
}

// ResultsTitle heads the tables of times.
func (p *page) ResultsTitle() string {
	if p.Result.ByMetrics() {
		return wallTimesTitle
	}
	return "Results"
}

// TableKey explains the tables of results.
func (p *page) TableKey() string {
	each := "Iterations give seconds, in the order of the run."
	if p.Result.Scored() {
		each = "Iterations give seconds (ratio), in the order of the run."
	}
	return each + " The one in bold counts: the median, or the slower of the middle two. Spread is the slowest less the fastest, as a share of that one."
}

// MetricsKey explains the metrics.
func (*page) MetricsKey() string {
	return "Each value is the median of the iterations, or the worse of the middle two."
}

// TimerKey explains the split of the time.
func (*page) TimerKey() string {
	return "Launch overhead is the wall time that the program's own timer did not see: starting the ranks, and shutting them down. It counts toward the result."
}

// RawKey says what else the file holds.
func (*page) RawKey() string {
	return "The raw result, with the whole config, is embedded in this file: runhpc verify checks it, and runhpc report makes any other format from it."
}
