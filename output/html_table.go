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

// linkPattern finds SPEC's `LINK url AS [text]`, whose brackets are optional
// around one word, and bare URLs. Only web addresses become links.
var linkPattern = sync.OnceValue(func() *regexp.Regexp {
	const url = `(?:https?|ftp)://[^\s<>"]*[^\s<>"'.,;:!?)\]]`
	return regexp.MustCompile(`\bLINK\s+(` + url + `)\s+AS\s+(?:\[([^\]\n]+)\]|(\S+))|\b(` + url + `)`)
})

// linked gives notes with their links made.
func linked(lines []string) richText {
	text := strings.Join(lines, "\n")
	var pieces richText
	done := 0
	for _, at := range linkPattern().FindAllStringSubmatchIndex(text, -1) {
		group := func(n int) string { return text[max(at[2*n], 0):max(at[2*n+1], 0)] }
		pieces = append(pieces, piece{Text: text[done:at[0]]}, piece{Text: group(2) + group(3) + group(4), Link: group(1) + group(4)})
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
