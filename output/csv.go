package output

import (
	"bytes"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/runhpc/runhpc/harness/result"
)

// A csvSheet is a series of blocks with ragged rows. It quotes as SPEC does,
// which encoding/csv can't: scripts look for "Selected Results Table" with its quotes.
type csvSheet struct{ bytes.Buffer }

func (s *csvSheet) row(cells ...string) {
	for i, cell := range cells {
		if i > 0 {
			s.WriteByte(',')
		}
		if cell = printable(cell); couldBeFormula(cell) {
			cell = "'" + cell
		}
		if strings.ContainsAny(cell, " ,;\t\"") {
			cell = `"` + strings.ReplaceAll(cell, `"`, `""`) + `"`
		}
		s.WriteString(cell)
	}
	s.WriteByte('\n')
}

// couldBeFormula reports whether a spreadsheet might evaluate the cell.
func couldBeFormula(cell string) bool {
	text := strings.TrimSpace(cell)
	if text == "" || strings.Trim(text, "-") == "" {
		return false
	}
	if text[0] != '-' {
		return strings.ContainsRune("=+@", rune(text[0]))
	}
	if _, err := strconv.ParseFloat(text, 64); err == nil {
		return false
	}
	// A leading space keeps a plain flag as text.
	return cell[0] != ' ' || strings.ContainsAny(text, "(|!")
}

func (s *csvSheet) section(title string) {
	s.row()
	s.row(title)
}

func (s *csvSheet) facts(facts []fact) {
	for _, f := range facts {
		label := f.Label
		for _, line := range f.Marked() {
			s.row(label, line)
			label = ""
		}
	}
}

func (s *csvSheet) lines(title string, lines []string) {
	if len(lines) > 0 {
		s.section(title)
	}
	for _, line := range lines {
		s.row(line)
	}
}

func zeroOrOne(on bool) string {
	if on {
		return "1"
	}
	return "0"
}

func writeCSV(w io.Writer, r *result.Result) error {
	v, s := newView(r), new(csvSheet)
	s.row("valid", zeroOrOne(v.Validity.Reportable()))
	s.section(v.Title)
	s.tables(v)
	s.scores(v)
	s.metrics(v.Metrics)
	s.identity(v)
	for _, b := range v.Blocks {
		s.section(b.Title)
		for _, part := range b.parts() {
			s.section(part.title)
			s.facts(part.facts)
		}
	}
	s.section("BENCHMARK DETAILS")
	s.facts(v.Details)
	s.disclosure(v)
	s.lines("CAVEATS", v.Caveats)
	if !v.Validity.Reportable() {
		s.section("ERRORS")
	}
	for _, list := range v.problems() {
		s.facts([]fact{{Label: list.Heading, Lines: list.Lines}})
	}
	s.row()
	if v.Trademark != "" {
		s.row(v.Trademark)
	}
	s.row(strings.Repeat("-", 16))
	for _, line := range v.Footer {
		s.row(line)
	}
	_, err := s.WriteTo(w)
	return err
}

// csvColumns are those of each tuning, and csvRatio is the place of the ratio among them.
var csvColumns = []string{"Model", "# Ranks", "Threads per Rank", "Run Time", "Ratio", "Selected", "Status"}

const csvRatio = 4

func csvHeading(estimated bool) []string {
	heading := []string{"Benchmark"}
	for _, tune := range []string{"Base ", "Peak "} {
		for _, column := range csvColumns {
			if estimated && (column == "Run Time" || column == "Ratio") {
				heading = append(heading, "Est. "+tune+column)
			} else {
				heading = append(heading, tune+column)
			}
		}
	}
	return append(heading, "Description")
}

// csvCells gives an iteration's unrounded numbers. Where there is no such iteration, it has only the status.
func csvCells(b *result.Benchmark, i int, status result.Status) []string {
	if b == nil || i < 0 || i >= len(b.Iterations) {
		return append(make([]string, len(csvColumns)-1), string(status))
	}
	it, seconds, ratio := b.Iterations[i], "", ""
	if it.Seconds != 0 {
		seconds = allDigits(it.Seconds)
	}
	if value, ok := b.Ratio(i); ok {
		ratio = allDigits(value)
	}
	selected, ok := b.Selected()
	return []string{b.Model, strconv.Itoa(b.Ranks), strconv.Itoa(b.Threads), seconds, ratio, zeroOrOne(ok && i == selected), string(it.Status)}
}

func (s *csvSheet) tables(v *view) {
	begin := func(title string) {
		s.section(title)
		s.row()
		s.row(csvHeading(v.Estimated)...)
	}
	begin("Full Results Table")
	for _, row := range v.Rows {
		for i := range max(len(timings(row.Base)), len(timings(row.Peak))) {
			cells := []string{row.Name}
			for _, tune := range bothTunes {
				var status result.Status
				if i == 0 && v.Result.HasTune(tune) {
					status = result.NotRun
				}
				cells = append(cells, csvCells(row.Under(tune), i, status)...)
			}
			s.row(append(cells, fmt.Sprintf("%s iteration #%d", v.Result.Size, i+1))...)
		}
	}
	begin("Selected Results Table")
	for _, row := range v.Rows {
		cells := []string{row.Name}
		var chosen []string
		for _, tune := range bothTunes {
			i := slices.IndexFunc(timings(row.Under(tune)), func(t timing) bool { return t.Selected })
			if cells = append(cells, csvCells(row.Under(tune), i, result.NotRun)...); i >= 0 {
				chosen = append(chosen, fmt.Sprintf("%s #%d", tune, i+1))
			} else {
				chosen = append(chosen, string(tune)+" NR")
			}
		}
		s.row(append(cells, "SelectedIteration ("+strings.Join(chosen, "; ")+")")...)
	}
}

// scores gives each value in the second field, and again under its ratios.
func (s *csvSheet) scores(v *view) {
	s.row()
	for half, score := range v.Scores {
		value := score.Text
		if score.OK {
			value = allDigits(score.Value)
		}
		cells := make([]string, 2+half*len(csvColumns)+csvRatio)
		cells[0], cells[1], cells[len(cells)-1] = score.Label, value, value
		s.row(cells...)
	}
}

func (s *csvSheet) metrics(metrics []metricSummary) {
	if len(metrics) == 0 {
		return
	}
	s.section("Metrics Table")
	s.row()
	s.row("Benchmark", "Tune", "Metric", "Unit", "Better", "Bytes", "Median", "Min", "Max", "Iterations")
	for _, m := range metrics {
		for _, point := range m.Points {
			size := ""
			if m.BySize {
				size = strconv.FormatInt(point.Size, 10)
			}
			cells := append([]string{m.Benchmark.Name, string(m.Benchmark.Tune), m.Name, m.Unit, m.Better(), size}, point.cells()...)
			for _, value := range point.Values {
				cells = append(cells, allDigits(value))
			}
			s.row(cells...)
		}
	}
}

func (s *csvSheet) identity(v *view) {
	h := v.Header
	var facts factList
	facts.add("Run number:", fmt.Sprintf("%03d", v.Result.Number))
	facts.add("runhpc command:", strings.Join(v.Result.Invocation, " "))
	facts.add("System Vendor:", h.Vendor)
	facts.add("System Name:", h.System)
	facts.add("Date tested:", h.TestDate)
	facts.add("License:", h.License)
	facts.add("Test sponsor:", h.Sponsor)
	facts.add("Tested by:", h.Tester)
	facts.add("Hardware availability:", h.HardwareAvailable)
	facts.add("Software availability:", h.SoftwareAvailable)
	s.row()
	s.facts(facts)
	s.facts(v.Run)
}

func (s *csvSheet) disclosure(v *view) {
	for _, section := range v.Notes {
		s.lines(section.Title, section.Lines)
	}
	if len(v.Compilers) > 0 {
		s.section("Compiler Version Notes")
	}
	for _, group := range v.Compilers {
		s.row(append([]string{group.Compiler}, group.Benchmarks...)...)
		s.facts([]fact{{Lines: group.Lines}})
	}
	for _, section := range v.Flags {
		s.section(section.Title)
		for _, group := range section.Groups {
			cells := []string{group.Heading}
			for _, word := range group.Words() {
				cells = append(cells, " "+word)
			}
			s.row(cells...)
		}
	}
}
