package benchspec

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
)

// A folder is on disk, where its path is absolute, or embedded.
type folder struct {
	embedded fs.FS
	path     string
}

// sub follows a path from a manifest, which may be absolute or lead upwards.
func (f folder) sub(name string) folder {
	if path.IsAbs(name) {
		return folder{path: path.Clean(name)}
	}
	return folder{f.embedded, path.Join(f.path, name)}
}

func (f folder) String() string {
	if f.embedded != nil {
		return "builtin/" + f.path
	}
	return f.path
}

func (f folder) stat() (fs.FileInfo, error) {
	if f.embedded != nil {
		return fs.Stat(f.embedded, f.path)
	}
	return os.Stat(f.path)
}

func (f folder) entries() ([]fs.DirEntry, error) {
	if f.embedded != nil {
		return fs.ReadDir(f.embedded, f.path)
	}
	return os.ReadDir(f.path)
}

// asFile takes the path for a file's, and gives it a name in a working folder.
func (f folder) asFile(name string) File {
	if f.embedded != nil {
		return File{Name: name, FS: f.embedded, Path: f.path}
	}
	return File{Name: name, FS: os.DirFS(path.Dir(f.path)), Path: path.Base(f.path), OnDisk: f.path}
}

// file is [folder.asFile] for a path that may hold nothing.
func (f folder) file(name string) (File, error) {
	info, err := f.stat()
	if err == nil && !info.Mode().IsRegular() {
		err = fmt.Errorf("%s is not a plain file", f)
	}
	return f.asFile(path.Clean(name)), err
}

// A fileSet holds files by name. What is added later replaces what was there.
type fileSet map[string]File

// addFolder adds all that is in a folder and below it, following links, but for the names that skip picks.
func (s fileSet) addFolder(dir folder, skip func(name string) bool) error {
	return s.walk(dir, "", skip, nil)
}

func (s fileSet) walk(dir folder, prefix string, skip func(string) bool, above []fs.FileInfo) error {
	info, err := dir.stat()
	switch {
	case err != nil:
		return err
	case info.Mode().IsRegular() && prefix != "":
		s[prefix] = dir.asFile(prefix)
		return nil
	case !info.IsDir():
		return fmt.Errorf("%s is not a folder", dir)
	case slices.ContainsFunc(above, func(ancestor fs.FileInfo) bool { return os.SameFile(ancestor, info) }):
		return nil // A link to a folder that is already being listed.
	}
	entries, err := dir.entries()
	for _, entry := range entries {
		switch name := path.Join(prefix, entry.Name()); {
		case skip != nil && skip(name):
		case entry.Type().IsRegular():
			s[name] = dir.sub(entry.Name()).asFile(name)
		default:
			err = errors.Join(err, s.walk(dir.sub(entry.Name()), name, skip, append(above, info)))
		}
	}
	return err
}

func (s fileSet) addMap(home folder, files FileMap) error {
	for _, name := range slices.Sorted(maps.Keys(files)) {
		file, err := home.sub(files[name]).file(name)
		if err != nil {
			return err
		}
		s[file.Name] = file
	}
	return nil
}

func (s fileSet) names() []string { return slices.Sorted(maps.Keys(s)) }

func (s fileSet) sorted() []File {
	files := make([]File, 0, len(s))
	for _, name := range s.names() {
		files = append(files, s[name])
	}
	return files
}
