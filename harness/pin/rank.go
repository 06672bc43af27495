package pin

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/runhpc/runhpc/internal/diag"
)

// A Rank is a process's place among those of its job on one node.
type Rank struct {
	Number int
	// Of is how many there are, or 0 if the launcher doesn't say.
	Of       int
	Launcher string
}

func (r Rank) String() string {
	text := fmt.Sprintf("local rank %d", r.Number)
	if r.Of > 0 {
		text += fmt.Sprintf(" of %d", r.Of)
	}
	if r.Launcher != "" {
		text += " (" + r.Launcher + ")"
	}
	return text
}

func (r Rank) fits(slots int) error {
	switch {
	case r.Number < 0 || r.Of < 0 || r.Of > maxEntries || r.Of > 0 && r.Number >= r.Of:
		return diag.Errorf(diag.Place{}, "there can be no local rank %d of %d", r.Number, r.Of).WithHint("local ranks count from 0")
	case r.Of == 0 && r.Number >= slots:
		return diag.Errorf(diag.Place{}, "%s must share a device, but the launcher doesn't say how many ranks this node has", r).
			WithHint("add --local-size with the ranks on each node")
	}
	return nil
}

// LocalRank reads the launcher's variables. Slurm's come last, since the ranks
// of an mpirun in a job inherit those of the job's script or of a launch daemon.
func LocalRank(getenv func(string) string) (Rank, error) {
	for _, l := range []struct{ name, rank, size string }{
		{"Open MPI", "OMPI_COMM_WORLD_LOCAL_RANK", getenv("OMPI_COMM_WORLD_LOCAL_SIZE")},
		{"PALS", "PALS_LOCAL_RANKID", cmp.Or(getenv("PALS_LOCAL_SIZE"), getenv("PMI_LOCAL_SIZE"))},
		{"MPICH or Intel MPI", "MPI_LOCALRANKID", getenv("MPI_LOCALNRANKS")},
		{"PALS", "PMI_LOCAL_RANK", getenv("PMI_LOCAL_SIZE")},
		{"Slurm", "SLURM_LOCALID", slurmLocalSize(getenv)},
	} {
		if getenv(l.rank) == "" {
			continue
		}
		number, err := strconv.Atoi(getenv(l.rank))
		if err != nil {
			return Rank{}, fmt.Errorf("%s is %q, which is not a rank", l.rank, getenv(l.rank))
		}
		size, err := strconv.Atoi(cmp.Or(l.size, "0"))
		if err != nil {
			return Rank{}, fmt.Errorf("%s gives %q as the number of ranks on this node", l.name, l.size)
		}
		return Rank{number, size, l.name}, nil
	}
	return Rank{}, diag.Errorf(diag.Place{}, "no launcher has set a local rank").
		WithHint("start pin under srun, mpirun or mpiexec, or give --local-rank and --local-size")
}

// slurmLocalSize finds this node's entry in counts such as 4(x2),3.
func slurmLocalSize(getenv func(string) string) string {
	node, _ := strconv.Atoi(getenv("SLURM_NODEID"))
	for entry := range strings.SplitSeq(cmp.Or(getenv("SLURM_STEP_TASKS_PER_NODE"), getenv("SLURM_TASKS_PER_NODE")), ",") {
		count, times, _ := strings.Cut(strings.TrimSuffix(entry, ")"), "(x")
		nodes, _ := strconv.Atoi(times)
		if node -= max(nodes, 1); node < 0 && count != "" {
			return count
		}
	}
	return getenv("SLURM_NTASKS_PER_NODE")
}

// AllRanks lists the ranks of a node that has so many.
func AllRanks(count int) []Rank {
	ranks := make([]Rank, min(count, maxEntries))
	for i := range ranks {
		ranks[i] = Rank{Number: i, Of: count}
	}
	return ranks
}
