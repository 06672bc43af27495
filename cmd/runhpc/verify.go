package main

import (
	"github.com/spf13/cobra"

	"github.com/runhpc/runhpc/cfgparse/option"
	"github.com/runhpc/runhpc/harness/campaign"
)

func verifyCommand() *cobra.Command {
	return lineCommand{
		use:   "verify FILE...",
		short: "Recompute a result's checksum, ratios, selections and score",
		long: "Recompute the checksum, ratios, selections and score of a raw file. Of a PDF or HTML report,\n" +
			"it checks the embedded raw file and not the pages: hold the score that it prints against theirs.\n" +
			"Exits 0 if all agree, 1 if any does not, and 2 if a file can't be read.",
		example: "  runhpc verify result/open.001.rsf published.pdf",
		takes:   []string{},
		do: func(_ *cobra.Command, c *campaign.Caller, line option.Line) error {
			return c.Verify(line.Words)
		},
	}.command()
}
