// Package output writes reports. Each format is one file and one row of a
// table, and lays out a view that holds no format's syntax, so that formats
// can't disagree. A report depends on its [result.Result] alone, and the
// user's text stays text in all of them.
package output

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/runhpc/runhpc/harness/result"
	"github.com/runhpc/runhpc/internal/diag"
	"github.com/runhpc/runhpc/output/rsf"
)

// A Format is one kind of report.
type Format struct {
	Name string
	// Extension follows the result's base name and a dot. A format that has
	// none goes to the terminal.
	Extension string
	// LogLabel names the format in the log's "format:" line.
	LogLabel string
	Write    func(io.Writer, *result.Result) error

	aliases []string
	// implied is set on the flags report where only html or pdf asked for it.
	implied bool
}

// Applies reports whether the format is to be written for r. A flags report
// that nobody asked for by name is written only where the user gave flags files.
func (f Format) Applies(r *result.Result) bool { return !f.implied || len(r.FlagsFiles) > 0 }

// formatTable is in the order of writing. A format without Write is accepted but not carried out.
func formatTable() []Format {
	row := func(names, extension, label string, write func(io.Writer, *result.Result) error) Format {
		aliases := strings.Fields(names)
		return Format{Name: aliases[0], Extension: extension, LogLabel: label, Write: write, aliases: aliases}
	}
	return []Format{
		row("raw rsf", "rsf", "raw", rsf.Write),
		row("flags flag", "flags.html", "flags", writeFlagsReport),
		row("config cfg cfgfile configfile conffile", "cfg", "cfg", writeConfig),
		row("csv spreadsheet", "csv", "CSV", writeCSV),
		row("json", "json", "JSON", writeJSON),
		row("junit", "junit.xml", "JUnit", writeJUnit),
		row("pdf adobe", "pdf", "PDF", writePDF),
		row("html xhtml www web", "html", "HTML", writeHTML),
		row("text txt ascii asc", "txt", "Text", writeText),
		row("screen scr disp display terminal term", "", "Screen", WriteScreen),
		row("check chk sub subcheck subtest test reportcheck reportable reportablecheck", "", "Submission Check", writeCheck),
		row("postscript ps printer print", "", "", nil),
		row("mail mailto email", "", "", nil),
	}
}

// ParseFormats reads a list such as "all,nopdf". The raw file is always the
// first of the formats. See also [Format.Applies].
func ParseFormats(list string) (formats []Format, notCarriedOut []string, err error) {
	table := formatTable()
	wanted := map[string]bool{}
	separator := func(c rune) bool { return strings.ContainsRune(",: \t\n", c) }
	for _, word := range strings.FieldsFunc(strings.ToLower(list), separator) {
		name, removed := strings.CutPrefix(word, "no")
		names := formatsNamed(table, name)
		if names == nil {
			return nil, nil, unknownFormat(table, word)
		}
		for _, name := range names {
			wanted[name] = !removed
		}
	}
	wanted["raw"] = true
	for _, format := range table {
		want, named := wanted[format.Name]
		format.implied = format.Name == "flags" && !named && (wanted["html"] || wanted["pdf"])
		switch {
		case !want && !format.implied:
		case format.Write == nil:
			notCarriedOut = append(notCarriedOut, format.Name)
		default:
			formats = append(formats, format)
		}
	}
	return formats, notCarriedOut, nil
}

func formatsNamed(table []Format, name string) []string {
	if name == "default" {
		return []string{"html", "text"}
	}
	var names []string
	for _, format := range table {
		if slices.Contains(format.aliases, name) || name == "all" && format.Extension != "" {
			names = append(names, format.Name)
		}
	}
	return names
}

func unknownFormat(table []Format, word string) error {
	known, offered := []string{"default", "all"}, []string{}
	for _, format := range table {
		known = append(known, format.aliases...)
		if format.Write != nil {
			offered = append(offered, format.Name)
		}
	}
	if near := diag.Nearest(word, known); near != "" {
		return fmt.Errorf("unknown output format %q; did you mean %q?", word, near)
	}
	return fmt.Errorf("unknown output format %q; the formats are %s, default and all", word, strings.Join(offered, ", "))
}
