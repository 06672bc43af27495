package process

import (
	"os"
	"path/filepath"
	"testing"
)

func TestPlainCommandsMeanWhatTheShellWouldMakeOfThem(t *testing.T) {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "bare"), []byte("echo no interpreter line"), 0o777); err != nil {
		t.Fatal(err)
	}
	for text, want := range map[string]struct {
		output string
		status int
	}{
		"/bin/echo a --n=1":        {"a --n=1\n", 0},
		"/bin/echo a  b*":          {"a bare\n", 0},
		"/bin/echo $A":             {"1\n", 0},
		"A=/x /usr/bin/printenv A": {"/x\n", 0},
		"./bare":                   {"no interpreter line\n", 0},
		"./missing 2>/dev/null":    {"", 127},
	} {
		output, outcome, err := Output(t.Context(), Command{Text: text, Dir: dir, Environ: []string{"A=1"}})
		if err != nil || output != want.output || outcome.Status.ExitStatus() != want.status {
			t.Errorf("%q gives %q, %v, %v", text, output, outcome, err)
		}
	}
}
