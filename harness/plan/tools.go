package plan

import (
	"strconv"
	"strings"

	"github.com/runhpc/runhpc/benchspec"
	"github.com/runhpc/runhpc/internal/diag"
	"github.com/runhpc/runhpc/internal/ordered"
)

// unlimitedJobs stands for a bare -j.
const unlimitedJobs = 1024

// planTools names the compilers and the make of a build, and looks for them.
func (p *planner) planTools(t *target, b *Build, units []benchspec.Unit, variables *makeVariables) {
	languages := []benchspec.Language{b.Spec.Language}
	for _, unit := range units {
		languages = append(languages, unit.Language)
	}
	for _, language := range ordered.Unique(languages) {
		name := CompilerVariable(language)
		compiler := p.tool(t, b, name, fillAutomatic(variables.get(name), "", ""))
		versionKey := name + "_VERSION_OPTION"
		compiler.VersionOption = Located{variables.get(versionKey), t.at(versionKey)}
		b.Compilers = append(b.Compilers, compiler)
	}
	command := t.text("make")
	if p.plan.Reportable && command != "specmake" && command != "make" {
		p.add(diag.Warnf(t.at("make"), "a reportable run uses the standard make, not %s", command))
		command = "specmake"
	}
	// SPEC's specmake is GNU make under another name.
	if rest, isSpecmake := strings.CutPrefix(command, "specmake"); isSpecmake {
		command = "make" + rest
	}
	for word := range strings.FieldsSeq(command) {
		p.checkMakeWord(t, b, "make", word)
	}
	b.Make = p.tool(t, b, "make", command)
	b.MakeFlags = p.makeFlags(t, b)
}

// mustBuild is false where a node without compilers may still run what was built elsewhere.
func (p *planner) mustBuild(b *Build) bool { return p.plan.Rebuild || !p.Host.Exists(b.Exe) }

func (p *planner) requireTools(b *Build) {
	if p.plan.Action.Compiles() && !p.plan.NoBuild && p.mustBuild(b) {
		for _, tool := range b.Tools() {
			if tool.Absent {
				p.lack(tool.Missing())
			}
		}
	}
}

func (p *planner) tool(t *target, b *Build, variable, command string) Tool {
	tool := Tool{Variable: variable, Command: command, Program: p.inspect(command).Program(), At: t.at(variable)}
	if command == "" {
		p.add(diag.Errorf(tool.At, "%s is empty", variable).WithHint("name the program to use"))
	} else if p.canLookUp(t, tool.Program) && !strings.Contains(command, "%{") {
		tool.Path = p.find(b.Environ, tool.Program)
		tool.Absent = tool.Path == ""
	}
	return tool
}

// makeFlags takes the job count out of makeflags, since all builds share one budget.
func (p *planner) makeFlags(t *target, b *Build) string {
	var kept []string
	words := strings.Fields(t.text("makeflags"))
	for i := 0; i < len(words); i++ {
		word := words[i]
		count, isJobs := strings.CutPrefix(word, "-j")
		if !isJobs {
			count, isJobs = strings.CutPrefix(word, "--jobs")
		}
		if !isJobs {
			p.checkMakeWord(t, b, "makeflags", word)
			kept = append(kept, word)
			continue
		}
		if count = strings.TrimPrefix(count, "="); count == "" && i+1 < len(words) && !strings.HasPrefix(words[i+1], "-") && !strings.Contains(words[i+1], "=") {
			i++
			count = words[i]
		}
		jobs, err := strconv.Atoi(count)
		if count == "" {
			jobs = unlimitedJobs
		} else if (err != nil || jobs < 1) && t.need("makeflags") {
			p.add(diag.Warnf(t.at("makeflags"), "%q is not a number of jobs, so one job is run on each core", count))
		}
		p.plan.BuildJobs = max(p.plan.BuildJobs, min(jobs, unlimitedJobs))
	}
	return strings.Join(kept, " ")
}

// checkMakeWord refuses what would make the build differ from the one that is reported.
func (p *planner) checkMakeWord(t *target, b *Build, key, word string) {
	name, _, assigns := strings.Cut(word, "=")
	_, inRules := b.Values[strings.Trim(name, `+:?'"`)]
	if assigns && inRules || word == "-e" || word == "--environment-overrides" {
		p.add(diag.Errorf(t.at(key), "%s in %s would change the flags behind the report's back", word, key).
			WithHint("set the variable on a line of its own"))
	}
}
