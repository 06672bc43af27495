package cfgparse

import (
	"strings"
	"unicode/utf8"

	"github.com/alecthomas/participle/v2/lexer"

	"github.com/runhpc/runhpc/cfgparse/internal/grammar"
	"github.com/runhpc/runhpc/internal/diag"
)

const blanks = " \t\r"

// lineSyntax is a line that has lost its comment and had its macros expanded.
type lineSyntax struct {
	Include *string        `parser:"  Include @Text"`
	Setting *settingSyntax `parser:"| @@"`
	Marker  *marker        `parser:"| @@"`
}

type settingSyntax struct {
	Name     string `parser:"@Name"`
	Operator string `parser:"@('=' | '+=')"`
	Value    string `parser:"@Text"`
}

// A marker opens the sections benchmarks=tunings=labels=machines.
type marker struct {
	Parts []markerPart `parser:"@@ ( '=' @@ )* ':'"`
}

type markerPart struct {
	Words []string `parser:"@Word ( ',' @Word )*"`
}

// The parts of a marker.
const (
	benchmarkPart = iota
	tunePart
	labelPart
	machinePart
)

// part gives the words of one part. Trailing parts that are left out are "default".
func (m *marker) part(i int) []string {
	if i >= len(m.Parts) {
		return []string{defaultWord}
	}
	return m.Parts[i].Words
}

const (
	includeToken lexer.TokenType = iota + 1
	nameToken
	wordToken
	textToken
	punctuationToken
)

var parseTokens = grammar.Parser[lineSyntax](func() grammar.Symbols {
	return grammar.Symbols{"Include": includeToken, "Name": nameToken, "Word": wordToken, "Text": textToken}
})

// parseLine gives nil for a line that is not config syntax.
func parseLine(code string) *lineSyntax {
	parsed, err := parseTokens(scanLine(strings.TrimLeft(code, blanks)))
	if err != nil {
		return nil
	}
	return parsed
}

// scanLine cuts a line by its shape, since "a=b:" is a marker and "a = b:" a setting.
func scanLine(code string) []lexer.Token {
	if file, ok := strings.CutPrefix(code, "include:"); ok {
		return []lexer.Token{{Type: includeToken}, {Type: textToken, Value: strings.Trim(file, blanks)}}
	}
	if tokens := scanMarker(strings.TrimRight(code, blanks)); tokens != nil {
		return tokens
	}
	name := code[:nameLength(code)]
	if strings.HasPrefix(code, "src.alt") {
		name = "src.alt"
	}
	rest := strings.TrimLeft(code[len(name):], blanks)
	end := strings.IndexByte(rest, '=') + 1
	if name == "" || !isLetter(rune(name[0])) || end == 0 {
		return nil
	}
	return []lexer.Token{{Type: nameToken, Value: name}, {Type: punctuationToken, Value: rest[:end]}, {Type: textToken, Value: rest[end:]}}
}

// scanMarker gives nil for a line that does not have the shape of a marker.
func scanMarker(code string) []lexer.Token {
	body, ok := strings.CutSuffix(code, ":")
	if !ok || strings.HasPrefix(code, "notes") || strings.Count(body, "=") > machinePart {
		return nil
	}
	var tokens []lexer.Token
	for part := range strings.SplitSeq(body, "=") {
		if part == "" || strings.IndexByte(blanks, part[0]) >= 0 {
			return nil
		}
		separator := "="
		for word := range strings.SplitSeq(part, ",") {
			word = strings.TrimLeft(word, blanks)
			if strings.ContainsFunc(word, func(r rune) bool { return !isLabelRune(r) }) {
				return nil
			}
			if word != "" {
				tokens = append(tokens, lexer.Token{Type: punctuationToken, Value: separator}, lexer.Token{Type: wordToken, Value: word})
				separator = ","
			}
		}
		if separator == "=" || len(tokens) > 2*(maxCombinations+machinePart) {
			return nil
		}
	}
	return append(tokens[1:], lexer.Token{Type: punctuationToken, Value: ":"})
}

// stripComment cuts a line at its first "#" that no backslash protects, and drops those backslashes.
func stripComment(line string) string {
	for i := 0; i < len(line); i++ {
		if line[i] == '#' && (i == 0 || line[i-1] != '\\') {
			line = line[:i]
		}
	}
	return unescapeHashes(line)
}

func unescapeHashes(text string) string { return strings.ReplaceAll(text, `\#`, "#") }

// An ending is what a backslash at the end of a line asks for.
type ending int

const (
	ends       ending = iota
	continues         // a backslash
	keepsBlank        // a backslash and a blank
)

// cutEnding takes the backslash, or else the blanks, off the end of a line.
func cutEnding(code string) (string, ending) {
	trimmed := strings.TrimRight(code, blanks)
	body, escaped := strings.CutSuffix(trimmed, `\`)
	switch {
	case !escaped:
		return trimmed, ends
	case len(trimmed) == len(code):
		return body, continues
	}
	return body + code[len(trimmed):len(trimmed)+1], keepsBlank
}

// heredocWord gives the WORD of a value that is "<<WORD", or "".
func heredocWord(value string) string {
	word, ok := strings.CutPrefix(strings.Trim(value, blanks), "<<")
	if word = strings.TrimLeft(word, blanks); !ok || strings.ContainsFunc(word, func(r rune) bool { return !isLabelRune(r) }) {
		return ""
	}
	return word
}

func isNote(code string) bool { return strings.HasPrefix(strings.TrimLeft(code, blanks), "notes") }

func isLetter(r rune) bool    { return 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' }
func isNameRune(r rune) bool  { return isLetter(r) || '0' <= r && r <= '9' || r == '_' }
func isLabelRune(r rune) bool { return isNameRune(r) || r == '-' || r == '.' }

// nameLength measures the letters, digits and underscores that text starts with.
func nameLength(text string) int {
	n := 0
	for n < len(text) && isNameRune(rune(text[n])) {
		n++
	}
	return n
}

// pointAt moves a place to where text stands on its line, looking from the place on before looking back.
func pointAt(at diag.Place, text string) diag.Place {
	from := min(max(at.Column-1, 0), len(at.Source))
	i := strings.Index(at.Source[from:], text)
	if i < 0 {
		from, i = 0, strings.Index(at.Source, text)
	}
	if i >= 0 && text != "" {
		at.Column = utf8.RuneCountInString(at.Source[:from+i]) + 1
	}
	return at
}
