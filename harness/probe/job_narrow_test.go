package probe

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestNarrowUnevenJob(t *testing.T) {
	whole := strings.Fields("SLURM_JOB_ID=7 SLURM_JOB_NODELIST=n[1-4] SLURM_JOB_NUM_NODES=4 SLURM_NTASKS=13 SLURM_TASKS_PER_NODE=4,3(x3)")
	part := Job{Scheduler: "slurm", ID: "7", Nodes: []string{"n1", "n2", "n3"}, NodeCount: 3}
	environ, err := Narrow(whole, part)
	if diff := cmp.Diff(part, Allocation(environ.Get)); err != nil || diff != "" {
		t.Error(err, diff)
	}
	if got := environ.Get("SLURM_TASKS_PER_NODE"); got != "4(x1),3(x2)" {
		t.Errorf("the counts are %s", got)
	}
}
