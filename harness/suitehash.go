package harness

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/runhpc/runhpc/benchspec"
	"github.com/runhpc/runhpc/harness/journal"
	"github.com/runhpc/runhpc/harness/plan"
	"github.com/runhpc/runhpc/internal/diag"
)

func (r *Run) hashSuites() (err error) {
	r.hashes = journal.Hashes{Executables: map[string]string{}, Suites: map[string]string{}}
	if !r.Plan.Action.Reports() {
		return nil
	}
	for _, group := range r.Plan.Groups {
		name := group.Name()
		if r.hashes.Suites[name], err = r.suiteHash(group); err != nil {
			return err
		}
		if r.Journal != nil && r.Journal.Suites[name] != "" && r.Journal.Suites[name] != r.hashes.Suites[name] {
			return Refusal{diag.List{diag.Errorf(diag.Place{}, "the sources, inputs or manifests of %s have changed since the run that is being resumed",
				group.Result.Suite.Name).WithHint("put them back, or start a new run")}}
		}
	}
	return nil
}

// suiteHash covers what makes two runs the same work: the members, their
// sources, inputs, arguments and reference times. Stored results hold it, so
// what goes in must not change.
func (r *Run) suiteHash(group *plan.Group) (string, error) {
	hash := sha256.New()
	members := slices.SortedFunc(slices.Values(group.Members), func(a, b *benchspec.Benchmark) int { return strings.Compare(a.Name, b.Name) })
	for _, member := range members {
		workload := member.Workloads[group.Result.Size]
		args, _ := json.Marshal(workload.Args)
		fmt.Fprintf(hash, "%s %v %s %q\n", member.Name, workload.RefTime, args, member.Sources)
		if !member.Installed {
			continue
		}
		// A member whose files can't be listed was not selected, or the plan would have been refused.
		tree, _ := member.Tree(nil)
		if origin := member.Origin; origin != nil && origin.Source != "" && workload.RefTime > 0 {
			// A reference time stands for these very sources. Without one, changing them is what a user compares.
			tree.Files, _, _ = r.Plan.ProjectFiles(member.Abs(origin.Source), member.ProgramFiles())
		}
		inputs, _ := member.Inputs(group.Result.Size)
		if err := r.hashFiles(hash, slices.Concat(tree.Files, inputs)); err != nil {
			return "", err
		}
	}
	return fmt.Sprintf("%x", hash.Sum(nil)), nil
}

func (r *Run) hashFiles(hash io.Writer, files []benchspec.File) error {
	for _, file := range files {
		digest, err := r.digests.Of(file)
		if err != nil {
			return err
		}
		fmt.Fprintf(hash, "%q %s\n", file.Name, digest)
	}
	return nil
}
