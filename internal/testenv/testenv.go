// Package testenv finds what tests need from the machine, and skips them with
// the reason where it is missing. Only tests import it.
package testenv

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"
)

// Strict reports whether a missing program is a failure, as it is in CI.
func Strict() bool { return os.Getenv("RUNHPC_TEST_STRICT") != "" }

// Need skips the test unless all the programs are on PATH.
func Need(t testing.TB, programs ...string) {
	t.Helper()
	for _, program := range programs {
		if _, err := exec.LookPath(program); err != nil {
			if Strict() {
				t.Fatalf("%s is not installed", program)
			}
			t.Skipf("%s is not installed", program)
		}
	}
}

// Root gives the top of the checkout.
func Root() string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(file), "..", "..")
}

// Shared gives the path of a real sample in the folder beside the checkout,
// and skips the test where that folder is absent.
func Shared(t testing.TB, parts ...string) string {
	t.Helper()
	dir := filepath.Join(Root(), "..", "shared")
	if _, err := os.Stat(dir); err != nil {
		t.Skip("the real samples in ../shared are absent")
	}
	return filepath.Join(append([]string{dir}, parts...)...)
}
