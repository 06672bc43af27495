package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/runhpc/runhpc/harness/journal"
	"github.com/runhpc/runhpc/harness/result"
	"github.com/runhpc/runhpc/internal/testenv"
	"github.com/runhpc/runhpc/output/rsf"
)

func TestKilledRunsLoseNothing(t *testing.T) {
	const kills, iterations = 50, 4
	s := newSite(t, "001.a", "002.b")
	s.write("k.cfg", fmt.Sprintf("iterations = %d\noutput_format = text\nsubmit = echo $lognum $benchmark $iter >> $[top]/starts; $command\n", iterations))
	s.expect(0, "-c", "k.cfg", "toys")
	began := time.Now()
	s.expect(0, "-c", "k.cfg", "toys")
	length, random := time.Since(began), rand.New(rand.NewPCG(2027, 1))

	for killed, number := 0, 3; killed < kills; number++ {
		path := s.path(fmt.Sprintf("runhpc-work/result/hpc2021.%03d.journal", number))
		args := []string{"-c", "k.cfg", "toys"}
		var before journal.Progress
		for !before.Complete {
			startsBefore := s.read("starts")
			cmd := s.start(s.command("runhpc", args...))
			s.await("the journal", func() bool { _, err := os.Stat(path); return err == nil })
			timer := time.AfterFunc(time.Duration(random.Int64N(int64(length))), func() { _ = cmd.Process.Kill() })
			if err := cmd.Wait(); cmd.ProcessState.ExitCode() == -1 {
				killed++
			} else if err != nil {
				t.Fatalf("runhpc %v: %v", args, err)
			}
			timer.Stop()
			now, err := journal.Read(path)
			if err != nil {
				t.Fatal(err)
			}
			for key, iteration := range before.Iterations {
				if diff := cmp.Diff(iteration, now.Iterations[key]); diff != "" {
					t.Fatalf("%v was lost or replaced:\n%s", key, diff)
				}
				if strings.Contains(s.read("starts")[len(startsBefore):], fmt.Sprintf("%03d %s %d\n", number, key.Benchmark, key.Number)) {
					t.Fatalf("%v ran twice", key)
				}
			}
			requireWholeReports(s, number)
			before, args = now, []string{"resume"}
		}
		r := loadResult(s, number)
		for _, b := range r.Benchmarks {
			if len(b.Iterations) != iterations || b.Status() != result.Success {
				t.Fatalf("run %d has %+v", number, b.Iterations)
			}
			for i, iteration := range b.Iterations {
				if kept := before.Iterations[journal.Key{Group: "toys/ref", Benchmark: b.Name, Tune: b.Tune, Number: i}]; kept.Seconds != iteration.Seconds {
					t.Fatalf("run %d reports %v s, but measured %v s", number, iteration.Seconds, kept.Seconds)
				}
			}
		}
	}
}

func requireWholeReports(s *site, number int) {
	s.t.Helper()
	name := fmt.Sprintf("runhpc-work/result/toys.%03d", number)
	if _, err := os.Stat(s.path(name + ".rsf")); err == nil {
		loadResult(s, number)
	}
	if _, err := os.Stat(s.path(name + ".txt")); err == nil {
		s.mustContain(s.read(name+".txt"), "Tested with runhpc")
	}
}

func loadResult(s *site, number int) *result.Result {
	s.t.Helper()
	r, err := rsf.Load(s.path(fmt.Sprintf("runhpc-work/result/toys.%03d.rsf", number)))
	if err != nil {
		s.t.Fatal(err)
	}
	if findings := rsf.Verify(r); len(findings) > 0 {
		s.t.Fatal(findings)
	}
	return r
}

func TestConcurrentRunsShareOneTree(t *testing.T) {
	const runs = 16
	s := newSite(t, "001.a", "002.b")
	// A slow compiler that writes its output in place gives a half-made executable time to be seen.
	s.write("slowcc", "#!/bin/sh\n[ \"$1\" = --version ] || { echo \"$PWD $1\" >> \"$SPEC/compiles\"; echo junk > toy; sleep 0.1; }\nexec cc \"$@\"\n")
	s.write("c.cfg", "reportable = 1\ntune = all\noutput_format = text\nCC = $[top]/slowcc\nsubmit = mkdir busy && $command && rmdir busy\n")
	s.atOnce(runs, "-c", "c.cfg", "toys")
	for number := 1; number <= runs; number++ {
		if validity := loadResult(s, number).Validity(); !validity.Correct() {
			t.Errorf("run %d: %v", number, validity.Failures)
		}
	}
	if compiles := strings.Count(s.read("compiles"), " -c\n"); compiles != 4 {
		t.Errorf("4 executables took %d compiles:\n%s", compiles, s.read("compiles"))
	}
}

func TestNoProcessOutlivesAStoppedRun(t *testing.T) {
	stops := map[string]syscall.Signal{"timeout": 0, "SIGINT": syscall.SIGINT, "SIGTERM": syscall.SIGTERM}
	for _, launcher := range []string{"mpirun.openmpi", "mpirun.mpich"} {
		for name, signal := range stops {
			t.Run(launcher+"/"+name, func(t *testing.T) {
				testenv.Need(t, launcher, "setsid")
				s := newSite(t, "001.a", "002.b")
				// Each rank leaves a grandchild in a session of its own, out of the launcher's reach.
				s.write("hang", "#!/bin/sh\n(setsid sleep 999 & echo $! >> \"$SPEC/pids\")\necho $PPID $$ >> \"$SPEC/pids\"\nexec sleep 999\n")
				config := "iterations = 1\n002.b:\nranks = 2\nsubmit = " + launcher + " -np $ranks $[top]/hang $command\n"
				want := 128 + int(signal)
				if signal == 0 {
					config, want = config+"timeout = 4\n", 1
				}
				s.write("h.cfg", config)
				cmd := s.start(s.command("loopback", "runhpc", "-c", "h.cfg", "toys"))
				if signal != 0 {
					s.await("both ranks", func() bool { return len(strings.Fields(s.read("pids"))) == 6 })
					_ = cmd.Process.Signal(signal)
				}
				if _ = cmd.Wait(); cmd.ProcessState.ExitCode() != want {
					t.Errorf("exit status %d, not %d", cmd.ProcessState.ExitCode(), want)
				}
				requireEnded(s)
				if r := loadResult(s, 1); r.Benchmarks[0].Status() != result.Success || r.Validity().Correct() {
					t.Errorf("the report of what finished is wrong: %+v", r.Benchmarks)
				}
			})
		}
	}
}

// requireEnded looks for the processes that the file pids lists.
func requireEnded(s *site) {
	s.t.Helper()
	for pid := range strings.FieldsSeq(s.read("pids")) {
		if number, _ := strconv.Atoi(pid); syscall.Kill(number, 0) == nil {
			s.t.Errorf("process %s is left", pid)
			_ = syscall.Kill(number, syscall.SIGKILL)
		}
	}
}

func TestRanksOfADeadLauncherAreEnded(t *testing.T) {
	testenv.Need(t, "setsid")
	s := newSite(t, "001.a")
	s.write("launch", "#!/bin/sh\nsetsid sh -c 'echo $$ > \"$SPEC/pids\"; exec sleep 999' &\nuntil [ -s \"$SPEC/pids\" ]; do sleep 0.01; done\nkill -9 $$\n")
	s.write("d.cfg", "submit = $[top]/launch $command\n")
	s.expect(1, "-c", "d.cfg", "toys")
	requireEnded(s)
}

func TestAnInterruptInAnyPhaseCanBeResumed(t *testing.T) {
	for phase, config := range map[string]string{
		"build":      "CC = $[top]/stall cc\n",
		"build hook": "build_post_bench = $[top]/stall\n",
		"set-up":     "bench_post_setup = $[top]/stall\n",
		"monitor":    "monitor_post_bench = $[top]/stall\n",
		"wrapper":    "monitor_specrun_wrapper = $command\nsubmit = $[top]/stall $command\n",
	} {
		t.Run(phase, func(t *testing.T) {
			s := newSite(t, "001.a")
			s.write("stall", "#!/bin/sh\n[ -e \"$SPEC/pids\" ] || [ \"$2\" = --version ] || { sleep 999 & echo $! $$ > \"$SPEC/pids\"; wait; }\nexec \"$@\"\n")
			s.write("i.cfg", config)
			cmd := s.start(s.command("runhpc", "-c", "i.cfg", "toys"))
			s.await("the stall", func() bool { return s.read("pids") != "" })
			_ = cmd.Process.Signal(syscall.SIGINT)
			if _ = cmd.Wait(); cmd.ProcessState.ExitCode() != 130 {
				t.Errorf("exit status %d", cmd.ProcessState.ExitCode())
			}
			requireEnded(s)
			s.expect(0, "resume")
			if r := loadResult(s, 1); !r.Validity().Correct() || len(r.Benchmarks[0].Iterations) != 2 {
				t.Errorf("got %+v", r.Benchmarks)
			}
		})
	}
}

func TestDiscardedFoldersAreNeverShared(t *testing.T) {
	s := newSite(t, "001.a")
	s.write("m.cfg", "iterations = 25\noutput_format = rsf\nminimize_rundirs = 1\nsubmit = mkdir busy && $command\n")
	s.atOnce(6, "-c", "m.cfg", "toys")
}

func TestResumeRefusesWhatHasChanged(t *testing.T) {
	s := newSite(t, "001.a")
	const config = "reportable = 1\nsubmit = if [ $iter = 1 -a ! -e $[top]/go ]; then touch $[top]/waiting; sleep 999; fi; $command\n"
	s.write("r.cfg", config)
	cmd := s.start(s.command("runhpc", "-c", "r.cfg", "toys"))
	s.await("the second iteration", func() bool { _, err := os.Stat(s.path("waiting")); return err == nil })
	_, stderr := s.expect(2, "resume")
	s.mustContain(stderr, "run 001 is still going on")
	_ = cmd.Process.Signal(syscall.SIGTERM)
	_ = cmd.Wait()
	s.write("go", "")

	exe := "runhpc-work/benchspec/HPC/001.a/exe/toy_base.none"
	for _, change := range []struct{ file, message string }{
		{"r.cfg", "r.cfg, has changed"}, {exe, "the executable has changed"}, {"benchspec/HPC/001.a/src/toy.c", "sources, inputs or manifests"},
	} {
		original := s.read(change.file)
		s.write(change.file, original+"\n")
		_, stderr := s.expect(2, "resume")
		s.mustContain(stderr, change.message)
		s.write(change.file, original)
	}

	// From another folder, the output root leads back to the run.
	root := filepath.Join(s.dir, "runhpc-work")
	elsewhere := &site{t: t, dir: t.TempDir(), environ: s.environ}
	stdout, _ := elsewhere.expect(0, "resume", "1", "--output_root", root)
	if strings.Contains(stdout, "Running (#1)") || !strings.Contains(stdout, "Running (#2)") {
		t.Errorf("resume must run exactly what is left:\n%s", stdout)
	}
	if r := loadResult(s, 1); !r.Resumed || r.Validity().Reportable() || !r.Validity().Correct() {
		t.Errorf("resumed: %v, %+v", r.Resumed, r.Validity())
	}
	s.expect(2, "resume", "1")
}
