package main

import (
	"os"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/runhpc/runhpc/harness/campaign"
)

// newCaller describes this process to the command's work.
func newCaller(cmd *cobra.Command) (*campaign.Caller, error) {
	c := &campaign.Caller{In: cmd.InOrStdin(), Out: cmd.OutOrStdout(), Err: cmd.ErrOrStderr(), Environ: os.Environ(), Tool: version()}
	if file, ok := c.Out.(*os.File); ok && os.Getenv("TERM") != "dumb" && term.IsTerminal(int(file.Fd())) {
		const usualWidth = 80
		if c.Columns, _, _ = term.GetSize(int(file.Fd())); c.Columns < 1 {
			c.Columns = usualWidth
		}
	}
	var err error
	if c.Dir, err = os.Getwd(); err != nil {
		return nil, err
	}
	c.Executable, err = os.Executable()
	return c, err
}
