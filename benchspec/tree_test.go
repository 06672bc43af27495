package benchspec

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"
)

// contents writes files as name=content.
func contents(t *testing.T, files ...File) string {
	t.Helper()
	var pairs []string
	for _, f := range files {
		data, err := fs.ReadFile(f.FS, f.Path)
		if err != nil {
			t.Fatal(err)
		}
		pairs = append(pairs, f.Name+"="+string(data))
	}
	return strings.Join(pairs, " ")
}

func TestEmbeddedSourceDirs(t *testing.T) {
	l, _ := loadManifests(t, nil)
	b, _ := l.Lookup("905.lattice")
	tree, err := b.Tree(nil)
	if got := contents(t, tree.Files...); err != nil || got != "runtime.h=header toy.c=own" {
		t.Error(got, err)
	}
	spec, _ := l.Lookup("505.lbm_t")
	_, err = spec.Tree(nil)
	wantError(t, err, "not installed")
}

func TestTree(t *testing.T) {
	root := writeFiles(t, map[string]string{
		"toy/src/toy.c": "old", "toy/src/sub/b.cpp": "b", "toy/src/toy.o": "", "toy/src/toy": "", "toy/src/Makefile": "", "toy/src/.git/x": "",
		"toy/src/src.alt/fast/toy.c": "fast", "toy/src/src.alt/fast/new.h": "new", "toy/src/src.alt/patch/srcalt.pm": "",
		"far/b.cpp": "far", "linked/l.h": "l",
	})
	for link, target := range map[string]string{"toy/src/inc": "../../linked", "linked/loop": "."} {
		if err := os.Symlink(target, filepath.Join(root, link)); err != nil {
			t.Fatal(err)
		}
	}
	manifest := toyWith(`["toy.c"]`, "['toy.c', 'sub/b.cpp', './toy.c']\nsrcalt.far = {'sub/b.cpp' = '../far/b.cpp'}")
	b := Parse(filepath.Join(root, "toy"), manifest)
	for srcalts, want := range map[string]string{
		"":         "inc/l.h=l sub/b.cpp=b toy.c=old",
		"fast far": "inc/l.h=l new.h=new sub/b.cpp=far toy.c=fast",
	} {
		tree, err := b.Tree(strings.Fields(srcalts))
		if got := contents(t, tree.Files...); err != nil || got != want {
			t.Errorf("%s: %s, %v", srcalts, got, err)
		}
		if diff := cmp.Diff([]Unit{{Source: "toy.c", Language: C}, {Source: "sub/b.cpp", Language: CXX}}, tree.Units); diff != "" {
			t.Error(diff)
		}
	}
	for srcalt, want := range map[string]string{"slow": "it has far, fast, patch", "..": "has no srcalt", "patch": "only SPEC's tool"} {
		_, err := b.Tree([]string{srcalt})
		wantError(t, err, want)
	}
	_, err := Parse(b.Dir, toyWith("toy.c", "tyo.c")).Tree(nil)
	wantError(t, err, `:5:13: toy has no source tyo.c; did you mean "toy.c"? there are sub/b.cpp, toy.c`)
}

func TestData(t *testing.T) {
	root := writeFiles(t, map[string]string{
		"toy/data/all/input/a": "all", "toy/data/all/input/d/b": "all", "toy/data/ref/input/a": "ref", "toy/data/test/input/c": "test",
		"toy/data/all/output/x": "all", "toy/data/all/output/y": "all", "toy/data/ref/output/x": "ref", "far/x": "far",
	})
	elsewhere := fmt.Sprintf("input_files = {in = '../far/x'}\noutput_dirs = [%q]\nreftime", filepath.Join(root, "far"))
	for manifest, want := range map[string]string{toyManifest: "a=ref d/b=all x=ref", toyWith("reftime", elsewhere): "in=far x=far"} {
		b := Parse(filepath.Join(root, "toy"), manifest)
		inputs, err := b.Inputs("ref")
		if err != nil {
			t.Fatal(err)
		}
		expected, err := b.Expected("ref", "x")
		if got := contents(t, append(inputs, expected)...); err != nil || got != want {
			t.Errorf("%s, %v; want %s", got, err, want)
		}
	}
	b := Parse(filepath.Join(root, "toy"), toyWith("args   ", "stdin = 'c'\nargs"))
	if y, err := b.Expected("ref", "y"); err != nil || y.OnDisk != filepath.Join(root, "toy/data/all/output/y") {
		t.Error(y, err)
	}
	_, err := b.Expected("ref", "toy.out")
	wantError(t, err, ":14:1: toy has no expected output toy.out")
	_, err = b.Inputs("ref")
	wantError(t, err, "c is not among the inputs")
	_, err = b.Inputs("test")
	wantError(t, err, "it has ref")
}

// order gives the units of sources, listed as names and texts in turn. Names ending in .inc are not compiled.
func order(namesAndTexts ...string) ([]Unit, error) {
	files := fstest.MapFS{}
	b := &Benchmark{Name: "toy", Installed: true, home: folder{files, "."}, Manifest: Manifest{Flags: Flags{All: "-I inc"}}}
	for pair := range slices.Chunk(namesAndTexts, 2) {
		files["src/"+pair[0]] = &fstest.MapFile{Data: []byte(pair[1])}
		if !strings.HasSuffix(pair[0], ".inc") {
			b.Sources = append(b.Sources, pair[0])
		}
	}
	tree, err := b.Tree(nil)
	return tree.Units, err
}

var fortranCases = []struct {
	want    string
	sources []string
}{
	{"b.f90 a.f90<b.f90", []string{"a.f90", "program p\n  USE Grid, only: x\n use mpi\n", "b.f90", "Module GRID ! cells\r\nend module grid"}},
	{"b.f90 a.f90<b.f90", []string{"a.f90", "module a; use, non_intrinsic :: & ! next\n ! gap\n  &gr&\n&id", "b.f90", "module &\n grid"}},
	{"b.f90 a.f90<b.f90", []string{"a.f90", "!$ use::b", "b.f90", "module b"}},
	{"a.f90 b.f90", []string{"a.f90", "use, intrinsic :: b\n! use b\nprint *, 'it''s ! &\n&; use b;'\nuse = b\nuseb = 1", "b.f90", "module b"}},
	{"a.f90 b.f90", []string{"a.f90", "use procedure\nuse f", "b.f90", "module procedure f\nmodule subroutine f(x)"}},
	{"m.f90 s.f90<m.f90 t.f90<s.f90", []string{"t.f90", "submodule (m : s) t", "s.f90", "submodule(m)s", "m.f90", "module m"}},
	{"b.f a.f<b.f", []string{"a.f", "      USE\nC     comment\n     &GRID", "b.f", fmt.Sprintf("%-72sSEQ00010", "      MODULE GRID")}},
	{"b.f a.f<b.f", []string{"a.f", "\tuse gr\n\t1id", "b.f", "\tmodule grid"}},
	{"a.f b.f", []string{"a.f", "c     use b\n*     use b\n      ! use b", "b.f", "      module b"}},
	{"b.f90 a.F90<b.f90", []string{"a.F90", "#include \"X.inc\"\ninclude 'mpif.h'", "inc/X.inc", "INCLUDE 'y.inc'", "inc/y.inc", "use b\ninclude 'X.inc'", "b.f90", "module b"}},
	{"b.F90 a.F90<b.F90", []string{"a.F90", "#ifdef X\nuse b\n#endif", "b.F90", "module b"}},
	{"a.F90 b.F90<a.F90", []string{"b.F90", "module b\n#if 0\n#endif\nuse a", "a.F90", "module a\n# ifdef OLD\nuse b\n# endif"}},
	{"a.F90 b.F90<a.F90", []string{"a.F90", "module a\n#if X\nuse b\n#endif", "b.F90", "module b\n#if Y\nuse a\n#endif"}},
}

func TestFortranOrder(t *testing.T) {
	for _, c := range fortranCases {
		units, err := order(c.sources...)
		var got []string
		for _, u := range units {
			got = append(got, strings.Join(append([]string{u.Source}, u.Needs...), "<"))
		}
		if err != nil || strings.Join(got, " ") != c.want {
			t.Errorf("%q: %s, %v; want %s", c.sources, got, err, c.want)
		}
	}
	_, err := order("a.f90", "module a\nuse b", "b.f90", "module b\nuse a")
	wantError(t, err, "a.f90 needs b.f90 needs a.f90")
}

func TestModulesPrecedeTheirUsers(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var sources []string
		uses := map[string][]string{}
		for _, i := range rapid.Permutation([]int{0, 1, 2, 3, 4, 5, 6}).Draw(t, "listed") {
			name, text := fmt.Sprintf("m%d.F90", i), fmt.Sprintf("module m%d\n", i)
			// Only a use of a higher module can close a cycle, and it is guarded.
			for _, used := range rapid.SliceOfN(rapid.IntRange(0, 6), 0, 4).Draw(t, "uses") {
				if used >= i {
					text += fmt.Sprintf("#ifdef X\nuse m%d\n#endif\n", used)
					continue
				}
				text += fmt.Sprintf("use m%d\n", used)
				uses[name] = append(uses[name], fmt.Sprintf("m%d.F90", used))
			}
			sources = append(sources, name, text)
		}
		units, err := order(sources...)
		if err != nil || len(units) != 7 {
			t.Fatal(units, err)
		}
		var compiled []string
		for _, u := range units {
			for _, need := range slices.Concat(uses[u.Source], u.Needs) {
				if !slices.Contains(compiled, need) || !slices.Contains(u.Needs, need) {
					t.Fatalf("%s does not wait for %s", u.Source, need)
				}
			}
			compiled = append(compiled, u.Source)
		}
	})
}

func FuzzScanFortran(f *testing.F) {
	for _, c := range fortranCases {
		f.Add(c.sources[1], isFixedForm(c.sources[0]))
	}
	f.Fuzz(func(t *testing.T, text string, fixedForm bool) {
		facts := scanFortran(text, fixedForm)
		for _, module := range slices.Concat(facts.defines, facts.uses) {
			if module.name == "" || module.name != strings.ToLower(module.name) {
				t.Errorf("module %q", module.name)
			}
		}
	})
}
