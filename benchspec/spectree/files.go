package spectree

import (
	"bytes"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/runhpc/runhpc/benchspec"
)

// ownMarker is the file by which runhpc knows the working folders that it made.
// Reading those would only echo an earlier import.
const ownMarker = ".runhpc"

func subfolders(parent string) []string {
	entries, _ := os.ReadDir(parent) // A folder that can't be listed has none to offer.
	var dirs []string
	for _, entry := range entries {
		dir := filepath.Join(parent, entry.Name())
		if info, err := os.Stat(dir); err == nil && info.IsDir() {
			dirs = append(dirs, dir)
		}
	}
	return dirs
}

// generated lists the folders of SPEC's tool that hold a file, in parent or under an expid there.
func generated(parent, file string) []string {
	var found []string
	for _, dir := range subfolders(parent) {
		candidates := []string{dir}
		if !exists(filepath.Join(dir, file)) && !exists(filepath.Join(dir, ownMarker)) {
			candidates = subfolders(dir)
		}
		for _, candidate := range candidates {
			if exists(filepath.Join(candidate, file)) && !exists(filepath.Join(candidate, ownMarker)) {
				found = append(found, candidate)
			}
		}
	}
	return found
}

// filesIn names the files in dir and below, relative to it.
func filesIn(dir string) ([]string, error) {
	var names []string
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			names = append(names, name)
		}
		return err
	})
	return names, err
}

// sameContent is false for a file that can't be read. Inputs can be large, so it streams.
func sameContent(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	if errA != nil || errB != nil || !infoA.Mode().IsRegular() || !infoB.Mode().IsRegular() || infoA.Size() != infoB.Size() {
		return false
	}
	if os.SameFile(infoA, infoB) {
		return true
	}
	fileA, err := os.Open(a)
	if err != nil {
		return false
	}
	defer fileA.Close()
	fileB, err := os.Open(b)
	if err != nil {
		return false
	}
	defer fileB.Close()
	return sameBytes(fileA, fileB, infoA.Size())
}

func sameBytes(a, b io.Reader, size int64) bool {
	const blockSize = 64 << 10
	blockA, blockB := make([]byte, min(size, blockSize)), make([]byte, min(size, blockSize))
	for ; size > 0; size -= blockSize {
		n := min(size, blockSize)
		_, errA := io.ReadFull(a, blockA[:n])
		_, errB := io.ReadFull(b, blockB[:n])
		if errA != nil || errB != nil || !bytes.Equal(blockA[:n], blockB[:n]) {
			return false
		}
	}
	return true
}

// someNames keeps a message short when a whole folder of files is meant.
func someNames(files benchspec.FileMap) string {
	const most = 3
	names := slices.Sorted(maps.Keys(files))
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
	}
	return strings.Join(names, ", ")
}
