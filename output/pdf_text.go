package output

import (
	"fmt"
	"strings"
	"sync"
	"unicode"
	"unicode/utf16"

	"codeberg.org/go-pdf/fpdf"
	"golang.org/x/image/font/gofont/gobold"
	"golang.org/x/image/font/gofont/gomono"
	"golang.org/x/image/font/gofont/goregular"
	"golang.org/x/image/font/sfnt"
	"golang.org/x/text/unicode/norm"
)

// The page, in points. Its size is A4's width by US Letter's height, which prints on both.
const (
	pageWidth  = 595.0
	pageHeight = 792.0
	pageLeft   = 46.0
	pageTop    = 50.0
	pageBottom = pageHeight - 56
	textWidth  = pageWidth - 2*pageLeft
)

type colour struct{ r, g, b int }

var (
	inkColour   = colour{0x17, 0x20, 0x2c}
	quietColour = colour{0x5b, 0x66, 0x75}
	lineColour  = colour{0xdd, 0xe2, 0xe9}
	panelColour = colour{0xf5, 0xf7, 0xfa}
	linkColour  = colour{0x1d, 0x5f, 0xc2}
	paperColour = colour{0xff, 0xff, 0xff}
)

// A pen is a font, its size and a colour.
type pen struct {
	font   string
	size   float64
	colour colour
}

var (
	bodyPen  = pen{"regular", 8.5, inkColour}
	asidePen = pen{"regular", 7.5, quietColour}
	monoPen  = pen{"mono", 7.2, inkColour}
)

func (p pen) lineHeight() float64 { return p.size * 1.35 }

// of gives the pen for one piece of rich text.
func (p pen) of(text piece) pen {
	switch text.Style {
	case strongStyle:
		p.font = "bold"
	case quietStyle:
		p.colour = quietColour
	case goodStyle:
		p.font, p.colour = "bold", colour{0x14, 0x70, 0x3f}
	case badStyle:
		p.font, p.colour = "bold", colour{0xbb, 0x25, 0x25}
	case doubtStyle:
		p.font, p.colour = "bold", colour{0x8c, 0x5a, 0x00}
	}
	if text.Link != "" {
		p.colour = linkColour
	}
	return p
}

// A sheet is a PDF being written from the top down.
type sheet struct {
	*fpdf.Fpdf
	// y is the top of the free space on the page.
	y float64
	// advances holds the widths of characters at size 1, by font.
	advances map[string]map[rune]float64
	// coded is set once a character has been printed as its code.
	coded bool
}

func newSheet() *sheet {
	s := &sheet{
		Fpdf:     fpdf.NewCustom(&fpdf.InitType{UnitStr: "pt", Size: fpdf.SizeType{Wd: pageWidth, Ht: pageHeight}}),
		advances: map[string]map[rune]float64{"regular": {}, "bold": {}, "mono": {}},
	}
	s.SetCatalogSort(true)
	s.SetAutoPageBreak(false, 0)
	// fpdf writes into a font's bytes as it embeds them, so it gets copies.
	s.AddUTF8FontFromBytes("regular", "", append([]byte(nil), goregular.TTF...))
	s.AddUTF8FontFromBytes("bold", "", append([]byte(nil), gobold.TTF...))
	s.AddUTF8FontFromBytes("mono", "", append([]byte(nil), gomono.TTF...))
	return s
}

// room starts a new page unless height is left on this one, and reports whether it did.
func (s *sheet) room(height float64) bool {
	if s.PageCount() > 0 && s.y+height <= pageBottom {
		return false
	}
	s.AddPage()
	s.y = pageTop
	return true
}

// glyphs tells which characters the fonts have: Latin, Greek and Cyrillic.
var glyphs = sync.OnceValues(func() (*sfnt.Font, error) { return sfnt.Parse(goregular.TTF) })

// printedAs gives c, or its code where the fonts lack it.
func printedAs(c rune) string {
	if unicode.IsControl(c) {
		return " "
	}
	if c < unicode.MaxASCII {
		return string(c)
	}
	if font, err := glyphs(); err == nil {
		if index, _ := font.GlyphIndex(nil, c); index != 0 {
			return string(c)
		}
	}
	return fmt.Sprintf("[%U]", c)
}

func (s *sheet) width(p pen, text string) float64 {
	total, advances := 0.0, s.advances[p.font]
	for _, c := range text {
		if _, known := advances[c]; !known {
			s.SetFont(p.font, "", p.size)
			advances[c] = s.GetStringWidth(printedAs(c)) / p.size
		}
		total += advances[c]
	}
	return total * p.size
}

// write puts text on a line whose top is at y.
func (s *sheet) write(p pen, x, y float64, text string) {
	var printed strings.Builder
	for _, c := range text {
		printed.WriteString(printedAs(c))
	}
	s.SetFont(p.font, "", p.size)
	// fpdf sets a text's colour only where it differs from the fill.
	s.SetFillColor(p.colour.r, p.colour.g, p.colour.b)
	s.SetTextColor(p.colour.r, p.colour.g, p.colour.b)
	if printed.Len() > len(text) {
		// ActualText lets a reader search for and copy what can't be drawn.
		s.coded = true
		s.RawWriteStr("/Span <</ActualText <FEFF" + strings.NewReplacer("[", "", "]", "", " ", "").Replace(fmt.Sprintf("%04X", utf16.Encode([]rune(text)))) + ">>> BDC")
		defer s.RawWriteStr("EMC")
	}
	s.Text(x, y+p.size, printed.String())
}

// writeAligned puts the given share of the text's width left of x: 0.5 centres it.
func (s *sheet) writeAligned(p pen, x, y, share float64, text string) {
	s.write(p, x-share*s.width(p, text), y, text)
}

func (s *sheet) richWidth(p pen, line richText) float64 {
	total := 0.0
	for _, part := range line {
		total += s.width(p.of(part), part.Text)
	}
	return total
}

func (s *sheet) writeRich(p pen, x, y float64, line richText) {
	for _, part := range line {
		width := s.width(p.of(part), part.Text)
		s.write(p.of(part), x, y, part.Text)
		if part.Link != "" {
			s.LinkString(x, y, width, p.lineHeight(), part.Link)
		}
		x += width
	}
}

// wrap breaks text into lines: at newlines, after spaces, and inside a word
// only if it is wider than a whole line.
func (s *sheet) wrap(p pen, text richText, width float64) []richText {
	lines, used := []richText{nil}, 0.0
	breakLine := func() { lines, used = append(lines, nil), 0 }
	for _, part := range text {
		put := func(word string) {
			if used > 0 && used+s.width(p.of(part), strings.TrimRight(word, " ")) > width+0.01 {
				breakLine()
			}
			line := &lines[len(lines)-1]
			if n := len(*line); n > 0 && (*line)[n-1].Style == part.Style && (*line)[n-1].Link == part.Link {
				(*line)[n-1].Text += word
			} else {
				*line = append(*line, piece{word, part.Style, part.Link})
			}
			used += s.width(p.of(part), word)
		}
		for i, line := range strings.Split(strings.ReplaceAll(norm.NFC.String(part.Text), "\t", "    "), "\n") {
			if i > 0 {
				breakLine()
			}
			for word := range strings.SplitAfterSeq(line, " ") {
				if s.width(p.of(part), strings.TrimRight(word, " ")) > width+0.01 {
					for _, c := range word {
						put(string(c))
					}
				} else if word != "" {
					put(word)
				}
			}
		}
	}
	return lines
}

// shortened gives as much of a text as fits one line.
func (s *sheet) shortened(p pen, text string, width float64) string {
	text = strings.Join(strings.Fields(text), " ")
	if s.width(p, text) <= width {
		return text
	}
	return strings.TrimSpace(s.wrap(p, unstyled(text), width-s.width(p, "…"))[0].String()) + "…"
}

// paragraph writes text across the page from indent on, over page breaks.
func (s *sheet) paragraph(p pen, indent float64, text richText) {
	for _, line := range s.wrap(p, text, textWidth-indent) {
		s.room(p.lineHeight())
		s.writeRich(p, pageLeft+indent, s.y, line)
		s.y += p.lineHeight()
	}
}

func (s *sheet) fill(c colour, x, y, width, height float64) {
	s.SetFillColor(c.r, c.g, c.b)
	s.Rect(x, y, width, height, "F")
}

func (s *sheet) stroke(c colour, thickness, x1, y1, x2, y2 float64) {
	s.SetDrawColor(c.r, c.g, c.b)
	s.SetLineWidth(thickness)
	s.Line(x1, y1, x2, y2)
}

// rule draws a line across the page at the current height.
func (s *sheet) rule(thickness float64) {
	s.stroke(lineColour, thickness, pageLeft, s.y, pageLeft+textWidth, s.y)
}
