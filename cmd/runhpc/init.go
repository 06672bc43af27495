package main

import (
	"cmp"
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"github.com/runhpc/runhpc/benchspec"
	"github.com/runhpc/runhpc/cfgparse/option"
	"github.com/runhpc/runhpc/harness/campaign"
)

func initCommand() *cobra.Command {
	return lineCommand{
		use:   "init [FILE] | init --benchmark NAME [--language C|CXX|F]",
		short: "Write a config for this machine, or a new benchmark's folder",
		long: "Write a config with the compilers, MPI and launcher on PATH. FILE is config/default.cfg unless named, which plain\n" +
			"runhpc then uses. With --benchmark, write a small benchmark under benchspec/HPC instead, to put your own program in.",
		example: "  runhpc init\n  runhpc init --benchmark solver --language F",
		takes:   []string{"force"},
		extra: []option.Option{
			{Name: "benchmark", Arg: "NAME", Scope: option.CommandLineOnly, Ours: true, Help: "Write a benchmark of this name."},
			{Name: "language", Type: option.Choice, Choices: []string{"C", "CXX", "F"}, Arg: "LANGUAGE", Scope: option.CommandLineOnly, Ours: true,
				Help: "The benchmark's language: C, which is the default, CXX or F."},
		},
		do: func(cmd *cobra.Command, c *campaign.Caller, line option.Line) error {
			switch {
			case line.Has("benchmark") && len(line.Words) == 0:
				language := cmp.Or(benchspec.Language(strings.ToUpper(line.Text("language"))), benchspec.C)
				return c.InitBenchmark(line.Text("benchmark"), language, line.Bool("force"))
			case line.Has("benchmark") || line.Has("language") || len(line.Words) > 1:
				return errors.New("init takes either one FILE, or --benchmark NAME with its --language")
			}
			return c.InitConfig(interruptible(cmd.Context()), strings.Join(line.Words, ""), line.Bool("force"))
		},
	}.command()
}
