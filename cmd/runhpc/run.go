package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/runhpc/runhpc/cfgparse/option"
	"github.com/runhpc/runhpc/harness/campaign"
)

func runCommand() *cobra.Command {
	return lineCommand{
		use:   "runhpc [options] [benchmarks and suites]",
		short: "Build, run, validate and report HPC benchmarks",
		long: "Build, run, validate and report HPC benchmarks, from a SPEChpc 2021 config file.\n" +
			"Options may be spelt as SPEC spells them: shortened, with one dash, or with `no` in front.",
		example: "  runhpc --config REPORTABLE.cfg --tune base\n" +
			"  runhpc --config gnu.cfg --standins --ranks 4 --size test --loose tiny\n" +
			"  runhpc --config gnu.cfg --fake small ^632",
		do: func(cmd *cobra.Command, c *campaign.Caller, line option.Line) error {
			if line.Bool("version") {
				_, err := fmt.Fprintln(c.Out, c.Tool)
				return err
			}
			_, err := c.Run(interruptible(cmd.Context()), campaign.Request{Line: line})
			return err
		},
	}.command()
}
