package preflight

import (
	"cmp"
	"math/big"
	"slices"

	"github.com/runhpc/runhpc/internal/diag"
)

// fail records a fault, to which the caller adds the remedy. The first fault gives the verdict.
func (t *Trial) fail(verdict Verdict, at diag.Place, format string, args ...any) *diag.Diagnostic {
	if t.Verdict == Passed {
		t.Verdict = verdict
	}
	t.Problems.Add(diag.Errorf(at, format, args...))
	return &t.Problems[len(t.Problems)-1]
}

// judge compares what came up with what was asked for.
func (t *Trial) judge(nodes int) {
	if t.judgeRanks(); t.Verdict != Passed {
		return
	}
	t.judgeThreads()
	hosts := hostsOf(t.Ranks)
	t.judgeSpread(hosts, nodes)
	// Hosts are mostly alike, so one speaks for all that are wrong.
	var found diag.List
	for _, h := range hosts {
		if problems := h.judgeCPUs(); len(found) == 0 || problems.HasErrors() && !found.HasErrors() {
			found = problems
		}
	}
	for _, d := range found {
		if d.Place = cmp.Or(t.SubmitAt, t.ThreadsAt); d.Severity == diag.Error && t.Verdict == Passed {
			t.Verdict = Misplaced
		}
		t.Problems.Add(d)
	}
}

func (t *Trial) judgeRanks() {
	wanted := t.Job.Ranks
	if len(t.Ranks) == 0 {
		t.fail(LaunchFails, t.SubmitAt, "the launch exited 0, but no rank reported").Hint =
			"submit must run $command, wait for it, and leave its standard output alone"
		return
	}
	switch first := t.Ranks[0]; {
	case wanted > 1 && !first.mpi:
		t.fail(WrongRanks, t.SubmitAt, "ranks is %d, but -DOPEN_NO_MPI builds the benchmarks without MPI", wanted).Hint = "drop that flag, or set ranks = 1"
	case first.Size == 1 && t.jobs() > 1:
		t.fail(WrongRanks, t.SubmitAt, "the launcher started %d separate jobs of 1 rank, not one job of %d", t.jobs(), wanted).Hint =
			"it belongs to another MPI than the compiler wrappers; with srun, choose the --mpi option that fits, such as pmix or pmi2"
	case first.Size != wanted:
		t.fail(WrongRanks, t.SubmitAt, "ranks is %d, but the program saw %d", wanted, first.Size).Hint =
			"give the launcher $ranks, and use the one of the MPI that the compiler wrappers belong to"
	case len(t.Ranks) != wanted:
		t.fail(WrongRanks, t.SubmitAt, "ranks is %d, but %d reported", wanted, len(t.Ranks)).Hint =
			"submit must run $command once, and leave its standard output alone"
	}
}

func (t *Trial) judgeThreads() {
	b := t.Job.Build
	compiler := b.Compilers[0]
	lacks := func(feature, flags string) {
		t.fail(WrongThreads, compiler.At, "%s: pmodel is %s, but the flags don't turn on %s", b.Spec.Language.Name(), b.Model, feature).Hint =
			"add the compiler's flag, such as " + flags + ", to OPTIMIZE"
	}
	other := slices.IndexFunc(t.Ranks, func(r Rank) bool { return r.Threads != t.Threads })
	switch first := t.Ranks[0]; {
	case (b.Model == "OMP" || b.Model == "TGT") && !first.openMP:
		lacks("OpenMP", "-fopenmp, -qopenmp or -mp")
	case b.Model == "ACC" && !first.openACC:
		lacks("OpenACC", "-fopenacc or -acc")
	case first.openMP && other >= 0:
		t.fail(WrongThreads, cmp.Or(t.ThreadsAt, t.SubmitAt), "threads is %d, but rank %d ran %d", t.Threads, t.Ranks[other].Number, t.Ranks[other].Threads).Hint =
			"look for OMP_NUM_THREADS, OMP_THREAD_LIMIT or OMP_DYNAMIC in submit, its scripts and the environment"
	case b.Model == "MPI" && !first.openMP && t.Threads > 1:
		t.Problems.Add(diag.Warnf(t.ThreadsAt, "threads is %d, but without OpenMP each rank runs 1", t.Threads).
			WithHint("set pmodel = OMP, and add the compiler's OpenMP flag to OPTIMIZE"))
	}
}

func (t *Trial) judgeSpread(hosts []*host, nodes int) {
	const remedy = "tell the launcher the ranks for each node, as with --ntasks-per-node, --map-by ppr:N:node or -ppn"
	byRanks := func(a, b *host) int { return len(a.ranks) - len(b.ranks) }
	fullest, emptiest := slices.MaxFunc(hosts, byRanks), slices.MinFunc(hosts, byRanks)
	uneven := diag.Warnf(t.SubmitAt, "the ranks are spread unevenly: %d on %s, but %d on %s", len(fullest.ranks), fullest.name, len(emptiest.ranks), emptiest.name)
	switch gap := byRanks(fullest, emptiest); {
	case len(hosts) < min(nodes, len(t.Ranks)):
		t.fail(Misplaced, t.SubmitAt, "the ranks use only %d of the job's %d nodes", len(hosts), nodes).Hint = remedy + "; or, if that is meant, say so with --nodes"
	case gap > 1:
		t.fail(Misplaced, t.SubmitAt, "%s", uneven.Message).Hint = remedy
	case gap == 1:
		t.Problems.Add(uneven.WithHint("%d ranks don't divide among %d nodes", len(t.Ranks), len(hosts)))
	}
}

// A share is the ranks that are bound to one set of CPUs.
type share struct {
	cpus           *big.Int
	first, threads int
}

func (h *host) shares() (shares []*share, threads int) {
	known := map[string]*share{}
	for _, rank := range h.ranks {
		key := string(rank.cpus.Bytes())
		if known[key] == nil {
			known[key] = &share{cpus: rank.cpus, first: rank.Number}
			shares = append(shares, known[key])
		}
		known[key].threads += rank.Threads
		threads += rank.Threads
	}
	return shares, threads
}

// judgeCPUs allows ranks to share a set of CPUs, such as a socket, that has room for them all. Its diagnostics have no place.
func (h *host) judgeCPUs() diag.List {
	const remedy = "give each rank a CPU for each thread, as with srun --cpus-per-task, mpirun --map-by slot:PE=N, or --bind-to none"
	var nowhere diag.Place
	shares, threads := h.shares()
	online := h.ranks[0].online
	if online < 1 || slices.ContainsFunc(shares, func(s *share) bool { return s.cpus.Sign() == 0 }) {
		return nil
	}
	// No binding can do better than this on a host that is overloaded anyway.
	threadsPerCPU := (threads + online - 1) / online
	for i, s := range shares {
		if s.threads > threadsPerCPU*countCPUs(s.cpus) {
			return diag.List{diag.Errorf(nowhere, "on %s, %d threads are crowded onto %d of its %d CPUs (%s)",
				h.name, s.threads, countCPUs(s.cpus), online, listCPUs(s.cpus)).WithHint(remedy)}
		}
		for _, earlier := range shares[:i] {
			if new(big.Int).And(s.cpus, earlier.cpus).Sign() != 0 {
				return diag.List{diag.Errorf(nowhere, "on %s, the CPUs of rank %d (%s) overlap those of rank %d (%s)",
					h.name, earlier.first, listCPUs(earlier.cpus), s.first, listCPUs(s.cpus)).WithHint(remedy)}
			}
		}
	}
	if threadsPerCPU > 1 {
		return diag.List{diag.Warnf(nowhere, "%s has %d CPUs for %d threads, so times will be long", h.name, online, threads).WithHint("lower ranks or threads")}
	}
	first := shares[0]
	for _, s := range shares {
		if countCPUs(s.cpus)*first.threads != countCPUs(first.cpus)*s.threads {
			return diag.List{diag.Warnf(nowhere, "on %s, ranks have unequal room: %d threads on CPUs %s, but %d on %s",
				h.name, first.threads, listCPUs(first.cpus), s.threads, listCPUs(s.cpus)).WithHint("the slowest rank sets the time")}
		}
	}
	return nil
}
