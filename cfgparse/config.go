// Package cfgparse turns the text of a config into settings: it preprocesses,
// parses and merges. Every value keeps the lines that made it. The package
// reads included files and nothing else, starts no program, and returns its
// complaints as diagnostics that are safe to write to a log.
package cfgparse

import (
	"slices"

	"github.com/runhpc/runhpc/internal/diag"
	"github.com/runhpc/runhpc/internal/textfile"
)

// A Source is a config, an overlay or an included file.
type Source struct {
	// Path locates includes and is $[configpath]. It is "" for an embedded config.
	Path string
	// Name is what diagnostics and origins call the file.
	Name string
	// Text is already decoded.
	Text string
}

// A Define is a macro from outside the config.
type Define struct {
	Name, Value string
	HasValue    bool
}

// An Override is a setting on the command line.
type Override struct {
	Key, Value string
	// Flag is the option as typed, such as "--ranks".
	Flag string
}

// Input is all that the settings depend on. Any function may be nil.
type Input struct {
	Config Source
	// Overlays are layers above the config, each beating the one before.
	Overlays  []Source
	Defines   []Define
	Overrides []Override
	// Environ holds KEY=VALUE pairs, for the ENV_ macros.
	Environ []string
	// HostMacro supplies further predefined macros, on demand. Any definition beats them.
	HostMacro func(name string) (string, bool)
	// Top is $[top], and CommandLine is %{runhpc}.
	Top, CommandLine string
	// Sets lists the sets that a benchmark is in, lowest precedence first. It is called after Names.
	Sets func(benchmark string) []string
	// Names is called once, with every benchmark and set that the markers name.
	Names func(markerNames []string) Namer
	// ReadFile reads an included file. The default is [textfile.Read].
	ReadFile func(path string) (string, error)
}

// A Namer knows the benchmarks and sets of one product.
type Namer interface {
	// Marker gives the full name that a word in a marker stands for, or "" if there
	// is none, and any complaint about the word. [Load] gives the complaint its place.
	Marker(word string) (canonical string, problem *diag.Diagnostic)
}

// A Config is a config with its overlays and the command line's settings. It
// does not change after [Load], so goroutines may share it.
type Config struct {
	input  Input
	macros *macros
	files  []Source
	// layers holds the file, then each overlay, then the command line.
	layers []*layer
	// keys is indexed by every spelling in use, and by the canonical one.
	keys map[string]*key
	// parts lists the keys that continue one name, in order.
	parts map[string][]*key
	// setsOf caches Input.Sets for the names in markers.
	setsOf map[string][]string
	label  string
}

// Load reads a config and reports every fault of the language in it. The
// Config is never nil, and holds what could be read.
func Load(in Input) (*Config, diag.List) {
	if in.ReadFile == nil {
		in.ReadFile = textfile.Read
	}
	c := &Config{input: in, keys: map[string]*key{}, parts: map[string][]*key{}, setsOf: map[string][]string{}}
	report := &reporter{}
	c.read(report)
	misnamed := c.buildSections(report)
	c.substituteAll(report)

	header := c.Header()
	for _, d := range misnamed {
		if d.Severity == diag.Error && !header.Bool("section_specifier_fatal") {
			d.Severity = diag.Warning
		}
		report.add(d)
	}
	c.label = header.Text("label")
	c.checkLabelOverride(report)
	return c, c.inReadingOrder(report.found)
}

// Label gives the active label: that of the command line, else the config's, else "none".
func (c *Config) Label() string { return c.label }

// Header gives the settings of the header and "default:", which hold the options of the whole run.
func (c *Config) Header() Settings { return c.settings(headerAddress.lineage(nil)) }

// A Scope says whose settings are wanted.
type Scope struct {
	// Benchmark is "" for the view of a whole suite.
	Benchmark string
	// Sets are the sets whose sections apply, lowest precedence first.
	Sets []string
	// Tune is "base", "peak", or "" for only the sections that name no tuning.
	Tune string
}

// Resolve merges the sections that apply to a scope under the active label.
func (c *Config) Resolve(scope Scope) Settings {
	return c.settings(address{scope.Benchmark, scope.Tune, c.label}.lineage(scope.Sets))
}

// Files lists every file that was read: the config, its includes, then the overlays and theirs.
func (c *Config) Files() []Source { return c.files }

// checkLabelOverride refuses a --label that selects nothing, which is most often a typo.
func (c *Config) checkLabelOverride(report *reporter) {
	below := c.Header()
	label, _ := below.Get("label")
	if len(label.Origins) == 0 || label.Origins[len(label.Origins)-1].Layer != LayerCommandLine || below.Bool("allow_label_override") {
		return
	}
	below.chain = below.chain[:len(below.chain)-1]
	known, _ := c.markerLabels()
	known = append(known, below.Text("label"), defaultWord)
	if slices.Contains(known, c.label) {
		return
	}
	hint := "set allow_label_override = yes to use a label only for naming files"
	if guess := diag.DidYouMean(c.label, known); guess != "" {
		hint = guess + " Otherwise, " + hint
	}
	report.add(diag.Errorf(label.At(), "the label %q is in no section marker of %s", c.label, c.input.Config.Name).WithHint("%s", hint))
}

// markerLabels lists each label in a marker other than "default", and its place.
func (c *Config) markerLabels() (labels []string, places []diag.Place) {
	for _, l := range c.layers {
		for _, s := range l.statements {
			if s.marker == nil {
				continue
			}
			for _, label := range s.marker.part(labelPart) {
				if label != defaultWord {
					labels, places = append(labels, label), append(places, s.at)
				}
			}
		}
	}
	return labels, places
}
