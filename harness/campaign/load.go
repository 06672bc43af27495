package campaign

import (
	"slices"

	"github.com/runhpc/runhpc/benchspec"
	"github.com/runhpc/runhpc/cfgparse"
	"github.com/runhpc/runhpc/cfgparse/option"
	"github.com/runhpc/runhpc/harness/probe"
	"github.com/runhpc/runhpc/internal/diag"
	"github.com/runhpc/runhpc/internal/shell"
)

// inputs are what a command line names, read and resolved.
type inputs struct {
	line    option.Line
	source  cfgparse.Source
	config  *cfgparse.Config
	library *benchspec.Library
	// allocation is the real job, or the one that --nodes stands in for.
	allocation probe.Job
	// selections is empty if nothing is selected.
	selections     []benchspec.Selection
	selectionWords []string
	problems       diag.List
}

// products says whose benchmarks a config's markers may name.
type products bool

const (
	onlySPEChpc products = false
	anyProduct  products = true
)

// load reads the config, the overlays and the benchmarks. Faults in them are problems; an error means that one can't be read.
func (c *Caller) load(line option.Line, accepted products) (*inputs, error) {
	input, err := c.findSources(line)
	if err != nil {
		return nil, err
	}
	return c.loadSources(line, input, accepted)
}

// findSources reads the line's config and overlays.
func (c *Caller) findSources(line option.Line) (input cfgparse.Input, err error) {
	if input.Config, err = c.findConfig(line.Config); err == nil {
		input.Overlays, err = c.findOverlays(line)
	}
	return input, err
}

// loadSources is [Caller.load] for a config and overlays that have been read already.
// The input may also give ReadFile, and Overrides that take the place of the line's.
func (c *Caller) loadSources(line option.Line, input cfgparse.Input, accepted products) (*inputs, error) {
	in := &inputs{line: line, source: input.Config}
	var err error
	input.Top, input.CommandLine, input.Overrides = c.top(), commandLine(line), overridesOf(line, input.Overrides...)
	for _, define := range line.Defines {
		input.Defines = append(input.Defines, cfgparse.Define(define))
	}
	own, problems := c.loadLibrary(line)
	in.problems.Add(problems...)

	in.library = own
	input.Sets = func(benchmark string) []string { return in.library.Sets(benchmark) }
	input.Names = func(markers []string) cfgparse.Namer {
		if accepted == anyProduct {
			var library *benchspec.Library
			if library, err = own.ForMarkers(markers, line.Text("family")); err == nil {
				in.library = library
			}
		}
		return in.library
	}
	c.loadConfig(in, input)
	if err != nil {
		return nil, err
	}
	in.selectBenchmarks()
	return in, nil
}

// overridesOf gives the line's settings, with others in the place of any for the same keys.
func overridesOf(line option.Line, others ...cfgparse.Override) []cfgparse.Override {
	var overrides []cfgparse.Override
	for _, setting := range line.Settings {
		if !slices.ContainsFunc(others, func(other cfgparse.Override) bool { return other.Key == setting.Key }) {
			overrides = append(overrides, cfgparse.Override(setting))
		}
	}
	return append(overrides, others...)
}

func (c *Caller) loadLibrary(line option.Line) (*benchspec.Library, diag.List) {
	return benchspec.Load(c.top(), line.List("benchspec"))
}

// loadConfig reads the config a second time if it sizes the allocation itself, since its macros depend on that.
func (c *Caller) loadConfig(in *inputs, input cfgparse.Input) {
	actual := probe.Allocation(c.Environ.Get)
	var problems diag.List
	read := func(asked shape) {
		in.allocation, input.Environ = asked.standIn(actual, c.Environ)
		input.HostMacro = macrosOf(in.allocation)
		in.config, problems = cfgparse.Load(input)
	}
	onLine := shapeOf(in.line.Text)
	read(onLine)
	if asked := shapeOf(in.config.Header().Text); asked != onLine {
		read(asked)
	}
	in.problems.Add(problems...)
	if in.library.Family() == benchspec.SPEChpc {
		in.problems.Add(in.config.Lint()...)
	} else {
		in.problems.Add(in.config.LintSibling()...)
	}
	in.problems.Add(unheededNotes(in.line)...)
}

func unheededNotes(line option.Line) diag.List {
	var notes diag.List
	for _, unheeded := range line.Unheeded() {
		// A published command line holds --runmode speed, and must replay quietly.
		if unheeded.Name != "runmode" || line.Text("runmode") != "speed" {
			notes.Add(diag.Notef(diag.Place{}, "--%s is accepted, but not carried out", unheeded.Name).WithHint("%s", unheeded.Help))
		}
	}
	return notes
}

func (in *inputs) selectBenchmarks() {
	words, header := in.line.Words, in.config.Header()
	var at diag.Place
	if runlist, set := header.Get("runlist"); set && len(words) == 0 {
		words, at = option.SplitList(runlist.Text), runlist.At()
		in.problems.Add(header.Check("runlist")...)
	}
	if len(words) == 0 {
		return
	}
	selections, problems := in.library.Select(words)
	for _, d := range problems {
		if d.File == "" {
			d.Place = at
		} else {
			// A broken manifest has had a warning, which its error now replaces.
			in.problems = slices.DeleteFunc(in.problems, func(old diag.Diagnostic) bool { return old.Severity == diag.Warning && old.Place == d.Place })
		}
		in.problems.Add(d)
	}
	in.selections, in.selectionWords = selections, words
}

// commandLine spells a line so that it can be pasted.
func commandLine(line option.Line) string {
	return shell.Join(append([]string{"runhpc"}, line.Args()...))
}
