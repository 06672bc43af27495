package cfgparse

import (
	"maps"
	"slices"
	"strings"

	"github.com/runhpc/runhpc/cfgparse/option"
	"github.com/runhpc/runhpc/internal/diag"
)

// unreadDefines warns of each --define that no line mentions, not even a skipped one.
// Job scripts pass many, so those that look like no mistake share one warning.
func (l *linter) unreadDefines() {
	var unread []string
	for _, d := range l.input.Defines {
		if l.mentions(d.Name) {
			continue
		}
		hint := diag.DidYouMean(d.Name, slices.Sorted(maps.Keys(l.macros.asked)))
		if o, ok := option.Lookup(d.Name); ok && o.IsFlag() {
			hint = "a macro is not an option; did you mean --" + o.Name + "?"
		}
		if hint == "" {
			unread = append(unread, d.Name)
			continue
		}
		l.found.Add(diag.Warnf(commandLinePlace, "--define %s has no effect, because the config never reads that macro", d.Name).WithHint("%s", hint))
	}
	if len(unread) > 0 {
		l.found.Add(diag.Warnf(commandLinePlace, "--define has no effect for what the config never reads: %s", strings.Join(unread, ", ")))
	}
}

func (l *linter) mentions(macro string) bool {
	return l.macros.asked[macro] || slices.ContainsFunc(l.files, func(s Source) bool { return strings.Contains(s.Text, "%{"+macro+"}") })
}

// misspeltOverlayMacros warns only of a near miss, since one overlay may serve many configs.
func (l *linter) misspeltOverlayMacros() {
	asked, tried := slices.Sorted(maps.Keys(l.macros.asked)), 0
	for _, name := range l.macros.names() {
		def := l.macros.table[name]
		if def.layer != LayerOverlay || def.at == commandLinePlace || l.macros.asked[name] {
			continue
		}
		if tried++; tried > maxErrors {
			return
		}
		if hint := diag.DidYouMean(name, asked); hint != "" && !l.mentions(name) {
			l.found.Add(diag.Warnf(def.at, "the macro %s has no effect, because the config never reads it", name).WithHint("%s", hint))
		}
	}
}

// earlyTests warns of an overlay's condition on a macro that only the config defines.
func (l *linter) earlyTests() {
	for _, test := range l.macros.overlayTests {
		names := map[string]bool{}
		noteReferences(test.text, "%{", names)
		for _, name := range slices.Sorted(maps.Keys(names)) {
			fromLine := slices.ContainsFunc(l.input.Defines, func(d Define) bool { return d.Name == name })
			if def := l.macros.table[name]; def != nil && def.layer == LayerFile && !def.cancelled && !fromLine && l.first("early "+name) {
				l.found.Add(diag.Warnf(pointAt(test.at, "%{"+name), "this condition does not see the %%define of %s at %s, because an overlay is read first", name, def.at).
					WithHint("pass --define %s=VALUE, or define it in the overlay", name))
			}
		}
	}
}
