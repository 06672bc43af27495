package main

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/runhpc/runhpc/internal/testenv"
)

// TestMain puts the real program on PATH as runhpc, for scripts and Go tests alike.
func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"runhpc": main}) }

// TestScripts runs testdata/script/*.txtar. Beside testscript's own, scripts have these commands:
//
//	need PROGRAM...       skip unless the programs are installed
//	shared                skip unless $SHARED, the folder of real samples, is there
//	toy NAME...           add benchmarks to the suite "toys", each a copy of testdata/toy
//	exits N COMMAND...    like exec, but the exit status must be N
//
// $TESTDATA is the testdata folder, and its bin is on PATH: start MPI and Slurm through `loopback`.
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:                 filepath.Join(testdata(), "script"),
		RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			env.Vars = append(env.Vars, testEnviron(env.WorkDir)...)
			env.Values[skipper{}] = env.T()
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"need": needCommand, "shared": sharedCommand, "toy": toyCommand, "exits": exitsCommand,
		},
	})
}

func testdata() string { return filepath.Join(testenv.Root(), "testdata") }

// testEnviron is the whole environment of a run under test. It lets MPI and OpenMP share few cores.
func testEnviron(home string) []string {
	return []string{
		"PATH=" + filepath.Join(testdata(), "bin") + string(filepath.ListSeparator) + os.Getenv("PATH"),
		"HOME=" + home, "TESTDATA=" + testdata(), "SHARED=" + filepath.Join(testenv.Root(), "..", "shared"),
		// The race detector would otherwise sleep for a second at each exit.
		"GORACE=atexit_sleep_ms=0",
		"OMPI_ALLOW_RUN_AS_ROOT=1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1",
		"OMPI_MCA_rmaps_base_oversubscribe=1", "OMPI_MCA_hwloc_base_binding_policy=none",
		"OMPI_MCA_mpi_yield_when_idle=1", "OMPI_MCA_pml=ob1", "OMPI_MCA_btl=self,vader",
		"OMPI_MCA_oob_tcp_if_include=lo", "OMPI_MCA_btl_tcp_if_include=lo",
		"UCX_TLS=self,sm", "OMP_WAIT_POLICY=passive",
	}
}

type skipper struct{}

func skip(ts *testscript.TestScript, reason string) { ts.Value(skipper{}).(testscript.T).Skip(reason) }

func needCommand(ts *testscript.TestScript, _ bool, programs []string) {
	for _, program := range programs {
		if _, err := exec.LookPath(program); err != nil && testenv.Strict() {
			ts.Fatalf("%s is not installed", program)
		} else if err != nil {
			skip(ts, program+" is not installed")
		}
	}
}

func sharedCommand(ts *testscript.TestScript, _ bool, _ []string) {
	if _, err := os.Stat(ts.Getenv("SHARED")); err != nil {
		skip(ts, "the real samples in ../shared are absent")
	}
}

func toyCommand(ts *testscript.TestScript, _ bool, names []string) {
	ts.Check(addToys(ts.MkAbs("."), names...))
}

func addToys(top string, names ...string) error {
	for _, name := range names {
		if err := os.CopyFS(filepath.Join(top, "benchspec", "HPC", name), os.DirFS(filepath.Join(testdata(), "toy"))); err != nil {
			return err
		}
	}
	return nil
}

func exitsCommand(ts *testscript.TestScript, _ bool, args []string) {
	status := 0
	err := ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		status = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(status) != args[0] {
		ts.Fatalf("%s exited %d, not %s", strings.Join(args[1:], " "), status, args[0])
	}
}
