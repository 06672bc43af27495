package build

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/runhpc/runhpc/harness/plan"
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
		set(v.Name, v.Value)
	}
	text.WriteString("\n")
	for _, name := range slices.Sorted(maps.Keys(build.Values)) {
		set(name, build.Values[name])
	}
	return text.String()
}
