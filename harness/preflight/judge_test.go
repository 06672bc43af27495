package preflight

import (
	"fmt"
	"strings"
	"testing"

	"github.com/runhpc/runhpc/harness/plan"
)

func TestPlacement(t *testing.T) {
	// Each rank is HOST:MASK, on hosts of 4 CPUs.
	for _, c := range []struct {
		ranks          string
		threads, nodes int
		verdict        Verdict
		says           string
	}{
		{"a:3 a:c b:3 b:c", 2, 2, Passed, ""},
		{"a:3 a:3 a:c a:c", 1, 0, Passed, ""},
		{"a:f a:f a:f", 2, 0, Passed, "4 CPUs for 6 threads"},
		{"a:1 a:e", 1, 0, Passed, "unequal room"},
		{"a:1 a:2 b:1", 1, 2, Passed, "unevenly"},
		{"a:1 a:2 a:4 b:1", 1, 2, Misplaced, "3 on a, but 1 on b"},
		{"a:1 a:2", 1, 2, Misplaced, "only 1 of the job's 2 nodes"},
		{"a:1 a:2 b:1 b:1", 1, 2, Misplaced, "on b, 2 threads are crowded onto 1"},
		{"a:1 a:2", 2, 0, Misplaced, "crowded"},
		{"a:7 a:e", 2, 0, Misplaced, "rank 0 (0-2) overlap those of rank 1 (1-3)"},
	} {
		var printed strings.Builder
		ranks := strings.Fields(c.ranks)
		for i, rank := range ranks {
			host, mask, _ := strings.Cut(rank, ":")
			fmt.Fprintf(&printed, "0: runhpc-preflight|%d|%d|%d|4|1|1|0|%s|||%s|\n", i, len(ranks), c.threads, host, mask)
		}
		job := &plan.Job{Ranks: len(ranks), Build: &plan.Build{Model: "OMP", Compilers: make([]plan.Tool, 1)}}
		trial := Trial{Job: job, Threads: c.threads, Verdict: Passed, Ranks: parseRanks(printed.String())}
		trial.judge(c.nodes)
		if said := fmt.Sprint(trial.Problems); trial.Verdict != c.verdict || !strings.Contains(said, c.says) || c.says == "" && len(trial.Problems) > 0 {
			t.Errorf("%s: %s, %s; want %s, %s", c.ranks, trial.Verdict, said, c.verdict, c.says)
		}
	}
}

func FuzzParseRanks(f *testing.F) {
	f.Add("runhpc-preflight|0|1|1|4|1|1|0|a|n1|0,1|0f|\nrunhpc-preflight|1|")
	f.Fuzz(func(_ *testing.T, printed string) { (&Trial{Ranks: parseRanks(printed)}).Summary() })
}
