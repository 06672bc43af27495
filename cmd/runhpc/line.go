package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/runhpc/runhpc/cfgparse/option"
	"github.com/runhpc/runhpc/harness/campaign"
)

// A lineCommand is a command whose options may be spelt as SPEC spells them.
type lineCommand struct {
	use, short, long, example string
	// takes names the options of the table that it accepts. Nil means all.
	takes []string
	// extra are its own.
	extra []option.Option
	do    func(cmd *cobra.Command, c *campaign.Caller, line option.Line) error
}

var jsonOption = option.Option{Name: "json", Type: option.Bool, Scope: option.CommandLineOnly, Ours: true, Help: "Print JSON, for tools."}

// describers add each command's options to cobra, which needs them only for help and completion.
var describers = map[*cobra.Command]func(){}

func describeAllOptions(root *cobra.Command) {
	for _, cmd := range append(root.Commands(), root) {
		if describe := describers[cmd]; describe != nil {
			describe()
			// Cobra completes an option's value only where it does the parsing.
			cmd.DisableFlagParsing = false
		}
	}
}

func (l lineCommand) command() *cobra.Command {
	cmd := &cobra.Command{
		Use: l.use, Short: l.short, Long: l.long, Example: l.example,
		Args: cobra.ArbitraryArgs, DisableFlagParsing: true, DisableFlagsInUseLine: true,
	}
	describers[cmd] = func() { l.describe(cmd) }
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		line, err := option.Parse(args, l.extra)
		if err != nil {
			return err
		}
		if line.Bool("help") {
			l.describe(cmd)
			return cmd.Help()
		}
		for _, name := range line.Names() {
			if !l.accepts(name) {
				return fmt.Errorf("%s has no option --%s; see `runhpc %[1]s --help`", cmd.Name(), name)
			}
		}
		c, err := newCaller(cmd)
		if err != nil {
			return err
		}
		return l.do(cmd, c, line)
	}
	return cmd
}

func (l lineCommand) accepts(name string) bool {
	return l.takes == nil || slices.Contains(l.takes, name) || slices.ContainsFunc(l.extra, func(o option.Option) bool { return o.Name == name })
}

func (l lineCommand) describe(cmd *cobra.Command) {
	set := cmd.Flags()
	set.SortFlags = false
	for i, o := range slices.Concat(l.extra, optionsForHelp()) {
		if set.Lookup(o.Name) != nil || !l.accepts(o.Name) && o.Name != "help" || i >= len(l.extra) && (!o.IsFlag() || o.Status != option.Works) {
			continue
		}
		help := strings.ReplaceAll(o.Help, "`", "'")
		if o.Type == option.Bool {
			set.BoolP(o.Name, o.Short, false, help)
			continue
		}
		set.VarP(argument(o.Arg), o.Name, o.Short, help)
		if len(o.Choices) > 0 {
			// This fails only for a flag that doesn't exist.
			_ = cmd.RegisterFlagCompletionFunc(o.Name, cobra.FixedCompletions(o.Choices, cobra.ShellCompDirectiveNoFileComp))
		}
	}
}

// optionsForHelp puts --config and its kin, which everyone needs, before the options that a config can also set.
func optionsForHelp() []option.Option {
	all := slices.Clone(option.All())
	first := slices.IndexFunc(all, func(o option.Option) bool { return o.Scope == option.CommandLineOnly })
	return slices.Concat(all[first:], all[:first])
}

// An argument is a flag's value as help names it. The option package has parsed the real one.
type argument string

func (argument) String() string   { return "" }
func (argument) Set(string) error { return nil }
func (a argument) Type() string   { return string(a) }
