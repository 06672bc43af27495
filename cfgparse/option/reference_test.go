package option

import (
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/runhpc/runhpc/internal/testenv"
)

var update = flag.Bool("update", false, "rewrite the tables of docs/options.md")

const generatedMark = "<!-- The rest is generated: go test ./cfgparse/option -update -->\n\n"

func TestManualIsCurrent(t *testing.T) {
	path := filepath.Join(testenv.Root(), "docs", "options.md")
	page, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	introduction, _, _ := strings.Cut(string(page), generatedMark)
	want := introduction + generatedMark + Reference()
	if *update {
		if err := os.WriteFile(path, []byte(want), 0o644); err != nil {
			t.Fatal(err)
		}
	} else if diff := cmp.Diff(want, string(page)); diff != "" {
		t.Errorf("run go test ./cfgparse/option -update (-want +got):\n%s", diff)
	}
}
