// Package pin gives one rank its share of a node: a NUMA node, a GPU and a
// network card, picked from lists by the rank's number on that node. Choosing
// is pure; only [Binding.Exec] changes the process, which it then replaces.
package pin

import (
	"cmp"
	"os"
	"slices"
	"strconv"
	"strings"
)

// Devices are what the ranks of a node share.
type Devices struct{ NUMA, GPUs, NICs List }

// A Binding is what one rank gets.
type Binding struct {
	// NUMA lists the nodes on whose CPUs it runs.
	NUMA []int
	// Variables are NAME=VALUE.
	Variables []string
}

// Bind picks a rank's devices. With no more ranks than GPUs, rank N gets GPU N; with more,
// neighbours share one, as evenly as the counts allow. The other lists are stretched to stay in step.
func (d Devices) Bind(rank Rank) (Binding, error) {
	slots := cmp.Or(len(d.GPUs), len(d.NUMA), len(d.NICs))
	if err := rank.fits(slots); err != nil {
		return Binding{}, err
	}
	pick := func(list List) []string {
		if len(list) == 0 {
			return nil
		}
		return list[rank.Number*len(list)/max(rank.Of, slots)]
	}
	b := Binding{Variables: slices.Concat(gpuVariables(pick(d.GPUs)), nicVariables(pick(d.NICs)))}
	for _, node := range pick(d.NUMA) {
		number, err := strconv.Atoi(node)
		if err != nil {
			return Binding{}, err
		}
		b.NUMA = append(b.NUMA, number)
	}
	return b, nil
}

func gpuVariables(gpus []string) []string {
	if len(gpus) == 0 {
		return nil
	}
	// HIP numbers afresh the GPUs that ROCR leaves, and would else apply CUDA's list to those.
	renumbered := make([]string, len(gpus))
	for i := range gpus {
		renumbered[i] = strconv.Itoa(i)
	}
	list := strings.Join(gpus, ",")
	return []string{
		"CUDA_VISIBLE_DEVICES=" + list, "ROCR_VISIBLE_DEVICES=" + list,
		"HIP_VISIBLE_DEVICES=" + strings.Join(renumbered, ","), "ZE_AFFINITY_MASK=" + list,
	}
}

func nicVariables(nics []string) []string {
	if len(nics) == 0 {
		return nil
	}
	list := strings.Join(nics, ",")
	if strings.HasPrefix(nics[0], "cxi") {
		return []string{"FI_CXI_DEVICE_NAME=" + list}
	}
	if _, err := os.Stat("/sys/class/net/" + nics[0]); err == nil {
		return []string{"UCX_NET_DEVICES=" + list, "OMPI_MCA_btl_tcp_if_include=" + list}
	}
	// UCX knows an InfiniBand card only by its port.
	ports := slices.Clone(nics)
	for i, nic := range ports {
		if !strings.Contains(nic, ":") {
			ports[i] += ":1"
		}
	}
	return []string{"UCX_NET_DEVICES=" + strings.Join(ports, ","), "OMPI_MCA_btl_openib_if_include=" + list}
}

// String says what [Binding.Exec] would do, on one line.
func (b Binding) String() string {
	var words []string
	for _, node := range b.NUMA {
		where := "not on this machine"
		if cpus, err := nodeCPUs(node); err == nil {
			where = "CPUs " + cpus
		}
		words = append(words, "NUMA node "+strconv.Itoa(node)+" ("+where+")")
	}
	return strings.Join(append(words, b.Variables...), " ")
}
