package campaign

import (
	"context"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/runhpc/runhpc/harness/plan"
	"github.com/runhpc/runhpc/harness/probe"
	"github.com/runhpc/runhpc/harness/result"
	"github.com/runhpc/runhpc/internal/diag"
)

// describeSystem fills in what the config leaves out, and warns before the run of what the machine contradicts.
func (e *execution) describeSystem(ctx context.Context) error {
	if !e.plan.Action.Reports() {
		return nil
	}
	sysinfo, problems, err := e.runSysinfo(ctx)
	if err != nil {
		return err
	}
	machine := probe.Describe(e.plan.OutputRoot)
	e.descriptions = map[*plan.Group]result.Description{}
	for _, group := range e.plan.Groups {
		description, overrides := sysinfo.addTo(group, e.config.Header())
		problems.Add(overrides...)
		var conflicts []probe.Conflict
		description.Fields, conflicts = probe.Merge(description.Fields, e.whereRanksRun(group, machine))
		for _, conflict := range conflicts {
			problems.Add(diag.Warnf(group.FieldPlaces[conflict.Name], "%s is %q, but this run finds %q", conflict.Name, conflict.Typed, conflict.Detected).
				WithHint("correct the line, or remove it to have it filled in"))
		}
		e.descriptions[group] = description
	}
	e.tell(problems)
	return nil
}

// whereRanksRun gives the machine's fields with the node count, or nothing where this is only a login node.
func (e *execution) whereRanksRun(group *plan.Group, machine []result.Field) []result.Field {
	nodes := probe.Allocation(e.Environ.Get).NodeCount
	if asked := shapeOf(e.config.Header().Text).nodes; nodes > 0 && asked > 0 {
		nodes = asked
	}
	if nodes == 0 {
		if slices.ContainsFunc(group.Jobs, launchesElsewhere) {
			return nil
		}
		nodes = 1
	}
	return append(slices.Clone(machine), detected("node_compute_count", strconv.Itoa(nodes)))
}

// launchesElsewhere reports whether a job outside any allocation may start its ranks on other machines.
func launchesElsewhere(job *plan.Job) bool {
	if slices.Contains([]string{"srun", "aprun", "jsrun", "sbatch", "salloc", "qsub", "bsub", "flux", "ssh"}, filepath.Base(job.Launcher)) {
		return true
	}
	return slices.ContainsFunc(strings.Fields(string(job.Launch)), func(word string) bool {
		name, _, _ := strings.Cut(strings.TrimLeft(word, "-"), "=")
		return word[0] == '-' && slices.Contains([]string{"H", "host", "hosts", "hostfile", "machinefile", "f"}, name)
	})
}

func detected(name string, lines ...string) result.Field {
	return result.Field{Name: name, Lines: lines, Detected: true}
}

// withSoftware adds the versions of the compilers that built the benchmarks, and of the MPI that launched them.
func (e *execution) withSoftware(ctx context.Context, group *plan.Group, r *result.Result) result.Description {
	description := e.descriptions[group]
	var software []result.Field
	var compilers []string
	for _, b := range r.Benchmarks {
		if first, _, _ := strings.Cut(strings.TrimSpace(b.Build.CompilerVersion), "\n"); first != "" && !slices.Contains(compilers, first) {
			compilers = append(compilers, first)
		}
	}
	if len(compilers) > 0 {
		software = append(software, detected("sw_compiler", compilers...))
	}
	if _, typed := group.FieldPlaces["sw_mpi_library"]; !typed && len(group.Jobs) > 0 && e.plan.Action.Runs() {
		job := group.Jobs[0]
		// A script of the user's is not ours to run with other arguments.
		if name := filepath.Base(job.Launcher); strings.HasPrefix(name, "mpirun") || strings.HasPrefix(name, "mpiexec") {
			if version := probe.MPIVersion(context.WithoutCancel(ctx), job.Launcher, job.Environ); version != "" {
				software = append(software, detected("sw_mpi_library", version))
			}
		}
	}
	description.Fields, _ = probe.Merge(description.Fields, software)
	return description
}
