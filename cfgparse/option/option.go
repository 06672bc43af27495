// Package option describes every config option and command-line option once,
// in a table, and derives the rest from it: what kind of key a config line
// sets, whether a value is well formed, how a command line in SPEC's spellings
// reads, and the reference page. It does no I/O.
package option

import (
	"slices"
	"strings"
)

// Type says what values an option takes.
type Type int

// The types of value.
const (
	Text    Type = iota
	Bool         // yes/no, true/false, on/off or 1/0
	Int          // a whole number, 0 or more
	Count        // a whole number, 1 or more
	Float        // a number, 0 or more
	List         // words separated by commas or blanks; from Choices, if there are any
	Choice       // one of Choices, in any letter case
	Command      // a shell command
)

// Scope says where an option may be set.
type Scope int

// The header and the section "default:" are one place.
const (
	Header          Scope = iota
	Anywhere              // the header or any section
	Named                 // a section other than the header
	CommandLineOnly       // no config key
)

// Status says what runhpc does with an option.
type Status int

// Every status but Works deserves a word to the user who sets the option.
const (
	Works         Status = iota
	NotCarriedOut        // accepted, so that existing configs and scripts run
	OtherProduct         // SPEC CPU's; ignored
	OldName              // works as its Replacement
	Obsolete             // ignored
	Refused              // an error
)

// An Option is one row of the table.
type Option struct {
	Name string
	// Aliases are other names in a config, and FlagAliases on the command line.
	Aliases     []string
	FlagAliases []string
	// Opposites are flags that turn a Bool off, as --loose does to reportable.
	Opposites []string
	// Short is a letter, or "".
	Short   string
	Type    Type
	Choices []string
	Scope   Scope
	// Flag marks a config option that is also a command-line option.
	Flag bool
	// Arg names a flag's value in help.
	Arg string
	// Implied is the value of a flag that is given without one. It makes the value optional.
	Implied string
	// Verbatim lets a flag's value look like an option.
	Verbatim bool
	// Repeatable flags accumulate. Of any other, the last wins.
	Repeatable bool
	// Numbered options continue in a config as NAME0, NAME1 and so on.
	Numbered bool
	Default  string
	Help     string
	Status   Status
	// Replacement is the present name of an OldName.
	Replacement string
	// Ours marks an option that SPEC's tool lacks.
	Ours bool
}

// IsFlag reports whether the option can be given on the command line.
func (o *Option) IsFlag() bool { return o.Flag || o.Scope == CommandLineOnly }

// All returns every option: those of a config first, then those of the command line alone.
func All() []Option { return slices.Concat(configOptions, commandLineOptions) }

// Lookup finds the option that a config key sets. Aliases and numbered parts resolve.
func Lookup(key string) (*Option, bool) {
	stem, _ := cutDigits(key)
	for i := range configOptions {
		o := &configOptions[i]
		if o.Name == key || o.Numbered && o.Name == stem || slices.Contains(o.Aliases, key) {
			return o, true
		}
	}
	return nil, false
}

// cutDigits splits a key before its trailing digits.
func cutDigits(key string) (stem, digits string) {
	stem = strings.TrimRight(key, "0123456789")
	return stem, key[len(stem):]
}
