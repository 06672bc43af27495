// Package diag describes mistakes in a user's file: what is wrong, where, and
// what to try. Libraries return [Diagnostic] values and print nothing.
package diag

import (
	"errors"
	"fmt"
	"slices"

	"github.com/runhpc/runhpc/internal/ordered"
)

// Severity says whether a diagnostic stops the command.
type Severity string

// Only an Error stops a command.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
	Note    Severity = "note"
)

// A Place is a position in a file as the user wrote it. Line and Column count
// from 1, and are 0 where they don't apply.
type Place struct {
	File   string `json:"file,omitempty"`
	Line   int    `json:"line,omitempty"`
	Column int    `json:"column,omitempty"`
	// Source is the text of the line, before macro expansion.
	Source string `json:"source,omitempty"`
}

// String gives FILE:LINE, the form in which one message cites another line.
func (p Place) String() string {
	if p.Line == 0 {
		return p.File
	}
	return fmt.Sprintf("%s:%d", p.File, p.Line)
}

// A Diagnostic says what is wrong, where, and what to try instead.
type Diagnostic struct {
	Severity Severity `json:"severity"`
	Place
	Message string `json:"message"`
	Hint    string `json:"hint,omitempty"`
}

// Errorf makes an error at a place.
func Errorf(at Place, format string, args ...any) Diagnostic {
	return Diagnostic{Severity: Error, Place: at, Message: fmt.Sprintf(format, args...)}
}

// Warnf makes a warning at a place.
func Warnf(at Place, format string, args ...any) Diagnostic {
	return Diagnostic{Severity: Warning, Place: at, Message: fmt.Sprintf(format, args...)}
}

// Notef makes a note at a place.
func Notef(at Place, format string, args ...any) Diagnostic {
	return Diagnostic{Severity: Note, Place: at, Message: fmt.Sprintf(format, args...)}
}

// From makes an error at a place, unless err is a diagnostic already.
func From(err error, at Place) Diagnostic {
	if d, ok := errors.AsType[Diagnostic](err); ok {
		return d
	}
	return Errorf(at, "%v", err)
}

// WithHint returns d with a remedy.
func (d Diagnostic) WithHint(format string, args ...any) Diagnostic {
	d.Hint = fmt.Sprintf(format, args...)
	return d
}

// Error lets a single diagnostic travel as an error.
func (d Diagnostic) Error() string {
	text := d.position() + d.Message
	if d.Hint != "" {
		text += "; " + d.Hint
	}
	return text
}

func (d Diagnostic) position() string {
	switch {
	case d.File == "":
		return ""
	case d.Line == 0:
		return d.File + ": "
	}
	return fmt.Sprintf("%s:%d:%d: ", d.File, d.Line, max(d.Column, 1))
}

// A List holds diagnostics in the order in which they were found.
type List []Diagnostic

// Add appends diagnostics.
func (l *List) Add(found ...Diagnostic) { *l = append(*l, found...) }

// HasErrors reports whether any diagnostic is an Error.
func (l List) HasErrors() bool {
	return slices.ContainsFunc(l, func(d Diagnostic) bool { return d.Severity == Error })
}

// Count gives the number of diagnostics of one severity.
func (l List) Count(severity Severity) int {
	n := 0
	for _, d := range l {
		if d.Severity == severity {
			n++
		}
	}
	return n
}

// Unique drops repeats, which arise when many benchmarks inherit one faulty line.
func (l List) Unique() List { return ordered.Unique(l) }
