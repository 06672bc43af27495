package main

import (
	"github.com/spf13/cobra"

	"github.com/runhpc/runhpc/cfgparse/option"
	"github.com/runhpc/runhpc/harness/campaign"
)

func showCommand() *cobra.Command {
	return lineCommand{
		use:     "show [options] [FILE.cfg] [benchmarks and suites]",
		short:   "Explain each setting: where it was set, and what it overrode",
		example: "  runhpc show site.cfg --key OPTIMIZE,submit 505.lbm_t\n  runhpc show site.cfg --preprocessed",
		extra: []option.Option{
			jsonOption,
			{Name: "preprocessed", Type: option.Bool, Scope: option.CommandLineOnly, Ours: true, Help: "Print the config with its macros expanded and its includes in place."},
			{Name: "key", Type: option.List, Scope: option.CommandLineOnly, Ours: true, Repeatable: true, Arg: "NAMES", Help: "Show only these settings."},
		},
		do: func(_ *cobra.Command, c *campaign.Caller, line option.Line) error {
			options := campaign.ShowOptions{JSON: line.Bool("json"), Preprocessed: line.Bool("preprocessed"), Keys: line.List("key")}
			return c.Show(line.Without("json", "preprocessed", "key"), options)
		},
	}.command()
}
