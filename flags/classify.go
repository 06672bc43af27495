package flags

import (
	"cmp"
	"html"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/runhpc/runhpc/internal/diag"
)

const (
	// maxValueLength is the most bytes of one variable, with what flags put back into it.
	maxValueLength = 128 << 10
	// maxIncludes is how often one flag may put text back into one variable.
	maxIncludes = 100
	// maxAllIncludes is how often all the flags together may.
	maxAllIncludes = 1000
)

// A Use is one flag on a compile line.
type Use struct {
	// Text is the flag as it was written, which may be several words.
	Text string
	// Variable and Step say where: COPTIMIZE, in COMP.
	Variable, Step string
	Class          Class
	// Name identifies the description within Source, the file that holds it.
	Name, Source string
	// Description is HTML as the file gave it, not sanitised.
	Description string
	// Implied lists the flags that this one turns on, directly or not.
	Implied []Use
	// Misplaced marks a portability flag outside the portability variables, or an optimization inside one.
	Misplaced bool
}

// String gives the flag as a report lists it.
func (u Use) String() string {
	if u.Class == Unknown {
		return `"` + u.Text + `" (in ` + u.Variable + ")"
	}
	return u.Text
}

// A question is a variable under the compilers of its step, which are joined by spaces.
type question struct {
	compilers string
	Variable
}

// An answer has the uses in a variable, and the compilers known after it.
type answer struct {
	compilers string
	uses      []Use
}

// Classify accounts for all the text of the steps' variables, in order.
// A flag that is in two steps has two uses.
func (c *Catalog) Classify(steps []Step) []Use {
	c.mu.Lock()
	defer c.mu.Unlock()
	var uses []Use
	for _, step := range steps {
		compilers := ""
		if !slices.ContainsFunc(step.Variables, namesCompiler) {
			compilers = "specpp " + c.mainCompilers(steps)
		}
		for _, v := range step.Variables {
			found := c.ask(question{compilers, v})
			compilers = found.compilers
			for _, use := range found.uses {
				use.Step = step.Name
				uses = append(uses, use)
			}
		}
	}
	return uses
}

func namesCompiler(v Variable) bool { return v.Role == CompilerRole && !suppliedByHarness(v.Name) }

// mainCompilers serves a step that names no compiler, such as Fortran preprocessing.
func (c *Catalog) mainCompilers(steps []Step) string {
	for _, step := range steps {
		if i := slices.IndexFunc(step.Variables, namesCompiler); i >= 0 {
			return c.ask(question{Variable: step.Variables[i]}).compilers
		}
	}
	return ""
}

func suppliedByHarness(variable string) bool {
	return variable == "CPUFLAGS" || variable == "LDOUT" || variable == "MATH_LIBS" ||
		strings.HasPrefix(variable, "BENCH_") || strings.HasSuffix(variable, "OBJOPT")
}

func (c *Catalog) ask(q question) answer {
	found, ok := c.memo[q]
	if ok {
		return found
	}
	found.compilers = q.compilers
	switch {
	case strings.TrimSpace(q.Value) == "":
	case suppliedByHarness(q.Name):
		found.uses = []Use{{
			Text: strings.TrimSpace(q.Value), Variable: q.Name, Class: Mandatory, Name: q.Name, Source: builtinSource,
			Description: "<p>Supplied by the harness or the benchmark.</p>",
		}}
	case len(q.Value) > maxValueLength:
		c.problems.Add(diag.Warnf(diag.Place{}, "%s is longer than the limit of %d KiB, so its flags count as unknown", q.Name, maxValueLength>>10))
		found.uses = []Use{{Text: q.Value, Variable: q.Name, Class: Unknown}}
	default:
		s := scan{catalog: c, variable: q.Variable, compilers: strings.Fields(q.compilers), includes: map[*rule]int{}}
		found = s.run()
	}
	c.memo[q] = found
	return found
}

// A cursor is the text left to match, also as the runes that the pattern engine takes.
type cursor struct {
	rest  string
	runes []rune
}

func newCursor(text string) cursor {
	runes := []rune(text)
	return cursor{string(runes), runes}
}

// take removes n bytes and the white space after them.
func (c *cursor) take(n int) string {
	taken, rest := c.rest[:n], strings.TrimLeftFunc(c.rest[n:], unicode.IsSpace)
	c.runes = c.runes[utf8.RuneCountInString(c.rest[:len(c.rest)-len(rest)]):]
	c.rest = rest
	return strings.TrimSpace(taken)
}

// A scan classifies one variable.
type scan struct {
	catalog     *Catalog
	variable    Variable
	compilers   []string
	text        cursor
	includes    map[*rule]int
	allIncludes int
	uses        []Use
}

func (s *scan) run() answer {
	s.text = newCursor(s.variable.Value)
	for s.text.take(0); s.text.rest != ""; {
		known := s.tryBuiltin(mandatoryEntries()) || s.tryRules() || s.tryBuiltin(suiteEntries()) ||
			s.catalog.builtin && s.tryBuiltin(compilerEntries())
		if !known {
			s.record(Use{Text: s.text.take(wordLength(s.text.rest)), Class: Unknown})
		}
	}
	return answer{strings.Join(s.compilers, " "), s.uses}
}

func (s *scan) inPortability() bool { return strings.Contains(s.variable.Name, "PORTABILITY") }

func (s *scan) record(use Use) {
	use.Variable = s.variable.Name
	use.Misplaced = use.Class == Portability && !s.inPortability() || use.Class == Optimization && s.inPortability()
	s.uses = append(s.uses, use)
}

func (s *scan) tryBuiltin(entries []entry) bool {
	e, length := findEntry(entries, s.text.rest, s.variable.Role == CompilerRole)
	if e == nil {
		return false
	}
	class := e.class
	if class == byPlace {
		class = Optimization
		if s.inPortability() {
			class = Portability
		}
	}
	s.record(Use{
		Text: s.text.take(length), Class: class, Name: e.name(), Source: builtinSource,
		Description: "<p>" + html.EscapeString(e.description) + "</p>",
	})
	return true
}

func (s *scan) tryRules() bool {
	for _, r := range s.catalog.rules {
		if !r.appliesTo(s.compilers) {
			continue
		}
		if captures := s.catalog.match(r, &s.text); captures != nil && s.apply(r, captures) {
			return true
		}
	}
	return false
}

func (s *scan) apply(r *rule, captures []string) bool {
	included := expand(strings.Join(r.includeText, " "), captures, verbatim)
	if included != "" {
		s.includes[r]++
		s.allIncludes++
		if s.includes[r] > maxIncludes || s.allIncludes > maxAllIncludes || len(included)+len(s.text.rest) > maxValueLength {
			s.catalog.disable(r, "the text that it includes never comes to an end")
			return false
		}
	}
	use := r.use(s.text.take(len(captures[0])), captures)
	if included != "" {
		s.text = newCursor(strings.TrimSpace(included + " " + s.text.rest))
	}
	if r.class == Compiler && !slices.Contains(s.compilers, r.name) {
		s.compilers = append(s.compilers, r.name)
	}
	// Only a flag that hands its text on may hide: nothing else can drop out of a report.
	if !r.hidden || len(r.includeText) == 0 {
		use.Implied = s.implied(r, captures, map[*rule]bool{r: true})
		s.record(use)
	}
	return true
}

func (r *rule) use(text string, captures []string) Use {
	return Use{
		Text: text, Class: r.class, Name: r.name, Source: r.at.File,
		Description: expand(r.description, captures, html.EscapeString),
	}
}

func (s *scan) implied(r *rule, captures []string, seen map[*rule]bool) []Use {
	var uses []Use
	for _, link := range r.implies {
		target := s.catalog.byName[link.name]
		if target == nil {
			s.catalog.problems.Add(diag.Warnf(r.at, "flag %s includes %s, which no file describes", r.name, link.name))
		}
		if target == nil || seen[target] || len(seen) > maxIncludes {
			continue
		}
		seen[target] = true
		use := target.use(cmp.Or(expand(link.text, captures, verbatim), target.example, target.name), nil)
		use.Variable = s.variable.Name
		uses = append(append(uses, use), s.implied(target, nil, seen)...)
	}
	return uses
}
