package main

import (
	"github.com/spf13/cobra"

	"github.com/runhpc/runhpc/cfgparse/option"
	"github.com/runhpc/runhpc/harness/campaign"
)

func listCommand() *cobra.Command {
	return lineCommand{
		use:     "list [options] [benchmarks and suites]",
		short:   "List the benchmarks and suites",
		example: "  runhpc list\n  runhpc list tiny\n  runhpc list --benchspec mine",
		takes:   []string{"benchspec"},
		extra:   []option.Option{jsonOption},
		do: func(_ *cobra.Command, c *campaign.Caller, line option.Line) error {
			return c.List(line, line.Bool("json"))
		},
	}.command()
}
