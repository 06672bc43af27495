package benchspec

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/runhpc/runhpc/internal/diag"
)

const toyManifest = `description = "Sums a series"
suites   = ["toys"]
language = "C"
exe      = "toy"
sources  = ["toy.c"]

[workload.ref]
args    = ["7"]
stdout  = "toy.out"
reftime = 1.0

[[workload.ref.compare]]
file   = "toy.out"
abstol = 1e-9
reltol = 1e-6
`

// toyWith edits the smallest manifest by pairs of old and new text.
func toyWith(edits ...string) string { return strings.NewReplacer(edits...).Replace(toyManifest) }

// embeddedSuite stands for the built-in benchmarks, so that these tests don't change with them.
var embeddedSuite = fstest.MapFS{
	"open/905.lattice/benchmark.toml": {Data: []byte(toyWith(`["toys"]`, "[\"open\", \"open_c\"]\nstands_in_for = \"lbm\"\nsource_dirs = [\"../common\", \"src\"]"))},
	"open/905.lattice/src/toy.c":      {Data: []byte("own")},
	"open/common/toy.c":               {Data: []byte("common")},
	"open/common/runtime.h":           {Data: []byte("header")},
	"open/935.clouds/benchmark.toml":  {Data: []byte(toyWith(`"toys"`, `"open"`))},
	"fabric/pingpong/benchmark.toml":  {Data: []byte(toyWith(`"toys"`, `"fabric"`))},
}

func writeFiles(t testing.TB, files map[string]string) string {
	t.Helper()
	root := t.TempDir()
	for name, text := range files {
		path := filepath.Join(root, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return root
}

// loadManifests loads the embedded suite and a folder that holds the given manifests, by benchmark.
func loadManifests(t *testing.T, manifests map[string]string) (*Library, diag.List) {
	t.Helper()
	files := map[string]string{}
	for name, text := range manifests {
		files[filepath.Join(TreeDir, name, ManifestName)] = text
	}
	return load(embeddedSuite, writeFiles(t, files), nil)
}

func allText(problems diag.List) string {
	var text strings.Builder
	for _, d := range problems {
		text.WriteString(string(d.Severity) + " " + d.Error() + "\n")
	}
	return text.String()
}

func wantError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("error %v, want one with %q", err, want)
	}
}
