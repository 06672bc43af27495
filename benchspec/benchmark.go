// Package benchspec says what a benchmark is. It reads manifests, on disk and
// embedded, into a [Library] of benchmarks and suites, knows SPEC's benchmarks
// by name, resolves the words that select them, and lists the files that
// building and running one needs. It only reads, and starts no program.
package benchspec

import (
	"cmp"
	"strings"

	"github.com/runhpc/runhpc/internal/diag"
)

// ManifestName is the file that makes a folder a benchmark.
const ManifestName = "benchmark.toml"

// A Benchmark is a manifest, under the name of its folder.
type Benchmark struct {
	Name string
	Manifest
	// Installed is false for one of SPEC's of which only the published facts are known.
	Installed bool
	// Builtin benchmarks are embedded in the binary.
	Builtin bool
	// SPEC benchmarks bear one of SPEC's names.
	SPEC bool
	// At is the manifest.
	At diag.Place
	// Dir is the absolute path of its folder, or "" if it is embedded or not installed.
	Dir string
	// Problems are the errors in its manifest. A benchmark that has any can't be selected.
	Problems diag.List

	home folder
	// text is the manifest, kept for finding the place of a key.
	text string
	// anySuite marks a manifest so broken that it may belong to any suite.
	anySuite bool
	// skimmed marks a built-in manifest of which only the suites and the like have been read.
	skimmed bool
}

// Number gives "505" for 505.lbm_t, and "" for a name that has none.
func (b *Benchmark) Number() string {
	number, _ := splitName(b.Name)
	return number
}

// Bare gives the name without its number: "lbm_t" for 505.lbm_t.
func (b *Benchmark) Bare() string {
	_, bare := splitName(b.Name)
	return bare
}

func splitName(name string) (number, bare string) {
	number, bare, _ = strings.Cut(name, ".")
	if number == "" || bare == "" || strings.Trim(number, "0123456789") != "" {
		return "", name
	}
	return number, bare
}

// inRunOrder puts benchmarks in order of number, and those without one last.
func inRunOrder(a, b *Benchmark) int {
	// Taking 1 from an unsigned 0 gives the largest value.
	digits := func(b *Benchmark) uint { return uint(len(b.Number())) - 1 }
	return cmp.Or(cmp.Compare(digits(a), digits(b)), strings.Compare(a.Name, b.Name))
}

// Place finds a key of the manifest, such as ("workload", "ref", "compare", "0", "file").
// For a key that is not written there, it gives the nearest table that is.
func (b *Benchmark) Place(key ...string) diag.Place {
	return newLocator(b.At.File, b.text).place(key)
}

// usable says why the benchmark's files can't be listed.
func (b *Benchmark) usable() error {
	switch {
	case !b.Installed:
		return diag.Errorf(diag.Place{}, "%s is not installed", b.Name).
			WithHint("run runhpc import in a licensed tree, or use --standins")
	case len(b.Problems) > 0:
		return b.Problems[0]
	}
	return nil
}
