package benchspec

import (
	"iter"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/runhpc/runhpc/internal/diag"
)

// A key leads to a value in a manifest. An element of a list is named by its index.
type key []string

func (k key) with(parts ...string) key { return slices.Concat(k, parts) }

func (k key) id() string { return strings.Join(k, "\x00") }

// name is how a message speaks of the value.
func (k key) name() string {
	last := k[len(k)-1]
	if _, err := strconv.Atoi(last); err == nil && len(k) > 1 {
		return "each of " + k[len(k)-2]
	}
	return last
}

type token struct {
	text   string
	offset int
}

const punctuation = "[]{}=,.\n"

// tokens splits TOML into strings, bare words and punctuation.
func tokens(text string) iter.Seq[token] {
	return func(yield func(token) bool) {
		for offset := 0; offset < len(text); {
			rest := text[offset:]
			length := tokenLength(rest)
			if !strings.ContainsAny(rest[:1], " \t\r#") && !yield(token{rest[:length], offset}) {
				return
			}
			offset += length
		}
	}
}

func tokenLength(rest string) int {
	stops := punctuation + " \t\r#\"'"
	switch rest[0] {
	case '"', '\'':
		return stringLength(rest)
	case '#':
		stops = "\n"
	}
	if end := strings.IndexAny(rest, stops); end >= 0 {
		return max(end, 1)
	}
	return len(rest)
}

func stringLength(rest string) int {
	quote := rest[:1]
	if triple := strings.Repeat(quote, 3); strings.HasPrefix(rest, triple) {
		quote = triple
	}
	for i := len(quote); i < len(rest); i++ {
		switch {
		case rest[i] == '\\' && rest[0] == '"':
			i++
		// A long string may end in quotes of its own, just before the closing three.
		case strings.HasPrefix(rest[i:], quote) && (len(quote) == 1 || !strings.HasPrefix(rest[i+1:], quote)):
			return i + len(quote)
		}
	}
	return len(rest)
}

// A locator knows where each key of a valid TOML document is, which the decoder does not tell.
type locator struct {
	file, text string
	offsets    map[string]int
	// rest holds the tokens that are still to be read, and tables counts the [[headings]] of each name.
	rest   []token
	tables map[string]int
}

func newLocator(file, text string) *locator {
	l := &locator{file: file, text: text, offsets: map[string]int{}, rest: slices.Collect(tokens(text)), tables: map[string]int{}}
	var table key
	for len(l.rest) > 0 {
		switch {
		case l.take("\n"):
		case l.take("["):
			table = l.heading()
		default:
			l.pair(table)
		}
	}
	return l
}

func (l *locator) take(text string) bool {
	found := len(l.rest) > 0 && l.rest[0].text == text
	if found {
		l.rest = l.rest[1:]
	}
	return found
}

// record notes that k starts at the next token, unless it has appeared before.
func (l *locator) record(k key) {
	if _, seen := l.offsets[k.id()]; !seen && len(l.rest) > 0 {
		l.offsets[k.id()] = l.rest[0].offset
	}
}

// dotted reads a dotted key below k. In a [[heading]], the last part starts a new element.
func (l *locator) dotted(k key, isNewElement bool) key {
	for more := true; more && len(l.rest) > 0; more = l.take(".") {
		k = k.with(strings.Trim(l.rest[0].text, `"'`))
		l.record(k)
		if isNewElement && len(l.rest) > 1 && l.rest[1].text != "." {
			l.tables[k.id()]++
		}
		if count := l.tables[k.id()]; count > 0 {
			k = k.with(strconv.Itoa(count - 1))
			l.record(k)
		}
		l.rest = l.rest[1:]
	}
	return k
}

func (l *locator) heading() key {
	k := l.dotted(nil, l.take("["))
	l.take("]")
	l.take("]")
	return k
}

func (l *locator) pair(table key) {
	k := l.dotted(table, false)
	l.take("=")
	l.value(k)
}

func (l *locator) value(k key) {
	l.record(k)
	switch {
	case l.take("["):
		l.elements("]", func(i int) { l.value(k.with(strconv.Itoa(i))) })
	case l.take("{"):
		l.elements("}", func(int) { l.pair(k) })
	default:
		for first := true; len(l.rest) > 0 && (first || !strings.ContainsAny(l.rest[0].text[:1], ",]}\n")); first = false {
			l.rest = l.rest[1:]
		}
	}
}

func (l *locator) elements(closer string, read func(index int)) {
	for i := 0; len(l.rest) > 0 && !l.take(closer); {
		if !l.take(",") && !l.take("\n") {
			read(i)
			i++
		}
	}
}

func (l *locator) place(k key) diag.Place {
	for ; len(k) > 0; k = k[:len(k)-1] {
		if offset, ok := l.offsets[k.id()]; ok {
			return placeAt(l.file, l.text, offset)
		}
	}
	return diag.Place{File: l.file}
}

func placeAt(file, text string, offset int) diag.Place {
	offset = min(max(offset, 0), len(text))
	start := strings.LastIndexByte(text[:offset], '\n') + 1
	source, _, _ := strings.Cut(text[start:], "\n")
	return diag.Place{
		File: file, Line: strings.Count(text[:start], "\n") + 1,
		Column: utf8.RuneCountInString(text[start:offset]) + 1, Source: source,
	}
}
