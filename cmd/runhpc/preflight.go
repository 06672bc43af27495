package main

import (
	"github.com/spf13/cobra"

	"github.com/runhpc/runhpc/cfgparse/option"
	"github.com/runhpc/runhpc/harness/campaign"
)

func preflightCommand() *cobra.Command {
	return lineCommand{
		use:   "preflight [options] [FILE.cfg] [benchmarks and suites]",
		short: "Check a config, then try its compilers and launcher on a tiny program",
		long: "Check a config, then compile and launch a tiny program in each way that the run would, and show the ranks,\n" +
			"threads, hosts and CPUs that came up. Give it the options of the run that you mean to make. It submits no job.",
		example: "  runhpc preflight\n  salloc --nodes 2 runhpc preflight site.cfg --tune all small",
		do: func(cmd *cobra.Command, c *campaign.Caller, line option.Line) error {
			return c.Preflight(interruptible(cmd.Context()), line)
		},
	}.command()
}
