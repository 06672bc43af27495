package textfile

import (
	"strings"
	"unicode"
)

// Printable makes a line of a program's output fit to quote: at most width
// characters, with no control characters, outer blanks or passwords.
func Printable(line string, width int) string {
	line = strings.TrimSpace(strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, Redact(line)))
	if runes := []rune(line); len(runes) > width {
		return string(runes[:width]) + "..."
	}
	return line
}
