package campaign

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/runhpc/runhpc/harness/probe"
	"github.com/runhpc/runhpc/internal/diag"
	"github.com/runhpc/runhpc/internal/shell"
)

// A shape is the size of allocation that the user asks for. A count that is not given is 0.
type shape struct {
	nodes, tasksPerNode int
	scheduler           string
}

func shapeOf(text func(option string) string) shape {
	// A malformed count is reported where the option is checked.
	nodes, _ := strconv.Atoi(text("nodes"))
	tasksPerNode, _ := strconv.Atoi(text("tasks_per_node"))
	return shape{nodes, tasksPerNode, schedulerOf(text)}
}

// noScheduler turns off the one that a lower layer names.
const noScheduler = "none"

// schedulerOf gives the scheduler to submit to, or "".
func schedulerOf(text func(option string) string) string {
	if name := strings.ToLower(text("scheduler")); name != noScheduler {
		return name
	}
	return ""
}

func (in *inputs) scheduler() string { return schedulerOf(in.config.Header().Text) }

func (s shape) hasSize() bool { return s.nodes > 0 || s.tasksPerNode > 0 }

// partOf gives the first nodes of a job, or outside one the job that the shape describes.
func (s shape) partOf(actual probe.Job) probe.Job {
	job := actual
	job.Scheduler = cmp.Or(actual.Scheduler, s.scheduler)
	job.NodeCount, job.TasksPerNode = cmp.Or(s.nodes, actual.NodeCount, 1), cmp.Or(s.tasksPerNode, actual.TasksPerNode)
	job.Nodes = actual.Nodes[:min(job.NodeCount, len(actual.Nodes))]
	if job.TasksPerNode > 0 || job.NodeCount != actual.NodeCount {
		job.Tasks = job.NodeCount * job.TasksPerNode
	}
	return job
}

// standIn gives the allocation, and the environment for the config's macros, as they would be in a job of this shape.
func (s shape) standIn(actual probe.Job, environ shell.Environ) (probe.Job, shell.Environ) {
	if !s.hasSize() && (s.scheduler == "" || actual.Scheduler != "") {
		return actual, environ
	}
	job := s.partOf(actual)
	environ = environ.With("SLURM_JOB_NUM_NODES="+strconv.Itoa(job.NodeCount), "SLURM_NNODES="+strconv.Itoa(job.NodeCount))
	if job.TasksPerNode > 0 {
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

func (c *Caller) realJob() probe.Job { return probe.Allocation(c.Environ.Get) }

func (c *Caller) inJob() bool { return c.realJob().Scheduler != "" }

func (c *Caller) withEnviron(environ shell.Environ) *Caller {
	changed := *c
	changed.Environ = environ
	return &changed
}

// nodesFor gives the number of this job's nodes that a plan uses, or 0 outside a job.
func (c *Caller) nodesFor(p *planned) int {
	actual := c.realJob()
	return min(shapeOf(p.config.Header().Text).partOf(actual).NodeCount, actual.NodeCount)
}

// narrowed gives a caller whose job is only the part that the settings ask for.
// Otherwise a launcher would spread the ranks over all of it.
func (c *Caller) narrowed(in *inputs) (*Caller, error) {
	asked, actual := shapeOf(in.config.Header().Text), c.realJob()
	part := asked.partOf(actual)
	if len(actual.Nodes) == 0 || !asked.hasSize() || part.NodeCount > actual.NodeCount || part.NodeCount == actual.NodeCount && part.Tasks == actual.Tasks {
		return c, nil
	}
	environ, err := probe.Narrow(c.Environ, part)
	return c.withEnviron(environ), err
}

// checkSurroundings finds what makes this process the wrong one to run benchmarks from.
func (c *Caller) checkSurroundings(in *inputs) {
	if count, launcher := probe.SiblingTasks(c.Environ.Get); count > 1 {
		in.problems.Add(diag.Errorf(diag.Place{}, "runhpc was started by %s as one of %d tasks, and each would run every benchmark", launcher, count).
			WithHint("start runhpc once, without %s: the config's submit line starts the ranks", launcher))
	}
	header, actual := in.config.Header(), c.realJob()
	asked := shapeOf(header.Text)
	nodes, _ := header.Get("nodes")
	switch {
	case asked.nodes > 0 && actual.NodeCount > 0 && asked.nodes > actual.NodeCount:
		in.problems.Add(diag.Errorf(nodes.At(), "%d nodes are asked for, but this job has %d", asked.nodes, actual.NodeCount))
	case asked.hasSize() && actual.Scheduler == "" && asked.scheduler == "":
		in.problems.Add(diag.Notef(diag.Place{}, "outside a job, nodes and tasks_per_node only set the config's macros").WithHint("add --scheduler to submit a job"))
	}
}
