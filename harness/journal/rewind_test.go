package journal

import (
	"errors"
	"path/filepath"
	"testing"

	"github.com/runhpc/runhpc/harness/result"
)

func TestRewindTakesBackOnlyTheLastFailures(t *testing.T) {
	path := filepath.Join(t.TempDir(), "journal")
	j, err := Create(path, Header{})
	if err != nil {
		t.Fatal(err)
	}
	for i, status := range []result.Status{result.RunError, result.Success, result.RunError, result.RunError} {
		err = errors.Join(err, j.AddIteration(Key{Number: i}, result.Iteration{Status: status}))
	}
	if err := errors.Join(err, j.AddReported("g", false), j.AddComplete(), j.Close()); err != nil {
		t.Fatal(err)
	}
	for _, want := range []bool{true, false} {
		rewound, err := Rewind(path)
		left, readErr := Read(path)
		if err != nil || readErr != nil || rewound != want || len(left.Iterations) != 2 || left.Complete || len(left.Reported) > 0 {
			t.Errorf("rewound: %v, want %v; errors %v, %v; left: %+v", rewound, want, err, readErr, left)
		}
	}
}
