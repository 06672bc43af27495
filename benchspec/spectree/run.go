package spectree

import (
	"errors"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/runhpc/runhpc/benchspec"
	"github.com/runhpc/runhpc/internal/diag"
	"github.com/runhpc/runhpc/internal/textfile"
)

// A run is one generated run folder. Its ranks and threads are 0 where they are not known.
type run struct {
	dir            string
	at             diag.Place
	ranks, threads int
	args           []string
	redirections
	checks []check
}

func readRun(dir, exe string) (run, error) {
	launchFile, compareFile := filepath.Join(dir, launchFileName), filepath.Join(dir, compareFileName)
	text, err := textfile.Read(launchFile)
	if err != nil {
		return run{}, err
	}
	r, err := readLaunch(launchFile, text, exe)
	if err != nil {
		return r, err
	}
	if text, err = textfile.Read(compareFile); err != nil {
		return r, diag.Errorf(diag.Place{File: dir}, "%v", err).WithHint(regenerate)
	}
	r.dir = dir
	r.checks, err = readChecks(compareFile, text)
	return r, err
}

func readLaunch(file, text, exe string) (run, error) {
	f, err := readCommandFile(file, text)
	if err != nil {
		return run{}, err
	}
	if len(f.commands) != 1 {
		return run{}, diag.Errorf(diag.Place{File: file}, "the workload has %d commands, and a manifest has room for one", len(f.commands))
	}
	program, err := f.commands[0].find(exe, func(base string) bool { return isExecutable(base, exe) })
	return run{
		at: f.commands[0].at, ranks: rankCount(program.launcher), threads: f.threads,
		args: program.args, redirections: program.redirections,
	}, err
}

// isExecutable matches EXE_TUNE.LABEL.
func isExecutable(name, exe string) bool {
	return strings.HasPrefix(name, exe+"_base.") || strings.HasPrefix(name, exe+"_peak.")
}

func rankCount(launcher []string) int {
	words := strings.Fields(strings.ReplaceAll(strings.Join(launcher, " "), "=", " "))
	for i, word := range words {
		if i > 0 && slices.Contains([]string{"-np", "--np", "-n", "--ntasks"}, words[i-1]) {
			count, _ := strconv.Atoi(word)
			return count
		}
	}
	return 0
}

// sizeOf reads run_TUNE_SIZE_LABEL.NNNN.
func sizeOf(dir string) string {
	if parts := strings.Split(filepath.Base(dir), "_"); len(parts) >= 4 && parts[0] == "run" {
		return parts[2]
	}
	return ""
}

// readRuns fills in a workload for each size that has a run folder which can be
// read. Others are passed over, since earlier runs may have had any launcher.
func (b *benchmark) readRuns() error {
	runs := map[string][]run{}
	unread := map[string]error{}
	for _, dir := range b.runs {
		size := sizeOf(dir)
		if size == "" {
			continue
		}
		if r, err := readRun(dir, b.Exe); err != nil {
			unread[size] = err
			b.warn(dir, "this folder is passed over: %v", err)
		} else {
			runs[size] = append(runs[size], r)
		}
	}
	for _, size := range slices.Sorted(maps.Keys(unread)) {
		if runs[size] == nil {
			return unread[size]
		}
	}
	if len(runs) == 0 {
		return diag.Errorf(diag.Place{File: b.dir}, "it has no run folder with a %s", launchFileName).WithHint(regenerate)
	}
	if runs["ref"] == nil {
		b.warn(b.dir, "%s is imported without its ref workload, which has no run folder", b.Name)
	}
	workloads := map[string]benchspec.Workload{}
	for _, size := range slices.Sorted(maps.Keys(runs)) {
		w, err := b.workload(size, runs[size])
		if err != nil {
			return err
		}
		workloads[size] = w
	}
	b.Workloads = workloads
	return nil
}

func (b *benchmark) workload(size string, runs []run) (w benchspec.Workload, err error) {
	first := runs[0]
	sameComparison := func(x, y check) bool { return x.Comparison == y.Comparison }
	for _, r := range runs[1:] {
		if r.redirections != first.redirections || !slices.EqualFunc(r.checks, first.checks, sameComparison) {
			return w, diag.Errorf(diag.Place{File: r.dir}, "its files or tolerances differ from those in %s", b.relative(first.dir)).
				WithHint("remove whichever folder is out of date")
		}
	}
	w.Stdin, w.Stdout, w.Stderr = first.stdin, first.stdout, first.stderr
	for _, c := range first.checks {
		dir, ok := b.inTree(c.expectedDir)
		if !ok {
			return w, diag.Errorf(diag.Place{File: filepath.Join(first.dir, compareFileName)}, "the expected %s is outside the tree", c.File)
		}
		w.Compare = append(w.Compare, c.Comparison)
		if w.OutputDirs = append(w.OutputDirs, b.relative(dir)); !exists(filepath.Join(dir, c.File)) {
			return w, diag.Errorf(diag.Place{File: filepath.Join(dir, c.File)}, "this expected output is missing")
		}
	}
	if err := b.checkOutputDirs(w); err != nil {
		return w, err
	}
	w.OutputDirs = slices.Compact(w.OutputDirs)
	if w.Args, err = argumentTemplates(runs); err != nil {
		return w, err
	}
	if w.InputFiles, err = b.inputs(size, runs); err != nil {
		return w, err
	}
	w.RefTime, err = b.refTime(size)
	return w, err
}

// checkOutputDirs makes sure that no comparison's folder, listed in step with them, is hidden by a later one's.
func (b *benchmark) checkOutputDirs(w benchspec.Workload) error {
	for i, c := range w.Compare {
		meant := filepath.Join(b.dir, w.OutputDirs[i], c.File)
		for _, later := range w.OutputDirs[i+1:] {
			if other := filepath.Join(b.dir, later, c.File); exists(other) && !sameContent(meant, other) {
				return diag.Errorf(diag.Place{File: other}, "this file would be taken for the expected output %s", meant)
			}
		}
	}
	return nil
}

// refTime is the last word of data/SIZE/reftime. Only ref must have one.
func (b *benchmark) refTime(size string) (float64, error) {
	file := filepath.Join(b.dir, "data", size, "reftime")
	text, err := textfile.Read(file)
	if errors.Is(err, fs.ErrNotExist) && size != "ref" {
		return 0, nil
	} else if err != nil {
		return 0, err
	}
	words := strings.Fields("none " + text)
	seconds, err := strconv.ParseFloat(words[len(words)-1], 64)
	if err != nil || size == "ref" && seconds <= 0 {
		return 0, diag.Errorf(diag.Place{File: file}, "the file does not end in a reference time")
	}
	if published := b.Workloads[size].RefTime; published != 0 && published != seconds {
		b.warn(file, "the reference time of %s is %v here, but %v in published results", b.Name, seconds, published)
	}
	return seconds, nil
}
