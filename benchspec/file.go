package benchspec

import "io/fs"

// A File is a source, input or expected output, on disk or embedded.
type File struct {
	// Name is where the file goes, relative to a build or run folder.
	Name string
	FS   fs.FS
	// Path is the file's name in FS.
	Path string
	// OnDisk is its absolute path, or "" if it is embedded.
	OnDisk string
}

// Open opens the file for reading.
func (f File) Open() (fs.File, error) { return f.FS.Open(f.Path) }
