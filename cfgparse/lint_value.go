package cfgparse

import (
	"strconv"
	"strings"
	"time"

	"github.com/runhpc/runhpc/cfgparse/option"
	"github.com/runhpc/runhpc/internal/diag"
)

// value warns of text that looks like syntax, but is taken as it stands.
func (l *linter) value(s *statement) {
	switch kind := s.key.kind; {
	case kind == option.KindNote || kind == option.KindDescriptive:
	case kind == option.KindMakeVariable && (strings.HasPrefix(s.text, "=") || strings.HasPrefix(s.text, "+ ")):
		l.found.Add(diag.Warnf(s.at, "the %q becomes part of the value", s.text[:1]).WithHint("write = to set, or += to append"))
	case strings.Contains(s.text, cancelWord) && !s.cancels():
		l.found.Add(diag.Warnf(pointAt(s.at, cancelWord), "%s cancels nothing here, and stays as text", cancelWord).WithHint("it must be the whole value"))
	case kind == option.KindPreEnv && !l.sibling:
		// $ORIGIN is for the loader to expand.
		_, after, _ := strings.Cut(s.text, "$")
		after = strings.TrimLeft(after, "({")
		if name := after[:nameLength(after)]; isVariableName(name) && name != "ORIGIN" {
			l.found.Add(diag.Warnf(pointAt(s.at, "$"), "$%s stays as text: no shell reads a preENV_ value", name).
				WithHint("write %%{ENV_%s} for the environment variable, or $[%[1]s] for a setting", name))
		}
	}
}

// field warns of a malformed date or count in the line that a section ends up with.
func (l *linter) field(s *statement) {
	if l.sibling || s.key.kind != option.KindDescriptive || len(s.assignments) == 0 {
		return
	}
	field, _ := option.Describe(s.key.name)
	own := s.assignments[0].section.assignments[s.key]
	if !field.Date && !field.Count || own[len(own)-1].statement != s {
		return
	}
	v, ok := l.settings(l.lineageOf(s.assignments[0].section)).get(s.key)
	if !ok || v.At() != s.at || v.Text == "" || len(v.Undefined) > 0 || len(l.found) > maxErrors {
		return
	}
	if _, err := time.Parse("Jan-2006", v.Text); field.Date && err != nil {
		l.found.Add(diag.Warnf(s.at, "%s is %q, which is not a date", s.name, v.Text).WithHint("write it like Mar-2024"))
	}
	if _, err := strconv.ParseUint(v.Text, 10, 32); field.Count && err != nil {
		l.found.Add(diag.Warnf(s.at, "%s is %q, which is not a whole number", s.name, v.Text).WithHint("write only the number, and put any remark in a note"))
	}
}
