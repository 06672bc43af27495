package spectree

import (
	"errors"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/runhpc/runhpc/benchspec"
	"github.com/runhpc/runhpc/internal/diag"
	"github.com/runhpc/runhpc/internal/textfile"
)

// A build is one generated build folder.
type build struct {
	recipe
	dir string
	// changed holds the sources that differ from those in the benchmark's source folder.
	changed benchspec.FileMap
}

func (b *benchmark) readBuild(dir string) (build, error) {
	file := filepath.Join(dir, makefileName)
	text, err := textfile.Read(file)
	if err != nil {
		return build{}, err
	}
	r, err := readMakefile(file, text)
	if err != nil {
		return build{}, err
	}
	var recorded bool
	if r.sourceDir, recorded = b.inTree(r.sourceDir); !recorded {
		r.sourceDir = filepath.Join(b.dir, "src")
	}
	names, err := filesIn(dir)
	changed := benchspec.FileMap{}
	for _, name := range names {
		if !r.generates(name) && !sameContent(filepath.Join(dir, name), filepath.Join(r.sourceDir, name)) {
			changed[name] = b.relative(filepath.Join(dir, name))
		}
	}
	return build{r, dir, changed}, err
}

// generates tells the files that SPEC's tool and the compilers leave in a build folder from the sources.
func (r recipe) generates(name string) bool {
	isRecord := !strings.Contains(name, "/") && (strings.HasPrefix(name, "Makefile") || path.Ext(name) == ".out" || path.Ext(name) == ".err")
	return isRecord || name == r.exe || benchspec.IsBuildProduct(name) || strings.HasPrefix(name, benchspec.AltDir+"/")
}

func (r recipe) buildsLike(other recipe) bool {
	return r.exe == other.exe && r.language == other.language && r.math == other.math && r.flags == other.flags && slices.Equal(r.sources, other.sources)
}

// readBuilds fills in all that the manifest says about compiling.
func (b *benchmark) readBuilds() error {
	var plain, patched []build
	for _, dir := range b.builds {
		switch found, err := b.readBuild(dir); {
		case err != nil:
			return err
		case len(found.srcalts) > 0:
			patched = append(patched, found)
		case len(plain) > 0 && !found.buildsLike(plain[0].recipe):
			return diag.Errorf(diag.Place{File: filepath.Join(dir, makefileName)}, "its sources or flags differ from those in %s", b.relative(plain[0].dir)).
				WithHint("they may depend on the parallel model; remove the build folders of the models that you won't run")
		default:
			plain = append(plain, found)
		}
	}
	if len(plain) == 0 {
		return diag.Errorf(diag.Place{File: b.dir}, "it has no build folder with a %s and no srcalt", makefileName).WithHint(regenerate)
	}
	// The folder with the fewest changes is the least likely to have been edited by hand.
	base := slices.MinFunc(plain, func(x, y build) int { return len(x.changed) - len(y.changed) })
	b.adopt(base)
	b.adoptAlternates(base, patched)
	return errors.Join(b.adoptDeps(base), b.adoptPreprocessor())
}

func (b *benchmark) adopt(base build) {
	b.Exe, b.Language, b.Sources, b.Math, b.Flags = base.exe, base.language, base.sources, &base.math, base.flags
	b.SourceDirs, b.SourceFiles = []string{b.relative(base.sourceDir)}, base.changed
	if len(base.changed) > 0 {
		b.warn(base.dir, "%s takes %s from this build folder, because %s has no such copy; keep the folder",
			b.Name, someNames(base.changed), b.SourceDirs[0])
	}
}

func (b *benchmark) adoptAlternates(base build, patched []build) {
	b.SrcAlts = map[string]benchspec.FileMap{}
	for _, p := range patched {
		switch {
		case len(p.srcalts) > 1:
			// The changes of one can't be told from those of another.
		case !p.buildsLike(base.recipe):
			b.warn(p.dir, "the srcalt %s of %s is not imported: it changes the list of sources or the flags", p.srcalts[0], b.Name)
		case len(p.changed) > 0:
			b.SrcAlts[p.srcalts[0]] = p.changed
		}
	}
	for _, name := range patchSets(base.sourceDir) {
		if b.SrcAlts[name] == nil {
			b.warnings.Add(diag.Warnf(diag.Place{File: b.dir}, "the srcalt %s of %s is not imported: no usable build folder has it alone", name, b.Name).WithHint(regenerate))
		}
	}
}

// patchSets names the alternate sources that SPEC's tool must apply for us.
func patchSets(sourceDir string) []string {
	var names []string
	for _, dir := range subfolders(filepath.Join(sourceDir, benchspec.AltDir)) {
		if exists(filepath.Join(dir, benchspec.PatchIndex)) {
			names = append(names, filepath.Base(dir))
		}
	}
	return names
}

func (b *benchmark) adoptDeps(base build) error {
	file := filepath.Join(base.dir, depsName)
	text, err := textfile.Read(file)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	var strangeLine int
	if b.Needs, strangeLine = readDeps(text, b.Sources); strangeLine > 0 {
		b.warnings.Add(diag.Warnf(diag.Place{File: file, Line: strangeLine}, "this rule is not understood; the order of compiling %s comes from its sources", b.Name))
	}
	return nil
}

func (b *benchmark) adoptPreprocessor() error {
	needed := slices.ContainsFunc(b.Sources, func(source string) bool {
		unit, _ := benchspec.UnitOf(source)
		return unit.Preprocess
	})
	if !needed {
		return nil
	}
	b.Preprocessor = []string{filepath.Join(b.top, "bin", "specperl"), filepath.Join(b.top, "bin", "harness", "specpp")}
	for _, program := range b.Preprocessor {
		if !exists(program) {
			return diag.Errorf(diag.Place{File: program}, "its Fortran needs this program, which is missing").WithHint("install the tree with SPEC's install.sh")
		}
	}
	return nil
}
