package benchspec

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/BurntSushi/toml"

	"github.com/runhpc/runhpc/internal/diag"
	"github.com/runhpc/runhpc/internal/ordered"
)

func (b *Benchmark) parse(text string) {
	defer b.settleSuites()
	v := validator{Benchmark: b}
	if meta := v.decode(text); len(b.Problems) == 0 {
		v.inherit(meta)
	}
	if len(b.Problems) == 0 {
		b.fillOrigin()
		v.manifest()
	}
	slices.SortStableFunc(b.Problems, func(x, y diag.Diagnostic) int {
		return cmp.Or(cmp.Compare(x.Line, y.Line), cmp.Compare(x.Column, y.Column))
	})
}

// decode reads one file, and reports its faults of syntax, unknown keys and wrong types.
func (v *validator) decode(text string) toml.MetaData {
	if len(text) > maxManifestSize {
		v.Problems.Add(diag.Errorf(v.At, "the manifest is larger than the limit of %d KiB", maxManifestSize>>10))
		return toml.MetaData{}
	}
	v.text = text
	if offset, excess := pastLimit(text); excess != "" {
		v.Problems.Add(diag.Errorf(placeAt(v.At.File, text, offset), "%s", excess))
		return toml.MetaData{}
	}
	meta, err := toml.Decode(text, &v.Manifest)
	if err != nil || len(meta.Undecoded()) > 0 || slices.ContainsFunc(meta.Keys(), hasCapital) {
		v.explain(err)
	}
	return meta
}

// hasCapital finds keys that the decoder may have matched to a field by ignoring their case.
func hasCapital(key toml.Key) bool { return strings.ContainsFunc(key[len(key)-1], unicode.IsUpper) }

// explain reads the manifest again without types, because the decoder stops at
// its first problem and does not say where an unknown key is.
func (v *validator) explain(decodeErr error) {
	var document map[string]any
	if _, err := toml.Decode(v.text, &document); err != nil {
		v.Problems.Add(v.syntaxError(err))
	} else {
		v.conforms(nil, document, manifestType)
	}
	switch {
	case len(v.Problems) > 0:
	case decodeErr != nil:
		v.Problems.Add(v.syntaxError(decodeErr))
	default:
		return
	}
	v.Suites = salvageSuites(v.text)
}

func (v *validator) syntaxError(err error) diag.Diagnostic {
	var syntax toml.ParseError
	if !errors.As(err, &syntax) {
		return diag.Errorf(v.At, "%v", err)
	}
	at := placeAt(v.At.File, v.text, syntax.Position.Start)
	problem := diag.Errorf(at, "not valid TOML: %s", syntax.Message)
	if i := strings.IndexAny(at.Source, "\u00a0\u2018\u2019\u201c\u201d"); i >= 0 {
		pasted, _ := utf8.DecodeRuneInString(at.Source[i:])
		return problem.WithHint("the line has the character %#U; type it again as a plain quote or blank", pasted)
	}
	if strings.Contains(syntax.Message, "escape") {
		return problem.WithHint("put a pattern in single quotes, where a backslash is itself")
	}
	return problem
}

// salvageSuites reads the suites of a manifest that can't be read as a whole.
func salvageSuites(text string) []string {
	offset := 0
	for line := range strings.Lines(text) {
		if key, _, _ := strings.Cut(line, "="); strings.TrimSpace(key) == "suites" {
			list, _, _ := strings.Cut(text[offset:], "]")
			var salvaged struct{ Suites []string }
			if _, err := toml.Decode(list+"]", &salvaged); err != nil {
				return nil
			}
			return salvaged.Suites
		}
		offset += len(line)
	}
	return nil
}

// settleSuites leaves the suites that the benchmark really joins. One with
// SPEC's name is in SPEC's suite, whatever its manifest says.
func (b *Benchmark) settleSuites() {
	var suites []string
	if spec, ok := Cataloged(b.Name); ok {
		b.SPEC = true
		suites = append(suites, spec.Suites...)
	}
	for _, suite := range b.Suites {
		if b.suiteProblem(suite) == "" {
			suites = append(suites, suite)
		}
	}
	b.Suites = ordered.Unique(suites)
	b.anySuite = len(b.Suites) == 0
}
