package cfgparse

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/runhpc/runhpc/cfgparse/option"
	"github.com/runhpc/runhpc/internal/diag"
)

// Settings are the merged sections of one scope. Values are worked out when
// asked for, so a Settings is cheap to make and to copy.
type Settings struct {
	config *Config
	view   []address
	// chain holds the sections that apply, lowest precedence first.
	chain []*section
}

// A Value is a setting after preprocessing, $[name] substitution and merging.
type Value struct {
	Text string
	// Origins are the lines that made the value, and Overridden those that lost to them; lowest precedence first.
	Origins, Overridden []Origin
	// Undefined lists the macros that are left in Text as %{name}.
	Undefined []MacroUse
	// Frozen lists each $[key] that went into Text, also by way of another.
	Frozen []Frozen
	// problems are the limits that merging passed.
	problems diag.List
}

// An Origin is a line that sets a key. Its column is that of the value.
type Origin struct {
	diag.Place
	// Layer is LayerFile, LayerOverlay or LayerCommandLine.
	Layer string
	// Section is the shortest marker of the section, without its colon; "" on the command line.
	Section string
	// Text is the value on that line.
	Text string
	// Appends is set for "+=".
	Appends bool
}

// At gives the place of the last line that made the value.
func (v Value) At() diag.Place {
	if len(v.Origins) == 0 {
		return diag.Place{}
	}
	return v.Origins[len(v.Origins)-1].Place
}

func (c *Config) settings(view []address) Settings {
	s := Settings{config: c, view: view}
	for _, l := range c.layers {
		for _, a := range view {
			if in := l.sections[a]; in != nil {
				s.chain = append(s.chain, in)
			}
		}
	}
	return s
}

// Get gives the value that some layer sets for a key, in any of its spellings.
func (s Settings) Get(key string) (Value, bool) {
	if s.config == nil {
		return Value{}, false
	}
	return s.get(s.config.lookup(key))
}

func (s Settings) get(k *key) (Value, bool) {
	all, live := s.assignments(k)
	if len(live) == 0 {
		return Value{}, false
	}
	var v Value
	for _, a := range all[:len(all)-len(live)] {
		text := a.text
		if a.settled != nil {
			text = a.settled.text
		}
		v.Overridden = append(v.Overridden, s.config.origin(a, text))
	}
	work := substitution{Config: s.config, report: &reporter{}, view: s.view}
	merged := work.merge(live, func(a *assignment, text string) { v.Origins = append(v.Origins, s.config.origin(a, text)) })
	v.Text, v.Undefined, v.Frozen, v.problems = merged.text, merged.undefined, merged.frozen, work.report.found
	return v, true
}

func (c *Config) origin(a *assignment, text string) Origin {
	o := Origin{Place: a.at, Layer: c.layers[a.section.layer].kind, Text: text, Appends: a.appends}
	if o.Layer != LayerCommandLine {
		o.Section = a.section.name
	}
	return o
}

// assignments lists all that assign to k in order of precedence, and the tail of them that makes up the value.
func (s Settings) assignments(k *key) (all, live []*assignment) {
	if k == nil {
		return nil, nil
	}
	floor, dropped := s.floor(k), 0
	for i, in := range s.chain {
		if all = append(all, in.assignments[k]...); i < floor {
			dropped = len(all)
		}
	}
	return all, inForce(all[dropped:])
}

// floor gives the first section in the chain whose parts of a continued name count.
// Any part of submit drops those inherited, or two launchers would run. For
// other names, the plain one drops the parts of lower layers.
func (s Settings) floor(k *key) int {
	if k.whole != submitKey && k.number < 0 {
		return 0
	}
	whole := s.config.keys[k.whole]
	for i, in := range slices.Backward(s.chain) {
		switch {
		case k.whole == submitKey && in.replacesSubmit:
			return i
		case in.layer > 0 && slices.ContainsFunc(in.assignments[whole], func(a *assignment) bool { return !a.appends }):
			return slices.IndexFunc(s.chain, func(other *section) bool { return other.layer == in.layer })
		}
	}
	return 0
}

// keys lists the keys of one kind, or of any kind if none is given, that have a value; by name.
func (s Settings) keys(kinds ...option.Kind) []*key {
	var keys []*key
	for _, in := range s.chain {
		for k := range in.assignments {
			if len(kinds) == 0 || slices.Contains(kinds, k.kind) {
				keys = append(keys, k)
			}
		}
	}
	slices.SortFunc(keys, func(a, b *key) int { return strings.Compare(a.name, b.name) })
	return slices.DeleteFunc(slices.Compact(keys), func(k *key) bool {
		_, live := s.assignments(k)
		return len(live) == 0
	})
}

// Keys lists the canonical keys that have a value, sorted. Given kinds, it lists only keys of those.
func (s Settings) Keys(kinds ...option.Kind) []string {
	keys := s.keys(kinds...)
	names := make([]string, len(keys))
	for i, k := range keys {
		names[i] = k.name
	}
	return names
}

// Text gives a key's value or, if it has none, the option's default.
func (s Settings) Text(key string) string {
	if v, ok := s.Get(key); ok {
		return v.Text
	}
	if o, ok := option.Lookup(key); ok {
		return o.Default
	}
	return ""
}

// Bool is [Settings.Text] as a yes or no. A malformed value is false.
func (s Settings) Bool(key string) bool {
	on, _ := option.ParseBool(s.Text(key))
	return on
}

// Int is [Settings.Text] as a whole number. A malformed value is 0.
func (s Settings) Int(key string) int {
	n, err := strconv.Atoi(s.Text(key))
	if err != nil {
		return 0
	}
	return n
}

// Lines gives the parts of a name that continues with numbers: the plain name
// first, then the rest in numeric order. A part may itself hold newlines.
func (s Settings) Lines(key string) []Value {
	if s.config == nil {
		return nil
	}
	var values []Value
	for _, k := range s.config.parts[option.Canonical(key)] {
		if v, ok := s.get(k); ok {
			values = append(values, v)
		}
	}
	return values
}

// A Field is a descriptive field with its continuation lines.
type Field struct {
	Name  string
	Lines []string
	// At is the place of its first line.
	At diag.Place
}

// Fields lists the descriptive fields, sorted by name.
func (s Settings) Fields() []Field {
	keys := s.keys(option.KindDescriptive)
	slices.SortStableFunc(keys, func(a, b *key) int { return cmp.Or(strings.Compare(a.whole, b.whole), cmp.Compare(a.number, b.number)) })
	var fields []Field
	for _, k := range keys {
		v, _ := s.get(k)
		if len(fields) == 0 || fields[len(fields)-1].Name != k.whole {
			fields = append(fields, Field{Name: k.whole, At: v.At()})
		}
		last := &fields[len(fields)-1]
		last.Lines = append(last.Lines, strings.Split(v.Text, "\n")...)
	}
	return fields
}

// Notes are the lines of one section: "submit", "plat" and so on, or "" for the general notes.
type Notes struct {
	Section string
	Lines   []string
}

// Notes lists the sections that have notes, in the order of a report. The lines are not expanded.
func (s Settings) Notes() []Notes {
	type line struct {
		option.Note
		text string
	}
	bySection := map[string][]line{}
	for _, k := range s.keys(option.KindNote) {
		note, _ := option.ParseNote(k.name)
		v, _ := s.get(k)
		bySection[note.Section] = append(bySection[note.Section], line{note, v.Text})
	}
	var all []Notes
	for _, section := range option.NoteSections() {
		lines := bySection[section]
		slices.SortStableFunc(lines, func(a, b line) int { return cmp.Or(strings.Compare(a.Tag, b.Tag), cmp.Compare(a.Number, b.Number)) })
		notes := Notes{Section: section}
		for _, l := range lines {
			notes.Lines = append(notes.Lines, strings.Split(l.text, "\n")...)
		}
		if len(lines) > 0 {
			all = append(all, notes)
		}
	}
	return all
}

func isOption(name string) bool {
	_, ok := option.Lookup(name)
	return ok
}
