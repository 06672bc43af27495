package harness

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/runhpc/runhpc/benchspec"
	"github.com/runhpc/runhpc/harness/launch"
	"github.com/runhpc/runhpc/harness/plan"
	"github.com/runhpc/runhpc/harness/verify"
	"github.com/runhpc/runhpc/internal/workdir"
)

// A runFolder is where a job's iterations run.
type runFolder struct {
	*workdir.Folder
	job      *plan.Job
	contents []content
	// found is how the first iteration found each of contents. It is nil until then.
	found []stamp
}

// A content is a file that a run folder must hold: the executable, or an input.
type content struct {
	name   string
	stamp  stamp
	put    func(*workdir.Folder) error
	digest func() (string, error)
}

// A stamp tells cheaply that a file has changed. A copy takes its source's
// date, so a write shows even if it comes in the same tick of the clock.
type stamp struct {
	size     int64
	modified time.Time
}

func stampOf(info fs.FileInfo) stamp {
	if info.ModTime().IsZero() {
		return stamp{info.Size(), time.Unix(1e9, 0)}
	}
	return stamp{info.Size(), info.ModTime()}
}

func (s stamp) equal(other stamp) bool {
	return s.size == other.size && s.modified.Equal(other.modified)
}

func (r *Run) contentsOf(job *plan.Job) ([]content, error) {
	exe := r.executables[job.Build]
	var contents []content
	if job.Build.Installed == nil {
		info, err := exe.File.Stat()
		if err != nil {
			return nil, err
		}
		name := filepath.Base(job.Build.Exe)
		contents = append(contents, content{
			name: name, stamp: stampOf(info),
			put:    func(folder *workdir.Folder) error { return folder.Put(name, exe.File) },
			digest: func() (string, error) { return exe.ExeHash, nil },
		})
	}
	files, err := filesOf(job, exe.Folder)
	if err != nil {
		return nil, err
	}
	for _, file := range files {
		info, err := fs.Stat(file.FS, file.Path)
		if err != nil {
			return nil, err
		}
		contents = append(contents, content{
			name: file.Name, stamp: stampOf(info),
			put:    func(folder *workdir.Folder) error { return folder.Copy(file.Name, file.Open) },
			digest: func() (string, error) { return r.digests.Of(file) },
		})
	}
	return contents, nil
}

// filesOf lists the inputs, the saved build files, and any expected output that has no path of its own.
func filesOf(job *plan.Job, buildFolder string) ([]benchspec.File, error) {
	files, err := job.Spec.Inputs(job.Size)
	if err != nil {
		return nil, err
	}
	for _, pattern := range job.Build.SaveFiles {
		if buildFolder == "" {
			break
		}
		// A malformed pattern matches nothing.
		built := os.DirFS(buildFolder)
		names, _ := fs.Glob(built, pattern)
		for _, name := range names {
			if info, err := fs.Stat(built, name); err == nil && info.Mode().IsRegular() && name[0] != '.' {
				files = append(files, benchspec.File{Name: name, FS: built, Path: name, OnDisk: filepath.Join(buildFolder, name)})
			}
		}
	}
	for _, comparison := range job.Workload.Compare {
		if expected, err := job.Spec.Expected(job.Size, comparedFile(job, comparison.File)); err == nil && expected.OnDisk == "" {
			expected.Name = comparedFile(job, comparison.File) + expectedSuffix
			files = append(files, expected)
		}
	}
	return files, nil
}

// fill leaves in the folder just its contents, copying only those that aren't there already.
func (f *runFolder) fill(byChecksum bool) error {
	keep := map[string]bool{}
	if f.Reused && !f.job.DeleteWork {
		keep[launchFile], keep[compareFile] = true, true
		for _, c := range f.contents {
			keep[c.name] = f.holds(c, byChecksum)
		}
	}
	if f.Reused {
		if err := f.Empty(func(name string) bool { return keep[name] }); err != nil {
			return err
		}
	}
	for _, c := range f.contents {
		if !keep[c.name] {
			if err := f.restore(c); err != nil {
				return err
			}
		}
	}
	return nil
}

func (f *runFolder) holds(c content, byChecksum bool) bool {
	if !f.stampOf(c.name).equal(c.stamp) {
		return false
	}
	if !byChecksum {
		return true
	}
	want, err := c.digest()
	if err != nil {
		return false
	}
	got, err := workdir.DigestFile(func() (fs.File, error) { return os.Open(f.File(c.name)) })
	return err == nil && got == want
}

func (f *runFolder) stampOf(name string) stamp {
	info, err := os.Lstat(f.File(name))
	if err != nil {
		return stamp{size: -1}
	}
	return stampOf(info)
}

func (f *runFolder) restore(c content) error {
	if err := c.put(f.Folder); err != nil {
		return err
	}
	return os.Chtimes(f.File(c.name), time.Time{}, c.stamp.modified)
}

// reset removes every output that is checked, so that an earlier iteration's
// can't pass for the next one's, and restores the inputs that one changed.
func (f *runFolder) reset() error {
	first := f.found == nil
	if first {
		for _, c := range f.contents {
			f.found = append(f.found, f.stampOf(c.name))
		}
	}
	w, invocation := f.job.Workload, launch.For(f.job, f.Path, plan.Late{})
	outputs := map[string]bool{w.Stdout: true, w.Stderr: true, invocation.Stdout: true, invocation.Stderr: true}
	for _, name := range verify.Outputs(w.Checks, w.Stdout) {
		outputs[name] = true
	}
	var err error
	for name := range outputs {
		err = errors.Join(err, f.Remove(name))
		if dir := filepath.Dir(name); first && dir != "." {
			err = errors.Join(err, os.MkdirAll(f.File(dir), 0o777))
		}
	}
	for i, c := range f.contents {
		if !f.stampOf(c.name).equal(f.found[i]) {
			err = errors.Join(err, f.restore(c))
			f.found[i] = f.stampOf(c.name)
		}
	}
	return err
}

// lostHookWork reports whether an iteration changed an input that the set-up hook had changed before it.
func (f *runFolder) lostHookWork() bool {
	for i, found := range f.found {
		c := f.contents[i]
		if f.job.PostSetup.Command != "" && !found.equal(c.stamp) && !found.equal(f.stampOf(c.name)) {
			return true
		}
	}
	return false
}
