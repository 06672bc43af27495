package campaign

import (
	"cmp"
	"strconv"

	"github.com/runhpc/runhpc/harness/probe"
	"github.com/runhpc/runhpc/internal/diag"
	"github.com/runhpc/runhpc/internal/shell"
)

// A shape is the size of allocation that the user asks for. A count that is not given is 0.
type shape struct{ nodes, tasksPerNode int }

func shapeOf(text func(option string) string) shape {
	// A malformed count is reported where the option is checked.
	nodes, _ := strconv.Atoi(text("nodes"))
	tasksPerNode, _ := strconv.Atoi(text("tasks_per_node"))
	return shape{nodes, tasksPerNode}
}

// standIn gives the allocation, and the environment for the config's macros, as they would be in a job of this shape.
func (s shape) standIn(real probe.Job, environ shell.Environ) (probe.Job, shell.Environ) {
	if s == (shape{}) {
		return real, environ
	}
	job := real
	job.NodeCount, job.TasksPerNode = cmp.Or(s.nodes, real.NodeCount, 1), cmp.Or(s.tasksPerNode, real.TasksPerNode)
	environ = environ.With("SLURM_JOB_NUM_NODES="+strconv.Itoa(job.NodeCount), "SLURM_NNODES="+strconv.Itoa(job.NodeCount))
	if s.tasksPerNode > 0 {
		job.Tasks = job.NodeCount * job.TasksPerNode
		tasks := strconv.Itoa(job.Tasks)
		environ = environ.With("SLURM_NTASKS_PER_NODE="+strconv.Itoa(job.TasksPerNode), "SLURM_NTASKS="+tasks, "SLURM_NPROCS="+tasks)
	}
	return job, environ
}

// macrosOf supplies the alloc_ macros, and the host_ ones.
func macrosOf(job probe.Job) func(name string) (string, bool) {
	count := func(n int) (string, bool) { return strconv.Itoa(n), n > 0 }
	return func(name string) (string, bool) {
		switch name {
		case "alloc_nodes":
			return count(job.NodeCount)
		case "alloc_tasks":
			return count(job.Tasks)
		case "alloc_tasks_per_node":
			return count(job.TasksPerNode)
		case "alloc_scheduler":
			return job.Scheduler, job.Scheduler != ""
		}
		return probe.Macro(name)
	}
}

// checkSurroundings finds what makes this process the wrong one to run benchmarks from.
func (c *Caller) checkSurroundings(in *inputs) {
	if count, launcher := probe.SiblingTasks(c.Environ.Get); count > 1 {
		in.problems.Add(diag.Errorf(diag.Place{}, "runhpc was started by %s as one of %d tasks, and each would run every benchmark", launcher, count).
			WithHint("start runhpc once, without %s: the config's submit line starts the ranks", launcher))
	}
	header, real := in.config.Header(), probe.Allocation(c.Environ.Get)
	asked := shapeOf(header.Text)
	nodes, _ := header.Get("nodes")
	switch {
	case asked.nodes > 0 && real.NodeCount > 0 && asked.nodes > real.NodeCount:
		in.problems.Add(diag.Errorf(nodes.At(), "%d nodes are asked for, but this job has %d", asked.nodes, real.NodeCount))
	case asked != (shape{}) && real.Scheduler == "":
		in.problems.Add(diag.Notef(diag.Place{}, "outside a job, nodes and tasks_per_node only set the config's macros").WithHint("add --scheduler to submit a job"))
	}
}
