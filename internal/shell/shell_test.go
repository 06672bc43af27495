package shell

import (
	"os/exec"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestQuotedWordsReachTheProgramUnchanged(t *testing.T) {
	for _, word := range []string{"", "a b", "it's", "$HOME", "`id`", "a\nb", "*", "~", "--n=1", `\`, "é;x", "a$b"} {
		got, err := exec.Command("/bin/sh", "-c", "printf '[%s]' "+Quote(word)).Output()
		if err != nil || string(got) != "["+word+"]" {
			t.Errorf("%q came back as %q (%v)", word, got, err)
		}
	}
}

func TestProgram(t *testing.T) {
	for command, want := range map[string]string{
		"mpiicc -cc=icx":       "mpiicc",
		"OMPI_CC=clang mpicc":  "mpicc",
		`"/opt/my cc/cc" -m64`: "/opt/my cc/cc",
		"$HOME/cc":             "",
		"PATH=/opt/bin cc":     "",
		"cc 'unclosed":         "",
	} {
		script, _ := Inspect(command)
		if got := script.Program(); got != want {
			t.Errorf("Program(%q) = %q, want %q", command, got, want)
		}
	}
}

func TestWithReplacesAndLeavesTheOriginal(t *testing.T) {
	original := Environ{"A=1", "AB=2"}
	if diff := cmp.Diff(Environ{"AB=2", "A=4"}, original.With("A=3", "A=4")); diff != "" {
		t.Error(diff)
	}
	if original.Get("A") != "1" {
		t.Errorf("the original became %q", original)
	}
}
