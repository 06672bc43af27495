package benchspec

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// A reference is a module's name in lower case, a submodule's as "ancestor:name", or an included file's.
type reference struct {
	name string
	// guarded references stand under #if or behind an OpenMP sentinel, so the compiler may never see them.
	guarded bool
}

// fortranFacts are what one file says about modules.
type fortranFacts struct {
	defines, uses, includes []reference
}

const fortranName = `([a-z][a-z0-9_$]*)`

var fortranPatterns = sync.OnceValue(func() (p struct{ module, submodule, use, include *regexp.Regexp }) {
	// "module procedure x" and "module subroutine x" have a second word.
	p.module = regexp.MustCompile(`^module\s+` + fortranName + `$`)
	p.submodule = regexp.MustCompile(`^submodule\s*\(\s*` + fortranName + `\s*(?::\s*` + fortranName + `\s*)?\)\s*` + fortranName + `$`)
	p.use = regexp.MustCompile(`^use(?:\s+|\s*::\s*|\s*,\s*non_intrinsic\s*::\s*)` + fortranName + `\s*(?:,|$)`)
	p.include = regexp.MustCompile(`(?i)^include\s*["'<]([^"'>]+)["'>]`)
	return p
})

func isFixedForm(source string) bool {
	return slices.Contains([]string{".f", ".for", ".ftn", ".f77", ".fpp"}, strings.ToLower(path.Ext(source)))
}

// A fortranScanner joins lines into statements, and notes those that concern modules.
type fortranScanner struct {
	facts fortranFacts
	// depth counts the open #if directives.
	depth     int
	statement strings.Builder
	guarded   bool
	// quote is the mark that opened the string which the scanner is in, or 0.
	quote byte
	// continued is true after a free-form line that ends in &.
	continued bool
}

func scanFortran(text string, fixedForm bool) fortranFacts {
	var s fortranScanner
	for line := range strings.Lines(text) {
		line = strings.TrimRight(line, " \t\r\n")
		directive, isDirective := strings.CutPrefix(strings.TrimSpace(line), "#")
		switch {
		// In column 6 of fixed form, # continues a line.
		case isDirective && (!fixedForm || !strings.HasPrefix(line, "     #")):
			s.directive(strings.TrimSpace(directive))
		case fixedForm:
			s.fixedLine(line)
		default:
			s.freeLine(line)
		}
	}
	s.endStatement()
	return s.facts
}

func (s *fortranScanner) directive(text string) {
	switch {
	case strings.HasPrefix(text, "if"):
		s.depth++
	case strings.HasPrefix(text, "endif"):
		s.depth = max(s.depth-1, 0)
	default:
		s.noteInclude(text, s.depth > 0)
	}
}

func (s *fortranScanner) freeLine(line string) {
	line = strings.TrimSpace(line)
	code, conditional := strings.CutPrefix(line, "!$ ")
	if code = strings.TrimSpace(code); code == "" || code[0] == '!' {
		return
	}
	if rest, joined := strings.CutPrefix(code, "&"); joined && s.continued {
		code = rest
	} else {
		code = " " + code
	}
	code, s.continued = strings.CutSuffix(strings.TrimRight(s.withoutComment(code), " \t"), "&")
	s.add(code, conditional)
	if !s.continued {
		s.endStatement()
	}
}

func (s *fortranScanner) fixedLine(line string) {
	const codeColumn, lastColumn, cardWidth = 6, 72, 80
	conditional := len(line) > 2 && strings.ContainsAny(line[:1], "!cC*") && line[1:3] == "$ "
	if conditional {
		line = "  " + line[2:]
	}
	if label, code, tabbed := strings.Cut(line, "\t"); tabbed && len(label) < codeColumn && strings.Trim(label, " 0123456789") == "" {
		line = "      " + code
		if code != "" && '1' <= code[0] && code[0] <= '9' {
			line = line[1:]
		}
	}
	if len(line) <= codeColumn || strings.Trim(line[:codeColumn-1], " 0123456789") != "" {
		return // A comment, or a label alone.
	}
	isContinuation := line[codeColumn-1] != ' ' && line[codeColumn-1] != '0'
	if !isContinuation && strings.HasPrefix(strings.TrimSpace(line), "!") {
		return
	}
	if len(line) > lastColumn && len(line) <= cardWidth && line[lastColumn-1] == ' ' {
		line = line[:lastColumn] // The rest is a sequence number.
	}
	if !isContinuation {
		s.endStatement()
	} else if len(line) < lastColumn && s.isKeywordSoFar() {
		s.statement.WriteByte(' ')
	}
	s.add(s.withoutComment(line[codeColumn:]), conditional)
}

// isKeywordSoFar tells where the blanks that pad a fixed-form line separate two words.
func (s *fortranScanner) isKeywordSoFar() bool {
	soFar := strings.TrimSpace(s.statement.String())
	return strings.EqualFold(soFar, "use") || strings.EqualFold(soFar, "module")
}

// withoutComment cuts a line at the first ! that is outside a string.
func (s *fortranScanner) withoutComment(code string) string {
	quote := s.quote
	for i := range len(code) {
		if quote = nextQuote(quote, code[i]); quote == 0 && code[i] == '!' {
			return code[:i]
		}
	}
	return code
}

func nextQuote(open, c byte) byte {
	switch {
	case open == 0 && (c == '"' || c == '\''):
		return c
	case open == c:
		return 0
	}
	return open
}

func (s *fortranScanner) add(code string, conditional bool) {
	for i := range len(code) {
		if s.quote = nextQuote(s.quote, code[i]); s.quote == 0 && code[i] == ';' {
			s.endStatement()
			continue
		}
		s.statement.WriteByte(code[i])
		s.guarded = s.guarded || conditional || s.depth > 0
	}
}

func (s *fortranScanner) endStatement() {
	text, guarded := strings.TrimLeft(strings.TrimSpace(s.statement.String()), "0123456789 \t"), s.guarded
	s.statement.Reset()
	s.quote, s.guarded = 0, false
	// Most statements are settled by their first letters, without a pattern.
	if len(text) < 3 || !slices.Contains([]string{"use", "mod", "sub", "inc"}, strings.ToLower(text[:3])) {
		return
	}
	patterns, lower := fortranPatterns(), strings.ToLower(text)
	if m := patterns.use.FindStringSubmatch(lower); m != nil {
		s.facts.uses = append(s.facts.uses, reference{m[1], guarded})
	} else if m := patterns.module.FindStringSubmatch(lower); m != nil {
		s.facts.defines = append(s.facts.defines, reference{m[1], guarded})
	} else if m := patterns.submodule.FindStringSubmatch(lower); m != nil {
		s.facts.defines = append(s.facts.defines, reference{m[1] + ":" + m[3], guarded})
		s.facts.uses = append(s.facts.uses, reference{strings.TrimSuffix(m[1]+":"+m[2], ":"), guarded})
	} else {
		s.noteInclude(text, guarded)
	}
}

func (s *fortranScanner) noteInclude(text string, guarded bool) {
	if m := fortranPatterns().include.FindStringSubmatch(text); m != nil {
		s.facts.includes = append(s.facts.includes, reference{m[1], guarded})
	}
}
