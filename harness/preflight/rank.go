package preflight

import (
	"cmp"
	"fmt"
	"math/big"
	"math/bits"
	"slices"
	"strconv"
	"strings"
)

// A Rank is what one process of the tiny program found.
type Rank struct {
	// Size is that of its MPI_COMM_WORLD.
	Number, Size, Threads int
	// online counts the CPUs of its host, or is 0.
	online               int
	mpi, openMP, openACC bool
	// node is Slurm's name for the host, which tells apart nodes that share a machine.
	host, node string
	gpus       string
	// cpus has a bit for each CPU on which any of its threads may run. It is 0 where the system doesn't tell.
	cpus *big.Int
}

// parseRanks passes over what a launcher adds, before a line or between them.
func parseRanks(printed string) []Rank {
	var ranks []Rank
	for line := range strings.Lines(printed) {
		_, record, _ := strings.Cut(line, "runhpc-preflight|")
		if rank, ok := parseRank(strings.Split(record, "|")); ok {
			ranks = append(ranks, rank)
		}
	}
	return ranks
}

func parseRank(fields []string) (Rank, bool) {
	const counts, whole, longestMask = 7, 12, 1024
	if len(fields) != whole || len(fields[10]) > longestMask {
		return Rank{}, false
	}
	var n [counts]int
	for i := range n {
		var err error
		if n[i], err = strconv.Atoi(fields[i]); err != nil {
			return Rank{}, false
		}
	}
	cpus, ok := new(big.Int).SetString(fields[10], 16)
	return Rank{
		Number: n[0], Size: n[1], Threads: n[2], online: n[3], mpi: n[4] == 1, openMP: n[5] == 1, openACC: n[6] == 1,
		host: fields[7], node: fields[8], gpus: fields[9], cpus: cpus,
	}, ok && cpus.Sign() >= 0
}

// A host is the ranks on one node.
type host struct {
	name  string
	ranks []Rank
}

func hostsOf(ranks []Rank) []*host {
	var hosts []*host
	known, machines := map[[2]string]*host{}, map[string]bool{}
	for _, rank := range ranks {
		key := [2]string{rank.host, rank.node}
		if known[key] == nil {
			known[key], machines[rank.host] = &host{name: rank.host}, true
			hosts = append(hosts, known[key])
		}
		known[key].ranks = append(known[key].ranks, rank)
	}
	if len(machines) < len(hosts) {
		for _, h := range hosts {
			h.name = cmp.Or(h.ranks[0].node, h.name)
		}
	}
	return hosts
}

func countCPUs(set *big.Int) (count int) {
	for _, word := range set.Bits() {
		count += bits.OnesCount(uint(word))
	}
	return count
}

// listCPUs uses the kernel's notation, such as 0-3,8.
func listCPUs(set *big.Int) string {
	var spans []string
	for cpu := 0; cpu < set.BitLen(); cpu++ {
		if set.Bit(cpu) == 0 {
			continue
		}
		span := strconv.Itoa(cpu)
		if set.Bit(cpu+1) == 1 {
			for set.Bit(cpu+1) == 1 {
				cpu++
			}
			span += "-" + strconv.Itoa(cpu)
		}
		spans = append(spans, span)
	}
	return strings.Join(spans, ",")
}

// A Summary is what came up, in words for a table. CPUs and GPUs go rank by rank on the first host.
type Summary struct{ Ranks, Threads, Hosts, CPUs, GPUs string }

// Summary is empty if no rank reported.
func (t *Trial) Summary() Summary {
	if len(t.Ranks) == 0 {
		return Summary{}
	}
	hosts := hostsOf(t.Ranks)
	first := hosts[0].ranks
	threads := each(t.Ranks, func(r Rank) int { return r.Threads })
	s := Summary{Ranks: strconv.Itoa(t.Ranks[0].Size), Threads: strconv.Itoa(slices.Min(threads)), Hosts: listHosts(hosts)}
	if jobs := t.jobs(); jobs > 1 {
		s.Ranks = fmt.Sprintf("%d jobs of %s", jobs, s.Ranks)
	} else if !t.Ranks[0].mpi {
		s.Ranks += ", no MPI"
	}
	if most := slices.Max(threads); most > slices.Min(threads) {
		s.Threads += "-" + strconv.Itoa(most)
	}
	s.CPUs = abridge(each(first, func(r Rank) string { return listCPUs(r.cpus) }), " | ")
	if !slices.ContainsFunc(first, func(r Rank) bool { return r.online == 0 || countCPUs(r.cpus) < r.online }) {
		s.CPUs = "unbound"
	}
	s.GPUs = abridge(each(first, func(r Rank) string { return r.gpus }), " | ")
	return s
}

// jobs counts the separate MPI jobs that came up.
func (t *Trial) jobs() (count int) {
	for _, rank := range t.Ranks {
		if rank.Number == 0 {
			count++
		}
	}
	return count
}

func listHosts(hosts []*host) string {
	return abridge(each(hosts, func(h *host) string { return fmt.Sprintf("%s:%d", h.name, len(h.ranks)) }), " ")
}

func each[T, U any](all []T, of func(T) U) []U {
	mapped := make([]U, len(all))
	for i, item := range all {
		mapped[i] = of(item)
	}
	return mapped
}

// abridge leaves out the middle of a long list, and all of one that says nothing.
func abridge(items []string, separator string) string {
	const most = 4
	if strings.Join(items, "") == "" {
		return ""
	}
	if len(items) > most {
		items = []string{items[0], items[1], "...", items[len(items)-1]}
	}
	return strings.Join(items, separator)
}
