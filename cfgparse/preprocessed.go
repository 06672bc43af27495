package cfgparse

import (
	"strings"

	"github.com/runhpc/runhpc/internal/textfile"
)

// nothing is a macro that Preprocessed uses to keep text from being read as syntax.
const nothing = "runhpc-nothing"

// Preprocessed gives the config and its overlays with directives carried out,
// macros expanded and includes in place. Read back with the same command line
// and no overlays, it gives the same settings, passwords aside.
func (c *Config) Preprocessed() string {
	var b strings.Builder
	for _, l := range c.layers[:len(c.layers)-1] {
		if l.kind == LayerOverlay {
			b.WriteString(l.heading())
		}
		for _, s := range l.statements {
			b.WriteString(textfile.Redact(s.String()))
			b.WriteByte('\n')
		}
	}
	if text := b.String(); strings.Contains(text, "%{"+nothing+"}") {
		return "%define " + nothing + "\n" + text
	}
	return b.String()
}

// String writes a statement so that it reads back the same.
func (s *statement) String() string {
	switch {
	case s.marker != nil:
		parts := make([]string, len(s.marker.Parts))
		for i, part := range s.marker.Parts {
			parts[i] = strings.Join(part.Words, ",")
		}
		return strings.Join(parts, "=") + ":"
	case s.name == "":
		return s.remark
	}
	head := s.name + " ="
	if s.appends {
		head = s.name + " +="
	}
	text, note := s.text, isNote(s.name)
	switch {
	case text == "":
		return head
	case strings.Contains(text, "\n") || heredocWord(text) != "" || strings.IndexByte(blanks+`\`, text[len(text)-1]) >= 0 ||
		!note && strings.IndexByte(blanks, text[0]) >= 0:
		return head + " " + heredoc(text)
	case note:
		return head + strings.ReplaceAll(text, `\#`, `\\#`)
	}
	return head + " " + strings.ReplaceAll(text, "#", `\#`)
}

func heredoc(text string) string {
	word := "END"
	for strings.Contains(text, word) {
		word += word
	}
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		if isDirective(line) || strings.HasPrefix(line, overlayHeading) {
			line = "%{" + nothing + "}" + line
		}
		if strings.HasSuffix(line, "\r") {
			line += "%{" + nothing + "}"
		}
		lines[i] = line
	}
	return "<<" + word + "\n" + strings.Join(lines, "\n") + "\n" + word
}
