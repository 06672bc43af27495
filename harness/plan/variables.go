package plan

import (
	"strings"
	"sync"

	"github.com/runhpc/runhpc/benchspec"
	"github.com/runhpc/runhpc/cfgparse/option"
	"github.com/runhpc/runhpc/harness/result"
	"github.com/runhpc/runhpc/internal/diag"
	"github.com/runhpc/runhpc/internal/shell"
)

// makeVariables expands a build's variables as make would: the benchmark's
// own first, then the config's, the defaults and the environment.
type makeVariables struct {
	*target
	build *Build
	own   map[string]string
}

func newMakeVariables(t *target, b *Build) *makeVariables {
	spec := t.benchmark
	own := map[string]string{
		"TUNE": string(t.tune), "LABEL": b.Label, "NUMBER": spec.Number(), "NAME": spec.Bare(),
		"EXEBASE": spec.Exe, "BENCHLANG": string(spec.Language), "MATH_LIBS": "",
		"CPUFLAGS": "-DSPEC -DNDEBUG", modelVariable: modelMacros[b.Model],
		"BENCH_FLAGS": spec.Flags.All, "BENCH_CFLAGS": spec.Flags.C, "BENCH_CXXFLAGS": spec.Flags.CXX,
		"BENCH_FFLAGS": spec.Flags.Fortran, "BENCH_FPPFLAGS": spec.Flags.Preprocessor, "BENCH_LIBS": spec.Flags.Libs,
		"FPP": strings.ReplaceAll(shell.Join(spec.Preprocessor), "$", "$$"),
	}
	if !spec.Installed {
		own["FPP"], own["BENCH_FLAGS"] = "specpp", placeholderFlags
	}
	b.Values, b.Places = map[string]string{}, map[string]diag.Place{}
	v := &makeVariables{target: t, build: b, own: own}
	if b.Project != nil {
		// SPEC's macros and libraries are for sources that were written for its rules.
		own["CPUFLAGS"], own[modelVariable] = "", ""
	} else if spec.Math == nil || *spec.Math {
		own["MATH_LIBS"] = v.get("MATHLIBOPT")
	}
	return v
}

// get expands a variable. The environment counts only where the config refers
// to it: a stray LDFLAGS in the caller's shell must not change a build.
func (v *makeVariables) get(name string) string {
	if text, isOwn := v.own[name]; isOwn && !strings.Contains(text, "$") {
		return text
	} else if _, hasDefault := makeDefaults[name]; !isOwn && !hasDefault && !v.has(name) {
		return ""
	}
	expansion := v.ExpandMake(name, lookUp(v.own), func(name string) (string, bool) {
		if text, found := makeDefaults[name]; found {
			return text, true
		}
		if text, found := v.benchmark.Defaults[name]; found {
			return text, true
		}
		return v.build.Environ.Lookup(name)
	})
	v.found.add(expansion.Problems...)
	for _, key := range append(expansion.Used, name) {
		if value, set := v.Get(key); set {
			v.need(key)
			v.checkFrozen(key, value)
		}
	}
	for _, unknown := range expansion.Unknown {
		if option.Classify(unknown) != option.KindMakeVariable && v.Text("modules") == "" {
			v.found.add(v.undefined(unknown, name))
		}
	}
	if value, set := v.Get(name); set {
		v.build.Places[name] = value.At()
	}
	v.build.Dynamic = v.build.Dynamic || expansion.Dynamic
	return strings.TrimSpace(expansion.Text)
}

func (v *makeVariables) undefined(unknown, in string) diag.Diagnostic {
	d := diag.Warnf(v.at(in), "$(%s) in %s is set neither in the config nor in the environment, so it becomes empty", unknown, in)
	if len(unknown) == 1 {
		return d.WithHint("make reads $NAME as $(N)AME: write $(NAME), or $$ for a dollar sign")
	}
	return d.WithHint("%s", diag.DidYouMean(unknown, v.Keys()))
}

func lookUp(table map[string]string) func(string) (string, bool) {
	return func(name string) (string, bool) {
		text, found := table[name]
		return text, found
	}
}

type recipeKey struct {
	text     string
	language benchspec.Language
}

// recipes holds each parsed Recipe by its recipeKey, for all builds to share.
var recipes sync.Map

// use gives a recipe, with each of its variables expanded into the build's values.
func (v *makeVariables) use(text string, language benchspec.Language) Recipe {
	stored, known := recipes.Load(recipeKey{text, language})
	if !known {
		stored, _ = recipes.LoadOrStore(recipeKey{text, language}, parseRecipe(text, language))
	}
	recipe := stored.(Recipe)
	for _, term := range recipe {
		if _, done := v.build.Values[term.Variable]; !done && term.Variable != "" {
			v.build.Values[term.Variable] = v.get(term.Variable)
		}
	}
	return recipe
}

// others lists what make should know beside the variables of the rules.
func (v *makeVariables) others() []result.Setting {
	var others []result.Setting
	for _, name := range []string{"TUNE", "LABEL", "NUMBER", "NAME", "EXEBASE", "BENCHLANG", "RMRF", "EXTRA_RMFILES"} {
		others = append(others, result.Setting{Name: name, Value: v.get(name)})
	}
	for _, key := range v.Keys(option.KindUser, option.KindMakeVariable) {
		_, isOwn := v.own[key]
		_, inRules := v.build.Values[key]
		if !isOwn && !inRules && !strings.HasSuffix(key, "RMFILES") && key != "RMRF" {
			others = append(others, result.Setting{Name: key, Value: v.Text(key)})
		}
	}
	return others
}
