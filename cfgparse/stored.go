package cfgparse

import (
	"strings"

	"github.com/runhpc/runhpc/internal/textfile"
)

const (
	// overlayHeading starts a new layer wherever a line of a config or an overlay starts with it.
	overlayHeading    = "# ---- runhpc overlay: "
	invocationHeading = "# Invocation command line:"

	mailtoKey    = "mailto"
	hiddenValue  = "(hidden)"
	hiddenMailto = mailtoKey + " = " + hiddenValue
)

// Stored gives the config as it goes into results: as written, with its
// includes in place, and without protected comments, the checksum section,
// mailto and passwords. It loads without the included files.
func (c *Config) Stored() string { return storedText(c.layers[0].stored) }

// StoredOverlay is [Config.Stored] for the overlays, or "". Each starts with a
// comment that [Load] takes as the start of a layer, so the text may be loaded
// as one overlay, or be appended to the stored config.
func (c *Config) StoredOverlay() string {
	var b strings.Builder
	for _, l := range c.layers[1 : len(c.layers)-1] {
		b.WriteString(l.heading() + storedText(l.stored))
	}
	return b.String()
}

func (l *layer) heading() string {
	if strings.HasPrefix(l.source.Text, overlayHeading) {
		heading, _, _ := strings.Cut(l.source.Text, "\n")
		return heading + "\n"
	}
	return overlayHeading + oneLine(l.source.Name) + "\n"
}

func oneLine(text string) string { return strings.ReplaceAll(text, "\n", " ") }

func storedText(lines []string) string {
	var b strings.Builder
	for _, line := range lines {
		b.WriteString(textfile.Redact(line))
		b.WriteByte('\n')
	}
	return b.String()
}

// beginInclusion turns the include line, which was stored last, into SPEC's comments.
func (l *layer) beginInclusion(name string) {
	if n := len(l.stored); n > 0 { // A faulty mailto line can hide all the lines before.
		l.stored[n-1] = "#" + l.stored[n-1]
	}
	l.stored = append(l.stored, "#  ----- Begin inclusion of '"+oneLine(name)+"'", strings.Repeat("#", 76))
}

func (l *layer) endInclusion(path string) {
	l.stored = append(l.stored, "# ---- End inclusion of '"+oneLine(path)+"'")
}

// privateLines follows the lines of a mailto setting, also where it is skipped or commented out.
type privateLines struct {
	continues bool
	heredoc   string
}

// covers must see every line of a file, in order. inValue says that the line is part of some value.
func (p *privateLines) covers(line string, inValue bool) bool {
	bare := strings.Trim(line, blanks)
	switch {
	case isDirective(line):
		return false
	case p.heredoc != "":
		if bare == p.heredoc {
			p.heredoc = ""
		}
		return true
	case !p.continues:
		rest, ok := strings.CutPrefix(strings.TrimLeft(bare, "#"+blanks), mailtoKey)
		value, assigns := strings.CutPrefix(strings.TrimLeft(rest, "+"+blanks), "=")
		if !ok || !assigns || inValue {
			return false
		}
		if bare[0] != '#' {
			p.heredoc = heredocWord(stripComment(value))
		}
	}
	p.continues = strings.HasSuffix(stripComment(line), `\`)
	return true
}

// Invocation gives the command line in the comment that opens a published config, or "".
func (c *Config) Invocation() string { return InvocationOf(c.input.Config.Text) }

// InvocationOf is [Config.Invocation] for a config that has not been loaded.
func InvocationOf(text string) string {
	next := false
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		command, isComment := strings.CutPrefix(line, "#")
		switch {
		case line != "" && !isComment:
			return ""
		case next && !strings.HasPrefix(line, "#>"):
			return textfile.Redact(strings.TrimSpace(command))
		}
		next = line == invocationHeading
	}
	return ""
}
