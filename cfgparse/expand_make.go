package cfgparse

import (
	"strings"

	"github.com/runhpc/runhpc/internal/diag"
)

// ExpandMake gives the value of a make variable as GNU make would expand it.
// A name is looked for in outer, then in the settings, then in fallback; either
// function may be nil, and both give make syntax. So does the result: "$$",
// automatic variables such as "$@", functions and substitution references are
// kept as written. Newlines become blanks, and "#" is not escaped.
func (s Settings) ExpandMake(key string, outer, fallback func(name string) (string, bool)) Expansion {
	e := makeExpander{expander: expander{Settings: s}, outer: outer, last: fallback}
	text := e.value(key, diag.Place{})
	// Most make variables are unset, so that says nothing about the one that was asked for.
	if len(e.result.Unknown) == 1 && e.result.Unknown[0] == key {
		e.result.Unknown = nil
	}
	return e.finish(strings.ReplaceAll(text, "\n", " "))
}

type makeExpander struct {
	expander
	outer, last func(string) (string, bool)
}

func (e *makeExpander) value(name string, at diag.Place) string {
	return e.variable(name, at, func() string {
		if text, ok := ask(e.outer, name); ok {
			return e.expand(text, at)
		}
		if v, ok := e.setting(name); ok {
			return e.expand(v.Text, v.At())
		}
		if e.cancelled(name) && !isOption(name) {
			return ""
		}
		if text, ok := ask(e.last, name); ok && !isOption(name) {
			return e.expand(text, at)
		}
		text, ok := e.fallback(name)
		if !ok {
			e.unknown(name)
		}
		return strings.ReplaceAll(text, "$", "$$")
	})
}

// automatic holds the variables that make sets for each rule.
const automatic = "@<^*?+|%"

func (e *makeExpander) expand(text string, at diag.Place) string {
	return e.replace(text, at, func(rest string, _ bool) (string, int, bool) {
		switch {
		case len(rest) == 1:
			return "$$", 1, false
		case rest[1] == '$' || strings.IndexByte(automatic, rest[1]) >= 0:
			return rest[:2], 2, false
		case rest[1] != '(' && rest[1] != '{':
			return e.value(rest[1:2], at), 2, false
		}
		end := e.closer(rest)
		if end == 0 {
			e.report.add(diag.Errorf(pointAt(at, rest[:2]), "%q is never closed", rest[:2]).WithHint("write $$ for a dollar sign in a make variable"))
			return "", len(rest), false
		}
		return e.reference(rest[:end+1], at), end + 1, false
	})
}

// reference expands one whole $(...) or ${...}.
func (e *makeExpander) reference(written string, at diag.Place) string {
	inner := written[2 : len(written)-1]
	if inner != "" && len(inner) <= 2 && strings.IndexByte(automatic, inner[0]) >= 0 {
		return written
	}
	// The variables inside a function count as used, but its own, such as those of foreach, are not unknown.
	unknown := len(e.result.Unknown)
	name := e.expand(inner, at)
	variable, _, substitutes := strings.Cut(name, ":")
	if !substitutes && !strings.ContainsAny(name, " \t\n$") {
		return e.value(name, at)
	}
	if isVariableName(variable) {
		e.value(variable, at)
	}
	e.result.Dynamic, e.result.Unknown = true, e.result.Unknown[:unknown]
	return written
}
