package option

import (
	"path"
	"slices"
	"strings"
)

// A Field is a key that describes the system under test, and appears only in reports.
type Field struct {
	// Name is the key without its part number.
	Name string
	// Date fields are written Mmm-YYYY, and Count fields are whole numbers.
	Date, Count bool
	// Continued fields may go on in numbered parts.
	Continued bool
}

// A fieldGroup holds the fields that share a prefix, in which each * is a tag of the user's.
type fieldGroup struct {
	prefix                      string
	texts, dates, counts, lines []string
}

var fieldGroups = []fieldGroup{
	{prefix: "", dates: []string{"hw_avail", "sw_avail"}, lines: []string{"license_num"},
		texts: []string{"tester", "test_sponsor", "prepared_by", "system_vendor", "system_name", "system_class", "sw_compiler", "sw_mpi_library", "sw_mpi_other", "sw_other"}},
	{prefix: "node_*_", texts: []string{"syslbl", "purpose"}, counts: []string{"order", "count"}},
	{prefix: "node_*_hw_", counts: []string{"nchips", "ncores", "ncoresperchip", "nthreadspercore"},
		texts: []string{"vendor", "model", "cpu_name", "ncpuorder", "cpu_char", "cpu_mhz", "pcache", "scache", "tcache", "ocache", "memory", "disk", "other"}},
	{prefix: "node_*_hw_accel_", texts: []string{"model", "vendor", "type", "connect", "ecc", "desc"}, counts: []string{"count"}},
	{prefix: "node_*_hw_adapter_*_", texts: []string{"model", "slot_type", "data_rate", "interconnect", "driver", "firmware"}, counts: []string{"count", "ports_used"}},
	{prefix: "node_*_sw_", texts: []string{"os", "localfile", "sharedfile", "state", "other", "accel_driver"}},
	{prefix: "interconnect_*_", texts: []string{"syslbl", "purpose", "hw_vendor", "hw_model", "hw_topo"}, counts: []string{"order"}},
	{prefix: "interconnect_*_hw_switch_*_", texts: []string{"model", "data_rate", "firmware"}, counts: []string{"count", "ports"}},
}

// Describe finds the descriptive field that a key sets. The number of a part
// resolves only for a field that can be continued.
func Describe(key string) (Field, bool) {
	stem, digits := cutDigits(key)
	field, ok := findField(stem)
	if !ok || digits != "" && !field.Continued {
		return Field{}, false
	}
	return field, true
}

func findField(name string) (Field, bool) {
	for i := range fieldGroups {
		switch g := &fieldGroups[i]; {
		case g.has(name, g.texts):
			return Field{Name: name, Continued: true}, true
		case g.has(name, g.dates):
			return Field{Name: name, Date: true}, true
		case g.has(name, g.counts):
			return Field{Name: name, Count: true}, true
		case g.has(name, g.lines):
			return Field{Name: name}, true
		}
	}
	// A report works these out from the node types; a config may state them instead.
	computed := extends(name, "hw_total_") || strings.HasPrefix(name, "hw_") && strings.HasSuffix(name, "_list")
	return Field{Name: name, Continued: true}, computed
}

func (g *fieldGroup) has(name string, endings []string) bool {
	for _, ending := range endings {
		head, found := strings.CutSuffix(name, ending)
		// No tag may swallow hw or sw, or node_a_hw_acel_count would count nodes of type a_hw_acel.
		if !found || dividers(head) != dividers(g.prefix) {
			continue
		}
		if matched, _ := path.Match(g.prefix, head); matched {
			return true
		}
	}
	return false
}

func dividers(s string) int { return strings.Count(s, "_hw_") + strings.Count(s, "_sw_") }

// descriptiveNames lists the descriptive fields with the tags that key seems to use.
func descriptiveNames(key string) []string {
	words := strings.Split(key, "_")
	if len(words) < 3 {
		return fieldNames("", "")
	}
	divider := slices.IndexFunc(words, func(word string) bool { return word == "hw" || word == "sw" })
	if divider < 2 {
		divider = 2
	}
	inner := ""
	if divider+2 < len(words) {
		inner = words[divider+2]
	}
	return fieldNames(strings.Join(words[1:divider], "_"), inner)
}

// fieldNames leaves out the groups that need a tag which is empty.
func fieldNames(outer, inner string) []string {
	var names []string
	for _, g := range fieldGroups {
		prefix := ""
		for i, piece := range strings.Split(g.prefix, "*") {
			prefix += []string{"", outer, inner}[i] + piece
		}
		if strings.Contains(prefix, "__") {
			continue
		}
		for _, ending := range slices.Concat(g.texts, g.dates, g.counts, g.lines) {
			names = append(names, prefix+ending)
		}
	}
	return names
}
