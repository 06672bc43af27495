package expr

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/alecthomas/participle/v2/lexer"
)

const (
	numberToken lexer.TokenType = iota + 1
	stringToken
	macroToken
	patternToken
	wordToken
	functionToken
	prefixToken
	infixToken
	punctuationToken
)

// symbolOperators has longer operators before their prefixes.
var symbolOperators = []string{"<=>", "**", "=~", "!~", "<=", ">=", "==", "!=", "&&", "||", "*", "/", "%", "+", "-", ".", "<", ">"}

// A scanner cuts an expression as Perl does: "-", "x" and "/" mean one thing
// where an operand is due and another after one.
type scanner struct {
	text   string
	at     int
	tokens []lexer.Token
}

// scan also returns the tokens that it found before passing a limit.
func scan(text string) ([]lexer.Token, error) {
	s, depth := scanner{text: text}, 0
	for {
		rest := strings.TrimLeft(text[s.at:], " \t")
		if s.at = len(text) - len(rest); rest == "" {
			return s.tokens, nil
		}
		kind, length := s.next(rest)
		if length <= 0 {
			return nil, &SyntaxError{s.at, complaint(kind, rest)}
		}
		s.tokens = append(s.tokens, lexer.Token{Type: kind, Value: rest[:length], Pos: lexer.Position{Offset: s.at}})
		s.at += length
		switch rest[0] {
		case '(':
			depth++
		case ')':
			depth--
		}
		if depth > MaxDepth {
			return s.tokens, limitError("parentheses are nested too deeply", MaxDepth)
		}
		if len(s.tokens) > MaxTokens {
			return s.tokens, limitError("the expression has too many terms", MaxTokens)
		}
	}
}

func complaint(kind lexer.TokenType, rest string) string {
	switch {
	case kind == stringToken:
		return "the quote is never closed"
	case kind == macroToken:
		return `"%{" is never closed`
	case kind == patternToken:
		return "the pattern is never closed"
	case rest[0] == '=':
		return `"=" is not a comparison: use == for numbers or eq for text`
	}
	r, _ := utf8.DecodeRuneInString(rest)
	return fmt.Sprintf("unexpected %q", r)
}

func (s *scanner) next(rest string) (kind lexer.TokenType, length int) {
	var last lexer.Token
	if len(s.tokens) > 0 {
		last = s.tokens[len(s.tokens)-1]
	}
	switch {
	case strings.HasPrefix(rest, "%{"):
		return macroToken, closeOf(rest, 1, '{', '}')
	case rest[0] == '\'' || rest[0] == '"':
		return stringToken, closeOf(rest, 0, rest[0], rest[0])
	case strings.IndexByte("(),?:", rest[0]) >= 0:
		return punctuationToken, 1
	case (last.Value == "=~" || last.Value == "!~") && startsPattern(rest):
		return patternToken, patternLength(rest)
	case last.Type != 0 && last.Type <= wordToken || last.Value == ")":
		if length := operatorLength(rest); length > 0 {
			return infixToken, length
		}
	}
	return operand(rest)
}

func operatorLength(rest string) int {
	if word := rest[:wordLength(rest)]; infixPower(word) > 0 {
		return len(word)
	}
	if i := slices.IndexFunc(symbolOperators, func(op string) bool { return strings.HasPrefix(rest, op) }); i >= 0 {
		return len(symbolOperators[i])
	}
	return 0
}

func operand(rest string) (kind lexer.TokenType, length int) {
	if strings.IndexByte("!-+", rest[0]) >= 0 {
		return prefixToken, 1
	}
	if length = numberLength(rest); length > 0 {
		// 4.1.0 and 2x4 are words, though Perl would compute something from them.
		tail := rest[length:]
		if wordLength(tail) == 0 && (len(tail) < 2 || tail[0] != '.' || !isDigit(tail[1])) {
			return numberToken, length
		}
		return wordToken, length + span(tail, func(c byte) bool { return c == '.' || isWordByte(c) })
	}
	length = wordLength(rest)
	switch word := rest[:length]; {
	case word != "not" && word != "" && strings.HasPrefix(strings.TrimLeft(rest[length:], " \t"), "("):
		return functionToken, length
	case word == "not" || word == "defined":
		return prefixToken, length
	}
	return wordToken, length
}

func startsPattern(rest string) bool {
	return rest[0] == '/' || len(rest) > 1 && rest[0] == 'm' && strings.IndexByte("/{(|!", rest[1]) >= 0
}

func patternLength(rest string) int {
	start := 0
	if rest[0] == 'm' {
		start = 1
	}
	closer := rest[start]
	switch closer {
	case '{':
		closer = '}'
	case '(':
		closer = ')'
	}
	end := closeOf(rest, start, rest[start], closer)
	if end == 0 {
		return 0
	}
	return end + wordLength(rest[end:])
}

// closeOf gives the offset just past the delimiter that closes the one at start, or 0.
func closeOf(text string, start int, opener, closer byte) int {
	depth := 1
	for i := start + 1; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case closer:
			if depth--; depth == 0 {
				return i + 1
			}
		case opener:
			depth++
		}
	}
	return 0
}

// numberLength measures the unsigned decimal number that text starts with.
func numberLength(text string) int {
	n := span(text, isDigit)
	if n < len(text) && text[n] == '.' {
		if fraction := span(text[n+1:], isDigit); fraction > 0 {
			n += 1 + fraction
		}
	}
	if n == 0 || n+1 >= len(text) || text[n]|0x20 != 'e' {
		return n
	}
	exponent := n + 1
	if text[exponent] == '+' || text[exponent] == '-' {
		exponent++
	}
	if digits := span(text[exponent:], isDigit); digits > 0 {
		return exponent + digits
	}
	return n
}

func wordLength(text string) int { return span(text, isWordByte) }

func span(text string, in func(byte) bool) int {
	n := 0
	for n < len(text) && in(text[n]) {
		n++
	}
	return n
}

func isDigit(c byte) bool    { return '0' <= c && c <= '9' }
func isWordByte(c byte) bool { return c == '_' || isDigit(c) || 'a' <= c|0x20 && c|0x20 <= 'z' }
