package flags

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/runhpc/runhpc/internal/testenv"
)

// samples reads the real files that match a pattern.
func samples(t testing.TB, pattern string) []File {
	t.Helper()
	paths, _ := filepath.Glob(testenv.Shared(t, pattern))
	if len(paths) == 0 {
		t.Fatalf("no sample matches %s", pattern)
	}
	var files []File
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		files = append(files, File{filepath.Base(path), string(data)})
	}
	return files
}

func TestRealDumpsAreWrittenBackUnchanged(t *testing.T) {
	for _, dump := range samples(t, "results/hkust-*/decoded/compopts.*") {
		if diff := cmp.Diff(dump.Text, FormatOptions(ParseOptions(dump.Text))); diff != "" {
			t.Error(dump.Name, diff)
		}
	}
}

func TestAnyValueSurvivesTheDump(t *testing.T) {
	text := rapid.StringOfN(rapid.RuneFrom([]rune("\"\n\t\r\\ :=CPé")), 1, 20, -1)
	rapid.Check(t, func(t *rapid.T) {
		steps := []Step{
			{"COMP", text.Draw(t, "command"), []Variable{{CompilerRole, "CC", text.Draw(t, "CC")}}},
			{"LINK", "", []Variable{{OptimizationRole, "OPTIMIZE", text.Draw(t, "a") + "\"\nP: X=\"" + text.Draw(t, "b")}}},
		}
		if diff := cmp.Diff(steps, ParseOptions(FormatOptions(steps))); diff != "" {
			t.Fatal(diff)
		}
	})
}

func FuzzParseOptions(f *testing.F) {
	f.Add(FormatOptions(compile("gcc", "-O2 -DX=\"a\nb\"", "-std=c99")))
	f.Fuzz(func(t *testing.T, dump string) {
		steps := ParseOptions(dump)
		if diff := cmp.Diff(steps, ParseOptions(FormatOptions(steps))); diff != "" {
			t.Error(diff)
		}
	})
}
