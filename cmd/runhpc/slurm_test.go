package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/runhpc/runhpc/internal/testenv"
)

// onCluster runs its arguments beside a four-node Slurm, which goes down however they end.
const onCluster = `dir=$(mktemp -d /tmp/slurm.XXXXXX)
trap 'slurm-local down "$dir"; rm -rf "$dir"' EXIT
trap 'exit 1' HUP INT TERM
conf=$(slurm-local up "$dir") && eval "$conf" && RUNHPC_TEST_SLURM=$SLURM_CONF "$@"`

// TestSlurm runs testdata/script/slurm/*.txtar on one cluster. To share its
// network namespace, the test starts itself again in there.
func TestSlurm(t *testing.T) {
	if conf := os.Getenv("RUNHPC_TEST_SLURM"); conf != "" {
		runSlurmScripts(t, conf)
		return
	}
	testenv.Need(t, "sbatch", "srun", "ip", "unshare", "cc", "make")
	for _, daemon := range []string{"munged", "slurmctld", "slurmd"} {
		testenv.Need(t, "/usr/sbin/"+daemon)
	}
	if err := exec.Command("unshare", "-n", "true").Run(); err != nil && testenv.Strict() {
		t.Fatalf("a private network for Slurm needs root: %v", err)
	} else if err != nil {
		t.Skip("a private network for Slurm needs root")
	}
	t.Parallel()
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	bin := filepath.Join(testdata(), "bin")
	// The scripts mostly wait, so more of them run at once than there are cores.
	cmd := exec.Command(filepath.Join(bin, "loopback"), "sh", "-c", onCluster, "sh", self, "-test.run=^TestSlurm$", "-test.parallel=16", "-test.timeout=5m")
	cmd.Env = append(os.Environ(), "PATH="+bin+string(filepath.ListSeparator)+os.Getenv("PATH"))
	if output, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
}

func runSlurmScripts(t *testing.T, conf string) {
	testscript.Run(t, testscript.Params{
		Dir:                 filepath.Join(testdata(), "script", "slurm"),
		RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			env.Vars = append(append(env.Vars, testEnviron(env.WorkDir)...), "SLURM_CONF="+conf, "OMPI_MCA_btl=self,tcp")
			env.Values[skipper{}] = env.T()
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"need": needCommand, "shared": sharedCommand, "toy": toyCommand, "exits": exitsCommand,
		},
	})
}
