package plan

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/runhpc/runhpc/benchspec"
	"github.com/runhpc/runhpc/internal/diag"
	"github.com/runhpc/runhpc/internal/shell"
)

// lack reports something that this machine doesn't have. It stops a run, but not a preview.
func (p *planner) lack(d diag.Diagnostic) {
	if p.Preview {
		d.Severity = diag.Warning
	}
	p.add(d)
}

func (p *planner) requireInstalled(selection benchspec.Selection) {
	var missing []string
	for _, selected := range selection.Benchmarks {
		if !p.runsAs(selected).Installed {
			missing = append(missing, selected.Name)
		}
	}
	if len(missing) > 0 && p.plan.Action != Report {
		p.lack(diag.Errorf(diag.Place{}, "not installed: %s; SPEC's benchmarks need a licence", abridge(missing)).
			WithHint("add --standins to run our open benchmarks with their settings, or describe a licensed tree with `runhpc import`"))
	}
}

type programKey struct{ path, program string }

// find gives a program's path, or "" if it is missing.
func (p *planner) find(environ shell.Environ, program string) string {
	key := programKey{environ.Get("PATH"), program}
	path, known := p.programs[key]
	if !known {
		if found, ok := environ.LookPath(program); ok {
			path = found
		}
		p.programs[key] = path
	}
	return path
}

// canLookUp reports whether a miss would mean that the program is missing.
func (p *planner) canLookUp(t *target, program string) bool {
	relative := strings.Contains(program, "/") && !filepath.IsAbs(program)
	viaSpack := t.build != nil && t.build.Installed != nil && t.build.Installed.Spack != ""
	unloaded := !p.mayStart() && (t.Text("modules") != "" || viaSpack)
	return program != "" && !relative && !unloaded
}

var (
	// shellWords are not programs.
	shellWords = []string{":", "[", "command", "echo", "exec", "exit", "false", "kill", "let", "printf", "pwd", "read",
		"return", "set", "shift", "test", "time", "trap", "true", "type", "ulimit", "umask", "unset", "wait", "export"}
	// pathChangers leave us unable to tell where later programs are found.
	pathChangers = []string{".", "source", "eval", "module", "ml", "spack", "alias", "function"}
)

// requirePrograms looks for the launchers and wrappers of a submit line.
func (p *planner) requirePrograms(t *target, script shell.Script, environ shell.Environ, at diag.Place) {
	for i, call := range script.Calls {
		if call.SetsPath || len(call.Words) > 0 && slices.Contains(pathChangers, call.Words[0]) {
			return
		}
		command := slices.Index(call.Words, commandWord)
		// An earlier command may test for a program, or make one.
		if command < 1 {
			continue
		}
		launcher, wrapper := call.Words[0], call.Words[command-1]
		_, isFunction := environ.Lookup("BASH_FUNC_" + launcher + "%%")
		madeEarlier := i > 0 && filepath.IsAbs(launcher)
		if p.canLookUp(t, launcher) && !isFunction && !madeEarlier && !slices.Contains(shellWords, launcher) && p.find(environ, launcher) == "" {
			p.lack(diag.Errorf(at, "submit starts %s, which %s", launcher, whyMissing(launcher)).
				WithHint("load its module, or replace submit in an --overlay"))
		}
		isArgument := command < 2 || strings.HasPrefix(call.Words[command-2], "-") && !strings.Contains(call.Words[command-2], "=")
		if i == 0 && !isArgument && filepath.IsAbs(wrapper) && !p.Host.Exists(wrapper) {
			d := diag.Warnf(at, "submit runs each rank through %s, which doesn't exist", wrapper).
				WithHint("put the script there, or bind ranks with `runhpc pin`")
			// Any other folder may exist only on the compute nodes, or in a container.
			if filepath.Dir(wrapper) == p.Host.Top && !p.Preview {
				d.Severity = diag.Error
			}
			p.add(d)
		}
	}
}

func whyMissing(program string) string {
	if filepath.IsAbs(program) {
		return "doesn't exist or can't be run"
	}
	return "is not on PATH"
}

// Missing describes a tool that was not found.
func (t Tool) Missing() diag.Diagnostic {
	if t.Variable == "cmake" {
		return diag.Errorf(t.At, "cmake is not on PATH").WithHint("install it, or load its module")
	}
	hint := "load its module, or set " + t.Variable + " in the config or in an --overlay"
	return diag.Errorf(t.At, "%s is %s, which %s", t.Variable, cmp.Or(t.Program, "empty"), whyMissing(t.Program)).WithHint("%s", hint)
}
