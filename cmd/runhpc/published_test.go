package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/runhpc/runhpc/cfgparse"
	"github.com/runhpc/runhpc/cfgparse/option"
	"github.com/runhpc/runhpc/internal/testenv"
	"github.com/runhpc/runhpc/output/rsf"
)

func TestConformanceCasesThroughShow(t *testing.T) {
	paths, _ := filepath.Glob(filepath.Join(testdata(), "cases", "*.txt"))
	if len(paths) == 0 {
		t.Fatal("no cases")
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			s := newSite(t)
			archive, err := txtar.ParseFile(path)
			if err != nil {
				t.Fatal(err)
			}
			for _, file := range archive.Files {
				s.write(file.Name, string(file.Data))
			}
			s.environ = append(s.environ, strings.Fields(s.read("env"))...)
			args := append(strings.Fields("show --json -c config.cfg tiny small medium large"), strings.Fields(s.read("args"))...)
			if strings.HasPrefix(s.read("want"), "error") {
				s.expect(2, args...)
				return
			}
			stdout, _ := s.expect(0, args...)
			var shown map[string]map[string]map[string]struct{ Value string }
			if err := json.Unmarshal([]byte(stdout), &shown); err != nil {
				t.Fatal(err)
			}
			for line := range strings.Lines(s.read("want")) {
				parts := strings.SplitN(strings.TrimSuffix(line, "\n"), " ", 3)
				key, want, wantSet := strings.Cut(strings.TrimPrefix(parts[2], "!"), "=")
				if got, set := shown[parts[0]][parts[1]][key]; got.Value != want || set != wantSet {
					t.Errorf("want %sgot %q", line, got.Value)
				}
			}
		})
	}
}

func TestPublishedConfigsBehaveAsIndexed(t *testing.T) {
	index, err := os.ReadFile(testenv.Shared(t, "configs", "INDEX.tsv"))
	if err != nil {
		t.Fatal(err)
	}
	missingInclude := regexp.MustCompile(`missing include ([\w.]+)`)
	for _, row := range strings.Split(strings.TrimSpace(string(index)), "\n")[1:] {
		columns := strings.Split(row, "\t")
		t.Run(columns[0], func(t *testing.T) {
			s := newSite(t)
			s.environ = append(s.environ, strings.Fields(columns[5])...)
			path, expected := testenv.Shared(t, "configs", columns[0]), columns[6]
			args := append([]string{"check", "--config", path}, strings.Fields(columns[4])...)
			if found := missingInclude.FindStringSubmatch(expected); found != nil {
				_, stderr := s.expect(1, args...)
				s.mustContain(stderr, "cannot find the included file "+found[1])
				// With an empty file in its place, the config loads.
				text, _ := os.ReadFile(path)
				s.write("copy.cfg", string(text))
				for _, name := range regexp.MustCompile(`cannot find the included file (\S+)`).FindAllStringSubmatch(stderr, -1) {
					s.write(name[1], "")
				}
				args[2] = "copy.cfg"
			}
			if strings.Contains(expected, "does not parse") {
				_, stderr := s.expect(1, args...)
				s.mustContain(stderr, ":"+expected[strings.LastIndex(expected, " ")+1:]+":")
			} else {
				s.expect(0, args...)
			}
		})
	}
}

func TestSeleneLaunchLines(t *testing.T) {
	s := newSite(t)
	const tasksPerNode = 32
	args := []string{"--fake", "-c", testenv.Shared(t, "seeds", "REPORTABLE.cfg"), "--define", "CONTROL=x", "--nodes", "64", "medium", "large"}
	stdout, _ := s.expect(0, append(args, "--tasks-per-node", fmt.Sprint(tasksPerNode))...)
	for _, row := range []struct {
		jobs                 string
		ranks, threads, cpus int
		wrapper              string
	}{
		{"705/base 718/base 719/base 728/base 734/base 735/base 705/peak 728/peak", 1024, 16, 16, "MPS"},
		{"718/peak", 512, 32, 32, "GPU"},
		{"719/peak 734/peak", 64 * tasksPerNode, 256 / tasksPerNode, 256 / tasksPerNode, "MPS"},
		{"735/peak 805/base 818/base 819/base 828/base 834/base 835/base", 1024, 8, 16, "MPS"},
	} {
		for job := range strings.FieldsSeq(row.jobs) {
			number, tune, _ := strings.Cut(job, "/")
			block := regexp.MustCompile(`# Run ` + number + `\S+ ref ` + tune + ` (.+\n)+`).FindString(stdout)
			s.mustContain(block, fmt.Sprintf("ranks=%d, threads=%d,", row.ranks, row.threads), fmt.Sprintf("export OMP_NUM_THREADS=%d\n", row.threads),
				"\nsrun --mpi=pmix ", fmt.Sprintf(" -N 64 -n %d -c %d ", row.ranks, row.cpus), "/wrapper."+row.wrapper+" ../run_"+tune)
		}
	}
	_, stderr := s.expect(2, append(args, "--tasks-per-node", "12")...)
	s.mustContain(stderr, "21.33")
	// Only peak needs the number of tasks on a node.
	s.expect(0, append(args, "--tune", "base")...)
}

func TestSeleneAloneListsAllThatIsMissing(t *testing.T) {
	s := newSite(t)
	_, stderr := s.expect(2, "--config", testenv.Shared(t, "seeds", "REPORTABLE.cfg"), "--tune", "base", "--offline")
	s.mustContain(stderr, "names medium", "%{CONTROL}", "SLURM_JOB_NUM_NODES", "not installed: 705.lbm_m", "wrapper.MPS")
	if strings.Contains(stderr, "NTASKS_PER_NODE is not") || strings.Contains(stderr, "wrapper.GPU") {
		t.Errorf("what only peak needs is listed:\n%s", stderr)
	}
	if entries, _ := os.ReadDir(s.dir); len(entries) > 0 {
		t.Errorf("it left %v", entries)
	}
	lines := strings.Split(strings.TrimSpace(stderr), "\n")
	if output, err := s.command("sh", "-c", lines[len(lines)-1]).CombinedOutput(); err != nil {
		t.Errorf("the command to paste fails: %v\n%s", err, output)
	}
}

func TestCompileLinesMatchWhatSPECRecorded(t *testing.T) {
	paths, _ := filepath.Glob(testenv.Shared(t, "results", "hkust-*", "*.rsf"))
	if len(paths) == 0 {
		t.Fatal("no results")
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			s := newSite(t)
			r, err := rsf.Load(path)
			if err != nil {
				t.Fatal(err)
			}
			config := strings.TrimSuffix(path, ".rsf") + ".cfg"
			text, _ := os.ReadFile(config)
			line, err := option.Parse(strings.Fields(cfgparse.InvocationOf(string(text)))[1:], nil)
			if err != nil {
				t.Fatal(err)
			}
			stdout, _ := s.expect(0, append(line.Without("config").Args(), "--fake", "--config", config)...)
			for _, b := range r.Benchmarks {
				// Each benchmark's own flags are left out of both sides, as are the names of files.
				own := []string{"-o", "-lm"}
				var want []string
				for _, step := range b.Build.Steps {
					for _, v := range step.Variables {
						if strings.HasPrefix(v.Name, "BENCH_") {
							own = append(own, strings.Fields(v.Value)...)
						}
					}
					want = append(want, step.Command)
				}
				block := regexp.MustCompile(`# Build ` + b.Name + ` base .*\n(?:(?:cd|export) .*\n)*((?:.+\n)+)`).FindStringSubmatch(stdout)
				if diff := cmp.Diff(flagsOf(want, own), flagsOf(strings.Split(strings.TrimSpace(block[1]), "\n"), own)); diff != "" {
					t.Errorf("%s (-SPEC's +ours):\n%s", b.Name, diff)
				}
			}
		})
	}
}

func flagsOf(commands, own []string) []string {
	var kept []string
	for _, command := range commands {
		var words []string
		previous := ""
		for word := range strings.FieldsSeq(command) {
			// A flag that only a Fortran benchmark's preprocessor gets is not listed under a variable.
			benchmarksMacro := strings.HasPrefix(command, "specpp") && !slices.Contains([]string{"specpp", "-DSPEC", "-DNDEBUG", "-DSPEC_OPENMP"}, word)
			if previous != "-o" && word[0] != '<' && !slices.Contains(own, word) && !benchmarksMacro {
				words = append(words, word)
			}
			previous = word
		}
		kept = append(kept, strings.Join(words, " "))
	}
	return kept
}
