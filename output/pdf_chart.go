package output

import (
	"strings"

	"codeberg.org/go-pdf/fpdf"
)

// paintColour gives the colours of html/chart.css.
func paintColour(paint string) colour {
	switch strings.TrimPrefix(paint, "score-") {
	case "base", "core":
		return colour{0x3f, 0x7f, 0xdb}
	case "peak", "launch":
		return colour{0xec, 0x94, 0x33}
	case "init":
		return colour{0x9d, 0xbf, 0xee}
	case "resid":
		return colour{0x98, 0xa3, 0xb1}
	}
	return inkColour
}

var captionPen = pen{"bold", 8.5, inkColour}

func (s *sheet) dot(c colour, x, y float64) {
	s.SetFillColor(c.r, c.g, c.b)
	s.Circle(x, y, 1.6, "F")
}

func (s *sheet) dashed(c colour, x1, y1, x2, y2 float64) {
	s.SetDashPattern([]float64{2.5, 2}, 0)
	s.stroke(c, 0.9, x1, y1, x2, y2)
	s.SetDashPattern(nil, 0)
}

func (s *sheet) legend(entries []legendEntry) {
	const swatch, gap = 12, 12
	x := pageLeft
	for _, entry := range entries {
		label := s.shortened(asidePen, entry.Label, textWidth-swatch)
		width := swatch + s.width(asidePen, label)
		if x+width > pageLeft+textWidth {
			x, s.y = pageLeft, s.y+asidePen.lineHeight()
		}
		switch c := paintColour(entry.Paint); {
		case entry.Paint == "mark":
			s.dot(c, x+6, s.y+5)
		case strings.HasPrefix(entry.Paint, "score-"):
			s.dashed(c, x-2, s.y+5, x+9.5, s.y+5)
		default:
			s.fill(c, x+2, s.y+2, 6, 6)
		}
		s.write(asidePen, x+swatch, s.y, label)
		x += width + gap
	}
	s.y += asidePen.lineHeight() + 3
}

// barChart goes on over as many pages as it needs, with its ruler on each.
func (s *sheet) barChart(c *barChart) {
	const barHeight, padding, labelRoom = 11.0, 2.5, 34.0
	nameWidth := 0.0
	for _, row := range c.Rows {
		nameWidth = min(max(nameWidth, s.width(bodyPen, row.Name)), textWidth/3)
	}
	left := pageLeft + nameWidth + cellGap
	across := func(at float64) float64 { return left + at*(pageLeft+textWidth-labelRoom-left) }
	ruler := func() {
		for _, t := range c.Axis.Ticks {
			s.writeAligned(asidePen, across(t.At), s.y, 0.5, t.Label)
		}
		s.y += asidePen.lineHeight() + 1
	}
	s.y += 3
	s.room(2 * keepWithNext)
	s.paragraph(captionPen, 0, unstyled(c.Caption))
	s.legend(c.Legend)
	ruler()
	for _, row := range c.Rows {
		name := s.wrap(bodyPen, unstyled(row.Name), nameWidth)
		barsHeight, nameHeight := float64(len(row.Bars))*barHeight, float64(len(name))*bodyPen.lineHeight()
		height := max(barsHeight, nameHeight) + 2*padding
		if s.room(height) {
			ruler()
		}
		for _, t := range c.Axis.Ticks {
			s.stroke(lineColour, 0.4, across(t.At), s.y, across(t.At), s.y+height)
		}
		for _, rule := range c.Rules {
			s.dashed(paintColour(rule.Paint), across(rule.From), s.y, across(rule.From), s.y+height)
		}
		for i, line := range name {
			s.writeAligned(bodyPen, left-cellGap, s.y+(height-nameHeight)/2+float64(i)*bodyPen.lineHeight(), 1, line.String())
		}
		for i, b := range row.Bars {
			s.bar(b, across, s.y+(height-barsHeight)/2+float64(i)*barHeight, barHeight-1)
		}
		s.y += height
	}
}

func (s *sheet) bar(b bar, across func(float64) float64, y, height float64) {
	for _, part := range b.Stretches {
		s.fill(paintColour(part.Paint), across(part.From), y, across(part.From+part.Width)-across(part.From), height)
	}
	if b.Marks != nil {
		whisker := b.Whisker()
		s.stroke(inkColour, 0.8, across(whisker.From), y+height/2, across(whisker.From+whisker.Width), y+height/2)
	}
	for _, mark := range b.Marks {
		s.dot(inkColour, across(mark), y+height/2)
	}
	label, x := pen{"bold", 7.5, inkColour}.of(piece{Style: b.Style}), across(b.End())+5
	s.fill(paperColour, x-1, y, s.width(label, b.Label)+2, height)
	s.write(label, x, y, b.Label)
}

// lineChartHeight includes the title and the labels.
const lineChartHeight = 185

func (s *sheet) lineChart(c *lineChart) {
	const left, width, height = pageLeft + 36, textWidth - 56, 130.0
	s.y += 12
	s.room(lineChartHeight)
	s.paragraph(captionPen, 0, unstyled(c.Title))
	top := s.y + 8
	at := func(x, y float64) fpdf.PointType { return fpdf.PointType{X: left + x*width, Y: top + (1-y)*height} }
	join := func(c colour, thickness float64, from, to fpdf.PointType) {
		s.stroke(c, thickness, from.X, from.Y, to.X, to.Y)
	}
	for _, t := range c.Y.Ticks {
		join(lineColour, 0.4, at(0, t.At), at(1, t.At))
		s.writeAligned(asidePen, left-5, at(0, t.At).Y-5, 1, t.Label)
	}
	for _, t := range c.X.Ticks {
		join(lineColour, 0.4, at(t.At, 0), at(t.At, 1))
		s.writeAligned(asidePen, at(t.At, 0).X, top+height+3, 0.5, t.Label)
	}
	s.writeAligned(asidePen, left+width/2, top+height+14, 0.5, c.XLabel)
	for _, line := range c.Lines {
		paint := paintColour(line.Paint)
		for i, d := range line.Dots {
			if i > 0 {
				join(paint, 1.1, at(line.Dots[i-1].X, line.Dots[i-1].Y), at(d.X, d.Y))
			}
			if line.Dotted() {
				join(paint, 0.8, at(d.X, d.Low), at(d.X, d.High))
				s.dot(paint, at(d.X, d.Y).X, at(d.X, d.Y).Y)
			}
		}
	}
	s.y = top + height + 28
}
