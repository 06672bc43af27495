package main

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/runhpc/runhpc/internal/diag"
)

// help is cobra's, without the "[=true|false]" that it puts after every switch.
func help(cmd *cobra.Command, _ []string) {
	const switchValues = "[=true|false]"
	usage := strings.ReplaceAll(cmd.UsageString(), switchValues, strings.Repeat(" ", len(switchValues)))
	_, _ = fmt.Fprintf(cmd.OutOrStdout(), "%s\n\n%s", cmp.Or(cmd.Long, cmd.Short), usage)
}

// suggestCommand is for a refused run whose first word may be a misspelt command.
func suggestCommand(root *cobra.Command, word string) {
	var names []string
	for _, cmd := range root.Commands() {
		names = append(names, cmd.Name())
	}
	if nearest := diag.Nearest(word, names); nearest != "" && !strings.HasPrefix(word, "-") {
		root.PrintErrf("Did you mean `runhpc %s`?\n", nearest)
	}
}
