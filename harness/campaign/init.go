package campaign

import (
	"bytes"
	"context"
	"embed"
	"path/filepath"
	"strings"
	"text/template"

	"github.com/runhpc/runhpc/benchspec"
	"github.com/runhpc/runhpc/internal/diag"
	"github.com/runhpc/runhpc/internal/shell"
)

//go:embed init_templates
var initTemplates embed.FS

func fillTemplate[T machineConfig | newBenchmark](name string, data T) ([]byte, error) {
	t, err := template.New(name).Delims("<<", ">>").ParseFS(initTemplates, "init_templates/"+name)
	if err != nil {
		return nil, err
	}
	var text bytes.Buffer
	err = t.Execute(&text, data)
	return text.Bytes(), err
}

// InitConfig writes a config for this machine. With no file named, it is the one that a plain run uses.
func (c *Caller) InitConfig(ctx context.Context, file string, force bool) error {
	path := filepath.Join(c.top(), "config", "default.cfg")
	if file != "" {
		path = c.absolute(file)
	}
	if err := refuseToReplace(force, path); err != nil {
		return err
	}
	machine, err := c.surveyMachine(ctx)
	if err != nil {
		return err
	}
	text, err := fillTemplate("config.tmpl", machine)
	if err != nil {
		return err
	}
	if err := c.writeNew(path, text); err != nil {
		return err
	}
	config := ""
	if plain, _ := c.findConfig(""); plain.Path != path {
		config = " --config " + shell.Quote(c.relative(path))
	}
	c.printf("%s\nNext, try the compilers and the launcher, then run the suite:\n    runhpc preflight%s\n    runhpc%[2]s\n", machine.summary(), config)
	return nil
}

// A newBenchmark fills in the templates of a benchmark's folder.
type newBenchmark struct {
	Suite, Exe, Source string
	Language           benchspec.Language
}

// InitBenchmark writes the folder of a small benchmark that runs as it is.
func (c *Caller) InitBenchmark(name string, language benchspec.Language, force bool) error {
	if name == "" || name != filepath.Base(name) || !filepath.IsLocal(name) || name == "." {
		return diag.Errorf(diag.Place{}, "a benchmark can't be called %q", name).WithHint("give a name such as solver or 950.solver")
	}
	library, _ := benchspec.Load(c.top(), nil)
	known, isBenchmark := library.Lookup(name)
	if _, isSuite := library.Suite(name); isSuite || isBenchmark && (known.Builtin || known.SPEC) {
		return diag.Errorf(diag.Place{}, "the name %s is taken", name).WithHint("`runhpc list` shows the benchmarks and suites")
	}
	suffix, program := ".c", "main.c.tmpl"
	switch language {
	case benchspec.CXX:
		suffix = ".cpp"
	case benchspec.Fortran:
		suffix, program = ".F90", "main.F90.tmpl"
	}
	b := newBenchmark{Suite: "my_suite", Exe: (&benchspec.Benchmark{Name: name}).Bare(), Source: "main" + suffix, Language: language}
	dir := filepath.Join(c.top(), benchspec.TreeDir, name)
	manifestPath, sourcePath := filepath.Join(dir, benchspec.ManifestName), filepath.Join(dir, "src", b.Source)
	manifest, err := fillTemplate("benchmark.toml.tmpl", b)
	if err != nil {
		return err
	}
	if len(benchspec.Parse(dir, string(manifest)).Problems) > 0 || name == b.Suite {
		return diag.Errorf(diag.Place{}, "a benchmark can't be called %q", name).WithHint("use letters, digits, _, - and ., and not default, all or a suite's name")
	}
	source, err := fillTemplate(program, b)
	if err != nil {
		return err
	}
	if err := refuseToReplace(force, manifestPath, sourcePath); err != nil {
		return err
	}
	if err := c.writeNew(sourcePath, source); err != nil {
		return err
	}
	if err := c.writeNew(manifestPath, manifest); err != nil {
		return err
	}
	c.printf("Next, run it:\n    runhpc --loose %s\n", name)
	return nil
}

func refuseToReplace(force bool, paths ...string) error {
	for _, path := range paths {
		if err := statInputs(nil).mayWrite(path, force); err != nil {
			return diag.From(err, diag.Place{}).WithHint("--force replaces a plain file")
		}
	}
	return nil
}

func (c *Caller) writeNew(path string, text []byte) error {
	if err := writeInFolder(path, text); err != nil {
		return err
	}
	c.printf("Wrote %s\n", c.relative(path))
	return nil
}

func (m machineConfig) summary() string {
	var programs []string
	for _, compiler := range m.Compilers {
		programs = append(programs, compiler.Program)
	}
	launch := "no MPI"
	if launcher, _, found := strings.Cut(m.Launcher, " "); found {
		launch = diag.Counted(m.Ranks, "rank") + " under " + launcher
	}
	return "It uses " + strings.Join(programs, ", ") + ", with " + launch + "."
}
