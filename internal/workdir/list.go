package workdir

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// The list file is SPEC's index of the folders beside it. We keep it for
// users' scripts and never read it back, so it needs no lock of its own.
const (
	listFile = "list"
	listEnd  = "__END__"
	// listTag ends our lines. A list with any other line is SPEC's own, and is left alone.
	listTag = " tool=runhpc"
)

func addToList(path string, owner Owner) error {
	name := filepath.Base(path)
	kind, _, _ := strings.Cut(name, "_")
	return rewriteList(path, fmt.Sprintf("%s dir=%s label=%s lock=0 tune=%s type=%s username=%s%s",
		name, path, owner.Label, owner.Tune, kind, owner.User, listTag))
}

func dropFromList(path string) error { return rewriteList(path) }

func rewriteList(path string, entries ...string) error {
	list := filepath.Join(filepath.Dir(path), listFile)
	old, _ := os.ReadFile(list)
	for line := range strings.Lines(string(old)) {
		line = strings.TrimSuffix(line, "\n")
		switch {
		case line == listEnd || strings.HasPrefix(line, filepath.Base(path)+" "):
		case strings.HasSuffix(line, listTag):
			entries = append(entries, line)
		default:
			return nil
		}
	}
	slices.Sort(entries)
	// Renaming keeps a concurrent reader from seeing half a list.
	draft := filepath.Join(filepath.Dir(path), "."+filepath.Base(path)+".list")
	if err := os.WriteFile(draft, []byte(strings.Join(append(entries, listEnd), "\n")+"\n"), 0o666); err != nil {
		return err
	}
	return os.Rename(draft, list)
}
