package output

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/runhpc/runhpc/harness/result"
)

// A fact is a labelled value of one or more lines.
type fact struct {
	Label string
	Lines []string
	// Detected is set where the value came from the machine, not from the tester.
	Detected bool
}

// Marked gives the lines with "(detected)" after the last, if it applies.
func (f fact) Marked() []string {
	if !f.Detected {
		return f.Lines
	}
	lines := slices.Clone(f.Lines)
	lines[len(lines)-1] += " (detected)"
	return lines
}

// A block describes one kind of node or interconnect.
type block struct {
	// Kind is "Node" or "Interconnect". Title is "Node Description: " and the Name.
	Kind, Name, Title  string
	Hardware, Software []fact
}

type blockPart struct {
	title string
	facts []fact
}

// parts gives the hardware and the software, where there is any.
func (b block) parts() []blockPart {
	parts := []blockPart{{"HARDWARE", b.Hardware}, {"SOFTWARE", b.Software}}
	return slices.DeleteFunc(parts, func(part blockPart) bool { return len(part.facts) == 0 })
}

// A caption gives a field its label. A name with "*" stands for each adapter or switch.
type caption struct{ field, label string }

var (
	nodeHardware = [][]caption{{
		{"count", "Number of nodes"}, {"purpose", "Uses of the node"}, {"hw_vendor", "Vendor"}, {"hw_model", "Model"},
		{"hw_cpu_name", "CPU Name"}, {"hw_ncpuorder", "CPU(s) orderable"}, {"hw_nchips", "Chips enabled"},
		{"hw_ncores", "Cores enabled"}, {"hw_ncoresperchip", "Cores per chip"}, {"hw_nthreadspercore", "Threads per core"},
		{"hw_cpu_char", "CPU Characteristics"}, {"hw_cpu_mhz", "CPU MHz"}, {"hw_pcache", "Primary Cache"},
		{"hw_scache", "Secondary Cache"}, {"hw_tcache", "L3 Cache"}, {"hw_ocache", "Other Cache"}, {"hw_memory", "Memory"},
		{"hw_disk", "Disk Subsystem"}, {"hw_other", "Other Hardware"},
		{"hw_accel_count", "Accel Count"}, {"hw_accel_model", "Accel Model"}, {"hw_accel_vendor", "Accel Vendor"},
		{"hw_accel_type", "Accel Type"}, {"hw_accel_connect", "Accel Connection"}, {"hw_accel_ecc", "Accel ECC enabled"},
		{"hw_accel_desc", "Accel Description"},
	}, {
		{"hw_adapter_*_model", "Adapter"}, {"hw_adapter_*_count", "Number of Adapters"}, {"hw_adapter_*_slot_type", "Slot Type"},
		{"hw_adapter_*_data_rate", "Data Rate"}, {"hw_adapter_*_ports_used", "Ports Used"},
		{"hw_adapter_*_interconnect", "Interconnect Type"},
	}}
	nodeSoftware = [][]caption{{
		{"sw_accel_driver", "Accelerator Driver"},
	}, {
		{"hw_adapter_*_model", "Adapter"}, {"hw_adapter_*_driver", "Adapter Driver"}, {"hw_adapter_*_firmware", "Adapter Firmware"},
	}, {
		{"sw_os", "Operating System"}, {"sw_localfile", "Local File System"}, {"sw_sharedfile", "Shared File System"},
		{"sw_state", "System State"}, {"sw_other", "Other Software"},
	}}
	interconnectHardware = [][]caption{{
		{"hw_vendor", "Vendor"}, {"hw_model", "Model"},
	}, {
		{"hw_switch_*_model", "Switch Model"}, {"hw_switch_*_count", "Number of Switches"}, {"hw_switch_*_ports", "Number of Ports"},
		{"hw_switch_*_data_rate", "Data Rate"}, {"hw_switch_*_firmware", "Firmware"},
	}, {
		{"hw_topo", "Topology"}, {"purpose", "Primary Use"},
	}}
	softwareSummary = []caption{
		{"sw_compiler", "Compiler"}, {"sw_mpi_library", "MPI Library"}, {"sw_mpi_other", "Other MPI Info"}, {"sw_other", "Other Software"},
	}
)

func partBlocks(d result.Description) []block {
	var blocks []block
	add := func(kind string, part result.Part, hardware, software [][]caption) {
		name := cmp.Or(part.Text("syslbl"), "--")
		blocks = append(blocks, block{
			kind, name, kind + " Description: " + name,
			captioned(part.Description, hardware...), captioned(part.Description, software...),
		})
	}
	for _, node := range d.Nodes() {
		add("Node", node, nodeHardware, nodeSoftware)
	}
	for _, interconnect := range d.Interconnects() {
		add("Interconnect", interconnect, interconnectHardware, nil)
	}
	return blocks
}

// captioned gives the fields that are set. A group with "*" repeats for each id.
func captioned(d result.Description, groups ...[]caption) []fact {
	var facts []fact
	for _, group := range groups {
		for _, id := range groupIDs(d, group) {
			for _, c := range group {
				if field, ok := d.Field(strings.Replace(c.field, "*", id, 1)); ok {
					facts = append(facts, fact{c.label, splitLines(field.Lines), field.Detected})
				}
			}
		}
	}
	return facts
}

func groupIDs(d result.Description, group []caption) []string {
	var ids []string
	for _, c := range group {
		prefix, suffix, repeats := strings.Cut(c.field, "*")
		if !repeats {
			return []string{""}
		}
		for _, field := range d.Fields {
			rest, started := strings.CutPrefix(field.Name, prefix)
			if id, ended := strings.CutSuffix(rest, suffix); started && ended {
				ids = append(ids, id)
			}
		}
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}

// splitLines gives at least one line, and none that holds a newline.
func splitLines(lines []string) []string { return strings.Split(strings.Join(lines, "\n"), "\n") }

// A factList leaves out the facts that have no value.
type factList []fact

func (l *factList) add(label, value string) {
	if value != "" {
		*l = append(*l, fact{Label: label, Lines: strings.Split(value, "\n")})
	}
}

func detailFacts(r *result.Result) []fact {
	facts := factList(captioned(r.Description, []caption{{"system_class", "Type of System"}}))
	if t := r.Description.Totals(); t.Nodes > 0 {
		facts.add("Compute Nodes Used", strconv.Itoa(t.Nodes))
		facts.add("Total Chips", knownCount(t.Chips))
		facts.add("Total Cores", knownCount(t.Cores))
		facts.add("Total Threads", knownCount(t.Threads))
		facts.add("Total Memory", t.Memory)
		facts.add("Total Accelerators", strconv.Itoa(t.Accelerators))
	}
	facts = append(facts, captioned(r.Description, softwareSummary)...)
	if base := r.Layout(result.Base); r.HasTune(result.Base) {
		facts.add("Base Parallel Model", strings.Join(base.Models, ", "))
		facts.add("Base Ranks Run", countRange(base.MinRanks, base.MaxRanks))
		facts.add("Base Threads Run", countRange(base.MinThreads, base.MaxThreads))
	}
	if !r.HasTune(result.Peak) {
		facts.add("Peak Parallel Models", "Not Run")
		return facts
	}
	peak := r.Layout(result.Peak)
	facts.add("Peak Parallel Models", strings.Join(peak.Models, ", "))
	facts.add("Minimum Peak Ranks", knownCount(peak.MinRanks))
	facts.add("Maximum Peak Ranks", knownCount(peak.MaxRanks))
	facts.add("Max. Peak Threads", knownCount(peak.MaxThreads))
	facts.add("Min. Peak Threads", knownCount(peak.MinThreads))
	return facts
}

func knownCount(n int) string {
	if n == 0 {
		return ""
	}
	return strconv.Itoa(n)
}

func countRange(low, high int) string {
	if low == high {
		return knownCount(low)
	}
	return strconv.Itoa(low) + " to " + strconv.Itoa(high)
}

// runFacts are read back from text reports by their labels.
func runFacts(r *result.Result) []fact {
	var facts factList
	facts.add("Suite", r.Suite.Name)
	facts.add("Workload", r.Size)
	facts.add("Suite Hash", r.Suite.Hash)
	facts.add("Stands In For", r.Suite.StandsInFor)
	facts.add("Result Name", r.BaseName())
	facts.add("Label", r.Label)
	facts.add("Host", r.Host)
	facts.add("Job", strings.TrimSpace(r.Allocation.Scheduler+" "+r.Allocation.JobID))
	facts.add("Allocated Nodes", strings.Join(wrapWords(r.Allocation.Nodes, nodeListWidth), "\n"))
	return facts
}

const nodeListWidth = 60

// wrapWords fills lines of at most width bytes. A longer word has a line to itself.
func wrapWords(words []string, width int) []string {
	var lines []string
	start, length := 0, -1
	for i, word := range words {
		if i > start && length+1+len(word) > width {
			lines = append(lines, strings.Join(words[start:i], " "))
			start, length = i, -1
		}
		length += 1 + len(word)
	}
	if start < len(words) {
		lines = append(lines, strings.Join(words[start:], " "))
	}
	return lines
}
