package rsf

import (
	"strconv"
	"strings"

	"github.com/runhpc/runhpc/harness/result"
)

// A form is the way in which an entry's values become lines.
type form int

const (
	plain form = iota
	numbered
	// inFives numbers notes so that a person can add lines between them.
	inFives
	encoded
)

// An entry is one key to be written, with its values.
type entry struct {
	key    string
	form   form
	values []string
}

// entries collects keys. One with no value is left out.
type entries []entry

func (e *entries) text(key, text string) {
	if text != "" {
		*e = append(*e, entry{key, plain, []string{text}})
	}
}

func (e *entries) list(key string, values []string) {
	if len(values) > 0 {
		*e = append(*e, entry{key, numbered, values})
	}
}

func (e *entries) blob(key, text string) {
	if text != "" {
		*e = append(*e, entry{key, encoded, []string{text}})
	}
}

func (e *entries) count(key string, n int) { e.text(key, strconv.Itoa(n)) }

func (e *entries) number(key string, x float64) { e.text(key, formatNumber(x)) }

// optional writes SPEC's mark for no value unless ok.
func (e *entries) optional(key string, x float64, ok bool) {
	if ok {
		e.number(key, x)
	} else {
		e.text(key, noValue)
	}
}

func (e *entries) flag(key string, on bool) {
	if on {
		e.text(key, "1")
	} else {
		e.text(key, "0")
	}
}

func (e *entries) settings(key string, settings []result.Setting) {
	var lines []string
	for _, s := range settings {
		lines = append(lines, pair(s.Name, s.Value))
	}
	e.list(key, lines)
}

const noValue = "--"

func formatNumber(x float64) string { return strconv.FormatFloat(x, 'f', -1, 64) }

func pair(name, value string) string {
	return strings.ReplaceAll(strings.ReplaceAll(name, "%", "%25"), "=", "%3D") + "=" + value
}

// render writes the entry's lines.
func (e entry) render(out *strings.Builder, prefix string, quote func(string) string) {
	values := e.values
	if e.form == encoded {
		values = pack(values[0])
	}
	stem, tail := splitAtNumber(e.key)
	for i, text := range values {
		out.WriteString(prefix)
		out.WriteString(stem)
		switch e.form {
		case plain:
		case inFives:
			out.WriteString(threeWide(i * 5))
		default:
			out.WriteString(threeWide(i))
		}
		out.WriteString(tail)
		out.WriteString(": ")
		out.WriteString(quote(text))
		out.WriteByte('\n')
	}
}

func threeWide(n int) string {
	digits := strconv.Itoa(n)
	return "00"[min(len(digits)-1, 2):] + digits
}
