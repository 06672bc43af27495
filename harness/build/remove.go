package build

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/runhpc/runhpc/harness/plan"
	"github.com/runhpc/runhpc/internal/workdir"
)

// RemoveExecutables deletes the executables in dir that runhpc built and whose
// names match. It lists those that it removed, or under dryRun would.
func RemoveExecutables(ctx context.Context, locker workdir.Locker, dir string, matches func(name string) bool, dryRun bool) ([]workdir.Candidate, error) {
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var candidates []workdir.Candidate
	for _, entry := range entries {
		if entry.IsDir() || strings.HasPrefix(entry.Name(), ".") || !matches(entry.Name()) {
			continue
		}
		candidate := workdir.Candidate{Path: filepath.Join(dir, entry.Name())}
		existing, _, err := openExisting(&plan.Build{Exe: candidate.Path})
		if existing == nil {
			return candidates, err
		}
		_ = existing.File.Close()
		if existing.Foreign {
			candidate.Kept = "runhpc did not build it"
		} else if !dryRun {
			unlock, err := locker.Wait(ctx, beside(candidate.Path, "lock"), nil)
			if err != nil {
				return candidates, err
			}
			err = errors.Join(os.Remove(candidate.Path), os.Remove(beside(candidate.Path, "json")))
			if unlock(); err != nil {
				return candidates, err
			}
		}
		candidates = append(candidates, candidate)
	}
	return candidates, nil
}
