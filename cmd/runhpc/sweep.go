package main

import (
	"github.com/spf13/cobra"

	"github.com/runhpc/runhpc/cfgparse/option"
	"github.com/runhpc/runhpc/harness/campaign"
)

func sweepCommand() *cobra.Command {
	return lineCommand{
		use:   "sweep [options] [benchmarks and suites]",
		short: "Run at several sizes or settings, and show the scaling",
		long: "Make one ordinary run for each combination of the lists, then print the scaling table and write a chart.\n" +
			"Every point is checked before any runs. Under --scheduler all share one job, of the largest size.",
		example: "  runhpc sweep --config gnu.cfg --ranks 1,2,4 open\n" +
			"  runhpc sweep --config slurm-gnu.cfg --nodes 1,2,4 --tasks-per-node 64 open\n" +
			"  runhpc sweep --config gnu.cfg --vary opt=-O2,-O3 open",
		extra: campaign.SweepOptions,
		do: func(cmd *cobra.Command, c *campaign.Caller, line option.Line) error {
			_, err := c.Sweep(interruptible(cmd.Context()), line)
			return err
		},
	}.command()
}
