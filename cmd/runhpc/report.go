package main

import (
	"github.com/spf13/cobra"

	"github.com/runhpc/runhpc/cfgparse/option"
	"github.com/runhpc/runhpc/harness/campaign"
)

func reportCommand() *cobra.Command {
	return lineCommand{
		use:   "report FILE... [options]",
		short: "Make reports from a raw file, or from a PDF or HTML report",
		long: "Make reports from a raw file, or from the one in a PDF or HTML report. They go beside it, or under --out.\n" +
			"--baseonly, --basepeak and --flagsurl also write the changed raw file; beside the input, its files are NAME.new.*.\n" +
			"A file is replaced only under --force, and an input never.",
		example: "  runhpc report result/open.001.rsf -o pdf,csv\n  runhpc report published.pdf -o cfg --out .\n  runhpc report result/open.001.rsf --flagsurl site.xml",
		takes: []string{
			"out", "force", "baseonly", "basepeak", "flagsurl", "offline", "http_proxy", "http_timeout",
			"review", "table", "graph_auto", "graph_min", "graph_max", "rawformat",
		},
		extra: []option.Option{{
			Name: "output_format", Short: "o", FlagAliases: []string{"output"}, Type: option.List, Scope: option.CommandLineOnly,
			Arg: "FORMATS", Help: "The reports to make; html and text by default.",
		}},
		do: func(cmd *cobra.Command, c *campaign.Caller, line option.Line) error {
			return c.Reformat(cmd.Context(), line)
		},
	}.command()
}

// withRawformat turns SPEC's `runhpc --rawformat FILE` into `runhpc report`.
func withRawformat(args []string) []string {
	if line, err := option.Parse(args, nil); err == nil && line.Bool("rawformat") {
		return append([]string{"report"}, args...)
	}
	return args
}
