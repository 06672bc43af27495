package main

import (
	"github.com/spf13/cobra"

	"github.com/runhpc/runhpc/cfgparse/option"
	"github.com/runhpc/runhpc/harness/campaign"
)

func checkCommand() *cobra.Command {
	return lineCommand{
		use:   "check [options] [FILE.cfg...] [benchmarks and suites]",
		short: "Find every mistake in configs, without running anything",
		long: "Find every mistake in configs, without running anything. Give it the options of the run that you mean to make.\n" +
			"With no benchmark selected, only faults of the language are errors; with some, so is all that would stop that run.",
		example: "  runhpc check *.cfg\n  runhpc check site.cfg --reportable --tune all --nodes 64 medium",
		extra:   []option.Option{jsonOption},
		do: func(cmd *cobra.Command, c *campaign.Caller, line option.Line) error {
			return c.Check(cmd.Context(), line.Without("json"), line.Bool("json"))
		},
	}.command()
}
