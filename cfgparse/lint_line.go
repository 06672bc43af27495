package cfgparse

import (
	"strings"

	"github.com/runhpc/runhpc/cfgparse/option"
	"github.com/runhpc/runhpc/internal/diag"
)

// These warnings are about text that never becomes a statement, so they are
// gathered while reading, for [Config.Lint] to report.

func (f *fileReader) advise(d diag.Diagnostic) {
	if len(f.macros.advice) < maxErrors {
		f.macros.advice.Add(d)
	}
}

// adviseOnSkipped finds an indented %else, which would drop its branch without a word.
func (f *fileReader) adviseOnSkipped(bare string, at diag.Place) {
	code, isDirective := strings.CutPrefix(bare, "%")
	code = strings.TrimLeft(code, blanks)
	if name := code[:nameLength(code)]; isDirective && (name == "else" || name == "elif") {
		f.advise(diag.Warnf(pointAt(at, "%"), "this %%%s is skipped with the lines around it", name).WithHint("%s", firstColumnHint))
	}
}

// adviseOnComment finds a "#" in the middle of a word of the open value.
func (f *fileReader) adviseOnComment(line string, at diag.Place) {
	i := strings.IndexByte(line, '#')
	if i < 1 || i == len(line)-1 || isNote(f.open.name) || strings.IndexByte(blanks+`\=`, line[i-1]) >= 0 || strings.IndexByte(blanks+"#", line[i+1]) >= 0 {
		return
	}
	f.advise(diag.Warnf(pointAt(at, "#"), `this "#" starts a comment, which cuts the value of %s short`, f.open.name).
		WithHint(`write \# to keep it, or put a blank before a comment`))
}

// adviseOnContinuation finds a setting or a marker that a stray backslash has made part of the value before it.
func (f *fileReader) adviseOnContinuation(code string, at diag.Place) {
	code = strings.Trim(code, blanks)
	// NAME=VALUE without blanks may be meant for the shell.
	if scanMarker(code) != nil || isKnownSetting(code) && (f.open.name != submitKey || code[nameLength(code)] != '=') {
		f.advise(diag.Warnf(pointAt(at, code), "this line becomes part of the value of %s", f.open.name).
			WithHint("remove the backslash that ends the line before"))
	}
}

// adviseOnChecksums reports whether a line after __HASH__ is a setting that someone appended to the file.
func (f *fileReader) adviseOnChecksums(line string, number int) bool {
	code := strings.Trim(line, blanks)
	if !isKnownSetting(code) {
		return false
	}
	f.advise(diag.Warnf(diag.Place{File: f.source.Name, Line: number}, "%s is ignored, like all that follows __HASH__ or __MD5__", code[:nameLength(code)]).
		WithHint("move it above that line"))
	return true
}

func isKnownSetting(code string) bool {
	name := code[:nameLength(code)]
	return strings.HasPrefix(strings.TrimLeft(code[len(name):], blanks+"+"), "=") && option.Classify(name) != option.KindUser
}
