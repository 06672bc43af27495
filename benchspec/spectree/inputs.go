package spectree

import (
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/runhpc/runhpc/benchspec"
	"github.com/runhpc/runhpc/internal/diag"
	"github.com/runhpc/runhpc/internal/textfile"
)

// inputs traces the files of the run folders to their originals, which may be another benchmark's.
func (b *benchmark) inputs(size string, runs []run) (benchspec.FileMap, error) {
	// Where a benchmark has run, what it wrote lies among its inputs.
	if fresh := slices.DeleteFunc(slices.Clone(runs), run.wasExecuted); len(fresh) > 0 {
		runs = fresh
	}
	dirs := b.inputDirs(size)
	sameFile := func(x, y string) bool { return sameContent(filepath.Join(b.dir, x), filepath.Join(b.dir, y)) }
	var first benchspec.FileMap
	for i, r := range runs {
		files, err := b.inputsOf(r, dirs)
		switch {
		case err != nil:
			return nil, err
		case i == 0:
			first = files
		case !maps.EqualFunc(first, files, sameFile):
			return nil, diag.Errorf(diag.Place{File: r.dir}, "its inputs differ from those in %s", b.relative(runs[0].dir)).
				WithHint("remove whichever folder is out of date; inputs that depend on the counts of ranks or threads can't be imported")
		}
	}
	prefix := b.relative(runs[0].dir) + "/"
	borrowed := maps.Clone(first)
	if maps.DeleteFunc(borrowed, func(_, file string) bool { return !strings.HasPrefix(file, prefix) }); len(borrowed) > 0 {
		b.warn(runs[0].dir, "%s takes %s from this run folder, because no data folder has a copy; keep the folder", b.Name, someNames(borrowed))
	}
	return first, nil
}

func (r run) wasExecuted() bool {
	return slices.ContainsFunc([]string{"speccmds.out", "spectimes.txt", r.checks[0].File}, func(name string) bool {
		return exists(filepath.Join(r.dir, name))
	})
}

// inputDirs lists every input folder of the tree, with the workload's own first.
func (b *benchmark) inputDirs(size string) []string {
	dirs := []string{filepath.Join(b.dir, "data", size, "input"), filepath.Join(b.dir, "data", "all", "input")}
	for _, other := range subfolders(filepath.Dir(b.dir)) {
		for _, data := range subfolders(filepath.Join(other, "data")) {
			dirs = append(dirs, filepath.Join(data, "input"))
		}
	}
	return dirs
}

func (b *benchmark) inputsOf(r run, dirs []string) (benchspec.FileMap, error) {
	if generator := filepath.Join(r.dir, "inputgen.cmd"); exists(generator) {
		text, readErr := textfile.Read(generator)
		if f, err := readCommandFile(generator, text); readErr != nil || err != nil || len(f.commands) > 0 {
			return nil, diag.Errorf(diag.Place{File: generator}, "its inputs are made by a program, which a manifest can't say")
		}
	}
	names, err := filesIn(r.dir)
	files := benchspec.FileMap{}
	for _, name := range slices.DeleteFunc(names, func(name string) bool { return r.generates(name, b.Exe) }) {
		file := filepath.Join(r.dir, name)
		if i := slices.IndexFunc(dirs, func(dir string) bool { return sameContent(file, filepath.Join(dir, name)) }); i >= 0 {
			file = filepath.Join(dirs[i], name)
		} else if r.wasExecuted() {
			return nil, diag.Errorf(diag.Place{File: file}, "this file may be an input, or an output of an earlier run").WithHint(regenerate)
		}
		files[name] = b.relative(file)
	}
	return files, err
}

// generates tells the files that SPEC's tool and the benchmark are known to leave in a run folder.
func (r run) generates(name, exe string) bool {
	record := slices.Contains([]string{"speccmds", "compare", "inputgen"}, strings.TrimSuffix(name, path.Ext(name))) &&
		slices.Contains([]string{".cmd", ".out", ".err", ".stdout"}, path.Ext(name))
	compared := slices.ContainsFunc(r.checks, func(c check) bool {
		return name == c.File || name == c.File+".cmp" || name == c.File+".mis"
	})
	return record || compared || isExecutable(name, exe) || name == r.stdout || name == r.stderr || name == "spectimes.txt"
}
