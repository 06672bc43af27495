package output

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"
)

const (
	// minNameWidth fits SPEC's names. A longer name moves the whole table right.
	minNameWidth = 14
	// halfWidth is that of a row's base or peak cells, whose ratio ends at ratioEnd.
	halfWidth = 47
	ratioEnd  = 43
)

// A textRow has its base cells and then its peak cells.
type textRow struct {
	name   string
	halves [2]timing
}

// A decimalColumn is the length of the longest fraction in a column, with its point.
type decimalColumn int

func fractionLength(number string) int {
	if point := strings.IndexByte(number, '.'); point >= 0 {
		return len(number) - point
	}
	return 0
}

func (c *decimalColumn) include(number string) { *c = max(*c, decimalColumn(fractionLength(number))) }

// align pads a number on the right, so that the points of the column line up.
func (c decimalColumn) align(number string) string {
	if number == "" || number[0] < '0' || number[0] > '9' {
		return number
	}
	return number + spaces(int(c)-fractionLength(number))
}

// textRows gives the rows of every iteration, and those of the ones that count.
func textRows(v *view) (all, selected []textRow) {
	for _, row := range v.Rows {
		start := len(all)
		selection := textRow{name: row.Name}
		for half, tune := range bothTunes {
			if !v.Result.HasTune(tune) {
				continue
			}
			for i, t := range timings(row.Under(tune)) {
				if start+i == len(all) {
					all = append(all, textRow{name: row.Name})
				}
				all[start+i].halves[half] = t
			}
			if selection.halves[half] = selectedTiming(row.Under(tune)); !v.Result.Options.Table {
				// No other row will say how it failed.
				selection.halves[half] = decidingTiming(row.Under(tune))
			}
		}
		selected = append(selected, selection)
	}
	return all, selected
}

func (p *textPage) resultsTable(v *view) {
	all, selected := textRows(v)
	nameWidth := minNameWidth
	var seconds, ratios [2]decimalColumn
	for _, row := range all {
		nameWidth = max(nameWidth, utf8.RuneCountInString(printable(row.name)))
		for half, t := range row.halves {
			seconds[half].include(t.Seconds)
			ratios[half].include(t.Ratio)
		}
	}
	writeRows := func(rows []textRow) {
		for _, row := range rows {
			line := fmt.Sprintf("%-*s ", nameWidth, printable(row.name))
			for half, t := range row.halves {
				line += fmt.Sprintf("%6s %6s  %6s  %9s  %9s %2s ",
					t.Model, t.Ranks, t.Threads, seconds[half].align(t.Seconds), ratios[half].align(t.Ratio), t.Mark)
			}
			p.line(line)
		}
	}

	if v.Estimated {
		p.linef("%*s%*s", nameWidth+1+ratioEnd-10, "Estimated", halfWidth, "Estimated")
	}
	p.linef("%-*s Base   Base    Thrds   Base       Base         Peak   Peak   Thrds    Peak       Peak", nameWidth, "")
	p.linef("%-*s Model  Ranks  pr Rnk   Run Time   Ratio        Model  Ranks  pr Rnk   Run Time   Ratio", nameWidth, "Benchmarks")
	p.linef("%s ------ ------  ------  ---------  ---------    ------ ------  ------  ---------  ---------   ", strings.Repeat("-", nameWidth))
	if v.Result.Options.Table {
		writeRows(all)
		p.line(strings.Repeat("=", reportColumns+nameWidth-minNameWidth))
	}
	writeRows(selected)
	for half, score := range v.Scores {
		label, value := " "+score.Label+" ", ratios[half].align(score.Text)
		p.line(label + spaces(nameWidth+1+half*halfWidth+ratioEnd-utf8.RuneCountInString(label+value)) + value)
	}
}

// wallTimes stands in for the results table where there are no ratios to show.
func (p *textPage) wallTimes(v *view) {
	rows := [][]string{{"Benchmark", "Status", "Model", "Ranks", "Threads", "Seconds"}}
	for _, b := range v.entries() {
		var seconds []string
		for _, t := range timings(b) {
			seconds = append(seconds, t.Seconds)
		}
		t := decidingTiming(b)
		rows = append(rows, []string{b.ID(), v.standing(b), t.Model, t.Ranks, t.Threads, strings.Join(seconds, " ")})
	}
	p.blank(1)
	p.heading(wallTimesTitle, "-")
	p.columns(3, rows)
}

func (p *textPage) timerTable(v *view) {
	if !v.ShowTimer {
		return
	}
	rows := [][]string{{"Benchmark", "Iteration", "Reported", "Launch", "Init", "Core", "Resid"}}
	for _, t := range v.timerRows() {
		row := []string{t.Benchmark.ID(), strconv.Itoa(t.Iteration)}
		for _, seconds := range []float64{t.Seconds, t.Launch, t.Init, t.Core, t.Resid} {
			row = append(row, fmt.Sprintf("%.3f", seconds))
		}
		rows = append(rows, row)
	}
	if len(rows) > 1 {
		p.blank(1)
		p.heading("Internal Timer Table (seconds)", "-")
		p.columns(1, rows)
	}
}

func (p *textPage) metricTables(metrics []metricSummary) {
	if len(metrics) == 0 {
		return
	}
	p.blank(1)
	p.heading("Metrics", "-")
	singles := [][]string{{"Benchmark", "Metric", "Median", "Min", "Max"}}
	for _, m := range metrics {
		if !m.BySize {
			singles = append(singles, append([]string{m.Benchmark.ID(), m.Heading()}, m.Points[0].cells()...))
		}
	}
	separate := len(singles) > 1
	if separate {
		p.columns(2, singles)
	}
	for _, m := range metrics {
		if !m.BySize {
			continue
		}
		if separate {
			p.blank(1)
		}
		separate = true
		rows := [][]string{{"Bytes", "Median", "Min", "Max"}}
		for _, point := range m.Points {
			rows = append(rows, append([]string{strconv.FormatInt(point.Size, 10)}, point.cells()...))
		}
		p.linef("    %s: %s", m.Benchmark.ID(), m.Heading())
		p.columns(0, rows)
	}
}
