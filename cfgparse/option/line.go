package option

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// A Line is a command line that has been read and checked. Its fields are
// derived from its arguments: use [Line.Without] and [Line.Merge] to change it.
// Only Words may be assigned to.
type Line struct {
	// Config is the value of --config, or "".
	Config string
	// Defines holds the last --define of each macro that no --undef cancels.
	Defines []Define
	// Settings holds one entry for each config key that the line sets.
	Settings []Setting
	// Words are the operands: benchmarks, suites or files.
	Words []string

	options []argument
}

// A Define is a macro given on the command line.
type Define struct {
	Name, Value string
	HasValue    bool
}

// A Setting is a config key given on the command line. A Bool's value is 1 or 0.
// Repeats of --flagsurl are joined by commas, and of --scheduler_directive by newlines.
type Setting struct {
	Key, Value string
	// Flag is the option that set it, as in "--ranks".
	Flag string
}

// Parse reads a command line in SPEC's spellings and checks each value.
//
// Extra holds a command's own options. One that has the name of an option in
// the table takes its place, as when sweep accepts a list for --ranks.
func Parse(args []string, extra []Option) (Line, error) {
	arguments, rest, err := scan(args, extra)
	if err != nil {
		return Line{}, err
	}
	var options []argument
	var words []string
	for _, a := range arguments {
		if a.option == nil {
			words = append(words, a.value)
			continue
		}
		if err := a.check(); err != nil {
			return Line{}, fmt.Errorf("--%s: %w", a.option.Name, err)
		}
		options = append(options, a)
	}
	if len(rest) > 0 {
		words = append(words, rest[1:]...)
	}
	return newLine(options, words), nil
}

func (a argument) check() error {
	switch {
	case a.option.Status == Refused:
		return fmt.Errorf("not supported. %s", a.option.Help)
	case a.option.Name == "define" || a.option.Name == "undef":
		if name := parseDefine(a.value).Name; name == "" || strings.ContainsAny(name, " \t\n%{}") {
			return fmt.Errorf("%q does not start with the name of a macro", a.value)
		}
	case a.value == "" && (a.option.Type == List && a.option.Name != "modules" || a.option.Name == "config"):
		// From an unset shell variable. Falling back to the default would run something else.
		return errors.New("the value is empty")
	}
	return Validate(a.option, a.value)
}

func parseDefine(text string) Define {
	if i := strings.IndexAny(text, "=:"); i >= 0 {
		return Define{Name: text[:i], Value: text[i+1:], HasValue: true}
	}
	return Define{Name: text}
}

func newLine(options []argument, words []string) Line {
	l := Line{options: options, Words: words}
	l.Config = l.Text("config")
	cancelled := l.List("undef")
	for _, text := range l.List("define") {
		d := parseDefine(text)
		l.Defines = slices.DeleteFunc(l.Defines, func(earlier Define) bool { return earlier.Name == d.Name })
		if !slices.Contains(cancelled, d.Name) {
			l.Defines = append(l.Defines, d)
		}
	}
	for _, a := range options {
		if a.setsKey {
			l.set(Setting{a.option.Name, l.settingValue(a), "--" + a.option.Name})
		}
	}
	// These come last, so that no other option turns a mock-up into a real run.
	if l.Bool("fakereport") {
		l.set(Setting{"action", "report", "--fakereport"})
	}
	if l.Bool("fakereportable") {
		l.set(Setting{"action", "report", "--fakereportable"})
		l.set(Setting{"reportable", "1", "--fakereportable"})
	}
	return l
}

func (l Line) settingValue(a argument) string {
	switch o := a.option; {
	case o.Type == Bool && a.value == "true":
		return "1"
	case o.Type == Bool:
		return "0"
	case o.Repeatable && o.Type == List:
		return strings.Join(l.values(o.Name), ",")
	case o.Repeatable:
		return strings.Join(l.values(o.Name), "\n")
	}
	return a.value
}

func (l *Line) set(s Setting) {
	l.Settings = slices.DeleteFunc(l.Settings, func(earlier Setting) bool { return earlier.Key == s.Key })
	l.Settings = append(l.Settings, s)
}

func (l Line) last(name string) (argument, bool) {
	for _, a := range slices.Backward(l.options) {
		if a.option.Name == name {
			return a, true
		}
	}
	return argument{}, false
}

func (l Line) values(name string) []string {
	var values []string
	for _, a := range l.options {
		if a.option.Name == name {
			values = append(values, a.value)
		}
	}
	return values
}

// Has reports whether the option with this name in the table was given, in any spelling.
func (l Line) Has(name string) bool {
	_, ok := l.last(name)
	return ok
}

// Bool reports whether the option was given and turned on.
func (l Line) Bool(name string) bool { return l.Text(name) == "true" }

// Text gives the option's last value, or "".
func (l Line) Text(name string) string {
	a, _ := l.last(name)
	return a.value
}

// List gives every value of a repeatable option, or the last of another. Those of a [List] are split into words.
func (l Line) List(name string) []string {
	a, ok := l.last(name)
	if !ok {
		return nil
	}
	values := []string{a.value}
	if a.option.Repeatable {
		values = l.values(name)
	}
	if a.option.Type == List && a.option.Repeatable {
		// These are paths, which may hold blanks.
		values = strings.FieldsFunc(strings.Join(values, ","), func(r rune) bool { return r == ',' })
		for i := range values {
			values[i] = strings.TrimSpace(values[i])
		}
	} else if a.option.Type == List {
		return SplitList(a.value)
	}
	return values
}

// Unheeded lists the options that ask for something that is not done, and
// that are not among the Settings. Turning such an option off asks for nothing.
func (l Line) Unheeded() []*Option {
	var unheeded []*Option
	for _, a := range l.options {
		o := a.option
		if o.Status != Works && !a.setsKey && (o.Type != Bool || l.Bool(o.Name)) && !slices.Contains(unheeded, o) {
			unheeded = append(unheeded, o)
		}
	}
	return unheeded
}
