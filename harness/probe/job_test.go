package probe

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/runhpc/runhpc/harness/result"
)

func TestAllocation(t *testing.T) {
	dir := tree{"even": "n2\nn2\nn1\nn1", "uneven": "a\nb\na"}.write(t)
	const slurm = "SLURM_JOB_ID=7 SLURM_JOB_NODELIST=n[1-2] "
	two := []string{"n1", "n2"}
	for settings, want := range map[string]Job{
		"SLURM_CONF=/etc/slurm.conf":                        {},
		slurm + "SLURM_TASKS_PER_NODE=64(x2)":               {"slurm", "7", two, 2, 0, 0},
		slurm + "SLURM_NTASKS_PER_NODE=3":                   {"slurm", "7", two, 2, 3, 6},
		slurm + "SLURM_NTASKS=8 SLURM_TASKS_PER_NODE=4(x2)": {"slurm", "7", two, 2, 4, 8},
		slurm + "SLURM_NTASKS=7 SLURM_TASKS_PER_NODE=4,3":   {"slurm", "7", two, 2, 0, 7},
		"PBS_JOBID=4.head PBS_NODEFILE=" + dir + "/even":    {"pbs", "4.head", []string{"n2", "n1"}, 2, 2, 4},
		"PBS_JOBID=4.head PBS_NODEFILE=" + dir + "/uneven":  {"pbs", "4.head", []string{"a", "b"}, 2, 0, 3},
		"PBS_JOBID=4.head":                                  {Scheduler: "pbs", ID: "4.head"},
	} {
		if diff := cmp.Diff(want, Allocation(env(settings))); diff != "" {
			t.Error(settings, diff)
		}
	}
}

var hostLists = map[string]string{
	"a,b": "a b", "n[08-10,3],gpu-1": "n08 n09 n10 n3 gpu-1", "r[1-2]n[0-1]-ib,z": "r1n0-ib r1n1-ib r2n0-ib r2n1-ib z",
	"": "", "n[1-": "", "n[3-1]": "", "n[]": "", "n[0-4000000000]": "", "a[0-999]b[0-999]": "",
}

func TestHostLists(t *testing.T) {
	for list, want := range hostLists {
		if got := strings.Join(expandHosts(list), " "); got != want {
			t.Errorf("%s: got %.80q, want %q", list, got, want)
		}
	}
}

func FuzzHostLists(f *testing.F) {
	for list := range hostLists {
		f.Add(list)
	}
	f.Fuzz(func(t *testing.T, list string) {
		if hosts := expandHosts(list); len(hosts) > maxHosts || strings.ContainsAny(strings.Join(hosts, ""), ",[") {
			t.Errorf("%.200q", hosts)
		}
	})
}

func TestSiblingTasks(t *testing.T) {
	for settings, want := range map[string]string{
		"SLURM_JOB_ID=1 SLURM_NTASKS=8 SLURM_PROCID=0":           "0 ",
		"SLURM_STEP_NUM_TASKS=4 SLURM_PROCID=2":                  "4 srun",
		"SLURM_STEP_NUM_TASKS=4 SLURM_PROCID=0 PMI_SIZE=4":       "4 srun",
		"SLURM_STEP_NUM_TASKS=1 SLURM_NTASKS=8":                  "0 ",
		"SLURM_STEP_NUM_TASKS=4 SLURM_PROCID=0 SLURM_PTY_PORT=9": "0 ",
		"SLURM_STEP_NUM_TASKS=4 SLURM_PROCID=1 SLURM_PTY_PORT=9": "4 srun",
		"OMPI_COMM_WORLD_SIZE=2 SLURM_PTY_PORT=9":                "2 mpirun",
		"OMPI_COMM_WORLD_SIZE=1 SLURM_STEP_NUM_TASKS=3":          "0 ",
		"PMI_SIZE=6 MPI_LOCALNRANKS=3 SLURM_STEP_NUM_TASKS=2":    "6 mpiexec",
		"PALS_RANKID=0 PALS_LOCAL_SIZE=12":                       "12 mpiexec",
		"PMIX_RANK=3":                                            "4 mpirun",
	} {
		if count, launcher := SiblingTasks(env(settings)); fmt.Sprint(count, " ", launcher) != want {
			t.Errorf("%s: got %d %s, want %s", settings, count, launcher, want)
		}
	}
}

func TestPublishable(t *testing.T) {
	got := Publishable([]string{"SLURM_JWT=x", "UCX_TLS=rc", "OMP_PLACES=threads", "OMP_TOKEN=x", "HOME=/h", "OMP_PLACES=cores"})
	if diff := cmp.Diff([]result.Setting{{Name: "OMP_PLACES", Value: "cores"}, {Name: "UCX_TLS", Value: "rc"}}, got); diff != "" {
		t.Error(diff)
	}
}
