package option

import (
	"fmt"
	"slices"
	"strings"
)

// Reference gives the manual's tables of options, in Markdown.
func Reference() string {
	var b strings.Builder
	b.WriteString("## Config options\n\n")
	b.WriteString("\"Header\" is the top of the file or `default:`. A dagger (†) marks what SPEC's tool lacks.\n\n")
	b.WriteString("| Name | Value | Where | Default | Command line | Meaning |\n|---|---|---|---|---|---|\n")
	for _, o := range configOptions {
		if o.Status == Works {
			row(&b, o.keyNames()+o.dagger(), o.valueName(), []string{"header", "anywhere", "a section"}[o.Scope], o.shownDefault(), o.flagNames(), o.Help)
		}
	}
	row(&b, "`limit_METRIC` †", "number", "anywhere", "", "", "The threshold that one of a benchmark's metrics must meet.")

	b.WriteString("\n## Options of the command line alone\n\n| Option | Meaning |\n|---|---|\n")
	for _, o := range commandLineOptions {
		if o.Status == Works {
			row(&b, o.flagNames()+o.dagger(), o.Help)
		}
	}
	writeUnheeded(&b)
	b.WriteString("\n## Make variables\n\n" + code(makeVariables) + ".\n")
	b.WriteString("\n## Descriptive fields\n\nEach `*` is a tag that you pick.\n\n| Prefix | Names |\n|---|---|\n")
	for _, g := range fieldGroups {
		prefix := "none"
		if g.prefix != "" {
			prefix = "`" + g.prefix + "`"
		}
		row(&b, prefix, code(slices.Concat(g.texts, g.lines, g.dates, g.counts)))
	}
	return b.String()
}

// writeUnheeded gives one row to the options that share a status and an explanation.
func writeUnheeded(b *strings.Builder) {
	b.WriteString("\n## Options that are not carried out, or have a new name\n\n| Names | Treatment | Why |\n|---|---|---|\n")
	all := All()
	for i, first := range all {
		alike := func(o Option) bool { return o.Status == first.Status && o.Help == first.Help }
		if first.Status == Works || slices.ContainsFunc(all[:i], alike) {
			continue
		}
		var names []string
		for _, o := range all[i:] {
			if alike(o) && o.Scope != CommandLineOnly {
				names = append(names, o.Name)
			}
			if alike(o) && o.IsFlag() {
				names = append(names, "--"+o.Name)
			}
		}
		treatment := []string{NotCarriedOut: "accepted", OtherProduct: "ignored", OldName: "works", Obsolete: "ignored", Refused: "an error"}
		row(b, code(names), treatment[first.Status], first.Help)
	}
}

func row(b *strings.Builder, cells ...string) {
	fmt.Fprintf(b, "| %s |\n", strings.Join(cells, " | "))
}

func code(words []string) string { return "`" + strings.Join(words, "`, `") + "`" }

func (o *Option) dagger() string {
	if o.Ours {
		return " †"
	}
	return ""
}

func (o *Option) keyNames() string {
	names := append([]string{o.Name}, o.Aliases...)
	if o.Numbered {
		names = append(names, o.Name+"N")
	}
	return code(names)
}

func (o *Option) valueName() string {
	if len(o.Choices) > 0 {
		return strings.Join(o.Choices, ", ")
	}
	return []string{Text: "text", Bool: "yes or no", Int: "whole number", Count: "count", Float: "number", List: "list", Command: "command"}[o.Type]
}

func (o *Option) shownDefault() string {
	if o.Default != "" && strings.TrimSpace(o.Default) == "" {
		return fmt.Sprintf("%d blanks", len(o.Default))
	}
	return o.Default
}

func (o *Option) flagNames() string {
	if !o.IsFlag() {
		return ""
	}
	first := "--" + o.Name
	switch {
	case o.Implied != "":
		first += " [" + o.Arg + "]"
	case o.Arg != "":
		first += " " + o.Arg
	}
	names := dashed(append([]string{o.Short}, o.FlagAliases...))
	text := code(append([]string{first}, names...))
	if len(o.Opposites) > 0 {
		text += "; off: " + code(dashed(o.Opposites))
	}
	if o.Repeatable {
		text += " (repeatable)"
	}
	return text
}

func dashed(names []string) []string {
	var flags []string
	for _, name := range names {
		if name != "" {
			flags = append(flags, "--"[:min(len(name), 2)]+name)
		}
	}
	return flags
}
