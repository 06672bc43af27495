package cfgparse

import (
	"strings"
	"unicode/utf8"

	"github.com/runhpc/runhpc/internal/diag"
)

// A statement is a setting, a marker, or a comment or blank line, after preprocessing.
type statement struct {
	// at is the place of a setting's value, or the start of a marker.
	at     diag.Place
	remark string
	// marker has no parts where the line was faulty, so that the settings under it go nowhere.
	marker *marker

	// name is a setting's name as it is spelled on its line.
	name    string
	key     *key
	appends bool
	expanded
	heredoc    string
	keepsBlank bool
	// branch is the line that opened the innermost conditional around a setting, or 0.
	branch int
	// written is the value before macro expansion, line by line. Only overlays keep it.
	written []writtenText
	// assignments holds one entry for each section in which the setting counts.
	assignments []*assignment
	// ignored says why the setting does not count in some section.
	ignored misplacement
}

type writtenText struct {
	text string
	at   diag.Place
}

const cancelWord = "%undef%"

func (s *statement) cancels() bool { return strings.Trim(s.text, blanks) == cancelWord }

// nameAt is the place of a setting's name.
func (s *statement) nameAt() diag.Place {
	at := s.at
	if at.Line > 0 {
		at.Column = 1 + len(at.Source) - len(strings.TrimLeft(at.Source, blanks))
	}
	return at
}

// setValue joins a value's lines and trims them as the kind of setting asks.
func (s *statement) setValue(lines []string) {
	s.text = strings.Join(lines, "\n")
	switch {
	case s.name == mailtoKey:
		// No mail is sent, so the addresses can be forgotten before anything might record them.
		s.expanded, s.written = expanded{text: hiddenValue}, nil
		return
	case s.heredoc != "":
		return
	case !s.keepsBlank:
		s.text = strings.TrimRight(s.text, blanks+"\n")
	}
	if trimmed := strings.TrimLeft(s.text, blanks); !isNote(s.name) && (trimmed != "" || !s.keepsBlank) {
		s.text = trimmed
	} else if !isNote(s.name) && s.text != "" {
		s.text = s.text[len(s.text)-1:]
	}
}

// statement reads a line that is not a directive, a comment or part of a value.
func (f *fileReader) statement(line string, at diag.Place) {
	code := stripComment(line)
	if name, _, _ := strings.Cut(code, "="); isNote(f.macros.Paste(name)) {
		code = unescapeHashes(line)
	}
	code, end := cutEnding(code)
	value := f.macros.expand(code, at)
	if bare := strings.Trim(value.text, blanks); bare == "" || bare[0] == '#' {
		return
	}
	switch parsed := parseLine(value.text); {
	case parsed == nil || parsed.Setting != nil && isMarkerWithGap(parsed.Setting, value):
		f.notSyntax(value, at)
	case parsed.Include != nil:
		f.include(expanded{*parsed.Include, value.undefined}, at)
	case parsed.Marker != nil:
		f.layer.statements = append(f.layer.statements, &statement{at: at, marker: parsed.Marker})
	default:
		s := &statement{at: valuePlace(at), name: parsed.Setting.Name, appends: parsed.Setting.Operator == "+="}
		f.layer.statements = append(f.layer.statements, s)
		if f.open = s; len(f.conditionals) > 0 {
			s.branch = f.conditionals[len(f.conditionals)-1].at.Line
		}
		if s.heredoc = heredocWord(parsed.Setting.Value); s.heredoc == "" {
			f.adviseOnComment(line, s.at)
			_, written, _ := strings.Cut(code, "=")
			f.addValueLine(expanded{parsed.Setting.Value, value.undefined}, writtenText{written, s.at}, end)
		}
	}
}

func valuePlace(at diag.Place) diag.Place {
	if _, value, ok := strings.Cut(at.Source, "="); ok {
		at.Column = 1 + utf8.RuneCountInString(at.Source[:len(at.Source)-len(strings.TrimLeft(value, blanks))])
	}
	return at
}

func (f *fileReader) continueValue(line string, at diag.Place) {
	end := continues
	switch word := f.open.heredoc; {
	case word == "":
		if isNote(f.open.name) {
			line = unescapeHashes(line)
		} else {
			f.adviseOnComment(line, at)
			line = stripComment(line)
			f.adviseOnContinuation(line, at)
		}
		line, end = cutEnding(line)
	case strings.Trim(line, blanks) == word:
		f.closeValue()
		return
	}
	f.addValueLine(f.macros.expand(line, at), writtenText{line, at}, end)
}

func (f *fileReader) addValueLine(value expanded, written writtenText, end ending) {
	s := f.open
	f.valueLines = append(f.valueLines, value.text)
	s.undefined, s.keepsBlank = mergeUndefined(s.undefined, value.undefined), end == keepsBlank
	if f.layer.kind == LayerOverlay {
		s.written = append(s.written, written)
	}
	if end != continues {
		f.closeValue()
	}
}

func (f *fileReader) closeValue() {
	f.open.setValue(f.valueLines)
	f.report.charge(f.open.at, 0, len(f.open.text))
	f.open, f.valueLines = nil, f.valueLines[:0]
}

// isMarkerWithGap spots "default=base=%{label}:" with the macro undefined, which would pass for a setting.
func isMarkerWithGap(s *settingSyntax, line expanded) bool {
	filled := strings.NewReplacer("%{", "", "}", "")
	if len(line.undefined) == 0 || scanMarker(filled.Replace(strings.Trim(line.text, blanks))) == nil {
		return false
	}
	return s.Name == defaultWord || startsWithTune(s.Value)
}

// startsWithTune reports whether a value reads like the rest of a marker.
func startsWithTune(value string) bool {
	value = strings.Trim(value, blanks)
	n := nameLength(value)
	return isTune(value[:n]) && (n == len(value) || strings.IndexByte(" ,=:", value[n]) >= 0)
}

// notSyntax reports a line that is nothing that a config may hold, with the likeliest reason.
func (f *fileReader) notSyntax(line expanded, at diag.Place) {
	code := strings.Trim(line.text, blanks)
	at = (&statement{at: at}).nameAt()
	name, _, isSetting := strings.Cut(code, "=")
	meantAsMarker := strings.HasSuffix(code, ":")
	if meantAsMarker {
		f.layer.statements = append(f.layer.statements, &statement{at: at, marker: &marker{}})
	}
	d := diag.Errorf(at, "this line is not a setting, a section marker or a directive")
	switch {
	case isDirective(code):
		d.Hint = firstColumnHint
	case len(line.undefined) > 0 && (meantAsMarker || strings.Contains(name, "%{")):
		d = f.macros.undefinedMacro(line.undefined[0])
	case strings.HasPrefix(code, "include"):
		d.Hint = `write "include: FILE"`
	case meantAsMarker:
		d.Hint = "a marker is benchmarks=tunings=labels: with no blanks, and its names have letters, digits, _, - and ."
	case strings.Contains(name, ": ") && scanMarker(name[:strings.Index(name, ": ")+1]) != nil:
		d.Hint = "a section marker stands on a line of its own"
	case isSetting && scanMarker(code+":") != nil && strings.Contains(name, "."):
		d.Hint = "a section marker ends with a colon"
	case isSetting:
		d.Hint = "write NAME = VALUE or NAME += VALUE; a name starts with a letter and has only letters, digits and _"
	case f.lastKeptBlank():
		d.Hint = "the backslash on the line before has a blank after it, so it does not continue that line"
	default:
		d.Hint = `write NAME = VALUE, or start a comment with "#"`
	}
	if meantAsMarker {
		name = code
	}
	f.syntaxError(d, name)
}

func (f *fileReader) lastKeptBlank() bool {
	statements := f.layer.statements
	return len(statements) > 0 && statements[len(statements)-1].keepsBlank
}

// syntaxError reports d, blaming a pasted character if the faulty text has one.
func (f *fileReader) syntaxError(d diag.Diagnostic, faulty string) {
	if odd, ok := findOddCharacter(faulty); ok {
		d.Place, d.Hint = pointAt(d.Place, string(odd.r)), odd.remedy()
		d.Message += "; it has " + odd.String()
	}
	f.report.add(d)
}
