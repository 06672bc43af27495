package result

import (
	"slices"
	"strings"
	"unicode"

	"github.com/sergi/go-diff/diffmatchpatch"
)

// maxDiffTokens bounds the words or lines that are aligned, which takes
// quadratic time. Past it, the part that differs counts as replaced whole.
const maxDiffTokens = 4000

// Side says which result a piece of text is found in.
type Side string

// The sides of a comparison.
const (
	InBoth Side = "both"
	OnlyA  Side = "a"
	OnlyB  Side = "b"
)

// A Span is a run of words. The spans that are not [OnlyB] make up A's text,
// and those that are not [OnlyA] make up B's.
type Span struct {
	In   Side   `json:"in"`
	Text string `json:"text"`
}

// diffWords aligns two texts word by word.
func diffWords(a, b string) []Span {
	return diffTokens(splitWords(a), splitWords(b))
}

// splitWords cuts text into words and the white space between them.
func splitWords(text string) []string {
	var words []string
	start, wasSpace := 0, false
	for i, c := range text {
		space := unicode.IsSpace(c)
		if i > 0 && space != wasSpace {
			words = append(words, text[start:i])
			start = i
		}
		wasSpace = space
	}
	if text != "" {
		words = append(words, text[start:])
	}
	return words
}

func diffTokens(a, b []string) []Span {
	head, tail := 0, 0
	for head < min(len(a), len(b)) && a[head] == b[head] {
		head++
	}
	for head+tail < min(len(a), len(b)) && a[len(a)-1-tail] == b[len(b)-1-tail] {
		tail++
	}
	spans := slices.Concat(
		[]Span{{InBoth, strings.Join(a[:head], "")}},
		align(a[head:len(a)-tail], b[head:len(b)-tail]),
		[]Span{{InBoth, strings.Join(a[len(a)-tail:], "")}})
	return slices.DeleteFunc(spans, func(s Span) bool { return s.Text == "" })
}

// align gives go-diff one character for each distinct token.
func align(a, b []string) []Span {
	if len(a)+len(b) > maxDiffTokens {
		return []Span{{OnlyA, strings.Join(a, "")}, {OnlyB, strings.Join(b, "")}}
	}
	var tokens []string
	codes := map[string]rune{}
	encode := func(words []string) []rune {
		encoded := make([]rune, len(words))
		for i, word := range words {
			if _, known := codes[word]; !known {
				codes[word] = rune(len(tokens))
				tokens = append(tokens, word)
			}
			encoded[i] = codes[word]
		}
		return encoded
	}
	differ := diffmatchpatch.New()
	differ.DiffTimeout = 0 // a time limit would make the output depend on the machine
	sides := map[diffmatchpatch.Operation]Side{
		diffmatchpatch.DiffEqual: InBoth, diffmatchpatch.DiffDelete: OnlyA, diffmatchpatch.DiffInsert: OnlyB,
	}
	var spans []Span
	for _, d := range differ.DiffMainRunes(encode(a), encode(b), false) {
		var text strings.Builder
		for _, code := range d.Text {
			text.WriteString(tokens[code])
		}
		spans = append(spans, Span{sides[d.Type], text.String()})
	}
	return spans
}

// changedLines gives each stretch of a config that differs, as A's and B's
// lines. Comments, blank lines and alignment don't count.
func changedLines(a, b string) [][2]string {
	var changes [][2]string
	open := false
	for _, span := range diffTokens(configLines(a), configLines(b)) {
		if span.In == InBoth {
			open = false
			continue
		}
		if !open {
			changes, open = append(changes, [2]string{}), true
		}
		side := 0
		if span.In == OnlyB {
			side = 1
		}
		changes[len(changes)-1][side] += span.Text
	}
	return changes
}

// notSettings start comments, and the description of the system, which is compared field by field.
var notSettings = []string{"#", "node_", "interconnect_", "system_", "hw_", "sw_"}

func configLines(text string) []string {
	var lines []string
	for line := range strings.Lines(text) {
		if line = squeezeSpace(line); line != "" && !slices.ContainsFunc(notSettings, func(prefix string) bool { return strings.HasPrefix(line, prefix) }) {
			lines = append(lines, line+"\n")
		}
	}
	return lines
}

func squeezeSpace(text string) string { return strings.Join(strings.Fields(text), " ") }
