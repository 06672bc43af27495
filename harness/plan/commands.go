package plan

import (
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/runhpc/runhpc/cfgparse"
	"github.com/runhpc/runhpc/cfgparse/option"
	"github.com/runhpc/runhpc/internal/diag"
	"github.com/runhpc/runhpc/internal/shell"
	"github.com/runhpc/runhpc/internal/textfile"
)

// commandWord takes the place of $command while a template is inspected.
const commandWord = "BENCHMARK_COMMAND"

// quotedWidth is how much of a command a message repeats.
const quotedWidth = 1000

var wordWithMacro = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\S*%\{\S*`) })

type inspection struct {
	shell.Script
	err error
}

func (p *planner) inspect(text string) inspection {
	found, known := p.inspected[text]
	if !known {
		found.Script, found.err = shell.Inspect(text)
		p.inspected[text] = found
	}
	return found
}

func (p *planner) inspectTemplate(t Template) inspection {
	text := t.Fill(Late{Command: commandWord, Folder: "folder", LogName: "log"})
	// An undefined macro has its own error, and must not hide the rest of the line.
	if strings.Contains(text, "%{") {
		text = wordWithMacro().ReplaceAllLiteralString(text, "$UNDEFINED")
	}
	return p.inspect(text)
}

// globalBuiltin supplies the $names that mean the same for every benchmark.
func (p *planner) globalBuiltin(name string) (string, bool) {
	switch name {
	case "top":
		return p.Host.Top, true
	case "$":
		return strconv.Itoa(p.Host.PID), true
	case "username":
		return p.Host.User, true
	case "label":
		return p.Config.Label(), true
	case "runhpc":
		return shell.Quote(p.Host.Executable), true
	}
	return "", false
}

// runBuiltin adds those that a command of this run can use.
func (p *planner) runBuiltin(size string) builtins {
	return func(name string) (string, bool) {
		switch name {
		case "lognum":
			return holeLogNumber, true
		case "logname":
			return holeLogName, true
		case "size":
			return size, true
		}
		return p.globalBuiltin(name)
	}
}

func (p *planner) benchmarkBuiltins(t *target, size string) builtins {
	spec, outer := t.benchmark, p.runBuiltin(size)
	return func(name string) (string, bool) {
		switch name {
		case "command":
			return holeCommand, true
		case "commandexe":
			return "../" + holeFolder + "/" + spec.Exe + "_" + string(t.tune) + "." + p.plan.Label, true
		case "baseexe":
			return spec.Exe, true
		case "benchmark":
			return spec.Name, true
		case "benchname":
			return spec.Bare(), true
		case "benchnum":
			return spec.Number(), true
		case "benchtop":
			return filepath.Join(p.Host.Top, "benchspec", "HPC", spec.Name), true
		case "tune":
			return string(t.tune), true
		case "iter":
			return holeIteration, true
		case "workload", "SPECCOPYNUM":
			return "0", true
		case "BIND":
			return t.firstBind(), true
		}
		return outer(name)
	}
}

// firstBind is the entry for copy 0, the only copy there is.
func (r reader) firstBind() string {
	if entries := option.SplitList(r.text("bind")); len(entries) > 0 {
		return entries[0]
	}
	if lines := r.lines("bind"); len(lines) > 0 {
		return lines[0].Text
	}
	return ""
}

// A command is a command field of the config, expanded.
type command struct {
	Template
	at     diag.Place
	script shell.Script
	// reads lists the settings that went into it, by $x or by $[x].
	reads []string
}

// command expands a field and checks that it is shell. Its Template is "" if the field is unset.
func (p *planner) command(r reader, key string, builtin builtins) command {
	var c command
	var lines []string
	parts := r.lines(key)
	for _, part := range parts {
		expansion := r.expandValue(key, part, builtin)
		c.reads = slices.Concat(c.reads, expansion.Used, frozenKeys(part))
		for _, used := range expansion.Used {
			inner, _ := r.Get(used)
			c.reads = append(c.reads, frozenKeys(inner)...)
		}
		for line := range strings.Lines(expansion.Text) {
			if line = strings.TrimSpace(line); line != "" {
				lines = append(lines, line)
			}
		}
	}
	if len(lines) == 0 {
		return c
	}
	c.at, c.Template = parts[0].At(), Template(strings.Join(lines, "; "))
	found := p.inspectTemplate(c.Template)
	// After "then", "&" or a comment, only a newline can end a line.
	if len(lines) > 1 && (found.err != nil || found.HasComment) {
		c.Template = Template(strings.Join(lines, "\n"))
		found = p.inspectTemplate(c.Template)
	}
	c.script = found.Script
	if found.err != nil && !strings.Contains(string(c.Template), "%{") {
		_, cause, _ := strings.Cut(found.err.Error(), " ")
		p.add(diag.Errorf(c.at, "%s is not valid shell: %s", key, cause).
			WithHint("it expands to: %s", textfile.Printable(c.Fill(Late{Command: "$command", Folder: "FOLDER"}), quotedWidth)))
	}
	return c
}

func frozenKeys(value cfgparse.Value) []string {
	keys := make([]string, len(value.Frozen))
	for i, frozen := range value.Frozen {
		keys[i] = frozen.Key
	}
	return keys
}

// wrapper is [planner.command] for a field that should start the benchmark.
func (p *planner) wrapper(r reader, key string, builtin builtins) command {
	c := p.command(r, key, builtin)
	text := string(c.Template)
	if text != "" && !strings.Contains(text, holeCommand) && !strings.Contains(text, holeFolder) {
		p.add(diag.Warnf(c.at, "%s never uses $command, so it won't start the benchmark", key).WithHint("put $command after the launcher's options"))
	}
	if c.isSplit() {
		p.add(diag.Warnf(c.at, "%s is cut in two, so the launcher is not given $command", key).
			WithHint("each line or numbered part is a command of its own, even after a backslash; write the launch on one line, or extend it with +="))
	}
	if c.leavesRunning() {
		p.add(diag.Errorf(c.at, "%s starts the benchmark in the background, so the time would not be the benchmark's", key).
			WithHint(`remove the "&", or end the line with wait`))
	}
	return c
}

func (p *planner) hook(r reader, key string, builtin builtins) Hook {
	if c := p.command(r, key, builtin); c.Template != "" {
		return Hook{Name: key, Command: c.Template}
	}
	return Hook{}
}
