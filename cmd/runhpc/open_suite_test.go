package main

import (
	"os/exec"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/runhpc/runhpc/internal/testenv"
)

// TestOpenSuite runs a slice of scripts/open-suite-matrix, which builds and validates the suite through runhpc.
func TestOpenSuite(t *testing.T) {
	t.Parallel()
	testenv.Need(t, "bash", "make", "mpicc", "mpicxx", "mpif90", "gfortran", "mpirun")
	tests := []struct {
		name, part, faults string
		cases              int
	}{
		{name: "each parallel model validates", part: "slice", cases: 4},
		// The faults that are not picked must still match the sources.
		{name: "dropped messages fail validation", part: "faults", faults: "open_swap|open_max|open_sum_counts|to_device", cases: 5},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			t.Parallel()
			home := t.TempDir()
			script := filepath.Join(testenv.Root(), "scripts", "open-suite-matrix")
			cmd := exec.CommandContext(t.Context(), filepath.Join(testdata(), "bin", "loopback"), script, test.part)
			cmd.Env = append(testEnviron(home), "TMPDIR="+home, "RUNHPC=runhpc", "ONLY="+test.faults)
			output, err := cmd.CombinedOutput()
			passed := len(regexp.MustCompile(`(?m)^ok `).FindAll(output, -1))
			if err != nil || passed != test.cases {
				t.Errorf("%d of %d cases passed (%v):\n%s", passed, test.cases, err, output)
			}
		})
	}
}
