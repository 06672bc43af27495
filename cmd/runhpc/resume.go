package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/runhpc/runhpc/cfgparse/option"
	"github.com/runhpc/runhpc/harness/campaign"
)

func resumeCommand() *cobra.Command {
	return lineCommand{
		use:   "resume [options] [NNN]",
		short: "Finish an interrupted run, batch job or sweep",
		long: "Run what is left of an interrupted run, by default the latest, with the options that it was started with.\n" +
			"A batch job that is still alive is followed; otherwise the rest is submitted, or inside a job just run.\n" +
			"The options here say where the output root is, and how a new job is to differ. A resumed run is not reportable.",
		example: "  runhpc resume\n  runhpc resume 007 --output_root /scratch/me/spec\n  runhpc resume --walltime 4:00:00 --detach",
		takes:   append([]string{"config", "overlay", "define", "output_root", "expid", "benchspec"}, campaign.JobOptions...),
		extra: []option.Option{
			{Name: "job", Scope: option.CommandLineOnly, Arg: "DIR", Help: "Do the work in this job's folder. Job scripts use it."},
		},
		do: func(cmd *cobra.Command, c *campaign.Caller, line option.Line) error {
			if line.Has("job") && len(line.Args()) > 1 {
				return errors.New("--job takes no other option or word beside it")
			} else if line.Has("job") {
				return c.RunJob(interruptible(cmd.Context()), line.Text("job"))
			}
			_, err := c.Resume(interruptible(cmd.Context()), line)
			return err
		},
	}.command()
}
