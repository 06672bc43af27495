package plan

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/runhpc/runhpc/benchspec"
	"github.com/runhpc/runhpc/flags"
	"github.com/runhpc/runhpc/internal/diag"
	"github.com/runhpc/runhpc/internal/ordered"
	"github.com/runhpc/runhpc/internal/shell"
	"github.com/runhpc/runhpc/internal/textfile"
)

// The subfolders of a project's build folder.
const (
	// ProjectSources holds a copy of the user's folder, so that nothing can write in theirs.
	ProjectSources = "src"
	cmakeOutput    = "build"
)

// A Project is a folder of the user's that is built by its own Makefile or CMakeLists.txt.
type Project struct {
	Source string
	Tool   benchspec.BuildTool
	// Folders are the subfolders of Source that are copied.
	Folders []string
	// Commands run one after another in the build folder.
	Commands []string
	// Output is the subfolder in which they leave the program, and Products the names that it may have there.
	Output   string
	Products []string
	// Tools are needed beside make and the compilers.
	Tools []Tool
}

func (p *Project) file() string {
	if p.Tool == benchspec.CMake {
		return "CMakeLists.txt"
	}
	return "Makefile"
}

// projectLanguages gives the names that make and CMake have for each language's things.
var projectLanguages = []struct {
	benchspec.Language
	recipe, flags, cmake string
}{
	{benchspec.C, cRecipe, "CFLAGS", "C"},
	{benchspec.CXX, cRecipe, "CXXFLAGS", "CXX"},
	{benchspec.Fortran, selfPreprocessRecipe, "FFLAGS", "Fortran"},
}

// FlagVariables are read from the environment by make or CMake. The caller's must not reach a project's build.
var FlagVariables = []string{"CC", "CXX", "FC", "CPPFLAGS", "CFLAGS", "CXXFLAGS", "FFLAGS", "FCFLAGS", "LDFLAGS", "LDLIBS", "LIBS", "CMAKE_BUILD_TYPE"}

// A handover is a variable that a project gets from the config, under make's name and CMake's.
type handover struct{ make, cmake, value string }

func (p *planner) planProject(t *target, b *Build, dir string, at diag.Place) {
	origin := t.benchmark.Origin
	project := &Project{Source: dir, Tool: origin.Build, Output: ProjectSources}
	b.Project = project
	has := func(name string) bool { return p.Host.Exists(filepath.Join(dir, name)) }
	if project.Tool == "" && has("CMakeLists.txt") {
		project.Tool = benchspec.CMake
	}
	project.Tool = cmp.Or(project.Tool, benchspec.Make)
	targets := strings.Fields(cmp.Or(t.text("program_target"), origin.Target))
	project.Products = ordered.Unique(slices.Concat(targets, t.benchmark.ProgramFiles()))

	variables := newMakeVariables(t, b)
	handovers, units := projectVariables(b, variables)
	p.planTools(t, b, units, variables)
	// The project may well not use the other languages.
	b.Compilers = append(b.Compilers[:1], slices.DeleteFunc(b.Compilers[1:], func(c Tool) bool { return c.Absent })...)
	args := fillHandovers(slices.Concat(origin.BuildArgs, p.words(t, "program_build_args")), handovers)

	makeCommand := strings.TrimSpace(b.Make.Command + " " + b.MakeFlags)
	if project.Tool == benchspec.CMake {
		project.Output, project.Tools = cmakeOutput, []Tool{p.tool(t, b, "cmake", "cmake")}
		project.Commands = []string{
			shell.Join(slices.Concat([]string{"cmake", "-S", ProjectSources, "-B", cmakeOutput, "-G", "Unix Makefiles", "--no-warn-unused-cli"}, cmakeWords(handovers), args)),
			makeCommand + " " + shell.Join(slices.Concat([]string{"-C", cmakeOutput, "VERBOSE=1"}, targets)),
		}
		if b.Dynamic {
			p.add(diag.Errorf(at, "the flags of %s hold a make function, which CMake can't take", b.Benchmark).WithHint("write out its value"))
		}
	} else {
		project.Commands = []string{makeCommand + " " + shell.Join(slices.Concat([]string{"-C", ProjectSources}, makeWords(handovers), args, targets))}
	}
	b.Steps = projectSteps(b)

	namesMakefile := project.Tool == benchspec.Make && (has("makefile") || has("GNUmakefile") || slices.Contains(args, "-f"))
	if !has(".") {
		p.lack(diag.Errorf(at, "the source folder %s doesn't exist", dir).WithHint(pathHint))
		return
	}
	if !has(project.file()) && !namesMakefile {
		p.lack(diag.Errorf(at, "%s has no %s", dir, project.file()).WithHint("name the folder that holds the Makefile or the top CMakeLists.txt"))
		return
	}
	var err error
	if b.Files, project.Folders, err = p.plan.ProjectFiles(dir, project.Products); err != nil {
		p.lack(diag.Errorf(at, "can't read the sources of %s: %v", b.Benchmark, err))
	}
}

// ProjectFiles lists a project's folder without runhpc's own files, which may lie inside it.
func (o *Options) ProjectFiles(dir string, products []string) (files []benchspec.File, folders []string, err error) {
	ours := []string{o.OutputRoot, o.ResultDir, filepath.Join(o.OutputRoot, "result"), filepath.Join(o.OutputRoot, benchspec.TreeDir)}
	// In a tree, the folders that runs fill lie beside the manifest.
	if filepath.Dir(dir) == filepath.Join(o.OutputRoot, benchspec.TreeDir) {
		ours = append(ours, filepath.Join(dir, "build"), filepath.Join(dir, "exe"), filepath.Join(dir, "run"))
	}
	names := make([]string, len(products))
	for i, product := range products {
		names[i] = filepath.Base(product)
	}
	return benchspec.ProjectFiles(dir, names, ours)
}

// projectVariables gathers SPEC's many variables into the usual few. It also
// gives the build one rule for each language and one to link, which say what
// flags it has, though the project's own rules are what runs.
func projectVariables(b *Build, variables *makeVariables) (handovers []handover, units []benchspec.Unit) {
	join := func(terms Recipe) string {
		var values []string
		for _, term := range terms {
			if isFlags(term) && b.Values[term.Variable] != "" {
				values = append(values, b.Values[term.Variable])
			}
		}
		return strings.Join(values, " ")
	}
	main := ""
	for _, l := range projectLanguages {
		compiler := CompilerVariable(l.Language)
		if l.Language == b.Spec.Language {
			main = l.cmake
		} else if !variables.has(compiler) {
			continue
		}
		recipe := variables.use(l.recipe, l.Language)
		b.Rules = append(b.Rules, Rule{Target: "<object>", Inputs: []string{placeholderSource}, Recipe: recipe})
		units = append(units, benchspec.Unit{Language: l.Language})
		handovers = append(handovers,
			handover{compiler, "CMAKE_" + l.cmake + "_COMPILER", b.Values[compiler]},
			handover{l.flags, "CMAKE_" + l.cmake + "_FLAGS", join(recipe)})
	}
	link := variables.use(linkRecipe, b.Spec.Language)
	b.Rules = append(b.Rules, Rule{Target: b.Spec.Exe, Inputs: []string{"<objects>"}, Recipe: link})
	objects := slices.IndexFunc(link, func(term Term) bool { return term.Text == "$^" })
	return append(handovers,
		handover{"LDFLAGS", "CMAKE_EXE_LINKER_FLAGS", join(link[:objects])},
		handover{"LDLIBS", "CMAKE_" + main + "_STANDARD_LIBRARIES", join(link[objects:])}), units
}

func isFlags(term Term) bool {
	return term.role == flags.OptimizationRole || term.role == flags.PortabilityRole
}

// makeWords leaves a Makefile its own value wherever the config has none.
func makeWords(handovers []handover) (words []string) {
	for _, h := range handovers {
		if h.value != "" {
			words = append(words, h.make+"="+h.value)
		}
	}
	return words
}

func cmakeWords(handovers []handover) (words []string) {
	for _, h := range handovers {
		value := fillAutomatic(h.value, "", "")
		if strings.HasSuffix(h.cmake, "_COMPILER") {
			// CMake takes a compiler and its options as a list.
			value = strings.Join(strings.Fields(value), ";")
		}
		if value != "" {
			words = append(words, "-D"+h.cmake+"="+value)
		}
	}
	return words
}

// fillHandovers serves a project with names of its own, as in MPICC={CC}.
func fillHandovers(args []string, handovers []handover) []string {
	var pairs []string
	for _, h := range handovers {
		pairs = append(pairs, "{"+h.make+"}", h.value)
	}
	replacer := strings.NewReplacer(pairs...)
	for i, arg := range args {
		args[i] = replacer.Replace(arg)
	}
	return args
}

// projectSteps gives the commands that really run, with the variables that go into them.
func projectSteps(b *Build) []flags.Step {
	compiler := CompilerVariable(b.Spec.Language)
	compile := b.Rules[slices.IndexFunc(b.Rules, func(rule Rule) bool { return rule.Recipe[0].Variable == compiler })].Recipe
	link := slices.Clone(b.Rules[len(b.Rules)-1].Recipe)
	link[0].Variable = compiler
	commands := b.Project.Commands
	step := func(name string, recipe Recipe, command string) flags.Step {
		handed := slices.Concat(recipe[:1], slices.DeleteFunc(slices.Clone(recipe[1:]), func(term Term) bool { return !isFlags(term) }))
		step := handed.step(name, b.Values, "", "")
		step.Command = textfile.Redact(command)
		return step
	}
	return []flags.Step{step("COMP", compile, commands[0]), step("LINK", link, commands[len(commands)-1])}
}
