package campaign

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/runhpc/runhpc/cfgparse/option"
	"github.com/runhpc/runhpc/harness/campaign/published"
	"github.com/runhpc/runhpc/internal/diag"
)

// explainNoSelection refuses a run that selects nothing. For a published
// config it borrows the published selection, to list all else that is missing.
func (c *Caller) explainNoSelection(ctx context.Context, in *inputs) error {
	invoked, err := published.ParseInvocation(in.config.Invocation())
	if err != nil || len(invoked.Words) == 0 {
		in.problems.Add(diag.Errorf(diag.Place{}, "no benchmark is selected").
			WithHint("name a suite or benchmarks on the command line, such as `open`, or set runlist in the config; `runhpc list` shows them"))
		c.diagnose(in.problems)
		return ErrRefused
	}
	words := strings.Join(invoked.Words, " ")
	in.problems.Add(diag.Errorf(diag.Place{File: in.source.Name}, "no benchmark is selected").
		WithHint("the invocation comment at the top names %s, which the rest of this diagnosis assumes", words))
	in.line.Words = invoked.Words
	in.selectBenchmarks()
	c.makePlan(ctx, in, toDiagnose)
	c.diagnose(in.problems)

	asPublished, err := option.Parse(published.DefineArgs(invoked.Defines), nil)
	if err != nil {
		return err
	}
	asPublished = asPublished.Merge(in.line)
	preview := []string{"--fake"}
	if in.allocation.NodeCount == 0 {
		preview = append(preview, "--nodes", cmp.Or(in.config.Header().Text("node_compute_count"), "1"))
		if !strings.EqualFold(in.config.Header().Text("tune"), "base") {
			preview = append(preview, "--tasks-per-node", "8")
		}
	}
	previewLine, _ := option.Parse(preview, nil)
	rehearse, _ := option.Parse(nil, nil)
	rehearse.Words = []string{"reproduce", in.source.Name}
	_, _ = fmt.Fprintf(c.Err, "\nNothing was built. To try this config here, with open benchmarks and local compilers:\n    %s --rehearse\n"+
		"To see the commands of the published run (drop --fake once all of the above is in place):\n    %s\n",
		commandLine(rehearse), commandLine(previewLine.Merge(asPublished)))
	return ErrRefused
}
