package main

import (
	"github.com/spf13/cobra"

	"github.com/runhpc/runhpc/cfgparse/option"
	"github.com/runhpc/runhpc/harness/campaign"
)

func compareCommand() *cobra.Command {
	return lineCommand{
		use:   "compare A B... [options]",
		short: "Set results side by side, with a verdict and the settings that differ",
		long: "Set result A against each B. A result is a raw file, or a PDF, HTML or text report.\n" +
			"Exits 1 if a benchmark of a B is slower or failed, and 2 if the results can't be compared.",
		example: "  runhpc compare before.rsf after.rsf --tolerance 3%\n  runhpc compare --scaling result/*.rsf --out scaling.html",
		takes:   []string{"force"},
		extra: []option.Option{
			{Name: "tolerance", Scope: option.CommandLineOnly, Ours: true, Arg: "PERCENT", Help: "The largest change that counts as none; 5% by default."},
			{Name: "scaling", Type: option.Bool, Scope: option.CommandLineOnly, Ours: true, Help: "Give speed-up and efficiency over ranks."},
			{Name: "output_format", Short: "o", FlagAliases: []string{"output"}, Scope: option.CommandLineOnly, Arg: "FORMAT", Help: "table, json or html; by default as the extension of --out says, else table."},
			{Name: "out", Scope: option.CommandLineOnly, Ours: true, Arg: "FILE", Help: "Write to this file, not to standard output."},
		},
		do: func(_ *cobra.Command, c *campaign.Caller, line option.Line) error {
			return c.Compare(line.Words, campaign.CompareOptions{
				Tolerance: line.Text("tolerance"), Format: line.Text("output_format"), Out: line.Text("out"),
				Scaling: line.Bool("scaling"), Force: line.Bool("force"),
			})
		},
	}.command()
}
