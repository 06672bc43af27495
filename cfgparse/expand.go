package cfgparse

import (
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/runhpc/runhpc/internal/diag"
)

// An Expansion is a value with its variables replaced.
type Expansion struct {
	Text string
	// Used lists the keys that were read, directly or through others, and Unknown the names that meant nothing.
	Used, Unknown []string
	// Dynamic says that the text keeps a make function, whose result only make can know.
	Dynamic bool
	// Problems are cycles, passed limits and unclosed references.
	Problems diag.List
}

// An expander is what the syntaxes of commands and of make share.
type expander struct {
	Settings
	report reporter
	result Expansion
	done   map[string]string
	// chain holds the variables being expanded, outermost first.
	chain []string
	depth int
}

// variable gives what work makes of a name, once, unless that leads back to the name.
func (e *expander) variable(name string, at diag.Place, work func() string) string {
	if text, ok := e.done[name]; ok {
		return text
	}
	if i := slices.Index(e.chain, name); i >= 0 {
		e.report.add(diag.Errorf(at, "%s refers to itself: %s -> %s", name, strings.Join(e.chain[i:], " -> "), name).
			WithHint("write += to extend a value, or %%{ENV_%s} for the environment variable", name))
		return ""
	}
	e.chain = append(e.chain, name)
	text := work()
	e.chain = e.chain[:len(e.chain)-1]
	if e.done == nil {
		e.done = map[string]string{}
	}
	e.done[name] = text
	return text
}

// setting is Get that notes the key as used.
func (e *expander) setting(name string) (Value, bool) {
	v, ok := e.Get(name)
	if ok {
		e.result.Used = append(e.result.Used, e.config.lookup(name).name)
	}
	return v, ok
}

// unknown notes a name that means nothing. Each becomes a warning, so the list is kept short.
func (e *expander) unknown(name string) {
	const most = 20
	if len(e.result.Unknown) < most {
		e.result.Unknown = append(e.result.Unknown, name)
	}
}

// fallback gives an option's default or a built-in value.
func (e *expander) fallback(name string) (string, bool) {
	if e.config == nil {
		return "", false
	}
	return e.config.builtin(name)
}

// replace copies text, handing each "$" and what follows it to reference, which says how much of that it replaces.
func (e *expander) replace(text string, at diag.Place, reference func(rest string, escaped bool) (value string, length int, unescape bool)) string {
	if !strings.Contains(text, "$") {
		return text
	}
	if e.depth++; e.depth > maxDepth {
		e.report.stop(at, "variables refer to one another deeper than the limit of %d", maxDepth)
	}
	defer func() { e.depth-- }()
	var out strings.Builder
	for !e.report.stopped {
		i := strings.IndexByte(text, '$')
		if i < 0 {
			return out.String() + text
		}
		before := text[:i]
		value, length, unescape := reference(text[i:], strings.HasSuffix(before, `\`))
		if unescape {
			before = before[:i-1]
		}
		if e.report.charge(at, i+length+len(value), out.Len()+i+len(value)) {
			out.WriteString(before)
			out.WriteString(value)
		}
		text = text[i+length:]
	}
	return ""
}

func (e *expander) finish(text string) Expansion {
	e.result.Text, e.result.Problems = text, e.report.found
	return e.result
}

// closer gives the offset of the bracket that closes the one after the "$" that text starts with, or 0.
func (e *expander) closer(text string) int {
	opener, closer, depth := text[1], byte('}'), 0
	if opener == '(' {
		closer = ')'
	}
	for i := 1; i < len(text); i++ {
		switch text[i] {
		case opener:
			depth++
		case closer:
			if depth--; depth == 0 {
				return i
			}
		}
	}
	e.report.spend(len(text))
	return 0
}

// Expand replaces $name and ${name} in a command, and in the values that those
// bring in. It asks builtin first, whose text is final; "$$" is asked for as
// "$". An unknown name becomes empty, and "\$" becomes "$".
func (s Settings) Expand(v Value, builtin func(name string) (string, bool)) Expansion {
	e := commandExpander{expander: expander{Settings: s}, builtin: builtin, repeat: true}
	return e.finish(e.expand(v.Text, v.At()))
}

// ExpandOnce is [Settings.Expand] for notes: the values that it brings in are left as they are.
func (s Settings) ExpandOnce(v Value, builtin func(name string) (string, bool)) Expansion {
	e := commandExpander{expander: expander{Settings: s}, builtin: builtin}
	return e.finish(e.expand(v.Text, v.At()))
}

type commandExpander struct {
	expander
	builtin func(string) (string, bool)
	repeat  bool
}

func (e *commandExpander) expand(text string, at diag.Place) string {
	return e.replace(text, at, func(rest string, escaped bool) (string, int, bool) {
		switch {
		case escaped:
			return "$", 1, true
		case strings.HasPrefix(rest, "$$"):
			if pid, ok := ask(e.builtin, "$"); ok {
				return pid, 2, false
			}
			return strconv.Itoa(os.Getpid()), 2, false
		case strings.HasPrefix(rest, "${"):
			end := e.closer(rest)
			if end == 0 {
				return "$", 1, false
			}
			inner := e.expand(rest[2:end], at)
			if !isVariableName(inner) {
				return "${" + inner + "}", end + 1, false // The shell's, such as ${X:-1}.
			}
			return e.value(inner, at), end + 1, false
		}
		if name := rest[1 : 1+nameLength(rest[1:])]; isVariableName(name) {
			return e.value(name, at), 1 + len(name), false
		}
		return "$", 1, false
	})
}

func (e *commandExpander) value(name string, at diag.Place) string {
	return e.variable(name, at, func() string {
		if text, ok := ask(e.builtin, name); ok {
			return text
		}
		if v, ok := e.setting(name); ok && e.repeat {
			return e.expand(v.Text, v.At())
		} else if ok {
			return v.Text
		}
		text, ok := e.fallback(name)
		if !ok && !e.cancelled(name) {
			e.unknown(name)
		}
		return text
	})
}

// cancelled reports whether a key that has no value lost it to %undef%.
func (s Settings) cancelled(name string) bool {
	if s.config == nil {
		return false
	}
	all, _ := s.assignments(s.config.lookup(name))
	return len(all) > 0
}

func isVariableName(name string) bool {
	return name != "" && isLetter(rune(name[0])) && nameLength(name) == len(name)
}

func ask(source func(string) (string, bool), name string) (string, bool) {
	if source == nil {
		return "", false
	}
	return source(name)
}
