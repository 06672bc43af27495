package benchspec

import (
	"errors"
	"io/fs"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/runhpc/runhpc/internal/diag"
)

func (b *Benchmark) workload(size string) (Workload, error) {
	if err := b.usable(); err != nil {
		return Workload{}, err
	}
	w, ok := b.Workloads[size]
	if !ok {
		return w, diag.Errorf(b.At, "%s has no workload %q", b.Name, size).
			WithHint("it has %s", listSome(slices.Sorted(maps.Keys(b.Workloads))))
	}
	return w, nil
}

// Inputs lists, by name, the files that a workload finds in its run folder. An error is a [diag.Diagnostic].
func (b *Benchmark) Inputs(size string) ([]File, error) {
	w, err := b.workload(size)
	if err != nil {
		return nil, err
	}
	dirs := w.InputDirs
	if dirs == nil && w.InputFiles == nil {
		for _, dir := range []string{"data/all/input", "data/" + size + "/input"} {
			if _, err := b.home.sub(dir).stat(); !errors.Is(err, fs.ErrNotExist) {
				dirs = append(dirs, dir)
			}
		}
	}
	inputs := fileSet{}
	for _, dir := range dirs {
		if err := inputs.addFolder(b.home.sub(dir), nil); err != nil {
			return nil, diag.Errorf(b.Place("workload", size, "input_dirs"), "can't read the inputs of %s: %v", b.Name, err)
		}
	}
	if err := inputs.addMap(b.home, w.InputFiles); err != nil {
		return nil, diag.Errorf(b.Place("workload", size, "input_files"), "can't read the inputs of %s: %v", b.Name, err)
	}
	if _, found := inputs[path.Clean(w.Stdin)]; w.Stdin != "" && !found {
		return nil, diag.Errorf(b.Place("workload", size, "stdin"), "%s is not among the inputs of %s", w.Stdin, b.Name).
			WithHint("put it in %s", b.home.sub("data/"+size+"/input"))
	}
	return inputs.sorted(), nil
}

// Expected finds the file that an output of a workload is compared with. An error is a [diag.Diagnostic].
func (b *Benchmark) Expected(size, name string) (File, error) {
	w, err := b.workload(size)
	if err != nil {
		return File{}, err
	}
	if name == "" {
		name = w.Stdout
	}
	dirs := w.OutputDirs
	if len(dirs) == 0 {
		dirs = []string{"data/all/output", "data/" + size + "/output"}
	}
	at := func() diag.Place {
		i := slices.IndexFunc(w.Compare, func(c Comparison) bool { return c.File == name })
		return b.Place("workload", size, "compare", strconv.Itoa(i), "file")
	}
	if !filepath.IsLocal(name) {
		return File{}, diag.Errorf(at(), "%q is not a file inside the run folder", name)
	}
	for _, dir := range slices.Backward(dirs) {
		file, err := b.home.sub(dir).sub(name).file(name)
		if err == nil {
			return file, nil
		}
		if !errors.Is(err, fs.ErrNotExist) {
			return File{}, diag.Errorf(at(), "can't read an expected output of %s: %v", b.Name, err)
		}
	}
	return File{}, diag.Errorf(at(), "%s has no expected output %s for its %s workload", b.Name, name, size).
		WithHint("save the output of a correct run as %s", b.home.sub(dirs[len(dirs)-1]).sub(name))
}
