package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/runhpc/runhpc/internal/testenv"
	"github.com/runhpc/runhpc/output/rsf"
)

// reproduceCommandIn runs the real program as a script would.
func reproduceCommandIn(dir string, args ...string) *exec.Cmd {
	cmd := exec.Command("runhpc", append([]string{"reproduce"}, args...)...)
	cmd.Dir, cmd.Env = dir, append(testEnviron(dir), "TMPDIR="+dir)
	return cmd
}

// fakeReproduction also checks that nothing is left behind.
func fakeReproduction(t *testing.T, args ...string) string {
	t.Helper()
	dir := t.TempDir()
	var complaints strings.Builder
	cmd := reproduceCommandIn(dir, append(args, "--fake")...)
	cmd.Stderr = &complaints
	script, err := cmd.Output()
	if left, _ := os.ReadDir(dir); err != nil || len(left) > 0 {
		t.Fatalf("%v: %v, and left %v\n%s", args, err, left, &complaints)
	}
	return string(script)
}

func publishedSamples(t *testing.T, patterns ...string) []string {
	t.Helper()
	var paths []string
	for _, pattern := range patterns {
		found, _ := filepath.Glob(filepath.Join(testenv.Shared(t), pattern))
		if len(found) == 0 {
			t.Fatalf("no sample matches %s", pattern)
		}
		paths = append(paths, found...)
	}
	return paths
}

func TestReproducePlansWhatResultsRecord(t *testing.T) {
	t.Parallel()
	for _, path := range publishedSamples(t, "results/hkust*/*.rsf", "results/hkust*/*.pdf") {
		recorded, err := rsf.Load(path)
		if err != nil {
			t.Fatal(err)
		}
		script := fakeReproduction(t, path)
		if got := strings.Count(script, "\n# Run "); got != len(recorded.Benchmarks) || strings.Contains(script, "Differs") {
			t.Errorf("%s: %d runs are planned\n%s", path, got, script)
		}
		for _, b := range recorded.Benchmarks {
			run := fmt.Sprintf("# Run %s ref base %s: pmodel=%s, ranks=%d, threads=%d, iterations=%d\n", b.Name, recorded.Label, b.Model, b.Ranks, b.Threads, len(b.Iterations))
			if !strings.Contains(script, run) {
				t.Errorf("%s: no %q", path, run)
			}
			_, build, _ := strings.Cut(script, "# Build "+b.Name)
			build, _, _ = strings.Cut(build, "\n\n")
			commands := slices.DeleteFunc(strings.Split(build, "\n"), func(line string) bool { return !strings.Contains(line, "<source>") })
			if len(commands) != len(b.Build.Steps) {
				t.Fatalf("%s: %s has the commands %q, for %d steps", path, b.Name, commands, len(b.Build.Steps))
			}
			for i, step := range b.Build.Steps {
				for _, v := range step.Variables {
					// The benchmark's own flags come with a licence, and the files have other names.
					ofConfig := !strings.HasPrefix(v.Name, "BENCH_") && !strings.HasSuffix(v.Name, "OBJOPT") && v.Name != "LDOUT"
					want, ran := strings.Join(strings.Fields(v.Value), " "), strings.Join(strings.Fields(step.Command), " ")
					if ofConfig && strings.Contains(commands[i], want) != strings.Contains(ran, want) {
						t.Errorf("%s: %s differs over %s = %s in %s", path, b.Name, v.Name, want, commands[i])
					}
				}
			}
		}
	}
}

// Every rehearsal runs the same commands for a benchmark, so planning one shows that it would work.
func TestRehearsalsPlanOnlyLocalCommands(t *testing.T) {
	t.Parallel()
	commands := func(args ...string) (lines []string) {
		for line := range strings.Lines(fakeReproduction(t, append(args, "lbm_t", "--rehearse", "--tune", "base")...)) {
			if line != "\n" && !strings.HasPrefix(line, "#") && !strings.HasPrefix(line, "cd ") {
				lines = append(lines, line)
			}
		}
		return lines
	}
	want := commands("REPORTABLE.cfg")
	if len(want) == 0 {
		t.Fatal("the example config plans nothing")
	}
	for _, path := range publishedSamples(t, "configs/hpc2021/*/*.cfg", "results/hkust*/*.rsf", "seeds/*.cfg") {
		if got := commands(path); !slices.Equal(got, want) {
			t.Errorf("%s:\n%s\nwant:\n%s", path, got, want)
		}
	}
}
