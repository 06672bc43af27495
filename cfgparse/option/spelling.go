package option

import (
	"fmt"
	"slices"
	"strings"

	"github.com/runhpc/runhpc/internal/diag"
)

// A spelling is one way to name an option on the command line.
type spelling struct {
	// name is as the table has it, and squashed lacks its hyphens and underscores.
	name, squashed string
	option         *Option
	negated        bool
	setsKey        bool
	// tier orders abbreviations: one that fits a lower tier is not tried against a higher.
	tier int
}

// The "no" forms come last, so that --node is --nodes rather than --nodeletework.
const (
	tierSPEC = iota
	tierOurs
	tierNoSPEC
	tierNoOurs
	tiers
)

type spellings []spelling

type match struct {
	spelling
	value    string
	hasValue bool
}

func newSpellings(extra []Option) spellings {
	known := make(spellings, 0, 256)
	isExtra := func(o *Option) bool {
		return slices.ContainsFunc(extra, func(e Option) bool { return e.Name == o.Name })
	}
	replaced := map[string]*Option{}
	for _, table := range [][]Option{configOptions, commandLineOptions} {
		for i := range table {
			switch o := &table[i]; {
			case !o.IsFlag():
			case isExtra(o):
				replaced[o.Name] = o
			default:
				known.add(o, o, o.Flag && o.Status != OtherProduct)
			}
		}
	}
	for i := range extra {
		names := extra[i]
		names.Ours = true
		if original, ok := replaced[names.Name]; ok {
			names = *original
		}
		known.add(&extra[i], &names, false)
	}
	return known
}

// add makes o known by the spellings of names.
func (s *spellings) add(o, names *Option, setsKey bool) {
	tier := tierSPEC
	if names.Ours {
		tier = tierOurs
	}
	add := func(name string, negated bool) {
		*s = append(*s, spelling{name, squash(name), o, negated, setsKey, tier})
		if o.Type == Bool && len(name) > 1 {
			*s = append(*s, spelling{"no" + name, "no" + squash(name), o, !negated, setsKey, tier + tierNoSPEC})
		}
	}
	add(names.Name, false)
	if names.Short != "" {
		add(names.Short, false)
	}
	for _, alias := range names.FlagAliases {
		add(alias, false)
	}
	for _, opposite := range names.Opposites {
		add(opposite, true)
	}
}

func squash(name string) string {
	return strings.ReplaceAll(strings.ReplaceAll(name, "_", ""), "-", "")
}

// match finds the option that a word with one or two dashes names.
func (s spellings) match(word string) (match, error) {
	body := strings.TrimPrefix(word[1:], "-")
	name, value, hasValue := strings.Cut(body, "=")
	typed := word[:len(word)-len(body)] + name
	found := s.find(squash(name))
	if len(found) == 1 && !strings.HasPrefix(name, "-") {
		return match{found[0], value, hasValue}, nil
	}
	if len(found) > 1 {
		return match{}, fmt.Errorf("%s is ambiguous: it could be %s", typed, listFlags(found))
	}
	nearest := diag.Nearest(name, s.names())
	// A letter with its value attached, as in -n3. But -iteratons is a slip, not the size "teratons".
	if oneDash := word[1] != '-'; oneDash && !strings.HasPrefix(nearest, body[:1]) {
		if letter, ok := s.exact(body[:1]); ok && letter.option.Type != Bool {
			return match{letter, body[1:], true}, nil
		}
	}
	return match{}, unknownOption(typed, name, nearest)
}

func (s spellings) exact(squashed string) (spelling, bool) {
	i := slices.IndexFunc(s, func(sp spelling) bool { return sp.squashed == squashed })
	if i < 0 {
		return spelling{}, false
	}
	return s[i], true
}

// find returns the spelling that is meant, or the several that could be.
func (s spellings) find(squashed string) []spelling {
	if exact, ok := s.exact(squashed); ok {
		return []spelling{exact}
	}
	var found []spelling
	for tier := 0; tier < tiers && found == nil && squashed != ""; tier++ {
		for _, sp := range s {
			sameMeaning := func(other spelling) bool { return other.option == sp.option && other.negated == sp.negated }
			if sp.tier == tier && strings.HasPrefix(sp.squashed, squashed) && !slices.ContainsFunc(found, sameMeaning) {
				found = append(found, sp)
			}
		}
	}
	return found
}

func (s spellings) names() []string {
	var names []string
	for _, sp := range s {
		if len(sp.name) > 1 {
			names = append(names, sp.name)
		}
	}
	return names
}

func listFlags(found []spelling) string {
	var flags []string
	for _, sp := range found {
		flags = append(flags, "--"+sp.name)
	}
	slices.Sort(flags)
	return strings.Join(flags[:len(flags)-1], ", ") + " or " + flags[len(flags)-1]
}

func unknownOption(typed, name, nearest string) error {
	if o, ok := Lookup(strings.ReplaceAll(name, "-", "_")); ok && !o.IsFlag() && o.Status == Works {
		return fmt.Errorf("%s is not a command-line option; set %s in the config or an --overlay", typed, o.Name)
	}
	if nearest != "" {
		return fmt.Errorf("unknown option %s; did you mean --%s?", typed, nearest)
	}
	return fmt.Errorf("unknown option %s; --help lists the options", typed)
}
