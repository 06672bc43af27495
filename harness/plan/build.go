package plan

import (
	"maps"
	"path"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/runhpc/runhpc/benchspec"
	"github.com/runhpc/runhpc/flags"
	"github.com/runhpc/runhpc/harness/result"
	"github.com/runhpc/runhpc/internal/diag"
	"github.com/runhpc/runhpc/internal/shell"
)

// A Build makes one executable.
type Build struct {
	result.Subject
	Spec *benchspec.Benchmark
	// Exe is the executable's path. Nothing is put there for an installed program.
	Exe string
	// Installed is set for a program that is not built, and so has no files, rules or tools.
	Installed *Installed
	// Project is set for one that is built by its own commands. Its Rules only describe its flags.
	Project *Project
	// Folder is where build folders go, and Stem is their name without its number.
	Folder, Stem string
	Model        string
	// Files are laid in the build folder.
	Files []benchspec.File
	// Rules are in an order in which they can run one by one. The last one links.
	Rules []Rule
	// Values holds each variable of the rules, expanded but still in make's syntax.
	Values map[string]string
	// Places says where the config sets each of them that it does.
	Places map[string]diag.Place
	// Variables are the config's other make and user variables, as written, for make functions and work by hand.
	Variables []result.Setting
	// Dynamic is set where a make function hides what the commands will be.
	Dynamic bool
	// Steps are the main language's commands, for the result.
	Steps []flags.Step
	// Compilers has the main language's first.
	Compilers []Tool
	Make      Tool
	MakeFlags string

	Modules []string
	PreEnv  []result.Setting
	Environ shell.Environ

	NoClobber, DeleteWork bool
	// Fail forces a compile error.
	Fail bool
	// SaveFiles are patterns of build files to copy to each run folder.
	SaveFiles []string
	Pre, Post Hook
}

// A Rule makes one file.
type Rule struct {
	Target string
	// Inputs are on the command line. After must merely be made first.
	Inputs, After []string
	Recipe        Recipe
}

// A Tool is a program that the config names.
type Tool struct {
	Variable string
	// Command is shell text, and Program is its first word, or "" if only the shell can tell.
	Command, Program string
	// Path is "" unless Program was found.
	Path string
	// Absent is set if Program was looked for in vain.
	Absent        bool
	VersionOption Located
	At            diag.Place
}

// Command gives a rule's command line, ready to paste.
func (b *Build) Command(rule Rule) string {
	return rule.Recipe.command(b.Values, rule.Target, strings.Join(rule.Inputs, " "))
}

// Commands gives all the command lines of the build, in order.
func (b *Build) Commands() []string {
	if b.Project != nil {
		return b.Project.Commands
	}
	commands := make([]string, len(b.Rules))
	for i, rule := range b.Rules {
		commands[i] = b.Command(rule)
	}
	return commands
}

// IsNative reports whether a flag ties the executable to the CPU that compiles it.
func (b *Build) IsNative() bool {
	for _, value := range b.Values {
		for word := range strings.FieldsSeq(strings.ToLower(value)) {
			if strings.HasPrefix(word, "-") && (strings.HasSuffix(word, "=native") || strings.Contains(word, "=native+") ||
				slices.Contains([]string{"-xhost", "-tp=host", "-native", "-qarch=auto"}, word)) || word == "native" {
				return true
			}
		}
	}
	return false
}

// Tools lists the programs without which the build can't be made.
func (b *Build) Tools() []Tool {
	tools := append(slices.Clone(b.Compilers), b.Make)
	if b.Project != nil {
		return append(tools, b.Project.Tools...)
	}
	return tools
}

// planBuild plans the build of a target, and says why if its software is absent.
func (p *planner) planBuild(t *target) (b *Build, absence string) {
	o := &p.plan.Options
	suffix := "_" + string(t.tune)
	b = &Build{
		Subject: result.Subject{Benchmark: t.benchmark.Name, Tune: t.tune, Label: o.Label}, Spec: t.benchmark,
		Exe:    filepath.Join(o.BenchmarkDir(t.benchmark.Name, "exe"), t.benchmark.Exe+suffix+"."+o.Label),
		Folder: o.BenchmarkDir(t.benchmark.Name, "build"), Stem: "build" + suffix + "_" + o.Label,
		Model:   strings.ToUpper(t.text("pmodel")),
		Modules: t.list("modules"), PreEnv: t.suite.preEnv, Environ: p.environ(t.suite, t.reader),
		NoClobber: t.flag("make_no_clobber"), DeleteWork: t.flag("deletework"),
		Fail: t.flag("fail") || t.flag("fail_build"),
	}
	if !o.Reportable {
		b.SaveFiles = t.list("save_build_files")
	}
	builtin := p.benchmarkBuiltins(t, "")
	b.Pre, b.Post = p.hook(t.reader, "build_pre_bench", builtin), p.hook(t.reader, "build_post_bench", builtin)
	if t.benchmark.Origin != nil {
		return b, p.planOrigin(t, b)
	}
	variables := newMakeVariables(t, b)
	tree := p.tree(t, variables)
	b.Files = tree.Files
	p.planRules(b, tree, variables)
	b.Variables = variables.others()
	p.planTools(t, b, tree.Units, variables)
	return b, p.probe(b)
}

// addBuild puts a build in the plan, or gives the same one of another suite.
func (p *planner) addBuild(b *Build) *Build {
	p.requireTools(b)
	earlier, shared := p.builds[b.Exe]
	if !shared {
		p.builds[b.Exe] = b
		p.plan.Builds = append(p.plan.Builds, b)
		return b
	}
	if !maps.Equal(earlier.Values, b.Values) || !slices.Equal(earlier.PreEnv, b.PreEnv) || !slices.Equal(earlier.Modules, b.Modules) ||
		!reflect.DeepEqual(earlier.Installed, b.Installed) || !reflect.DeepEqual(earlier.Files, b.Files) || !reflect.DeepEqual(earlier.Steps, b.Steps) {
		p.add(diag.Errorf(diag.Place{}, "%s is in two selected suites whose settings build it differently, under one label", b.Benchmark).
			WithHint("run the suites one at a time"))
	}
	return earlier
}

// tree gives the sources, or a visible placeholder for those of a benchmark that isn't installed.
func (p *planner) tree(t *target, variables *makeVariables) benchspec.Tree {
	srcalts := t.list("srcalt")
	if !t.benchmark.Installed {
		language := t.benchmark.Language
		return benchspec.Tree{Sources: []string{placeholderSource}, Units: []benchspec.Unit{{Source: placeholderSource, Language: language, Preprocess: language == benchspec.Fortran}}}
	}
	if t.benchmark != t.settingsOf && len(srcalts) > 0 {
		p.add(diag.Notef(t.at("srcalt"), "srcalt %s changes SPEC's sources, so it doesn't apply to a stand-in", strings.Join(srcalts, ",")))
		srcalts = nil
	}
	changed := *t.benchmark
	removed := strings.Fields(variables.get("RM_SOURCES"))
	changed.Sources = slices.DeleteFunc(slices.Concat(changed.Sources, strings.Fields(variables.get("EXTRA_SOURCES"))),
		func(source string) bool { return slices.Contains(removed, source) })
	tree, err := changed.Tree(srcalts)
	if err != nil {
		at := t.benchmark.At
		if len(srcalts) > 0 {
			at = t.at("srcalt")
		}
		p.lack(diag.From(err, at))
	}
	for _, unit := range tree.Units {
		if !IsMakeWord(unit.Source) && unit.Source != placeholderSource {
			p.add(diag.Errorf(t.benchmark.At, "make can't take the file name %q", unit.Source).WithHint("rename it, using letters, digits and _ - + . /"))
		}
	}
	return tree
}

// IsMakeWord reports whether a file name means only itself in a Makefile and in its commands.
func IsMakeWord(name string) bool {
	return shell.Quote(name) == name && !strings.ContainsAny(name, "%:=") && !strings.HasPrefix(name, "-")
}

const (
	placeholderSource = "<source>"
	placeholderFlags  = "<benchmark-flags>"
)

func (p *planner) planRules(b *Build, tree benchspec.Tree, variables *makeVariables) {
	objects := objectNames(tree.Units)
	link := Rule{Target: b.Spec.Exe, Recipe: variables.use(linkRecipe, b.Spec.Language)}
	var preprocess, compile Recipe
	for _, unit := range tree.Units {
		rule := Rule{Target: objects[unit.Source], Inputs: []string{unit.Source}}
		for _, needed := range unit.Needs {
			rule.After = append(rule.After, objects[needed])
		}
		var first Recipe
		switch {
		case unit.Language != benchspec.Fortran:
			rule.Recipe = variables.use(cRecipe, unit.Language)
		case !unit.Preprocess:
			rule.Recipe = variables.use(fortranRecipe, unit.Language)
		case b.Spec.Installed && len(b.Spec.Preprocessor) == 0:
			rule.Recipe = variables.use(selfPreprocessRecipe, unit.Language)
		default:
			first = variables.use(preprocessRecipe, unit.Language)
			rule.Recipe, rule.Inputs = variables.use(afterPreprocessRecipe, unit.Language), []string{preprocessedName(unit.Source)}
			b.Rules = append(b.Rules, Rule{Target: rule.Inputs[0], Inputs: []string{unit.Source}, Recipe: first})
		}
		// A preprocessed source's commands hold every flag that a plain one's do.
		if unit.Language == b.Spec.Language && (compile == nil || unit.Preprocess) {
			preprocess, compile = first, rule.Recipe
		}
		b.Rules = append(b.Rules, rule)
	}
	for _, source := range tree.Sources {
		link.Inputs = append(link.Inputs, objects[source])
	}
	b.Rules = append(b.Rules, link)

	if preprocess != nil {
		b.Steps = append(b.Steps, preprocess.step("FPP", b.Values, "<source>.fppized.f9x", "<source>"))
	}
	if compile != nil {
		b.Steps = append(b.Steps, compile.step("COMP", b.Values, "options.o", "<source>"))
	}
	b.Steps = append(b.Steps, link.Recipe.step("LINK", b.Values, "options", "<objects>"))
}

// objectNames keeps apart the objects of sources that differ only in their suffix.
func objectNames(units []benchspec.Unit) map[string]string {
	names, taken := map[string]string{}, map[string]bool{}
	for _, unit := range units {
		name := strings.TrimSuffix(unit.Source, path.Ext(unit.Source)) + ".o"
		if taken[name] {
			name = unit.Source + ".o"
		}
		names[unit.Source], taken[name] = name, true
	}
	return names
}

func preprocessedName(source string) string {
	suffix := path.Ext(source)
	if suffix == ".F" || suffix == ".FOR" || suffix == ".F77" {
		return strings.TrimSuffix(source, suffix) + ".fppized.f"
	}
	return strings.TrimSuffix(source, suffix) + ".fppized.f90"
}
