package output

import (
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/runhpc/runhpc/harness/result"
)

// A CompareFormat is a form in which a comparison or a scaling study is written.
type CompareFormat string

// The forms of a comparison.
const (
	CompareTable CompareFormat = "table"
	CompareJSON  CompareFormat = "json"
	CompareHTML  CompareFormat = "html"
)

// ParseCompareFormat reads a format's name; "text" and "txt" mean the table.
func ParseCompareFormat(name string) (CompareFormat, error) {
	switch format := CompareFormat(strings.ToLower(name)); format {
	case CompareTable, CompareJSON, CompareHTML:
		return format, nil
	case "text", "txt":
		return CompareTable, nil
	}
	return "", fmt.Errorf("unknown format %q for a comparison; use table, json or html", name)
}

// WriteComparison writes one A against any number of Bs.
func WriteComparison(w io.Writer, format CompareFormat, comparisons ...result.Comparison) error {
	if format == CompareJSON {
		return writeIndented(w, struct {
			Regressed   bool                `json:"regressed"`
			Comparisons []result.Comparison `json:"comparisons"`
		}{slices.ContainsFunc(comparisons, result.Comparison.Regressed), comparisons})
	}
	pages := make([]*comparePage, len(comparisons))
	for i, c := range comparisons {
		pages[i] = newComparePage(c)
	}
	if format == CompareHTML {
		return renderHTML(w, "compare.html", pages, "")
	}
	var t terminalText
	for _, p := range pages {
		p.print(&t)
	}
	return t.flush(w)
}

func writeIndented(w io.Writer, data any) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	return encoder.Encode(data)
}

// A comparePage is a comparison as people read it.
type comparePage struct {
	result.Comparison
	Sides    []fact
	Warnings []string
	// Verdict sums it up in a sentence.
	Verdict piece
}

func newComparePage(c result.Comparison) *comparePage {
	return &comparePage{
		Comparison: c,
		Sides:      []fact{{Label: "A", Lines: headingLines(c.A)}, {Label: "B", Lines: headingLines(c.B)}},
		Warnings:   headingWarnings(c.A, c.B),
		Verdict:    comparisonVerdict(c),
	}
}

func headingLines(h result.Heading) []string {
	about := []string{strings.TrimSuffix(h.Title, " Result"), h.Size}
	if h.System != "" {
		about = append(about, h.System)
	}
	if !h.Started.IsZero() {
		about = append(about, h.Started.Format("2006-01-02"))
	}
	if !h.Reportable {
		about = append(about, "not reportable")
	}
	return []string{h.Name, strings.Join(about, ", ")}
}

func headingWarnings(headings ...result.Heading) []string {
	var warnings []string
	for _, h := range headings {
		for _, warning := range h.Warnings {
			warnings = append(warnings, h.Name+": "+warning+".")
		}
	}
	return warnings
}

func comparisonVerdict(c result.Comparison) piece {
	if c.NoVerdict != "" {
		return piece{Text: "No verdict: " + c.NoVerdict + ".", Style: doubtStyle}
	}
	var counts []string
	for _, outcome := range result.Outcomes() {
		if n := c.Count(outcome); n > 0 {
			counts = append(counts, fmt.Sprintf("%d %s", n, outcome))
		}
	}
	tally := fmt.Sprintf("%s (tolerance %s%%).", strings.Join(counts, ", "), tickLabel(100*c.Tolerance))
	switch {
	case c.Regressed():
		return piece{Text: "B is worse than A: " + tally, Style: badStyle}
	case c.Count(result.Inconclusive)+c.Count(result.Missing) > 0:
		return piece{Text: "B was not shown to be worse than A: " + tally, Style: doubtStyle}
	}
	return piece{Text: "B is no worse than A: " + tally, Style: goodStyle}
}

func outcomeCell(outcome result.Outcome) richText {
	styles := map[result.Outcome]style{
		result.Faster: goodStyle, result.Better: goodStyle, result.Slower: badStyle, result.Worse: badStyle,
		result.Failed: badStyle, result.Inconclusive: doubtStyle, result.Missing: doubtStyle,
	}
	return styled(styles[outcome], string(outcome))
}

// name adds the tuning where the comparison has two, or only peak.
func (p *comparePage) name(b result.BenchmarkChange) string {
	return tunedName(b.Name, b.Tune, p.Benchmarks[len(p.Benchmarks)-1].Tune)
}

// tunedName is for lists with base first: last is the tuning of their last entry.
func tunedName(name string, tune, last result.Tune) string {
	if last == result.Base {
		return name
	}
	return fmt.Sprintf("%s (%s)", name, tune)
}

func sampleText(s *result.Sample, format func(float64) string) string {
	if s == nil {
		return "--"
	}
	return format(s.Value)
}

var changeTitles = []string{">A", ">B", ">Change", "Verdict", ">A spread", ">B spread"}

func changeCells(c result.Change, format func(float64) string) []richText {
	return []richText{
		unstyled(sampleText(c.A, format)), unstyled(sampleText(c.B, format)), styled(strongStyle, signedPercent(c.Fraction)),
		outcomeCell(c.Outcome), styled(quietStyle, spreadText(c.A)), styled(quietStyle, spreadText(c.B)),
	}
}

// Times has a row for each benchmark whose time is judged, or that failed or is missing.
func (p *comparePage) Times() *grid {
	g := newGrid("Benchmark", ">A seconds", ">B seconds", ">Change", "Verdict", ">A spread", ">B spread", "Note")
	for _, b := range p.Benchmarks {
		cells := changeCells(b.Seconds, threeDigits)
		switch {
		case b.ByMetrics && b.Note == "":
			continue
		case b.ByMetrics:
			cells = []richText{nil, nil, nil, outcomeCell(b.Outcome), nil, nil}
		case b.Note != "":
			b.Seconds.Outcome = b.Outcome
			cells = changeCells(b.Seconds, threeDigits)
		case b.Outcome != b.Seconds.Outcome:
			b.Note = string(b.Outcome) + " by its metrics"
		}
		g.add(slices.Concat([]richText{unstyled(p.name(b))}, cells, []richText{styled(quietStyle, b.Note)})...)
	}
	return g.trimmed()
}

func markedScoreText(s *result.MarkedScore) string {
	if s == nil {
		return "no score"
	}
	text := threeDigits(s.Value)
	if s.Estimated {
		text = "Est. " + text
	}
	if s.Partial {
		text += " (partial)"
	}
	return text
}

// ScoreTable has a row for each score; differently named scores don't share one.
func (p *comparePage) ScoreTable() *grid {
	g := newGrid("Score", ">A", ">B", ">Change")
	for _, s := range p.Scores {
		a, b := unstyled(markedScoreText(s.A)), unstyled(markedScoreText(s.B))
		switch {
		case s.A == nil:
			g.add(unstyled(s.B.Metric), a, b, nil)
		case s.B != nil && s.A.Metric != s.B.Metric:
			g.add(unstyled(s.A.Metric), a, nil, nil)
			g.add(unstyled(s.B.Metric), nil, b, nil)
		default:
			g.add(unstyled(s.A.Metric), a, b, styled(strongStyle, signedPercent(s.Change)))
		}
	}
	return g.trimmed()
}

// areas gives the differences in runs of one area.
func (p *comparePage) areas() [][]result.Difference {
	var areas [][]result.Difference
	for i, d := range p.Differences {
		if i == 0 || d.Area != p.Differences[i-1].Area {
			areas = append(areas, nil)
		}
		areas[len(areas)-1] = append(areas[len(areas)-1], d)
	}
	return areas
}

// DifferenceTables has a table for each area, with the changed words marked.
func (p *comparePage) DifferenceTables() []titledGrid {
	var tables []titledGrid
	for _, area := range p.areas() {
		g := newGrid(capitalized(string(area[0].Area)), "A", "B")
		for _, d := range area {
			name := append(unstyled(d.Name), piece{Text: "\n" + strings.Join(d.Benchmarks, ", "), Style: quietStyle})
			g.add(name, sideWords(d.Words, result.OnlyA, removedStyle), sideWords(d.Words, result.OnlyB, addedStyle))
		}
		tables = append(tables, titledGrid{g.Columns[0].Title, g})
	}
	return tables
}

func sideWords(words []result.Span, side result.Side, changed style) richText {
	var text richText
	for _, span := range words {
		switch {
		// A lone space between two changes reads best as part of them.
		case span.In == side, span.In == result.InBoth && span.Text == " ":
			text = append(text, piece{Text: span.Text, Style: changed})
		case span.In == result.InBoth:
			text = append(text, piece{Text: span.Text})
		}
	}
	if text == nil {
		return styled(quietStyle, "(not set)")
	}
	return text
}
