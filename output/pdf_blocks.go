package output

import (
	"slices"
	"strings"
)

// keepWithNext is the room that a heading wants for what follows it.
const keepWithNext = 48

func (s *sheet) heading(title string, follows float64) {
	s.y += 16
	s.room(24 + follows)
	s.Bookmark(title, 0, s.y)
	s.paragraph(pen{"bold", 12.5, inkColour}, 0, unstyled(title))
	s.y += 2
	s.rule(0.7)
	s.y += 4
}

func (s *sheet) subheading(title string) {
	s.y += 8
	s.room(keepWithNext)
	s.paragraph(pen{"bold", 9.5, inkColour}, 0, unstyled(title))
	s.y += 2
}

func (s *sheet) aside(text string) {
	s.y += 5
	s.paragraph(asidePen, 0, unstyled(text))
}

func (s *sheet) bullets(indent float64, items []string) {
	for _, item := range items {
		s.room(bodyPen.lineHeight())
		s.write(bodyPen, pageLeft+indent, s.y, "•")
		s.paragraph(bodyPen, indent+9, unstyled(item))
		s.y++
	}
}

// verbatim writes text in a fixed-width font on a panel.
func (s *sheet) verbatim(text richText) {
	const padding = 5
	height := monoPen.lineHeight()
	for _, line := range s.wrap(monoPen, text, textWidth-2*padding) {
		s.room(height + padding)
		// Each line's panel starts below the descenders of the one before.
		s.fill(panelColour, pageLeft, s.y, textWidth, height+padding/2)
		s.writeRich(monoPen, pageLeft+padding, s.y, line)
		s.y += height
	}
	s.y += padding
}

// A slot is a column's place across the page.
type slot struct {
	pen      pen
	x, width float64
	numeric  bool
}

const (
	cellGap     = 10.0
	cellPadding = 2.0
)

// row writes cells side by side, with a rule below. It stays on one page if it
// can, and calls atTop on each new one.
func (s *sheet) row(slots []slot, cells []richText, atTop func()) {
	wrapped, count, height := make([][]richText, len(cells)), 1, 0.0
	for i, cell := range cells {
		wrapped[i] = s.wrap(slots[i].pen, cell, slots[i].width)
		count, height = max(count, len(wrapped[i])), max(height, slots[i].pen.lineHeight())
	}
	if s.room(min(float64(count)*height+2*cellPadding, 2*keepWithNext)) {
		atTop()
	}
	s.y += cellPadding
	for n := range count {
		if s.room(height) {
			atTop()
		}
		for i, lines := range wrapped {
			if at := slots[i]; n < len(lines) {
				if at.numeric {
					at.x += at.width - s.richWidth(at.pen, lines[n])
				}
				s.writeRich(at.pen, at.x, s.y, lines[n])
			}
		}
		s.y += height
	}
	s.y += cellPadding
	s.rule(0.4)
}

// table repeats its titles on each page.
func (s *sheet) table(g *grid) {
	if len(g.Rows) == 0 {
		return
	}
	var titles []richText
	for _, column := range g.Columns {
		titles = append(titles, styled(quietStyle, column.Title))
	}
	slots := s.slots(g, append([][]richText{titles}, g.Rows...))
	head := func() {
		s.row(slots, titles, func() {})
		s.rule(1)
	}
	s.room(keepWithNext)
	head()
	for _, cells := range g.Rows {
		s.row(slots, cells, head)
	}
}

// slots gives each column the width that it needs. If they don't all fit, the
// widest share what the others leave.
func (s *sheet) slots(g *grid, rows [][]richText) []slot {
	p := pen{"regular", 8, inkColour}
	needs := make([]float64, len(g.Columns))
	for _, row := range rows {
		for i, cell := range row {
			needs[i] = max(needs[i], s.richWidth(p, cell))
		}
	}
	spare, limit := textWidth-cellGap*float64(len(needs)-1), textWidth
	for i, need := range slices.Sorted(slices.Values(needs)) {
		if share := spare / float64(len(needs)-i); need > share {
			spare, limit = 0, share
			break
		}
		spare -= need
	}
	slots, x := make([]slot, len(needs)), pageLeft
	for i, need := range needs {
		slots[i] = slot{p, x, min(need, limit), g.Columns[i].Numeric}
		x += slots[i].width + cellGap + spare/float64(max(len(needs)-1, 1))
	}
	return slots
}

// labelled writes one row of a list of facts.
func (s *sheet) labelled(label string, p pen, value richText) {
	const labelWidth = 112
	slots := []slot{{pen: bodyPen, x: pageLeft, width: labelWidth}, {pen: p, x: pageLeft + labelWidth + cellGap, width: textWidth - labelWidth - cellGap}}
	s.row(slots, []richText{styled(quietStyle, label), value}, func() {})
}

func (s *sheet) facts(facts []fact) {
	for _, f := range facts {
		value := unstyled(strings.Join(f.Lines, "\n"))
		if f.Detected {
			value = append(value, piece{Text: " (detected)", Style: quietStyle})
		}
		s.labelled(f.Label, bodyPen, value)
	}
}
