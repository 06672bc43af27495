package probe

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/google/renameio/v2"

	"github.com/runhpc/runhpc/internal/shell"
)

// Narrow gives the environment in which launchers, and [Allocation], see only
// a part of the job: its first nodes. For PBS it writes a node file in the job's scratch folder.
func Narrow(environ shell.Environ, part Job) (shell.Environ, error) {
	if part.Scheduler == "pbs" {
		return narrowPBS(environ, part)
	}
	nodes, list := strconv.Itoa(part.NodeCount), strings.Join(part.Nodes, ",")
	environ = environ.With("SLURM_JOB_NUM_NODES="+nodes, "SLURM_NNODES="+nodes, "SLURM_JOB_NODELIST="+list, "SLURM_NODELIST="+list)
	for _, name := range []string{"SLURM_TASKS_PER_NODE", "SLURM_JOB_CPUS_PER_NODE"} {
		if counts, set := environ.Lookup(name); set {
			environ = environ.With(name + "=" + firstCounts(counts, part.NodeCount))
		}
	}
	if part.TasksPerNode == 0 {
		return environ.Without("SLURM_NTASKS", "SLURM_NPROCS"), nil
	}
	tasks, each := strconv.Itoa(part.Tasks), strconv.Itoa(part.TasksPerNode)
	return environ.With("SLURM_NTASKS="+tasks, "SLURM_NPROCS="+tasks, "SLURM_NTASKS_PER_NODE="+each, "SLURM_TASKS_PER_NODE="+each+"(x"+nodes+")"), nil
}

// firstCounts cuts a list such as 4(x2),3 down to its first n nodes.
func firstCounts(counts string, n int) string {
	var kept []string
	for run := range strings.SplitSeq(counts, ",") {
		count, times, _ := strings.Cut(strings.TrimSuffix(run, ")"), "(x")
		if taken := min(max(number(times), 1), n); taken > 0 {
			kept, n = append(kept, fmt.Sprintf("%s(x%d)", count, taken)), n-taken
		}
	}
	return strings.Join(kept, ",")
}

func narrowPBS(environ shell.Environ, part Job) (shell.Environ, error) {
	whole, err := os.ReadFile(environ.Get("PBS_NODEFILE"))
	if err != nil {
		return nil, err
	}
	slots := map[string]int{}
	for host := range strings.FieldsSeq(string(whole)) {
		slots[host]++
	}
	var lines strings.Builder
	for _, host := range part.Nodes {
		lines.WriteString(strings.Repeat(host+"\n", cmp.Or(part.TasksPerNode, slots[host])))
	}
	name := fmt.Sprintf("runhpc.%s.%dx%d.nodes", filepath.Base(part.ID), part.NodeCount, part.TasksPerNode)
	path := filepath.Join(cmp.Or(environ.Get("TMPDIR"), os.TempDir()), name)
	if err := renameio.WriteFile(path, []byte(lines.String()), 0o666); err != nil {
		return nil, fmt.Errorf("can't write a node file: %w", err)
	}
	return environ.With("PBS_NODEFILE=" + path), nil
}

// OutsideJob gives the environment without what describes the job that it is in, which a new job would inherit.
func OutsideJob(environ shell.Environ) shell.Environ {
	// These are the user's or the site's, not the job's.
	kept := []string{"SLURM_CONF", "SLURM_CONF_SERVER", "SLURM_CLUSTERS", "SLURM_JWT", "SLURM_MPI_TYPE", "PBS_CONF_FILE", "PBS_DEFAULT", "PBS_SERVER", "PBS_EXEC", "PBS_HOME"}
	return slices.DeleteFunc(slices.Clone(environ), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return (strings.HasPrefix(name, "SLURM") || strings.HasPrefix(name, "PBS_")) && !slices.Contains(kept, name)
	})
}
