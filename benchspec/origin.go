package benchspec

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/runhpc/runhpc/internal/ordered"
)

// An Origin says where a program comes from that has no sources of ours. The
// first of Source, Path and Spack that yields it is used. A config can name another.
type Origin struct {
	// Source is a folder with a Makefile or a CMakeLists.txt.
	Source string `toml:"source"`
	// Path is a name on PATH or, with a slash in it, a program or a folder that holds it.
	Path string `toml:"path"`
	// Spack is the spec of an installed package.
	Spack string `toml:"spack"`
	// Files are the other names that the program may have, below a folder or in a build.
	Files []string `toml:"files"`
	// Build is the tool that builds Source. Without it, CMake is used where there is a CMakeLists.txt.
	Build     BuildTool `toml:"build"`
	Target    string    `toml:"target"`
	BuildArgs []string  `toml:"build_args"`
}

// A BuildTool builds a folder of the user's.
type BuildTool string

// The tools.
const (
	Make  BuildTool = "make"
	CMake BuildTool = "cmake"
)

// maxProjectFiles catches a source folder that is really a home or a scratch folder.
const maxProjectFiles = 200_000

// Abs follows a path from the manifest.
func (b *Benchmark) Abs(name string) string { return b.home.sub(name).path }

// ProgramFiles lists where the program may lie below a folder, likeliest first.
func (b *Benchmark) ProgramFiles() []string {
	return ordered.Unique(slices.Concat([]string{b.Exe, "bin/" + b.Exe}, b.Origin.Files))
}

// ProjectFiles lists a folder that has its own build files, but for the folders
// of without and what a build by hand has left, which make would take for up to date.
// It lists the subfolders too, since some hold no file.
func ProjectFiles(dir string, products, without []string) (list []File, folders []string, err error) {
	root, files, seen := folder{path: dir}, fileSet{}, 0
	err = files.addFolder(root, func(name string) bool {
		entry, base := root.sub(name), path.Base(name)
		info, err := entry.stat()
		switch seen++; {
		case seen > maxProjectFiles, errors.Is(err, fs.ErrNotExist):
			return true
		case err != nil:
			return false
		case info.IsDir():
			_, err := entry.sub("CMakeCache.txt").stat()
			isBuildTree := err == nil
			if isBuildTree || slices.Contains([]string{".git", ".hg", ".svn", "CMakeFiles"}, base) || slices.Contains(without, entry.path) {
				return true
			}
			folders = append(folders, name)
			return false
		}
		isProgram := info.Mode()&0o111 != 0 && slices.Contains(products, base)
		return !info.Mode().IsRegular() || isProgram || base == "CMakeCache.txt" || isObject(name)
	})
	if seen > maxProjectFiles {
		return nil, nil, fmt.Errorf("%s holds more than the limit of %d files", dir, maxProjectFiles)
	}
	return files.sorted(), folders, err
}

// isObject leaves out .mod, which is also the ending of many a source.
func isObject(name string) bool {
	return slices.Contains([]string{".o", ".lo", ".smod"}, path.Ext(name))
}

// fillOrigin lets manifests with different programs extend one file.
func (b *Benchmark) fillOrigin() {
	if b.Origin != nil {
		filled := *b.Origin
		filled.Path = strings.ReplaceAll(filled.Path, "{exe}", b.Exe)
		filled.Target = strings.ReplaceAll(filled.Target, "{exe}", b.Exe)
		b.Origin = &filled
	}
}

func (v *validator) origin() {
	o := v.Origin
	ours := len(v.Sources) + len(v.SourceDirs) + len(v.SourceFiles) + len(v.SrcAlts) + len(v.Needs) + len(v.Preprocessor) + len(v.Probe)
	if ours > 0 {
		v.fail(key{"origin"}, "a benchmark with an origin is not compiled from a list of sources").Hint =
			"remove either [origin], or sources, source_dirs, source_files, srcalt, needs, preprocessor and probe"
	}
	if o.Build != "" && o.Build != Make && o.Build != CMake {
		v.fail(key{"origin", "build"}, `build must be "make" or "cmake", not %q`, o.Build)
	}
	if strings.HasPrefix(o.Spack, "-") {
		v.fail(key{"origin", "spack"}, "a Spack spec starts with a package's name or a /hash")
	}
	for i, file := range o.Files {
		if !filepath.IsLocal(file) {
			v.fail(key{"origin", "files", strconv.Itoa(i)}, "%q is not a file inside a folder", file).Hint = "give a relative name without .."
		}
	}
}

// optional keeps a score from being the mean of whichever members happen to be there.
func (v *validator) optional() {
	for size, w := range v.Workloads {
		if v.Optional && w.RefTime > 0 {
			v.fail(key{"workload", size, "reftime"}, "an optional benchmark can't have a reftime: a score needs all its members")
		}
	}
}
