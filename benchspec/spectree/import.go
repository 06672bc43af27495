// Package spectree describes the benchmarks of a licensed SPEChpc tree as
// manifests. It reads only what SPEC's own tool generates in build and run
// folders, never the Perl that defines a benchmark. It writes nothing and runs
// nothing, and it refuses by name whatever it would have to guess.
package spectree

import (
	"errors"
	"os"
	"path/filepath"
	"strings"

	"github.com/runhpc/runhpc/benchspec"
	"github.com/runhpc/runhpc/internal/diag"
)

// A Manifest is a benchmark.toml for the caller to write.
type Manifest struct {
	Benchmark, Path, Text string
}

// regenerate is the remedy for most refusals.
const regenerate = "generate its folders with SPEC's tool, and import again"

// Import describes each of SPEC's benchmarks in the tree at top. There is an
// error for each one that is refused; the manifests of the others are good all the same.
// [Script] gives the commands that generate what is missing.
func Import(top string) ([]Manifest, diag.List) {
	benchmarks, err := benchmarksOf(top)
	if err != nil {
		return nil, diag.List{diag.From(err, diag.Place{})}
	}
	var manifests []Manifest
	var problems diag.List
	var untouched []string
	for _, b := range benchmarks {
		if len(b.builds)+len(b.runs) == 0 {
			untouched = append(untouched, b.Name)
			continue
		}
		if manifest, err := b.describe(); err != nil {
			problems.Add(b.refusal(err))
		} else {
			manifests = append(manifests, manifest)
			problems.Add(b.warnings...)
		}
	}
	if len(untouched) > 0 {
		problem := diag.Warnf(diag.Place{}, "not imported, for lack of build and run folders: %s", strings.Join(untouched, ", "))
		if len(manifests) == 0 {
			problem.Severity = diag.Error
		}
		problems.Add(problem.WithHint("generate them with SPEC's tool, and import again"))
	}
	return manifests, problems
}

// Check says why top is not the top of a SPEChpc tree.
func Check(top string) error {
	_, err := benchmarksOf(top)
	return err
}

// A benchmark is one folder of the tree, while its manifest is being filled in.
type benchmark struct {
	*benchspec.Benchmark
	top, dir string
	// builds and runs are the folders that SPEC's tool has generated.
	builds, runs []string
	warnings     diag.List
}

func benchmarksOf(top string) ([]*benchmark, error) {
	top, err := filepath.Abs(top)
	if err != nil {
		return nil, err
	}
	var found []*benchmark
	for _, dir := range subfolders(filepath.Join(top, benchspec.TreeDir)) {
		if facts, ok := benchspec.Cataloged(filepath.Base(dir)); ok {
			found = append(found, &benchmark{
				Benchmark: facts, top: top, dir: dir,
				builds: generated(filepath.Join(dir, "build"), makefileName), runs: generated(filepath.Join(dir, "run"), launchFileName),
			})
		}
	}
	if len(found) == 0 {
		return nil, diag.Errorf(diag.Place{}, "%s holds none of SPEChpc's benchmarks", filepath.Join(top, benchspec.TreeDir)).
			WithHint("name the top of an installed SPEChpc tree, or set SPEC")
	}
	return found, nil
}

func (b *benchmark) describe() (Manifest, error) {
	if err := b.readBuilds(); err != nil {
		return Manifest{}, err
	}
	if err := b.readRuns(); err != nil {
		return Manifest{}, err
	}
	text, err := encode(b.Manifest)
	if err != nil {
		return Manifest{}, err
	}
	return Manifest{b.Name, filepath.Join(b.dir, benchspec.ManifestName), text}, b.verify(text)
}

// verify reads the manifest as a run will, and finds every file that it names.
func (b *benchmark) verify(text string) error {
	written := benchspec.Parse(b.dir, text)
	_, err := written.Tree(nil)
	for size, w := range written.Workloads {
		for _, c := range w.Compare {
			if err == nil {
				_, err = written.Expected(size, c.File)
			}
		}
		if err == nil {
			_, err = written.Inputs(size)
		}
	}
	// The place and the remedy speak of a manifest that will not be written.
	if problem, ok := errors.AsType[diag.Diagnostic](err); ok {
		return errors.New(problem.Message)
	}
	return err
}

func (b *benchmark) refusal(err error) diag.Diagnostic {
	problem, ok := errors.AsType[diag.Diagnostic](err)
	if !ok {
		problem = diag.Errorf(diag.Place{File: b.dir}, "%v", err)
	}
	problem.Message = b.Name + " is not imported: " + problem.Message
	return problem
}

func (b *benchmark) warn(file, format string, args ...any) {
	b.warnings.Add(diag.Warnf(diag.Place{File: file}, format, args...))
}

// relative gives a path as the manifest writes it, so that the tree can move.
func (b *benchmark) relative(path string) string {
	if relative, err := filepath.Rel(b.dir, path); err == nil {
		return relative
	}
	return path
}

// inTree finds a path that SPEC's tool recorded, perhaps before the tree was moved.
func (b *benchmark) inTree(recorded string) (string, bool) {
	i := strings.LastIndex(recorded, "/"+benchspec.TreeDir+"/")
	if i < 0 || !filepath.IsLocal(recorded[i+1:]) {
		return "", false
	}
	return filepath.Join(b.top, recorded[i+1:]), true
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
