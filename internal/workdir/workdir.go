// Package workdir hands out the numbered folders and result numbers of an
// output root, so that concurrent runs never share one. It reuses or removes
// only folders that bear runhpc's marker, and never one that holds a failure.
package workdir

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

const (
	// markerFile says whose a folder is. Its lock says that the folder is in use.
	markerFile = ".runhpc"
	// busyFile outlives a killed run, whose processes may still write in the folder.
	busyFile   = ".runhpc-busy"
	failedFile = ".runhpc-failed"
)

// An Owner is whom and what a folder was made for.
type Owner struct {
	User  string `json:"user"`
	Label string `json:"label"`
	Tune  string `json:"tune"`
}

// A Request asks for a folder named Stem.NNNN in Parent.
type Request struct {
	Parent, Stem string
	Owner        Owner
	// Fresh rules out reuse.
	Fresh bool
}

// A Folder is held by this process until it is released.
type Folder struct {
	Path string
	// Reused is set if the folder holds an earlier run's files.
	Reused bool
	unlock func()
}

// Claim takes the first free folder, or makes one.
func (l Locker) Claim(ctx context.Context, r Request) (*Folder, error) {
	if err := os.MkdirAll(r.Parent, 0o777); err != nil {
		return nil, err
	}
	for n := 0; ; n++ {
		path := filepath.Join(r.Parent, fmt.Sprintf("%s.%04d", r.Stem, n))
		var folder *Folder
		err := os.Mkdir(path, 0o777)
		switch {
		case err == nil:
			folder, err = l.mark(ctx, path, r.Owner)
		case errors.Is(err, fs.ErrExist) && r.Fresh:
			continue
		case errors.Is(err, fs.ErrExist):
			folder, err = l.reuse(path, r.Owner)
		}
		if folder != nil || err != nil {
			return folder, err
		}
	}
}

// mark locks before it writes, so no other run can take the new folder for a free one.
func (l Locker) mark(ctx context.Context, path string, owner Owner) (*Folder, error) {
	marker := filepath.Join(path, markerFile)
	unlock, err := l.Wait(ctx, marker, nil)
	if err != nil {
		return nil, err
	}
	text, err := json.Marshal(owner)
	if err == nil {
		err = errors.Join(markBusy(path), os.WriteFile(marker, text, 0o666), addToList(path, owner))
	}
	if err != nil {
		unlock()
		return nil, err
	}
	return &Folder{Path: path, unlock: unlock}, nil
}

func markBusy(path string) error { return os.WriteFile(filepath.Join(path, busyFile), nil, 0o666) }

func (l Locker) reuse(path string, owner Owner) (*Folder, error) {
	if found, ours := ownerOf(path); !ours || found != owner {
		return nil, nil
	}
	unlock, err := l.Try(filepath.Join(path, markerFile))
	if errors.Is(err, fs.ErrPermission) || errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if unlock == nil {
		return nil, err
	}
	// Another run may have discarded the folder before we had the lock.
	if found, ours := ownerOf(path); !ours || found != owner || has(path, busyFile) || has(path, failedFile) {
		unlock()
		return nil, nil
	}
	if err := markBusy(path); err != nil {
		unlock()
		return nil, err
	}
	return &Folder{Path: path, Reused: true, unlock: unlock}, nil
}

func ownerOf(path string) (owner Owner, ours bool) {
	text, err := os.ReadFile(filepath.Join(path, markerFile))
	return owner, err == nil && json.Unmarshal(text, &owner) == nil
}

func has(dir, name string) bool {
	_, err := os.Lstat(filepath.Join(dir, name))
	return err == nil
}

// Name is the folder's own name, such as run_base_ref_none.0000.
func (f *Folder) Name() string { return filepath.Base(f.Path) }

// File gives the path of a file in the folder.
func (f *Folder) File(name string) string { return filepath.Join(f.Path, name) }

// MarkFailed keeps the folder from ever being reused or cleaned.
func (f *Folder) MarkFailed() error { return os.WriteFile(f.File(failedFile), nil, 0o666) }

// Release frees the folder for other runs.
func (f *Folder) Release() {
	// If this fails, the folder is merely never reused.
	_ = os.Remove(f.File(busyFile))
	f.unlock()
}

// Discard removes the folder and releases it. It moves it aside first, so that no other run
// can claim what is half gone, and since NFS won't remove a folder that has an open lock.
func (f *Folder) Discard() error {
	aside := f.Path + ".gone-" + rand.Text()
	err := errors.Join(dropFromList(f.Path), os.Rename(f.Path, aside))
	if f.unlock(); err != nil {
		return err
	}
	if os.RemoveAll(aside) == nil {
		return nil
	}
	// A benchmark may leave a read-only folder.
	_ = filepath.WalkDir(aside, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			makeWritable(path)
		}
		return nil
	})
	return os.RemoveAll(aside)
}

// makeWritable lets us empty a folder of ours. If it fails, the removal says why.
func makeWritable(dir string) {
	if info, err := os.Lstat(dir); err == nil && info.Mode()&0o700 != 0o700 {
		_ = os.Chmod(dir, info.Mode()|0o700)
	}
}

// Empty removes all but the files whose names keep accepts.
func (f *Folder) Empty(keep func(name string) bool) error {
	_, err := f.emptyBelow("", keep)
	return err
}

func (f *Folder) emptyBelow(dir string, keep func(name string) bool) (kept bool, err error) {
	entries, err := os.ReadDir(f.File(dir))
	if err != nil {
		return false, err
	}
	for _, entry := range entries {
		name := filepath.Join(dir, entry.Name())
		keeping := strings.HasPrefix(name, markerFile) || entry.Type().IsRegular() && keep(name)
		if entry.IsDir() {
			makeWritable(f.File(name))
			if keeping, err = f.emptyBelow(name, keep); err != nil {
				return false, err
			}
		}
		if keeping {
			kept = true
		} else if err := os.Remove(f.File(name)); err != nil {
			return false, err
		}
	}
	return kept, nil
}
