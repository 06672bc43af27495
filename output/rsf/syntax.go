package rsf

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/runhpc/runhpc/internal/diag"
	"github.com/runhpc/runhpc/internal/textfile"
)

const (
	hpcPrefix = "spec.hpc2021."
	cpuPrefix = "spec.cpu2017."
	fence     = "# =============== do not edit below this point ==================="
	// maxLines bounds the memory that reading takes. Nine benchmarks need about 1,500.
	maxLines = 1_000_000
)

// A document is a raw file as text and keys, without their meaning.
type document struct {
	text, prefix string
	// head is the text before the rawhash line, and body the text after it.
	head, hash, body    string
	editable, protected keys
	// intact is set where nothing below the fence has been edited.
	intact bool
}

// keys holds the values of each key. Numbered lines are the values of one key.
// It hands out copies, so that a result need not keep the whole file in memory.
type keys struct {
	order  []string
	values map[string][]value
}

type value struct {
	index int
	text  string
}

// clean gives LF line ends and no byte-order mark. Bytes that are not UTF-8
// stay, because the checksum covers them.
func clean(data []byte) string {
	if bytes.HasPrefix(data, []byte("\xff\xfe")) || bytes.HasPrefix(data, []byte("\xfe\xff")) {
		data = []byte(textfile.Decode(data))
	}
	text := strings.TrimLeft(string(data), "\ufeff")
	if !strings.Contains(text, "\n") {
		text = strings.ReplaceAll(text, "\r", "\n")
	}
	if !strings.HasSuffix(text, "\n") {
		text += "\n"
	}
	if !strings.Contains(text, "\r\n") {
		return text
	}
	// A file that was converted twice has several CRs at each line's end.
	var cleaned strings.Builder
	cleaned.Grow(len(text))
	for line := range strings.Lines(text) {
		cleaned.WriteString(strings.TrimRight(line, "\r\n"))
		cleaned.WriteByte('\n')
	}
	return cleaned.String()
}

// cutLine splits text around the first line that starts with start.
func cutLine(text, start string) (before, line, after string, found bool) {
	at := 0
	if !strings.HasPrefix(text, start) {
		if at = strings.Index(text, "\n"+start) + 1; at == 0 {
			return text, "", "", false
		}
	}
	line, after, _ = strings.Cut(text[at:], "\n")
	return text[:at], line, after, true
}

func parse(name, text string) (*document, error) {
	doc := &document{text: text, prefix: hpcPrefix}
	if _, _, _, found := cutLine(text, hpcPrefix); !found {
		doc.prefix = cpuPrefix
	}
	if _, _, _, found := cutLine(text, doc.prefix); !found {
		return nil, fmt.Errorf("%s: %w", name, ErrNoRawFile)
	}
	if strings.Count(text, "\n") > maxLines {
		return nil, fmt.Errorf("%s has more than the limit of %d lines", name, maxLines)
	}
	var hashLine string
	var hashed bool
	doc.head, hashLine, doc.body, hashed = cutLine(text, doc.prefix+"rawhash:")
	top, _, between, fenced := cutLine(doc.head, fence)
	switch {
	case hashed:
		doc.hash = strings.TrimSpace(strings.TrimPrefix(hashLine, doc.prefix+"rawhash:"))
		doc.intact = doc.hash == checksum(doc.prefix, doc.body) && strings.TrimSpace(between) == ""
	case fenced:
		doc.head, doc.body = top+fence+"\n", between
	default:
		return nil, fmt.Errorf("%s: the raw file is cut short: it has no results", name)
	}
	if err := checkEditable(name, doc.prefix, top); err != nil {
		return nil, err
	}
	doc.editable, doc.protected = readKeys(doc.prefix, top), readKeys(doc.prefix, doc.body)
	return doc, nil
}

// checkEditable refuses a slip in editing, which would otherwise lose text silently.
func checkEditable(name, prefix, text string) error {
	number := 0
	for line := range strings.Lines(text) {
		number++
		trimmed := strings.TrimSpace(line)
		if _, _, _, ok := splitLine(prefix, line); !ok && trimmed != "" && trimmed[0] != '#' {
			return diag.Errorf(diag.Place{File: name, Line: number, Source: trimmed}, "this line is neither a key nor a comment").
				WithHint("write it as %sKEY: VALUE, with a numbered key for each line of a longer text", prefix)
		}
	}
	return nil
}

// checksum is SPEC's rawhash: the SHA-256 of the lines without their ends.
func checksum(prefix, body string) string {
	joined := make([]byte, 0, len(body))
	for line := range strings.Lines(body) {
		if prefix != cpuPrefix || !strings.HasPrefix(line, cpuPrefix+"exthash") {
			joined = append(joined, strings.TrimSuffix(line, "\n")...)
		}
	}
	sum := sha256.Sum256(joined)
	return hex.EncodeToString(sum[:])
}

func readKeys(prefix, text string) keys {
	k := keys{values: map[string][]value{}}
	for line := range strings.Lines(text) {
		key, index, text, ok := splitLine(prefix, line)
		if !ok {
			continue
		}
		values := k.values[key]
		if values == nil {
			k.order = append(k.order, key)
		}
		k.values[key] = append(values, value{index, unquote(text)})
	}
	return k
}

// splitLine gives a line's key without its number, the number or -1, and the value.
func splitLine(prefix, line string) (key string, index int, text string, ok bool) {
	rest, prefixed := strings.CutPrefix(line, prefix)
	key, text, ok = strings.Cut(strings.TrimSuffix(rest, "\n"), ":")
	if !prefixed || !ok {
		return "", 0, "", false
	}
	text = strings.TrimPrefix(text, " ")
	numbered, tail := splitAtNumber(key)
	stem := strings.TrimRight(numbered, "0123456789")
	if digits := numbered[len(stem):]; len(digits) >= 3 || digits != "" && isNotes(stem) {
		index, _ = strconv.Atoi(digits)
		return stem + tail, index, text, true
	}
	return key, -1, text, true
}

// splitAtNumber splits a key where its number goes: at the end, but for compopts and compvers.
func splitAtNumber(key string) (numbered, tail string) {
	if strings.HasPrefix(key, "compopts") || strings.HasPrefix(key, "compvers") {
		if dot := strings.IndexByte(key, '.'); dot >= 0 {
			return key[:dot], key[dot:]
		}
	}
	return key, ""
}

func isNotes(key string) bool { return strings.HasPrefix(key, "notes") && !strings.Contains(key, ".") }

func (k keys) has(key string) bool { return k.values[key] != nil }

func (k keys) list(key string) []string {
	values := k.values[key]
	slices.SortStableFunc(values, func(a, b value) int { return cmp.Compare(a.index, b.index) })
	var list []string
	for _, v := range values {
		list = append(list, strings.Clone(v.text))
	}
	return list
}

// text gives a key's value. Of repeated lines the last counts.
func (k keys) text(key string) string {
	values := k.values[key]
	if values == nil {
		return ""
	}
	return strings.Clone(values[len(values)-1].text)
}

// quoteMark opens a value that a plain line can't hold. SPEC's format has no quoting.
const quoteMark = `$"`

// quoteEditable leaves readable text as it is, for people to edit.
func quoteEditable(text string) string {
	special := func(c rune) bool {
		return c < ' ' && c != '\t' || 0x7f <= c && c < 0xa0 || c == '\u2028' || c == '\u2029' || c == utf8.RuneError
	}
	if strings.HasPrefix(text, quoteMark) || strings.ContainsFunc(text, special) {
		return "$" + strconv.Quote(text)
	}
	return text
}

// quoteProtected gives ASCII with no trailing blank, so that an editor which
// trims lines or changes the encoding does not break the checksum.
func quoteProtected(text string) string {
	special := func(c rune) bool { return c < ' ' || c > '~' }
	if text == "" || strings.HasSuffix(text, " ") || strings.HasPrefix(text, quoteMark) || strings.ContainsFunc(text, special) {
		return "$" + strconv.QuoteToASCII(text)
	}
	return text
}

func unquote(text string) string {
	if !utf8.ValidString(text) {
		text = textfile.Decode([]byte(text))
	}
	if strings.HasPrefix(text, quoteMark) {
		if plain, err := strconv.Unquote(text[1:]); err == nil {
			return plain
		}
	}
	return text
}

// escapeName makes any name fit to be part of a key.
func escapeName(name string) string {
	var escaped strings.Builder
	for _, c := range []byte(name) {
		if 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9' || c == '_' || c == '-' {
			escaped.WriteByte(c)
		} else {
			fmt.Fprintf(&escaped, "%%%02X", c)
		}
	}
	return escaped.String()
}
