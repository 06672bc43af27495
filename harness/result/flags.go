package result

import (
	"slices"
	"sync"

	"github.com/runhpc/runhpc/flags"
	"github.com/runhpc/runhpc/internal/ordered"
)

const (
	unknownFlagsRule   = "Unknown flags were used"
	forbiddenFlagsRule = "Forbidden flags were used"
)

// lastCatalog lets the reports of one run share the matching of flags, which a
// catalog remembers. It is keyed by content, so it is never stale.
var lastCatalog struct {
	sync.Mutex
	files   []flags.File
	catalog *flags.Catalog
}

// Catalog gives the flag descriptions in force. What can't be read from the
// flags files is missing from it, and so shows as unknown flags.
func (r *Result) Catalog() *flags.Catalog {
	last := &lastCatalog
	last.Lock()
	defer last.Unlock()
	if last.catalog == nil || !slices.Equal(last.files, r.FlagsFiles) {
		last.files = slices.Clone(r.FlagsFiles)
		last.catalog, _ = flags.Load(r.FlagsFiles)
	}
	return last.catalog
}

// FlagSections gives the flags as reports list them.
func (r *Result) FlagSections() []flags.Section {
	built := make([]flags.Built, len(r.Benchmarks))
	for i, b := range r.Benchmarks {
		built[i] = flags.Built{Benchmark: b.Name, Tune: string(b.Tune), Language: b.Language, Basepeak: b.Basepeak, Steps: b.Build.Steps}
	}
	return flags.Reduce(r.Catalog(), built)
}

// BrokenFlagRules names the unknown and the forbidden flags, in a line for each kind.
func (r *Result) BrokenFlagRules() []string {
	var unknown, forbidden []string
	catalog := r.Catalog()
	for i := range r.Benchmarks {
		for _, use := range catalog.Classify(r.Benchmarks[i].Build.Steps) {
			switch use.Class {
			case flags.Unknown:
				unknown = append(unknown, use.Text)
			case flags.Forbidden:
				forbidden = append(forbidden, use.Text)
			}
		}
	}
	var broken []string
	if len(unknown) > 0 {
		broken = append(broken, unknownFlagsRule+": "+someOf(ordered.Unique(unknown))+"; describe them with 'runhpc report --flagsurl FILE'")
	}
	if len(forbidden) > 0 {
		broken = append(broken, forbiddenFlagsRule+": "+someOf(ordered.Unique(forbidden)))
	}
	return broken
}
