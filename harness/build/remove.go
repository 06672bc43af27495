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

// SweepPrefix starts the name of a folder in which a sweep keeps the executables of one of its points.
const SweepPrefix = "sweep."

// RemoveExecutables deletes the executables that runhpc built and whose names match, in dir
// and in its sweeps' folders. It lists those that it removed, or under dryRun would.
func RemoveExecutables(ctx context.Context, locker workdir.Locker, dir string, matches func(name string) bool, dryRun bool) ([]workdir.Candidate, error) {
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var candidates []workdir.Candidate
	for _, entry := range entries {
		name, path := entry.Name(), filepath.Join(dir, entry.Name())
		var found []workdir.Candidate
		switch {
		case entry.IsDir() && strings.HasPrefix(name, SweepPrefix):
			if found, err = RemoveExecutables(ctx, locker, path, matches, dryRun); err == nil && !dryRun {
				err = removeIfOnlyLocks(locker, path)
			}
		case !entry.IsDir() && !strings.HasPrefix(name, ".") && matches(name):
			found, err = removeExecutable(ctx, locker, path, dryRun)
		default:
			continue
		}
		if candidates = append(candidates, found...); err != nil {
			return candidates, err
		}
	}
	return candidates, nil
}

func removeExecutable(ctx context.Context, locker workdir.Locker, path string, dryRun bool) ([]workdir.Candidate, error) {
	if !dryRun {
		unlock, err := locker.Wait(ctx, beside(path, "lock"), nil)
		if err != nil {
			return nil, err
		}
		defer unlock()
	}
	existing, _, err := openExisting(&plan.Build{Exe: path})
	if existing == nil {
		return nil, err
	}
	_ = existing.File.Close()
	if existing.Foreign {
		return []workdir.Candidate{{Path: path, Kept: "runhpc did not build it"}}, nil
	}
	if !dryRun {
		if err := errors.Join(os.Remove(path), os.Remove(beside(path, "json"))); err != nil {
			return nil, err
		}
	}
	return []workdir.Candidate{{Path: path}}, nil
}

// removeIfOnlyLocks removes a folder that has no executable left, unless one is being built for it.
func removeIfOnlyLocks(locker workdir.Locker, dir string) error {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), ".") || !strings.HasSuffix(entry.Name(), ".lock") {
			return nil
		}
		unlock, err := locker.Try(filepath.Join(dir, entry.Name()))
		if unlock == nil {
			return err
		}
		unlock()
	}
	return os.RemoveAll(dir)
}
