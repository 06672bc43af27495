package main

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"
)

// A site is a folder in which a Go test runs the real program.
type site struct {
	t       *testing.T
	dir     string
	environ []string
}

func newSite(t *testing.T, toys ...string) *site {
	t.Helper()
	t.Parallel()
	s := &site{t: t, dir: t.TempDir()}
	s.environ = testEnviron(s.dir)
	if err := addToys(s.dir, toys...); err != nil {
		t.Fatal(err)
	}
	return s
}

func (s *site) path(name string) string { return filepath.Join(s.dir, name) }

func (s *site) write(name, text string) {
	s.t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(s.path(name)), 0o777), os.WriteFile(s.path(name), []byte(text), 0o777)); err != nil {
		s.t.Fatal(err)
	}
}

// read gives "" for a file that isn't there.
func (s *site) read(name string) string {
	text, _ := os.ReadFile(s.path(name))
	return string(text)
}

func (s *site) command(program string, args ...string) *exec.Cmd {
	if program == "loopback" {
		program = filepath.Join(testdata(), "bin", program)
	}
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Env = s.dir, s.environ
	return cmd
}

// try runs runhpc to its end.
func (s *site) try(args ...string) (stdout, stderr string, status int) {
	s.t.Helper()
	var out, errOut strings.Builder
	cmd := s.command("runhpc", args...)
	cmd.Stdout, cmd.Stderr = &out, &errOut
	if err := cmd.Run(); cmd.ProcessState == nil {
		s.t.Error(err)
	}
	return out.String(), errOut.String(), cmd.ProcessState.ExitCode()
}

// expect is try for a run that must exit with this status.
func (s *site) expect(status int, args ...string) (stdout, stderr string) {
	s.t.Helper()
	stdout, stderr, got := s.try(args...)
	if got != status {
		s.t.Fatalf("runhpc %s exited %d, not %d\n%s%s", strings.Join(args, " "), got, status, stdout, stderr)
	}
	return stdout, stderr
}

// atOnce makes several runs side by side, each of which must succeed.
func (s *site) atOnce(runs int, args ...string) {
	var all sync.WaitGroup
	for range runs {
		all.Go(func() {
			if stdout, stderr, status := s.try(args...); status != 0 {
				s.t.Errorf("exit status %d\n%s%s", status, stdout, stderr)
			}
		})
	}
	all.Wait()
}

func (s *site) start(cmd *exec.Cmd) *exec.Cmd {
	s.t.Helper()
	if err := cmd.Start(); err != nil {
		s.t.Fatal(err)
	}
	s.t.Cleanup(func() { _ = cmd.Process.Kill() })
	return cmd
}

func (s *site) await(what string, happened func() bool) {
	s.t.Helper()
	for deadline := time.Now().Add(2 * time.Minute); !happened(); time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			s.t.Fatalf("waited in vain for %s", what)
		}
	}
}

func (s *site) mustContain(text string, parts ...string) {
	s.t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			s.t.Errorf("%q is missing from:\n%s", part, text)
		}
	}
}
