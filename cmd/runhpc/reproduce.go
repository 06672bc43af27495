package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/runhpc/runhpc/cfgparse/option"
	"github.com/runhpc/runhpc/harness/campaign"
)

func reproduceCommand() *cobra.Command {
	return lineCommand{
		use:   "reproduce FILE [options] [benchmarks and suites]",
		short: "Run a published config or result again, and compare",
		long: "Recover the config, flags files and command line from a published cfg, raw file, PDF or HTML report.\n" +
			"List what this machine lacks, or show the commands, ask, run them, and compare with the published times.\n" +
			"The options of a run, and an --overlay, beat what was published.",
		example: "  runhpc reproduce result.pdf --fake\n  runhpc reproduce vendor.cfg --rehearse\n" +
			"  runhpc reproduce result.rsf --extract mine\n  runhpc reproduce result.rsf --overlay mine/overlay.cfg",
		extra: []option.Option{
			{Name: "rehearse", Type: option.Bool, Scope: option.CommandLineOnly, Ours: true, Help: "Run it here, with open benchmarks, local compilers and a few ranks."},
			{Name: "extract", Scope: option.CommandLineOnly, Ours: true, Arg: "DIR", Help: "Only write the config, flags files, scripts and a starter overlay."},
			{Name: "yes", Type: option.Bool, Scope: option.CommandLineOnly, Ours: true, Help: "Run the file's commands without asking."},
			{Name: "tolerance", Scope: option.CommandLineOnly, Ours: true, Arg: "PERCENT", Help: "The largest change that counts as none; 5% by default."},
		},
		do: func(cmd *cobra.Command, c *campaign.Caller, line option.Line) error {
			// From an unset shell variable. To go on would start a run.
			if line.Has("extract") && line.Text("extract") == "" {
				return errors.New("--extract: the value is empty")
			}
			return c.Reproduce(interruptible(cmd.Context()), line.Without("rehearse", "extract", "yes", "tolerance", "force"), campaign.ReproduceOptions{
				Yes: line.Bool("yes"), Rehearse: line.Bool("rehearse"), Force: line.Bool("force"),
				Extract: line.Text("extract"), Tolerance: line.Text("tolerance"),
			})
		},
	}.command()
}
