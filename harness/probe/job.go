package probe

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/runhpc/runhpc/internal/textfile"
)

// Limits on what a host list may expand to.
const (
	maxHosts    = 200_000
	maxHostName = 255
)

// A Job is the allocation in which this process runs. Outside one it is zero,
// and so is a count that the scheduler doesn't give.
type Job struct {
	// Scheduler is "slurm" or "pbs".
	Scheduler, ID string
	Nodes         []string
	// TasksPerNode is 0 where the nodes differ.
	NodeCount, TasksPerNode, Tasks int
}

// Allocation reads the job from the scheduler's variables.
func Allocation(getenv func(string) string) Job {
	if id := cmp.Or(getenv("SLURM_JOB_ID"), getenv("SLURM_JOBID")); id != "" {
		return slurmJob(id, getenv)
	}
	if id := getenv("PBS_JOBID"); id != "" {
		return pbsJob(id, getenv("PBS_NODEFILE"))
	}
	return Job{}
}

func slurmJob(id string, getenv func(string) string) Job {
	job := Job{Scheduler: "slurm", ID: id, Nodes: expandHosts(cmp.Or(getenv("SLURM_JOB_NODELIST"), getenv("SLURM_NODELIST")))}
	job.NodeCount = cmp.Or(number(getenv("SLURM_JOB_NUM_NODES")), len(job.Nodes), number(getenv("SLURM_NNODES")))
	job.TasksPerNode = number(getenv("SLURM_NTASKS_PER_NODE"))
	job.Tasks = cmp.Or(number(getenv("SLURM_NTASKS")), number(getenv("SLURM_NPROCS")), job.TasksPerNode*job.NodeCount)
	// The real counts, such as 4(x2),3, are only a default where no tasks were asked for.
	if counts := getenv("SLURM_TASKS_PER_NODE"); counts != "" && job.Tasks > 0 {
		first, _, _ := strings.Cut(counts, "(")
		if job.TasksPerNode = number(first); job.TasksPerNode*job.NodeCount != job.Tasks || strings.Contains(counts, ",") {
			job.TasksPerNode = 0
		}
	}
	return job
}

// pbsJob reads the node file, which has a line for each rank.
func pbsJob(id, nodeFile string) Job {
	job := Job{Scheduler: "pbs", ID: id}
	text, _ := textfile.Read(nodeFile)
	ranks := map[string]int{}
	for host := range strings.FieldsSeq(text) {
		if ranks[host]++; ranks[host] == 1 {
			job.Nodes = append(job.Nodes, host)
		}
		job.Tasks++
	}
	job.NodeCount = len(job.Nodes)
	if job.NodeCount > 0 && !slices.ContainsFunc(job.Nodes, func(host string) bool { return ranks[host] != ranks[job.Nodes[0]] }) {
		job.TasksPerNode = ranks[job.Nodes[0]]
	}
	return job
}

// expandHosts reads Slurm's notation, such as n[01-03,7],rack[1-2]gpu[0-1].
// It gives nil for a list that is malformed or past maxHosts.
func expandHosts(list string) []string {
	var hosts []string
	stems := []string{""}
	for list != "" {
		i := strings.IndexAny(list+",", ",[")
		endings, rest := []string{list[:i]}, list[i:]
		if ranges, after, closed := strings.Cut(rest, "]"); strings.HasPrefix(rest, "[") {
			if endings, rest = expandRanges(list[:i], ranges[1:]), after; !closed || len(endings) == 0 {
				return nil
			}
		}
		if len(hosts)+len(stems)*len(endings) > maxHosts || len(stems[0])+len(endings[0]) > maxHostName {
			return nil
		}
		stems = product(stems, endings)
		if list = strings.TrimPrefix(rest, ","); list != rest || list == "" {
			hosts, stems = append(hosts, stems...), []string{""}
		}
	}
	return hosts
}

func expandRanges(prefix, ranges string) []string {
	var names []string
	for span := range strings.SplitSeq(ranges, ",") {
		from, to, _ := strings.Cut(span, "-")
		first, firstErr := strconv.ParseUint(from, 10, 32)
		last, lastErr := strconv.ParseUint(cmp.Or(to, from), 10, 32)
		if firstErr != nil || lastErr != nil || last < first || last-first >= uint64(maxHosts-len(names)) || len(prefix+from) > maxHostName {
			return nil
		}
		for n := first; n <= last; n++ {
			names = append(names, fmt.Sprintf("%s%0*d", prefix, len(from), n))
		}
	}
	return names
}

func product(stems, endings []string) []string {
	names := make([]string, 0, len(stems)*len(endings))
	for _, stem := range stems {
		for _, ending := range endings {
			names = append(names, stem+ending)
		}
	}
	return names
}

// SiblingTasks tells whether a launcher started this process as one of several
// tasks, and gives 0 if not. Where the launcher doesn't say how many, the count is the least possible.
func SiblingTasks(getenv func(string) string) (count int, launcher string) {
	step := number(getenv("SLURM_STEP_NUM_TASKS"))
	// An MPI launcher's own count comes first: it may have used srun to start one daemon on each node.
	switch {
	case getenv("OMPI_COMM_WORLD_SIZE") != "":
		count, launcher = number(getenv("OMPI_COMM_WORLD_SIZE")), "mpirun"
	case getenv("PALS_RANKID") != "":
		count, launcher = max(number(getenv("PMI_SIZE")), number(getenv("PALS_LOCAL_SIZE")), number(getenv("PALS_RANKID"))+1), "mpiexec"
	case getenv("PMI_SIZE") != "" && (getenv("MPI_LOCALNRANKS") != "" || step == 0):
		count, launcher = number(getenv("PMI_SIZE")), "mpiexec"
	case step > 0 && getenv("SLURM_PTY_PORT") != "" && number(getenv("SLURM_PROCID")) == 0:
		// The shell of "srun --pty" or salloc: only task 0 has the terminal at which we were typed.
	case step > 0:
		count, launcher = step, "srun"
	default:
		count, launcher = number(getenv("PMIX_RANK"))+1, "mpirun"
	}
	if count < 2 {
		return 0, ""
	}
	return count, launcher
}
