package result

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/runhpc/runhpc/internal/ordered"
)

// Field finds a field by name.
func (d Description) Field(name string) (Field, bool) {
	i := slices.IndexFunc(d.Fields, func(f Field) bool { return f.Name == name })
	if i < 0 {
		return Field{}, false
	}
	return d.Fields[i], true
}

// Text gives a field's lines joined by spaces, or "" if it is not set.
func (d Description) Text(name string) string {
	field, _ := d.Field(name)
	return strings.TrimSpace(strings.Join(field.Lines, " "))
}

// number reads a count, which a remark in brackets may follow: "256 (2 x 128)".
func (d Description) number(name string) int {
	text, _, _ := strings.Cut(d.Text(name), "(")
	n, _ := strconv.Atoi(strings.TrimSpace(text))
	return n
}

// A Part is one kind of node or interconnect. Its fields are named without
// the prefix: "hw_memory" for node_compute_hw_memory.
type Part struct {
	ID string
	Description
}

// Nodes gives the kinds of node, in the order that their "order" fields ask for.
func (d Description) Nodes() []Part { return d.parts("node_") }

// Interconnects is like [Description.Nodes].
func (d Description) Interconnects() []Part { return d.parts("interconnect_") }

func (d Description) parts(prefix string) []Part {
	var parts []Part
	index := map[string]int{}
	for _, field := range d.Fields {
		rest, ok := strings.CutPrefix(field.Name, prefix)
		id, name := splitPartField(rest)
		if !ok || id == "" {
			continue
		}
		if _, seen := index[id]; !seen {
			index[id] = len(parts)
			parts = append(parts, Part{ID: id})
		}
		field.Name = name
		parts[index[id]].Fields = append(parts[index[id]].Fields, field)
	}
	slices.SortFunc(parts, func(a, b Part) int {
		return cmp.Or(cmp.Compare(a.number("order"), b.number("order")), cmp.Compare(a.ID, b.ID))
	})
	return parts
}

// splitPartField splits "fat_gpu_hw_memory" after the id, which may hold underscores.
func splitPartField(rest string) (id, name string) {
	if strings.HasPrefix(rest, "hw_") || strings.HasPrefix(rest, "sw_") {
		return "", ""
	}
	at := strings.Index(rest, "_hw_")
	if at < 0 {
		at = strings.Index(rest, "_sw_")
	}
	if at < 0 {
		at = strings.LastIndex(rest, "_")
	}
	if at < 0 {
		return "", ""
	}
	return rest[:at], rest[at+1:]
}

// Computes reports whether a node's stated purpose includes computing.
func (p Part) Computes() bool {
	return strings.Contains(strings.ToLower(p.Text("purpose")), "comput")
}

// Totals are sums over the compute nodes.
type Totals struct {
	Nodes, Chips, Cores, Threads, Accelerators int
	// Memory is "768 GB" or "3 TB", or "" where no node states its memory.
	Memory string
}

// Totals adds up the compute nodes.
func (d Description) Totals() Totals {
	var t Totals
	var memory float64
	for _, node := range d.Nodes() {
		if !node.Computes() {
			continue
		}
		count := node.number("count")
		t.Nodes += count
		t.Chips += count * node.number("hw_nchips")
		t.Cores += count * node.number("hw_ncores")
		t.Threads += count * node.number("hw_ncores") * max(node.number("hw_nthreadspercore"), 1)
		t.Accelerators += count * node.number("hw_accel_count")
		memory += float64(count) * Gigabytes(node.Text("hw_memory"))
	}
	switch whole := int64(memory); {
	case memory <= 0:
	case float64(whole) == memory && whole%1024 == 0:
		t.Memory = strconv.FormatInt(whole/1024, 10) + " TB"
	default:
		t.Memory = strconv.FormatFloat(sixDecimals(memory), 'f', -1, 64) + " GB"
	}
	return t
}

var memorySize = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)(?:(\d+) ?x ?)?(\d{1,3}(?:,\d{3})+|\d+(?:[.,]\d+)?) *([MGT])(?:i?B|\b)`)
})

// Gigabytes reads the first size in a text, such as "2 TB (32 x 64 GB)" or "24 x 32 GB", or gives 0.
func Gigabytes(text string) float64 {
	groups := memorySize().FindStringSubmatch(text)
	if groups == nil {
		return 0
	}
	// A comma before three digits marks thousands, and any other is a decimal point.
	comma := "."
	if _, after, _ := strings.Cut(groups[2], ","); len(after) >= 3 {
		comma = ""
	}
	size, _ := strconv.ParseFloat(strings.ReplaceAll(groups[2], ",", comma), 64)
	modules, _ := strconv.Atoi(groups[1])
	unit := map[string]float64{"M": 1.0 / 1024, "G": 1, "T": 1024}[strings.ToUpper(groups[3])]
	return float64(max(modules, 1)) * size * unit
}

// A Layout sums up how the benchmarks of one tuning were spread.
type Layout struct {
	Models                                     []string
	MinRanks, MaxRanks, MinThreads, MaxThreads int
}

// Layout gives the zero value for a tuning that did not run.
func (r *Result) Layout(tune Tune) Layout {
	var l Layout
	for i, b := range r.Under(tune) {
		if i == 0 {
			l.MinRanks, l.MinThreads = b.Ranks, b.Threads
		}
		l.MinRanks, l.MaxRanks = min(l.MinRanks, b.Ranks), max(l.MaxRanks, b.Ranks)
		l.MinThreads, l.MaxThreads = min(l.MinThreads, b.Threads), max(l.MaxThreads, b.Threads)
		if b.Model != "" {
			l.Models = append(l.Models, b.Model)
		}
	}
	l.Models = ordered.Unique(l.Models)
	return l
}
