package output

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/runhpc/runhpc/harness/result"
)

// A notesSection is such as "Submit Notes". Its lines keep their spacing.
type notesSection struct {
	Title string
	Lines []string
}

// notesTitles is in report order. Any other section follows, under its own name.
var notesTitles = []caption{
	{"comp", "Compiler Notes"}, {"port", "Portability Notes"}, {"base", "Base Tuning Notes"}, {"peak", "Peak Tuning Notes"},
	{"submit", "Submit Notes"}, {"os", "Operating System Notes"}, {"part", "Component Notes"},
	{"envvars", "Environment Variables Notes"}, {"", "General Notes"}, {"plat", "Platform Notes"}, {"power", "Power Notes"},
}

func notesSections(r *result.Result) []notesSection {
	lines := map[string][]string{}
	for _, notes := range r.Description.Notes {
		section := notes.Section
		// A tag after a known section, as in notes_plat_sysinfo, only orders the lines.
		if first, _, _ := strings.Cut(section, "_"); slices.ContainsFunc(notesTitles, func(c caption) bool { return c.field == first }) {
			section = first
		}
		lines[section] = append(lines[section], notes.Lines...)
	}
	lines["submit"] = submitNotes(r, lines["submit"])
	var sections []notesSection
	add := func(section, title string) {
		if text := strings.TrimRight(strings.Join(lines[section], "\n"), " \t\n"); text != "" {
			sections = append(sections, notesSection{title, strings.Split(expandLinks(text), "\n")})
		}
		delete(lines, section)
	}
	for _, known := range notesTitles {
		add(known.field, known.label)
	}
	for _, section := range slices.Sorted(maps.Keys(lines)) {
		add(section, "Notes: "+section)
	}
	return sections
}

// submitNotes say that submit was used, and are dropped where it was not.
func submitNotes(r *result.Result, lines []string) []string {
	const sentence = "The config file option 'submit' was used"
	if !slices.ContainsFunc(r.Benchmarks, func(b result.Benchmark) bool { return b.UsedSubmit }) {
		return nil
	}
	words := strings.Fields(strings.ToLower(strings.Join(lines, " ")))
	if strings.Contains(strings.Join(words, " "), strings.ToLower(sentence)) {
		return lines
	}
	return append([]string{sentence + "."}, lines...)
}

var notesLink = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\bLINK +(\S+) +AS +(?:\[([^\]\n]*)\]|(\S+))`)
})

// expandLinks turns "LINK url AS [text]" into "text (url)".
func expandLinks(text string) string {
	if !strings.Contains(text, "LINK ") {
		return text
	}
	return notesLink().ReplaceAllString(text, "$2$3 ($1)")
}

// A compilerGroup lists the benchmarks whose compiler said the same of itself.
type compilerGroup struct {
	// Compiler is CC, CXXC or FC.
	Compiler string
	// Benchmarks are such as "505.lbm_t(base)" and "513.soma_t(base, peak)".
	Benchmarks []string
	Lines      []string
}

func compilerGroups(benchmarks []*result.Benchmark) []compilerGroup {
	groups := map[string]*compilerGroup{}
	for _, b := range benchmarks {
		version := strings.TrimRight(b.Build.CompilerVersion, " \n")
		if version == "" {
			continue
		}
		key := version + "\x00" + b.Compiler()
		if groups[key] == nil {
			groups[key] = &compilerGroup{Compiler: b.Compiler(), Lines: strings.Split(version, "\n")}
		}
		g := groups[key]
		if last := len(g.Benchmarks) - 1; last >= 0 && g.Benchmarks[last] == b.Name+"(base)" {
			g.Benchmarks[last] = b.Name + "(base, peak)"
		} else {
			g.Benchmarks = append(g.Benchmarks, b.Name+"("+string(b.Tune)+")")
		}
	}
	var sorted []compilerGroup
	for _, key := range slices.Sorted(maps.Keys(groups)) {
		sorted = append(sorted, *groups[key])
	}
	return sorted
}
