// Package published recovers a run from what somebody published of it, and
// takes out what belongs to the publisher. It works on text alone: it reads no
// file, starts no program, and trusts nothing that it is given.
package published

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/runhpc/runhpc/cfgparse"
	"github.com/runhpc/runhpc/cfgparse/option"
	"github.com/runhpc/runhpc/flags"
	"github.com/runhpc/runhpc/harness/result"
)

// A Run is what it takes to do a published run again.
type Run struct {
	// Config has Text, and for a run of ours, Overlay and Macros too.
	Config result.Config
	// Line is the publisher's command line, and empty if the file has none.
	Line       option.Line
	FlagsFiles []flags.File
	// Result is nil for a config, which holds no times.
	Result *result.Result
}

// FromResult recovers the run behind a raw file.
func FromResult(r *result.Result) (Run, error) {
	run := Run{Config: r.Config, Result: r}
	for _, file := range r.FlagsFiles {
		run.AddFlagsFile(file)
	}
	var err error
	if invocation := cfgparse.InvocationOf(r.Config.Text); invocation != "" || len(r.Invocation) == 0 {
		run.Line, err = ParseInvocation(invocation)
	} else {
		run.Line, err = option.Parse(r.Invocation[1:], nil)
	}
	return run, err
}

// These start the list of macros in our cfg report, and each layer of a stored overlay.
const (
	macrosHeading = "# The config read these macros from the host and the environment."
	macroComment  = "#   "
	layerHeading  = "# ---- runhpc overlay: "
)

// FromConfig recovers the run behind a config, be it written by hand or a cfg report.
func FromConfig(text string) (Run, error) {
	var config, overlay strings.Builder
	var run Run
	rest, inMacros := &config, false
	for line := range strings.Lines(text) {
		inMacros = strings.HasPrefix(line, macrosHeading) || inMacros && strings.HasPrefix(line, macroComment)
		if name, value, assigns := strings.Cut(strings.TrimPrefix(line, macroComment), "="); inMacros && assigns && !strings.HasPrefix(line, macrosHeading) {
			run.Config.Macros = append(run.Config.Macros, result.Setting{Name: name, Value: strings.TrimSuffix(value, "\n")})
		}
		if strings.HasPrefix(line, layerHeading) {
			rest = &overlay
		}
		rest.WriteString(line)
	}
	run.Config.Text, run.Config.Overlay = config.String(), overlay.String()
	var err error
	run.Line, err = ParseInvocation(cfgparse.InvocationOf(text))
	return run, err
}

// AddFlagsFile keeps a flags file under a plain name that no other has, and gives that name.
func (r *Run) AddFlagsFile(file flags.File) string {
	file.Name = freeName(strings.TrimSuffix(plainName(file.Name, "flags"), ".xml")+".xml", len(r.FlagsFiles)+1, func(name string) bool {
		return slices.ContainsFunc(r.FlagsFiles, func(other flags.File) bool { return other.Name == name })
	})
	r.FlagsFiles = append(r.FlagsFiles, file)
	return file.Name
}

// freeName puts a number before a name that is taken, counting from first.
func freeName(name string, first int, taken func(string) bool) string {
	free := name
	for n := first; taken(free); n++ {
		free = fmt.Sprintf("%d-%s", n, name)
	}
	return free
}

// plainName makes the last part of a path or URL safe as the name of a file.
func plainName(name, fallback string) string {
	const longest = 100
	name = strings.TrimLeft(strings.Map(func(r rune) rune {
		if isNameRune(r) || r == '.' {
			return r
		}
		return '_'
	}, path.Base(name)), "._-")
	if name == "" || len(name) > longest {
		return fallback
	}
	return name
}

// isNameRune accepts what the name of a macro may hold.
func isNameRune(r rune) bool {
	return 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' || r == '_' || r == '-'
}
