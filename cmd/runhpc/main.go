// Command runhpc builds, runs, validates and reports HPC benchmarks from
// SPEChpc 2021 config files. Each file here is one command: arguments in, one
// call, exit status out.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/runhpc/runhpc/harness/campaign"
	"github.com/runhpc/runhpc/internal/diag"
	"github.com/runhpc/runhpc/internal/textfile"
)

func main() { os.Exit(run(os.Args[1:], os.Stdin, os.Stdout, os.Stderr)) }

// commands are in the order of the help.
func commands() []*cobra.Command {
	return []*cobra.Command{
		checkCommand(),
		preflightCommand(),
		showCommand(),
		listCommand(),
		reportCommand(),
		verifyCommand(),
		compareCommand(),
		initCommand(),
		reproduceCommand(),
		importCommand(),
		resumeCommand(),
		sweepCommand(),
		diffCommand(),
		pinCommand(),
		invokeCommand(),
	}
}

func run(args []string, in io.Reader, out, errOut io.Writer) int {
	cobra.EnableCommandSorting = false
	root := runCommand()
	root.SilenceErrors, root.SilenceUsage = true, true
	root.AddCommand(commands()...)
	root.SetHelpFunc(help)
	root.SetIn(in)
	root.SetOut(out)
	root.SetErr(errOut)
	root.SetContext(context.Background())
	if len(args) > 0 && !isCommand(root, args[0]) {
		args = withRawformat(args)
	}
	// Only a first word selects a command: a later one may be a benchmark, or an option's value.
	if len(args) == 0 || !isCommand(root, args[0]) {
		err := root.RunE(root, args)
		if errors.Is(err, campaign.ErrRefused) && len(args) > 0 {
			suggestCommand(root, args[0])
		}
		return exitCode(err, errOut)
	}
	if slices.Contains(cobrasOwn, args[0]) {
		describeAllOptions(root)
	}
	root.SetArgs(args)
	return exitCode(root.Execute(), errOut)
}

var cobrasOwn = []string{"help", "completion", cobra.ShellCompRequestCmd, cobra.ShellCompNoDescRequestCmd}

func isCommand(root *cobra.Command, word string) bool {
	return slices.Contains(cobrasOwn, word) || slices.ContainsFunc(root.Commands(), func(c *cobra.Command) bool { return c.Name() == word })
}

// exitStatus is an outcome that the command has explained already.
type exitStatus int

func (s exitStatus) Error() string { return fmt.Sprintf("exit status %d", int(s)) }

func exitCode(err error, errOut io.Writer) int {
	if status, ok := errors.AsType[exitStatus](err); ok {
		return int(status)
	}
	if stop, ok := errors.AsType[interrupt](err); ok {
		return stop.exitCode()
	}
	switch {
	case err == nil:
		return 0
	case errors.Is(err, campaign.ErrFailed):
		return 1
	case errors.Is(err, campaign.ErrRefused):
		return 2
	}
	text := diag.From(err, diag.Place{}).Render()
	if strings.HasPrefix(text, string(diag.Error)) {
		text = "runhpc: " + text
	}
	_, _ = io.WriteString(errOut, textfile.Redact(text))
	return 2
}
