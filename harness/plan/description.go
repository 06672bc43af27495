package plan

import (
	"fmt"
	"slices"
	"strings"

	"github.com/runhpc/runhpc/cfgparse"
	"github.com/runhpc/runhpc/cfgparse/option"
	"github.com/runhpc/runhpc/harness/result"
	"github.com/runhpc/runhpc/internal/diag"
	"github.com/runhpc/runhpc/internal/textfile"
)

const preEnvHeading = "Environment variables set by runhpc before the start of the run:"

// describe gives a group the config's descriptive fields and notes.
func (p *planner) describe(s *suite, g *Group) {
	h, description := p.header, &g.Result.Description
	g.FieldPlaces = map[string]diag.Place{}
	fieldWidth := h.count("info_wrap_columns")
	for _, field := range s.view.Fields() {
		s.view.need(field.Name)
		var lines []string
		for _, line := range field.Lines {
			width := 0
			if kind, _ := option.Describe(field.Name); kind.Continued {
				width = fieldWidth
			}
			lines = append(lines, wrap(textfile.Redact(line), width, "")...)
		}
		description.Fields = append(description.Fields, result.Field{Name: field.Name, Lines: lines})
		g.FieldPlaces[field.Name] = field.At
	}
	if h.flag("showtimer") {
		description.Fields = append(description.Fields, result.Field{Name: "showtimer", Lines: []string{"1"}})
		slices.SortFunc(description.Fields, func(a, b result.Field) int { return strings.Compare(a.Name, b.Name) })
	}

	for _, key := range s.view.Keys(option.KindNote) {
		s.view.need(key)
	}
	written := map[string][]string{}
	for _, notes := range s.view.Notes() {
		written[notes.Section] = notes.Lines
	}
	written[""] = withPreEnv(written[""], s.preEnv)
	noteWidth, indent := h.count("notes_wrap_columns"), h.text("notes_wrap_indent")
	for _, section := range option.NoteSections() {
		var lines []string
		for _, line := range written[section] {
			if h.flag("expand_notes") {
				line = s.view.ExpandOnce(cfgparse.Value{Text: line}, p.globalBuiltin).Text
			}
			lines = append(lines, wrap(textfile.Redact(line), noteWidth, indent)...)
		}
		if len(lines) > 0 {
			description.Notes = append(description.Notes, result.Notes{Section: section, Lines: lines})
		}
	}
}

// withPreEnv lists the preENV_ values in the general notes. A config that came
// out of a result has the list of that run, which need not hold for this one.
func withPreEnv(notes []string, preEnv []result.Setting) []string {
	notes = slices.Clone(notes)
	if start := slices.IndexFunc(notes, func(line string) bool { return strings.TrimSpace(line) == preEnvHeading }); start >= 0 {
		end := start + 1
		for end < len(notes) && strings.Contains(notes[end], ` = "`) {
			end++
		}
		notes = slices.Delete(notes, start, end)
	}
	if len(preEnv) > 0 {
		notes = append(notes, preEnvHeading)
	}
	for _, v := range preEnv {
		notes = append(notes, fmt.Sprintf(`%s = "%s"`, v.Name, strings.ReplaceAll(v.Value, "\n", " ")))
	}
	return notes
}

// wrap breaks a line at blanks, keeping its indentation. A word wider than the width leaves the line alone.
func wrap(line string, width int, extraIndent string) []string {
	words := strings.Fields(line)
	if width == 0 || len(line) <= width || len(words) == 0 || slices.ContainsFunc(words, func(word string) bool { return len(word) > width }) {
		return []string{line}
	}
	indent, _, _ := strings.Cut(line, words[0])
	lines := []string{indent + words[0]}
	for _, word := range words[1:] {
		if last := &lines[len(lines)-1]; len(*last)+1+len(word) <= width {
			*last += " " + word
		} else {
			lines = append(lines, indent+extraIndent+word)
		}
	}
	return lines
}
