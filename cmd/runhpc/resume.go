package main

import (
	"github.com/spf13/cobra"

	"github.com/runhpc/runhpc/cfgparse/option"
	"github.com/runhpc/runhpc/harness/campaign"
)

func resumeCommand() *cobra.Command {
	return lineCommand{
		use:   "resume [options] [NNN]",
		short: "Finish an interrupted run",
		long: "Run what is left of an interrupted run, by default the latest, with the options that it was started with.\n" +
			"The options here only say where its output root is. A resumed run is not reportable.",
		example: "  runhpc resume\n  runhpc resume 007 --output_root /scratch/me/spec",
		takes:   []string{"config", "overlay", "define", "output_root", "expid", "benchspec"},
		do: func(cmd *cobra.Command, c *campaign.Caller, line option.Line) error {
			_, err := c.Resume(interruptible(cmd.Context()), line)
			return err
		},
	}.command()
}
