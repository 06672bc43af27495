package workdir

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// A Candidate is a folder that a cleaning action came upon.
type Candidate struct {
	Path string
	// Kept says why it stays, or is "" if it goes.
	Kept string
}

// Clean removes the folders in parent whose owner matches. With dryRun it only lists them.
func (l Locker) Clean(parent string, matches func(Owner) bool, dryRun bool) ([]Candidate, error) {
	entries, err := os.ReadDir(parent)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var candidates []Candidate
	for _, entry := range entries {
		path := filepath.Join(parent, entry.Name())
		owner, ours := ownerOf(path)
		// Any other name is an expid's level, or the like.
		isWorkFolder := strings.HasPrefix(entry.Name(), "build_") || strings.HasPrefix(entry.Name(), "run_")
		if !entry.IsDir() || ours && !matches(owner) || !ours && !isWorkFolder {
			continue
		}
		kept := "runhpc did not make it"
		if ours {
			if kept, err = l.remove(path, dryRun); err != nil {
				return candidates, err
			}
		}
		candidates = append(candidates, Candidate{Path: path, Kept: kept})
	}
	return candidates, nil
}

func (l Locker) remove(path string, dryRun bool) (kept string, err error) {
	unlock, err := l.Try(filepath.Join(path, markerFile))
	if unlock == nil {
		return "a run is using it", err
	}
	if has(path, failedFile) {
		kept = "an iteration failed in it"
	}
	if kept != "" || dryRun {
		unlock()
		return kept, nil
	}
	return "", (&Folder{Path: path, unlock: unlock}).Discard()
}
