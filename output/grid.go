package output

import (
	"fmt"
	"math"
	"regexp"
	"strings"
	"sync"
)

// A grid is a table that HTML, PDF and the terminal each lay out in their way.
type grid struct {
	Columns []gridColumn
	Rows    [][]richText
}

type gridColumn struct {
	Title   string
	Numeric bool
}

// newGrid takes the columns' titles. One that starts with ">" holds numbers.
func newGrid(titles ...string) *grid {
	g := &grid{}
	for _, title := range titles {
		title, numeric := strings.CutPrefix(title, ">")
		g.Columns = append(g.Columns, gridColumn{title, numeric})
	}
	return g
}

func (g *grid) add(cells ...richText) { g.Rows = append(g.Rows, cells) }

func (g *grid) addText(cells ...string) {
	row := make([]richText, len(cells))
	for i, cell := range cells {
		row[i] = unstyled(cell)
	}
	g.add(row...)
}

// trimmed drops the columns in which every cell is empty.
func (g *grid) trimmed() *grid {
	kept := &grid{Rows: make([][]richText, len(g.Rows))}
	for c, column := range g.Columns {
		used := false
		for _, row := range g.Rows {
			used = used || row[c].String() != ""
		}
		if used {
			kept.Columns = append(kept.Columns, column)
			for r, row := range g.Rows {
				kept.Rows[r] = append(kept.Rows[r], row[c])
			}
		}
	}
	return kept
}

// aligned pads the plain numbers of each column with zeros, so that their points line up.
func (g *grid) aligned() *grid {
	const mostDecimals = 6
	for c := range g.Columns {
		var numbers []*piece
		decimals := 0
		for _, row := range g.Rows {
			if text := row[c].String(); text != "" && text != "--" && strings.Trim(text, "-.0123456789") == "" {
				_, fraction, _ := strings.Cut(text, ".")
				numbers, decimals = append(numbers, &row[c][0]), min(max(decimals, len(fraction)), mostDecimals)
			}
		}
		for _, number := range numbers {
			if whole, fraction, _ := strings.Cut(number.Text, "."); len(fraction) < decimals {
				number.Text = whole + "." + fraction + strings.Repeat("0", decimals-len(fraction))
			}
		}
	}
	return g
}

// A style says how a piece of text stands out. Each is also a CSS class.
type style string

const (
	strongStyle  style = "strong"
	quietStyle   style = "quiet"
	goodStyle    style = "good"
	badStyle     style = "bad"
	doubtStyle   style = "doubt"
	removedStyle style = "removed"
	addedStyle   style = "added"
)

// richText is plain text in pieces, each with a style or a link.
type richText []piece

type piece struct {
	Text  string
	Style style
	Link  string
}

func unstyled(text string) richText        { return richText{{Text: text}} }
func styled(s style, text string) richText { return richText{{Text: text, Style: s}} }

func (t richText) String() string {
	var text strings.Builder
	for _, p := range t {
		text.WriteString(p.Text)
	}
	return text.String()
}

// linkPattern finds web addresses, less the punctuation that follows them.
var linkPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\b(?:https?|ftp)://[^\s<>"]*[^\s<>"'.,;:!?)\]]`)
})

// linked gives notes with their links made.
func linked(lines []string) richText {
	text := strings.Join(lines, "\n")
	var pieces richText
	done := 0
	for _, at := range linkPattern().FindAllStringIndex(text, -1) {
		url := text[at[0]:at[1]]
		pieces = append(pieces, piece{Text: text[done:at[0]]}, piece{Text: url, Link: url})
		done = at[1]
	}
	return append(pieces, piece{Text: text[done:]})
}

// percent writes a fraction, such as 0.052 as "5.2%".
func percent(fraction float64) string { return fmt.Sprintf("%.1f%%", 100*fraction) }

// signedPercent is [percent] with a sign, or "" for nil.
func signedPercent(fraction *float64) string {
	switch {
	case fraction == nil:
		return ""
	case math.Abs(*fraction) < 0.0005:
		return percent(0)
	case *fraction > 0:
		return "+" + percent(*fraction)
	}
	return percent(*fraction)
}
