package main

import (
	"os"
	"os/exec"
	"testing"

	"github.com/runhpc/runhpc/internal/testenv"
	"github.com/runhpc/runhpc/output/rsf"
)

// The full job, at size ref, is a step of .ci/run.
func TestBundledConfigWithoutMPIOrFortran(t *testing.T) {
	testenv.Need(t, "cc", "c++", "make")
	s := newSite(t)
	if err := os.Mkdir(s.path("bin"), 0o777); err != nil {
		t.Fatal(err)
	}
	for _, program := range []string{"cc", "c++", "make", "as", "ld"} {
		path, _ := exec.LookPath(program)
		if err := os.Symlink(path, s.path("bin/"+program)); err != nil {
			t.Fatal(err)
		}
	}
	s.environ = append(s.environ, "PATH="+s.path("bin"))
	_, stderr := s.expect(0, "--loose", "--size", "test")
	r, err := rsf.Load(s.path("runhpc-work/result/open_c.001.test.rsf"))
	if err != nil {
		t.Fatal(err)
	}
	if validity := r.Validity(); len(r.Benchmarks) != 6 || !validity.Correct() || len(validity.BrokenRules) != 2 || stderr != "" {
		t.Errorf("want six correct benchmarks, held back only by --loose and the size; got %d, %+v\n%s", len(r.Benchmarks), validity, stderr)
	}
	for _, extension := range []string{"txt", "cfg", "html"} {
		if s.read("runhpc-work/result/open_c.001.test."+extension) == "" {
			t.Errorf("there is no %s report", extension)
		}
	}
}
