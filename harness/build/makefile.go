package build

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/runhpc/runhpc/harness/plan"
	"github.com/runhpc/runhpc/harness/result"
	"github.com/runhpc/runhpc/internal/textfile"
)

var headerSuffixes = []string{".h", ".hh", ".hpp", ".hxx", ".inc", ".fh"}

// makefile gives the rules. Their variables are in Makefile.spec, where a user can try others.
func makefile(build *plan.Build) string {
	var text strings.Builder
	var headers, made []string
	for _, file := range build.Files {
		if slices.Contains(headerSuffixes, path.Ext(file.Name)) && plan.IsMakeWord(file.Name) {
			headers = append(headers, file.Name)
		}
	}
	fmt.Fprintf(&text, "# Written by runhpc. `make` builds %s, with the variables of Makefile.spec.\n", build.Spec.Exe)
	text.WriteString("include Makefile.spec\n\n.SUFFIXES:\n.DELETE_ON_ERROR:\n.PHONY: build clean\n\n")
	fmt.Fprintf(&text, "RUNHPC_HEADERS = %s\n\nbuild: %s\n", strings.Join(headers, " "), build.Spec.Exe)
	for i, rule := range build.Rules {
		prerequisites := slices.Concat(rule.Inputs, rule.After)
		if i < len(build.Rules)-1 {
			prerequisites = append(prerequisites, "$(RUNHPC_HEADERS)", "Makefile.spec")
		}
		fmt.Fprintf(&text, "\n%s: %s\n\t%s\n", rule.Target, strings.Join(prerequisites, " "), rule.Recipe.Make())
		made = append(made, rule.Target)
	}
	fmt.Fprintf(&text, "\nclean:\n\t$(RMRF) %s *.mod *.smod $(EXTRA_RMFILES)\n", strings.Join(made, " "))
	return text.String()
}

// makefileSpec sets every variable of the rules, even to nothing, so that none comes from the environment.
func makefileSpec(build *plan.Build) string {
	var text strings.Builder
	set := func(name, value string) {
		value = strings.ReplaceAll(strings.ReplaceAll(value, "\n", " "), "#", `\#`)
		if strings.HasSuffix(value, `\`) {
			// An empty reference keeps a last backslash from joining the next line on.
			value += "$()"
		}
		fmt.Fprintf(&text, "%-16s = %s\n", name, value)
	}
	for _, v := range build.Variables {
		if mayBeRead(build, v.Name) {
			set(v.Name, v.Value)
		} else {
			set(v.Name, textfile.Redact(v.Value))
		}
	}
	text.WriteString("\n")
	for _, name := range slices.Sorted(maps.Keys(build.Values)) {
		set(name, build.Values[name])
	}
	return text.String()
}

// mayBeRead reports whether a make function could get at a variable. The plan has expanded every other reference.
func mayBeRead(build *plan.Build, name string) bool {
	names := func(text string) bool { return strings.Contains(text, name) }
	return build.Dynamic && (slices.ContainsFunc(slices.Collect(maps.Values(build.Values)), names) ||
		slices.ContainsFunc(build.Variables, func(v result.Setting) bool { return names(v.Value) }))
}
