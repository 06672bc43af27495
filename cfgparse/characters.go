package cfgparse

import (
	"fmt"
	"unicode"
)

// An oddCharacter is what a word processor or web page puts in place of plain
// text. It looks right, and means something else to a compiler or a shell.
type oddCharacter struct {
	r           rune
	name, plain string
}

func (c oddCharacter) String() string { return fmt.Sprintf("%s (%U)", c.name, c.r) }

func (c oddCharacter) remedy() string {
	if c.plain == "" {
		return "delete it"
	}
	return "type " + c.plain + " in its place; it comes with text pasted from a web page or a word processor"
}

func findOddCharacter(text string) (oddCharacter, bool) {
	for _, r := range text {
		if ' ' <= r && r <= '~' || r == '\t' || r == '\n' {
			continue
		}
		if name, plain := describeCharacter(r); name != "" {
			return oddCharacter{r, name, plain}, true
		}
	}
	return oddCharacter{}, false
}

func describeCharacter(r rune) (name, plain string) {
	switch {
	case r == '\u00a0' || r == '\u202f' || r == '\u2007':
		return "a non-breaking space", "a plain blank"
	case unicode.Is(unicode.Zs, r):
		return "a typographic space", "a plain blank"
	case '\u2018' <= r && r <= '\u201b':
		return "a curly quote", "'"
	case '\u201c' <= r && r <= '\u201f':
		return "a curly quote", `"`
	case r == '\u2013':
		return "an en dash", "- or --"
	case r == '\u2014':
		return "an em dash", "- or --"
	case r == '\u2212':
		return "a minus sign", "-"
	case unicode.Is(unicode.Pd, r):
		return "a typographic hyphen", "-"
	case unicode.Is(unicode.Cf, r):
		return "an invisible character", ""
	case r == '\f' || r == '\v' || r == '\x1a':
		return "a control character", ""
	case r == 0:
		return "a NUL byte", ""
	}
	return "", ""
}
