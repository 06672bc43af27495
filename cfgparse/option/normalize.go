package option

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// endOfOptions makes every later word an operand.
const endOfOptions = "--"

// An argument is one option with its value or, if option is nil, one operand.
type argument struct {
	option *Option
	value  string
	// setsKey is false for a flag that has no config key, and for one that is ignored.
	setsKey bool
}

func (a argument) word() string {
	if a.option == nil {
		return a.value
	}
	return "--" + a.option.Name + "=" + a.value
}

// scan reads the arguments before "--", and returns that word and the later ones as rest.
func scan(args []string, extra []Option) (arguments []argument, rest []string, err error) {
	known := newSpellings(extra)
	for len(args) > 0 && args[0] != endOfOptions {
		word := args[0]
		args = args[1:]
		if dash := falseDash(word); dash != 0 {
			return nil, nil, fmt.Errorf("%q starts with the character %U, not a hyphen; type the option again with - or --", word, dash)
		}
		if !looksLikeOption(word) {
			arguments = append(arguments, argument{value: word})
			continue
		}
		m, err := known.match(word)
		if err != nil {
			return nil, nil, err
		}
		a := argument{option: m.option, setsKey: m.setsKey}
		if a.value, args, err = known.value(m, args); err != nil {
			return nil, nil, err
		}
		// SPEC's tool records these two lists with colons, as in --tune base:peak.
		if a.option.Name == "tune" || a.option.Name == "size" {
			a.value = strings.ReplaceAll(a.value, ":", ",")
		}
		arguments = append(arguments, a)
	}
	return arguments, args, nil
}

// falseDash returns the dash or minus sign that a word processor has put at the start of a word, or 0.
func falseDash(word string) rune {
	if first, _ := utf8.DecodeRuneInString(word); first != '-' && (unicode.Is(unicode.Pd, first) || first == '\u2212') {
		return first
	}
	return 0
}

func looksLikeOption(word string) bool { return len(word) > 1 && word[0] == '-' }

// value finds a matched option's value, in its own word or in the next, and returns the words left.
func (s spellings) value(m match, next []string) (value string, left []string, err error) {
	o := m.option
	switch {
	case o.Type == Bool:
		on := true
		if m.hasValue {
			if on, err = ParseBool(m.value); err != nil {
				return "", nil, fmt.Errorf("--%s: %w", o.Name, err)
			}
		}
		return fmt.Sprint(on != m.negated), next, nil
	case m.hasValue:
		return m.value, next, nil
	case o.Implied != "":
		if len(next) == 0 || looksLikeOption(next[0]) || looksLikeFile(next[0]) {
			return o.Implied, next, nil
		}
	case len(next) == 0 || next[0] == endOfOptions:
		return "", nil, fmt.Errorf("--%s needs a value", o.Name)
	case !o.Verbatim && s.isOption(next[0]):
		// An empty shell variable leaves this behind; taking the word would lose an option silently.
		return "", nil, fmt.Errorf("--%s needs a value, but %s follows it", o.Name, next[0])
	}
	return next[0], next[1:], nil
}

func (s spellings) isOption(word string) bool {
	if !looksLikeOption(word) {
		return false
	}
	_, err := s.match(word)
	return err == nil || strings.HasPrefix(word, "--")
}

// looksLikeFile tells a result from a list of benchmarks, whose names have dots too.
func looksLikeFile(word string) bool {
	suffixes := []string{".rsf", ".raw", ".pdf", ".html", ".txt", ".json"}
	return strings.Contains(word, "/") || slices.ContainsFunc(suffixes, func(s string) bool { return strings.HasSuffix(word, s) })
}
