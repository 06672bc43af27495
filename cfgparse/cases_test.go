package cfgparse

import (
	"io/fs"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/runhpc/runhpc/cfgparse/option"
	"github.com/runhpc/runhpc/internal/diag"
	"github.com/runhpc/runhpc/internal/testenv"
)

var suites = map[string]string{"_t": "tiny", "_s": "small", "_m": "medium", "_l": "large"}

func setsOf(benchmark string) []string {
	if suite, ok := suites[benchmark[max(0, len(benchmark)-2):]]; ok {
		return []string{suite}
	}
	return nil
}

// testNamer knows the four suites, and every numbered name but those that hold "nosuch".
type testNamer struct{}

func (testNamer) Marker(word string) (string, *diag.Diagnostic) {
	if slices.Contains([]string{"tiny", "small", "medium", "large"}, word) || strings.Contains(word, ".") && !strings.Contains(word, "nosuch") {
		return word, nil
	}
	return "", nil
}

// withArgs adds a command line to an input.
func withArgs(t testing.TB, in Input, args string) Input {
	t.Helper()
	line, err := option.Parse(strings.Fields(args), nil)
	if err != nil {
		t.Fatal(err)
	}
	for _, d := range line.Defines {
		in.Defines = append(in.Defines, Define(d))
	}
	for _, s := range line.Settings {
		in.Overrides = append(in.Overrides, Override(s))
	}
	return in
}

// archiveInput reads config.cfg, its includes, overlay1.cfg and overlay2.cfg, args and env from an archive.
func archiveInput(t testing.TB, archive *txtar.Archive) (in Input, files map[string]string) {
	t.Helper()
	files = map[string]string{}
	for _, file := range archive.Files {
		files[file.Name] = string(file.Data)
	}
	in = textInput(files["config.cfg"])
	in.Environ = strings.Split(strings.TrimSpace(files["env"]), "\n")
	in.ReadFile = func(path string) (string, error) {
		if text, ok := files[path]; ok {
			return text, nil
		}
		return "", fs.ErrNotExist
	}
	for _, name := range []string{"overlay1.cfg", "overlay2.cfg"} {
		if text, ok := files[name]; ok {
			in.Overlays = append(in.Overlays, Source{name, name, text})
		}
	}
	return withArgs(t, in, files["args"]), files
}

func textInput(text string) Input {
	return Input{
		Config: Source{"config.cfg", "config.cfg", text}, Top: "/top", Sets: setsOf,
		Names:    func([]string) Namer { return testNamer{} },
		ReadFile: func(string) (string, error) { return "", fs.ErrNotExist },
	}
}

func resolve(c *Config, benchmark, tune string) Settings {
	return c.Resolve(Scope{benchmark, setsOf(benchmark), tune})
}

func caseFiles(t testing.TB) []string {
	t.Helper()
	paths, _ := filepath.Glob(filepath.Join(testenv.Root(), "testdata", "cases", "*.txt"))
	own, _ := filepath.Glob(filepath.Join("testdata", "*.txt"))
	if len(paths) == 0 {
		t.Fatal("no conformance cases")
	}
	return append(paths, own...)
}

// TestCases also holds the stored and the preprocessed text of each case to the same answers.
func TestCases(t *testing.T) {
	for _, path := range caseFiles(t) {
		t.Run(filepath.Base(path), func(t *testing.T) {
			archive, err := txtar.ParseFile(path)
			if err != nil {
				t.Fatal(err)
			}
			in, files := archiveInput(t, archive)
			c := checkCase(t, in, files["want"])
			if strings.HasPrefix(files["want"], "error ") {
				return
			}
			in.Overlays, in.ReadFile = nil, textInput("").ReadFile
			in.Config.Text = c.Stored() + c.StoredOverlay()
			checkCase(t, in, files["want"])
			in.Config.Text, in.Defines, in.Environ = c.Preprocessed(), nil, nil
			checkCase(t, in, files["want"])
		})
	}
}

func checkCase(t *testing.T, in Input, want string) *Config {
	t.Helper()
	c, found := Load(in)
	for line := range strings.Lines(want) {
		words := strings.SplitN(strings.TrimSuffix(line, "\n"), " ", 3)
		if words[0] == "error" {
			number, _ := strconv.Atoi(words[1])
			if !slices.ContainsFunc(found, func(d diag.Diagnostic) bool { return d.Severity == diag.Error && d.Line == number }) {
				t.Errorf("want an error on line %d, got %v", number, found)
			}
			return c
		}
		key, text, set := strings.Cut(strings.TrimPrefix(words[2], "!"), "=")
		text = strings.ReplaceAll(text, "⏎", "\n")
		if got, ok := resolve(c, words[0], words[1]).Get(key); ok != set || got.Text != text {
			t.Errorf("want %q, got %q (set: %v) from\n%s", line, got.Text, ok, in.Config.Text)
		}
	}
	if found.HasErrors() {
		t.Errorf("errors: %v in\n%s", found, in.Config.Text)
	}
	return c
}
