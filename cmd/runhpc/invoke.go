package main

import (
	"os"

	"github.com/spf13/cobra"

	"github.com/runhpc/runhpc/harness/launch"
)

// invokeCommand is the $command of a monitor_specrun_wrapper.
func invokeCommand() *cobra.Command {
	return &cobra.Command{
		Use: launch.InvokeCommand + " REQUEST", Hidden: true, Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return launch.Invoke(interruptible(cmd.Context()), args[0], os.Environ())
		},
	}
}
