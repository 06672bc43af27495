package output

import (
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/runhpc/runhpc/harness/result"
	"github.com/runhpc/runhpc/output/rsf"
)

// writePDF lays out what the HTML report says, and embeds the raw file.
func writePDF(w io.Writer, r *result.Result) error {
	raw, err := rsf.EmbedPDF(r)
	if err != nil {
		return err
	}
	p, s := newPage(r), newSheet()
	s.SetXmpMetadata([]byte(raw))
	s.describe(p)
	first, second := s.results, s.metrics
	if r.ByMetrics() {
		first, second = second, first
	}
	for _, part := range []func(*page){s.summary, s.failures, first, second, s.timer, s.system, s.notes, s.flags, s.run, s.margins} {
		part(p)
	}
	return s.Output(w)
}

// describe dates the file by the run, so that a result always gives the same bytes.
func (s *sheet) describe(p *page) {
	date := p.Result.Started.UTC()
	if date.IsZero() {
		date = time.Unix(0, 0).UTC()
	}
	s.SetCreationDate(date)
	s.SetModificationDate(date)
	// fpdf can't encode characters beyond 16 bits.
	s.SetTitle(strings.Map(func(c rune) rune { return min(c, 0xFFFD) }, strings.ToValidUTF8(p.Title+": "+p.Headline, "?")), true)
	s.SetCreator("runhpc", false)
	s.SetLang("en")
}

func (s *sheet) summary(p *page) {
	s.paragraph(pen{"bold", 10.5, linkColour}, 0, unstyled(p.Title))
	s.paragraph(pen{"bold", 17, inkColour}, 0, unstyled(p.Headline))
	if p.Byline != "" {
		s.paragraph(pen{"regular", 10, quietColour}, 0, unstyled(p.Byline))
	}
	s.y += 8
	s.scores(p.Scores)
	s.paragraph(pen{"bold", 10.5, inkColour}, 0, unstyled(p.Verdict))
	s.y += 2
	for _, c := range p.Checks {
		s.paragraph(bodyPen, 0, richText{{Text: c.Title + ": ", Style: quietStyle}, {Text: c.Answer, Style: c.Style}})
		s.bullets(6, c.Reasons)
		s.y += 2
	}
	if p.Cautions != nil {
		s.paragraph(bodyPen, 0, styled(quietStyle, "Caveats:"))
		s.bullets(6, p.Cautions)
	}
	s.y += 4
	s.dates(p.Dates)
}

func (s *sheet) scores(scores []scoreLine) {
	const height, gap, padding = 52, 8, 10
	if scores == nil {
		return
	}
	s.room(height)
	width := (textWidth+gap)/float64(len(scores)) - gap
	for i, score := range scores {
		x := pageLeft + float64(i)*(width+gap)
		edge, value, label := lineColour, pen{"regular", 13, quietColour}, pen{"bold", 8.5, quietColour}
		if score.OK {
			edge, value = paintColour(string(score.Tune)), pen{"bold", 23, inkColour}
		}
		label.size = min(label.size, label.size*(width-2*padding)/s.width(label, score.Label))
		s.fill(panelColour, x, s.y, width, height)
		s.fill(edge, x, s.y, width, 2)
		s.write(label, x+padding, s.y+8, score.Label)
		s.write(value, x+padding, s.y+43-value.size, score.Text)
	}
	s.y += height + 9
}

// dates sets the facts in two columns, to leave the first page to the results.
func (s *sheet) dates(facts []fact) {
	slots := []slot{{bodyPen, pageLeft, 88, false}, {bodyPen, pageLeft + 94, 236, false}, {bodyPen, pageLeft + 340, 88, false}, {bodyPen, pageLeft + 434, textWidth - 434, false}}
	half := (len(facts) + 1) / 2
	for i := range half {
		var cells []richText
		for at := i; at < len(facts); at += half {
			cells = append(cells, styled(quietStyle, facts[at].Label), unstyled(strings.Join(facts[at].Lines, "\n")))
		}
		s.row(slots, cells, func() {})
	}
}

func (s *sheet) failures(p *page) {
	if p.Failures != nil {
		s.heading("Failures", keepWithNext)
	}
	for _, failure := range p.Failures {
		s.y += 3
		s.room(keepWithNext)
		s.paragraph(bodyPen, 0, styled(badStyle, failure.Title))
		if failure.Cause != "" {
			s.y += 2
			s.verbatim(unstyled(failure.Cause))
		}
	}
}

func (s *sheet) results(p *page) {
	s.heading(p.ResultsTitle(), 2*keepWithNext+10)
	if p.Chart != nil {
		s.barChart(p.Chart)
	}
	for _, table := range p.Tables {
		s.subheading("Results Table: " + table.Title)
		s.table(table.grid)
	}
	s.aside(p.TableKey())
}

func (s *sheet) metrics(p *page) {
	if p.Metrics != nil {
		s.heading("Metrics", lineChartHeight+16)
		s.table(p.Values)
		for _, c := range p.Curves {
			if c.Chart != nil {
				s.lineChart(c.Chart)
			}
			s.table(c.Table)
		}
		s.aside(p.MetricsKey())
	}
}

func (s *sheet) timer(p *page) {
	if p.TimerChart != nil {
		s.heading("Launch and core time", 2*keepWithNext+10)
		s.barChart(p.TimerChart)
		s.aside(p.TimerKey())
		if p.ShowTimer {
			s.subheading("Seconds of every iteration")
			s.table(p.TimerTable)
		}
	}
}

func (s *sheet) system(p *page) {
	s.heading("System", keepWithNext)
	s.facts(p.Details)
	for _, b := range p.Blocks {
		s.subheading(b.Title)
		s.facts(b.Hardware)
		if b.Software != nil {
			s.subheading(b.Kind + " Software: " + b.Name)
			s.facts(b.Software)
		}
	}
}

func (s *sheet) notes(p *page) {
	if p.Notes != nil {
		s.heading("Notes", keepWithNext+12)
	}
	for _, section := range p.Notes {
		s.subheading(section.Title)
		s.verbatim(linked(section.Lines))
	}
}

func (s *sheet) flags(p *page) {
	if p.Flags != nil || p.Compilers != nil {
		s.heading("Compilers and flags", keepWithNext+12)
	}
	for _, section := range p.Flags {
		s.subheading(section.Title)
		for _, group := range section.Groups {
			s.labelled(group.Heading, pen{"mono", 8, inkColour}, unstyled(strings.Join(group.Words(), " ")))
		}
	}
	if p.Compilers != nil {
		s.subheading("Compiler Version Notes")
	}
	for _, group := range p.Compilers {
		s.room(keepWithNext)
		s.paragraph(bodyPen, 0, richText{{Text: group.Compiler + "  ", Style: quietStyle}, {Text: strings.Join(group.Benchmarks, " ")}})
		s.y += 2
		s.verbatim(unstyled(strings.Join(group.Lines, "\n")))
		s.y += 3
	}
}

func (s *sheet) run(p *page) {
	s.heading("Run", keepWithNext)
	s.facts(p.Run)
	if p.Invocation != "" {
		s.subheading("Command line")
		s.verbatim(unstyled(p.Invocation))
	}
	if p.Environment != nil {
		s.subheading("Environment")
		s.facts(p.Environment)
	}
	s.y += 6
	s.aside(p.RawKey())
	if s.coded {
		s.aside("A character that this file's fonts lack is printed as its Unicode number in brackets. Copying the text gives the character.")
	}
	s.aside(strings.TrimSpace(p.Trademark + " " + strings.Join(p.Footer, " ")))
}

// margins puts the scores and the verdict on every page, since pages travel alone.
func (s *sheet) margins(p *page) {
	standing := []string{p.Verdict}
	for _, score := range p.Scores {
		if score.Ran {
			standing = append(standing, score.Label+" = "+score.Text)
		}
	}
	small := pen{"regular", 7, quietColour}
	for page := 1; page <= s.PageCount(); page++ {
		s.SetPage(page)
		s.y = pageBottom + 14
		s.rule(0.5)
		s.write(small, pageLeft, s.y+4, s.shortened(small, p.Title+": "+p.Headline, textWidth-110))
		s.write(small, pageLeft, s.y+14, s.shortened(small, strings.Join(standing, "  ·  "), textWidth))
		s.writeAligned(small, pageLeft+textWidth, s.y+4, 1, fmt.Sprintf("runhpc · Page %d of %d", page, s.PageCount()))
	}
}
