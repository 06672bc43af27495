package main

import (
	"github.com/spf13/cobra"

	"github.com/runhpc/runhpc/cfgparse/option"
	"github.com/runhpc/runhpc/harness/campaign"
)

func importCommand() *cobra.Command {
	return lineCommand{
		use:   "import [options] [TREE]",
		short: "Describe the benchmarks of a licensed SPEChpc tree as manifests",
		long: "Read the build and run folders that SPEC's own tool generates, and write a benchmark.toml for each benchmark.\n" +
			"If those folders are missing, print the commands that generate them. None of SPEC's files is changed.\n" +
			"TREE is $SPEC by default, else the current folder. Exits 1 if some benchmarks are refused, and 2 if all are.",
		example: "  runhpc import /opt/hpc2021\n  SPEC=/opt/hpc2021 runhpc --config their.cfg tiny",
		takes:   []string{"force"},
		extra: []option.Option{
			{Name: "script", Type: option.Bool, Scope: option.CommandLineOnly, Ours: true, Help: "Only print the commands for SPEC's tool."},
		},
		do: func(_ *cobra.Command, c *campaign.Caller, line option.Line) error {
			return c.Import(line.Words, campaign.ImportOptions{Script: line.Bool("script"), Force: line.Bool("force")})
		},
	}.command()
}
