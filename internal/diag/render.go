package diag

import (
	"strings"
	"unicode"
)

// shownSourceWidth keeps a generated line of many kilobytes from burying the message.
const shownSourceWidth = 160

// Render lays d out for a terminal: the message, the source line with a caret, and the hint.
func (d Diagnostic) Render() string {
	var b strings.Builder
	b.WriteString(d.position() + string(d.Severity) + ": " + d.Message + "\n")
	if d.Source != "" {
		line, caret := excerpt([]rune(d.Source), d.Column)
		b.WriteString("    " + line + "\n")
		if d.Column > 0 {
			b.WriteString("    " + strings.Repeat(" ", caret) + "^\n")
		}
	}
	if d.Hint != "" {
		b.WriteString("  hint: " + d.Hint + "\n")
	}
	return b.String()
}

// excerpt cuts a line to the part around a column, and gives the caret's offset in it.
func excerpt(line []rune, column int) (text string, caret int) {
	caret = min(max(column-1, 0), len(line))
	start := max(0, min(caret-shownSourceWidth/2, len(line)-shownSourceWidth))
	end := min(len(line), start+shownSourceWidth)
	text = strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, string(line[start:end]))
	if end < len(line) {
		text += "..."
	}
	if start > 0 {
		return "..." + text, caret - start + len("...")
	}
	return text, caret
}
