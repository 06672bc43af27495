package probe

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/runhpc/runhpc/harness/result"
)

// A Conflict is a field of the config that the machine contradicts.
type Conflict struct{ Name, Typed, Detected string }

// Merge adds the detected fields that the config left out, under the config's
// own tag for its compute node. A typed value always stays. The result is sorted by name.
func Merge(typed, detected []result.Field) (merged []result.Field, conflicts []Conflict) {
	given := values(typed)
	tags := computeTags(typed, given)
	if len(tags) > 1 {
		// The allocation doesn't say how many nodes are of each kind.
		detected = slices.DeleteFunc(slices.Clone(detected), func(f result.Field) bool { return f.Name == nodeField(detectedTag, "count") })
	}
	tag := tags[0]
	// Of several kinds of compute node, this machine is the one that it contradicts least.
	for _, other := range tags[1:] {
		if len(contradictions(given, detected, other)) < len(contradictions(given, detected, tag)) {
			tag = other
		}
	}
	filled := map[string]bool{}
	for _, field := range detected {
		if name, ok := strings.CutPrefix(field.Name, nodeField(detectedTag, "")); ok {
			field.Name = nodeField(tag, name)
		}
		if given[field.Name] == "" && !filled[field.Name] {
			field.Detected, filled[field.Name] = true, true
			merged = append(merged, field)
		}
	}
	for _, field := range typed {
		if !filled[field.Name] {
			merged = append(merged, field)
		}
	}
	return sortFields(merged), contradictions(given, detected, tag)
}

// values gives each field as one line. SPEC's "--" is no value.
func values(fields []result.Field) map[string]string {
	byName := make(map[string]string, len(fields))
	for _, field := range fields {
		if value := strings.TrimSpace(strings.Join(field.Lines, " ")); value != "--" {
			byName[field.Name] = value
		}
	}
	return byName
}

// computeTags gives the config's compute nodes, and at least one.
func computeTags(typed []result.Field, given map[string]string) []string {
	var declared, undeclared []string
	for _, node := range (result.Description{Fields: typed}).Nodes() {
		if node.Computes() {
			declared = append(declared, node.ID)
		} else if given[nodeField(node.ID, "purpose")] == "" {
			undeclared = append(undeclared, node.ID)
		}
	}
	if len(declared) > 0 {
		return declared
	}
	if len(undeclared) == 1 {
		return undeclared
	}
	return []string{detectedTag}
}

func contradictions(given map[string]string, detected []result.Field, tag string) []Conflict {
	var conflicts []Conflict
	found := values(detected)
	for _, check := range []struct {
		name   string
		differ func(typed, detected string) bool
	}{
		{"count", countsDiffer}, {"hw_accel_count", countsDiffer}, {"hw_cpu_name", processorsDiffer},
		{"hw_memory", memoriesDiffer}, {"hw_nchips", countsDiffer}, {"hw_ncores", countsDiffer},
		{"hw_ncoresperchip", countsDiffer}, {"hw_nthreadspercore", countsDiffer},
	} {
		c := Conflict{nodeField(tag, check.name), given[nodeField(tag, check.name)], found[nodeField(detectedTag, check.name)]}
		if c.Typed != "" && c.Detected != "" && check.differ(c.Typed, c.Detected) {
			conflicts = append(conflicts, c)
		}
	}
	return conflicts
}

// countsDiffer accepts any wording that has the number in it, such as "256 (2 x 128)".
func countsDiffer(typed, detected string) bool {
	numbers := digitRuns(typed, 1)
	return len(numbers) > 0 && !slices.Contains(numbers, detected)
}

func digitRuns(text string, shortest int) []string {
	runs := strings.FieldsFunc(text, func(r rune) bool { return r < '0' || r > '9' })
	return slices.DeleteFunc(runs, func(run string) bool { return len(run) < shortest })
}

// A speed or a core count is not a model number.
var notModel = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[\d.]+[ -]?(ghz|mhz|core)|0x\w+`) })

// processorsDiffer looks only at the maker and the model number, where both names have them.
func processorsDiffer(typed, detected string) bool {
	typed, detected = strings.ToLower(typed), strings.ToLower(detected)
	if a, b := processorFamily(typed), processorFamily(detected); a != "" && b != "" && a != b {
		return true
	}
	a, b := digitRuns(notModel().ReplaceAllString(typed, ""), 3), digitRuns(notModel().ReplaceAllString(detected, ""), 3)
	return len(a) > 0 && len(b) > 0 && !slices.ContainsFunc(a, func(model string) bool { return slices.Contains(b, model) })
}

func processorFamily(name string) string {
	for word := range strings.FieldsFuncSeq(name, func(r rune) bool { return r < 'a' || r > 'z' }) {
		switch word {
		case "intel", "xeon":
			return "intel"
		case "amd", "epyc", "ryzen", "opteron":
			return "amd"
		case "arm", "neoverse", "cortex", "graviton", "grace", "ampere", "fujitsu":
			return "arm"
		}
	}
	return ""
}

// memoriesDiffer allows for what firmware and the kernel keep, and for gigabytes of 10^9 bytes.
func memoriesDiffer(typed, detected string) bool {
	installed, seen := result.Gigabytes(typed), result.Gigabytes(detected)
	return installed > 0 && seen > 0 && (installed < 0.95*seen-0.5 || installed > 1.15*seen+0.5)
}
