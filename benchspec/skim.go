package benchspec

import (
	"io/fs"
	"strings"
)

// skim reads only what the library needs to index a built-in benchmark, so that
// a command pays for just the manifests that it uses. It knows no more TOML than
// those files use for these keys, and a test holds it to the full reading.
func (b *Benchmark) skim() {
	b.skimmed = true
	for file := b.home.sub(ManifestName); ; {
		data, _ := fs.ReadFile(file.embedded, file.path) // complete reports a file that can't be read.
		extends := b.skimText(string(data))
		if extends == "" {
			return
		}
		file = file.sub("..").sub(extends)
	}
}

// skimText fills in what is still unset, and gives the file that the text extends.
func (b *Benchmark) skimText(text string) (extends string) {
	for line := range strings.Lines(text) {
		if line[0] == '[' {
			break
		}
		name, value, _ := strings.Cut(line, "=")
		words := strings.FieldsFunc(value, func(r rune) bool { return strings.ContainsRune("[]\", \n", r) })
		switch name = strings.TrimSpace(name); {
		case len(words) == 0:
		case name == "extends":
			extends = words[0]
		case name == "suites" && b.Suites == nil:
			b.Suites = words
		case name == "sets" && b.Sets == nil:
			b.Sets = words
		case name == "stands_in_for" && b.StandsInFor == "":
			b.StandsInFor = words[0]
		}
	}
	return extends
}

// complete reads the rest of any that were skimmed. Every benchmark passes here on its way out of the library.
func (l *Library) complete(benchmarks ...*Benchmark) {
	l.completing.Lock()
	defer l.completing.Unlock()
	for _, b := range benchmarks {
		if b != nil && b.skimmed {
			b.skimmed, b.Manifest = false, Manifest{}
			b.read()
		}
	}
}
