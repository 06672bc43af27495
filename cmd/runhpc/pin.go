package main

import (
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/runhpc/runhpc/harness/pin"
	"github.com/runhpc/runhpc/internal/diag"
)

func pinCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "pin [options] -- COMMAND...",
		Short: "Give each rank its NUMA node, GPU and network card, from a submit line",
		Long: "Bind this rank to its NUMA node, GPU and network card, then become COMMAND.\n" +
			"Commas or blanks separate a list's entries; 0-3 is four entries, and 0+1 is one with two devices.\n" +
			"Local rank N gets entry N. With more ranks than entries, neighbours share one, as evenly as the counts allow.",
		Example: "  submit = srun -n $ranks $runhpc pin --numa 0,1 --gpus 0-3 --nics mlx5_0,mlx5_1 -- $command\n" +
			"  runhpc pin --gpus 0-3 --local-size 6 --fake",
		DisableFlagsInUseLine: true,
		RunE:                  runPin,
	}
	set := cmd.Flags()
	set.SortFlags = false
	set.SetInterspersed(false)
	set.String("numa", "", "The `LIST` of NUMA nodes; by default $NUMAS.")
	set.String("gpus", "", "The `LIST` of GPUs; by default $GPUS.")
	set.String("nics", "", "The `LIST` of network cards; by default $NICS.")
	set.Int("local-rank", 0, "This rank's number `N` on its node, in place of the launcher's.")
	set.Int("local-size", 0, "The number `N` of ranks on this node, in place of the launcher's.")
	set.Bool("fake", false, "Print the binding, and run nothing. With --local-size alone, print every rank's.")
	return cmd
}

func runPin(cmd *cobra.Command, command []string) error {
	fake, _ := cmd.Flags().GetBool("fake")
	if len(command) == 0 && !fake {
		return diag.Errorf(diag.Place{}, "pin needs a command").WithHint("end the submit line with: $runhpc pin -- $command")
	}
	devices, err := pinDevices(cmd.Flags())
	if err != nil {
		return err
	}
	ranks, err := pinRanks(cmd.Flags(), fake)
	if err != nil {
		return err
	}
	for _, rank := range ranks {
		binding, err := devices.Bind(rank)
		if err != nil {
			return err
		}
		if fake {
			fmt.Fprintf(cmd.OutOrStdout(), "%s: %s\n", rank, binding)
			continue
		}
		err = binding.Exec(command, os.Environ())
		if failure, ok := errors.AsType[pin.StartError](err); ok {
			cmd.PrintErrln("runhpc: error:", failure)
			return exitStatus(failure.Status())
		}
		return err
	}
	return nil
}

func pinDevices(set *pflag.FlagSet) (d pin.Devices, err error) {
	for _, list := range []struct {
		flag, variable string
		into           *pin.List
		parse          func(string) (pin.List, error)
	}{{"numa", "NUMAS", &d.NUMA, pin.ParseNodes}, {"gpus", "GPUS", &d.GPUs, pin.ParseList}, {"nics", "NICS", &d.NICs, pin.ParseList}} {
		source, text := "$"+list.variable, os.Getenv(list.variable)
		if set.Changed(list.flag) {
			source, text = "--"+list.flag, set.Lookup(list.flag).Value.String()
		}
		if *list.into, err = list.parse(text); err != nil {
			return d, fmt.Errorf("%s: %w", source, err)
		}
	}
	if len(d.NUMA)+len(d.GPUs)+len(d.NICs) == 0 {
		return d, diag.Errorf(diag.Place{}, "there is nothing to pin the rank to").
			WithHint("give --numa, --gpus or --nics, or set ENV_NUMAS, ENV_GPUS or ENV_NICS and env_vars = yes in the config")
	}
	return d, nil
}

// pinRanks gives this process's rank, or all of a node's for a preview.
func pinRanks(set *pflag.FlagSet, fake bool) ([]pin.Rank, error) {
	number, _ := set.GetInt("local-rank")
	size, _ := set.GetInt("local-size")
	rank, err := pin.LocalRank(os.Getenv)
	switch {
	case set.Changed("local-rank"):
		return []pin.Rank{{Number: number, Of: size}}, nil
	case fake && size > 0:
		return pin.AllRanks(size), nil
	case set.Changed("local-size"):
		rank.Of = size
	}
	return []pin.Rank{rank}, err
}
