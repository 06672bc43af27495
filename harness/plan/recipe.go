package plan

import (
	"slices"
	"strings"

	"github.com/runhpc/runhpc/benchspec"
	"github.com/runhpc/runhpc/flags"
	"github.com/runhpc/runhpc/internal/textfile"
)

// A Recipe is one kind of build command: SPEC's make variables, in SPEC's
// order. The Makefile, --fake and the options dump are all written from it.
type Recipe []Term

// A Term is a make variable on a command line, or else fixed text in make's syntax.
type Term struct {
	Variable, Text string
	// role is "" for what the options dump doesn't list.
	role  flags.Role
	words words
}

// words picks which of a variable's words a command takes.
type words int

const (
	allWords words = iota
	onlyMacros
	noMacros
)

// modelVariable holds the macro that pmodel adds.
const modelVariable = "PMODEL_MACRO"

var modelMacros = map[string]string{"OMP": "-DSPEC_OPENMP", "ACC": "-DSPEC_OPENACC", "TGT": "-DSPEC_OPENMP_TARGET"}

// The recipes. x is the language's prefix, and xC its compiler. +V takes only
// the -D and -U words of V, and -V all but those.
const (
	cRecipe = `xC xOBJOPT CPUFLAGS BENCH_FLAGS BENCH_xFLAGS OPTIMIZE xOPTIMIZE PORTABILITY xPORTABILITY PMODEL_MACRO
		EXTRA_xFLAGS EXTRA_OPTIMIZE EXTRA_xOPTIMIZE EXTRA_PORTABILITY EXTRA_xPORTABILITY $<`
	fortranRecipe = `FC FOBJOPT BENCH_FLAGS BENCH_FFLAGS OPTIMIZE FOPTIMIZE PORTABILITY FPORTABILITY
		EXTRA_FFLAGS EXTRA_OPTIMIZE EXTRA_FOPTIMIZE EXTRA_PORTABILITY EXTRA_FPORTABILITY $<`
	// preprocessRecipe and afterPreprocessRecipe share out the macros between them.
	preprocessRecipe = `FPP FPPFLAGS PMODEL_MACRO CPUFLAGS +BENCH_FLAGS BENCH_FPPFLAGS +OPTIMIZE +FOPTIMIZE FPPOPTIMIZE
		+PORTABILITY +FPORTABILITY FPPPORTABILITY EXTRA_FPPFLAGS +EXTRA_OPTIMIZE +EXTRA_FOPTIMIZE EXTRA_FPPOPTIMIZE
		+EXTRA_PORTABILITY +EXTRA_FPORTABILITY EXTRA_FPPPORTABILITY $< -o $@`
	afterPreprocessRecipe = `FC FOBJOPT -BENCH_FLAGS BENCH_FFLAGS -OPTIMIZE -FOPTIMIZE -PORTABILITY -FPORTABILITY
		EXTRA_FFLAGS -EXTRA_OPTIMIZE -EXTRA_FOPTIMIZE -EXTRA_PORTABILITY -EXTRA_FPORTABILITY $<`
	// selfPreprocessRecipe leaves the preprocessing to the Fortran compiler.
	selfPreprocessRecipe = `FC FOBJOPT FPPFLAGS PMODEL_MACRO CPUFLAGS BENCH_FLAGS BENCH_FFLAGS BENCH_FPPFLAGS
		OPTIMIZE FOPTIMIZE FPPOPTIMIZE PORTABILITY FPORTABILITY FPPPORTABILITY EXTRA_FFLAGS EXTRA_FPPFLAGS EXTRA_OPTIMIZE
		EXTRA_FOPTIMIZE EXTRA_FPPOPTIMIZE EXTRA_PORTABILITY EXTRA_FPORTABILITY EXTRA_FPPPORTABILITY $<`
	linkRecipe = `xLD LDFLAGS LDxFLAGS EXTRA_LDFLAGS OPTIMIZE xOPTIMIZE LDOPTIMIZE PORTABILITY xPORTABILITY LDPORTABILITY
		EXTRA_OPTIMIZE EXTRA_xOPTIMIZE $^ BENCH_LIBS LIBS OS_LIBS MATH_LIBS OPTIMIZATION_LIBS OPTIMIZATION_xLIBS
		PORTABILITY_LIBS PORTABILITY_xLIBS EXTRA_LIBS EXTRA_xLIBS LDOPTIONS LDOUT LDOUT_OPTIONS LDOUT_EXTRA_OPTIONS`
)

// makeDefaults are in make's syntax.
var makeDefaults = map[string]string{
	"CC": "cc", "CXX": "CC", "FC": "f90", "CLD": "$(CC)", "CXXLD": "$(CXX)", "FLD": "$(FC)",
	"OBJOPT": "-c -o $@", "COBJOPT": "$(OBJOPT)", "CXXOBJOPT": "$(OBJOPT)", "FOBJOPT": "$(OBJOPT)",
	"LDOUT": "-o $@", "MATHLIBOPT": "-lm", "OBJ": ".o", "RMRF": "rm -rf",
	"CC_VERSION_OPTION": "--version", "CXX_VERSION_OPTION": "--version", "FC_VERSION_OPTION": "--version",
}

// CompilerVariable gives CC, CXX or FC.
func CompilerVariable(language benchspec.Language) string {
	if language == benchspec.CXX {
		return "CXX"
	}
	return string(language) + "C"
}

func parseRecipe(text string, language benchspec.Language) Recipe {
	var recipe Recipe
	for word := range strings.FieldsSeq(text) {
		if word[0] == '$' || word == "-o" {
			recipe = append(recipe, Term{Text: word})
			continue
		}
		name := strings.ReplaceAll(strings.TrimLeft(word, "+-"), "x", string(language))
		if word == "xC" {
			name = CompilerVariable(language)
		}
		term := Term{Variable: name, role: roleOf(name, len(recipe) == 0)}
		switch word[0] {
		case '+':
			term.words = onlyMacros
		case '-':
			term.words = noMacros
		}
		recipe = append(recipe, term)
	}
	return recipe
}

func roleOf(variable string, first bool) flags.Role {
	switch {
	case variable == modelVariable || variable == "FPP":
		return ""
	case first || variable == "MATH_LIBS" || variable == "LDOUT" || strings.HasSuffix(variable, "OBJOPT"):
		return flags.CompilerRole
	case variable == "CPUFLAGS" || strings.HasPrefix(variable, "BENCH_") || strings.Contains(variable, "PORTABILITY"):
		return flags.PortabilityRole
	}
	return flags.OptimizationRole
}

// Make gives the recipe as a Makefile has it.
func (r Recipe) Make() string {
	parts := make([]string, len(r))
	for i, term := range r {
		reference := "$(" + term.Variable + ")"
		switch {
		case term.Variable == "":
			parts[i] = term.Text
		case term.words == onlyMacros:
			parts[i] = "$(filter -D% -U%," + reference + ")"
		case term.words == noMacros:
			parts[i] = "$(filter-out -D% -U%," + reference + ")"
		default:
			parts[i] = reference
		}
	}
	return strings.Join(parts, " ")
}

// value gives what a term adds, in make's syntax.
func (t Term) value(values map[string]string) string {
	if t.Variable == "" {
		return t.Text
	}
	if t.words == allWords {
		return values[t.Variable]
	}
	return strings.Join(slices.DeleteFunc(strings.Fields(values[t.Variable]), func(word string) bool {
		isMacro := strings.HasPrefix(word, "-D") || strings.HasPrefix(word, "-U")
		return isMacro != (t.words == onlyMacros)
	}), " ")
}

// command gives the line that make would run. A make function stays as written.
func (r Recipe) command(values map[string]string, target, inputs string) string {
	var parts []string
	for _, term := range r {
		if value := term.value(values); value != "" {
			parts = append(parts, value)
		}
	}
	return fillAutomatic(strings.Join(parts, " "), target, inputs)
}

// fillAutomatic does what is left for make to do with expanded text.
func fillAutomatic(text, target, inputs string) string {
	if !strings.Contains(text, "$") {
		return text
	}
	pieces := strings.Split(text, "$$")
	for i, piece := range pieces {
		piece = strings.ReplaceAll(piece, "$@", target)
		pieces[i] = strings.ReplaceAll(strings.ReplaceAll(piece, "$<", inputs), "$^", inputs)
	}
	return strings.Join(pieces, "$")
}

// step gives the recipe as SPEC's options dump records it.
func (r Recipe) step(name string, values map[string]string, target, inputs string) flags.Step {
	step := flags.Step{Name: name, Command: textfile.Redact(r.command(values, target, inputs))}
	for i, term := range r {
		value := fillAutomatic(term.value(values), "options", inputs)
		if term.role == "" || value == "" {
			continue
		}
		variable := flags.Variable{Role: term.role, Name: term.Variable, Value: textfile.Redact(value)}
		if name == "LINK" && i == 0 {
			variable.Name = "LD"
		}
		step.Variables = append(step.Variables, variable)
	}
	return step
}
