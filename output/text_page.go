package output

import (
	"bytes"
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	reportColumns = 108
	// labelWidth is where the colon of a labelled value stands.
	labelWidth = 20
)

// A textPage lays out plain text. Whatever it is given stays on its line.
type textPage struct{ bytes.Buffer }

// printable spells out the characters that could start a line or drive a terminal.
func printable(text string) string {
	special := func(c rune) bool {
		return unicode.IsControl(c) && c != '\t' || c == '\u2028' || c == '\u2029' || c == utf8.RuneError
	}
	if !strings.ContainsFunc(text, special) {
		return text
	}
	var out strings.Builder
	for _, c := range text {
		if special(c) {
			out.WriteString(strings.Trim(strconv.QuoteRune(c), "'"))
		} else {
			out.WriteRune(c)
		}
	}
	return out.String()
}

func (p *textPage) line(text string) {
	p.WriteString(printable(text))
	p.WriteByte('\n')
}

func (p *textPage) linef(format string, args ...any) { p.line(fmt.Sprintf(format, args...)) }

func (p *textPage) blank(lines int) { p.WriteString(strings.Repeat("\n", lines)) }

func spaces(n int) string { return strings.Repeat(" ", max(n, 0)) }

func (p *textPage) centred(text string) {
	p.line(spaces((reportColumns-utf8.RuneCountInString(text))/2) + text)
}

func (p *textPage) heading(text, underline string) {
	p.centred(text)
	p.centred(strings.Repeat(underline, utf8.RuneCountInString(text)))
}

// hanging writes the first line after lead, and the others under it.
func (p *textPage) hanging(lead string, lines []string) {
	for _, line := range lines {
		p.line(lead + line)
		lead = spaces(utf8.RuneCountInString(lead))
	}
}

func (p *textPage) facts(facts []fact) {
	for _, f := range facts {
		p.hanging(fmt.Sprintf("%*s: ", labelWidth, f.Label), f.Marked())
	}
}

// columns writes a table under its first row. The first few columns are text, and the rest numbers.
func (p *textPage) columns(textColumns int, rows [][]string) {
	widths := make([]int, len(rows[0]))
	for _, row := range rows {
		for i, cell := range row {
			widths[i] = max(widths[i], utf8.RuneCountInString(cell))
		}
	}
	rule := make([]string, len(widths))
	for i, width := range widths {
		rule[i] = strings.Repeat("-", width)
	}
	for _, row := range append([][]string{rows[0], rule}, rows[1:]...) {
		cells := make([]string, len(row))
		for i, cell := range row {
			if gap := spaces(widths[i] - utf8.RuneCountInString(cell)); i < textColumns {
				cells[i] = cell + gap
			} else {
				cells[i] = gap + cell
			}
		}
		p.line("    " + strings.Join(cells, "  "))
	}
}
