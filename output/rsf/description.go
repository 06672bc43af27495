package rsf

import (
	"cmp"
	"hash/crc32"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/runhpc/runhpc/harness/result"
)

// editableEntries gives the keys above the fence.
func editableEntries(d result.Description) entries {
	var e entries
	for _, field := range d.Fields {
		if len(field.Lines) > 1 {
			e.list(fieldKey(field.Name), field.Lines)
		} else {
			e = append(e, entry{fieldKey(field.Name), plain, []string{strings.Join(field.Lines, "")}})
		}
	}
	sections := map[string]int{}
	for _, notes := range d.Notes {
		key := "notes_"
		if notes.Section != "" {
			key += escapeName(notes.Section) + "_"
		}
		if _, seen := sections[key]; !seen {
			sections[key] = len(e)
			e = append(e, entry{key: key, form: inFives})
		}
		section := &e[sections[key]]
		section.values = append(section.values, notes.Lines...)
	}
	return e
}

// fieldKey wraps a name that could pass for a note, a numbered line or
// a key from below the fence.
func fieldKey(name string) string {
	key := escapeName(name)
	starts := func(prefix string) bool { return strings.HasPrefix(name, prefix) }
	descriptive := slices.ContainsFunc([]string{
		"node_", "interconnect_", "system_", "hw_", "sw_", "fw_", "test", "license_num", "prepared_by", "showtimer",
	}, starts)
	computed := starts("hw_total_") || strings.HasSuffix(name, "_list")
	if !descriptive || computed || strings.TrimRight(key, "0123456789") != key {
		return "field." + key + "."
	}
	return key
}

func unescapeName(key string) string {
	if name, err := url.PathUnescape(key); err == nil {
		return name
	}
	return key
}

func readDescription(editable keys, detected []string) result.Description {
	var d result.Description
	marks := map[string]bool{}
	for _, mark := range detected {
		marks[mark] = true
	}
	for _, key := range editable.order {
		key = strings.Clone(key)
		if isNotes(key) {
			section := strings.TrimSuffix(strings.TrimPrefix(key[len("notes"):], "_"), "_")
			d.Notes = append(d.Notes, result.Notes{Section: unescapeName(section), Lines: editable.list(key)})
			continue
		}
		field := result.Field{Name: unescapeName(strings.TrimSuffix(strings.TrimPrefix(key, "field."), ".")), Lines: editable.list(key)}
		field.Detected = marks[detectedMark(field)]
		d.Fields = append(d.Fields, field)
	}
	slices.SortStableFunc(d.Fields, func(a, b result.Field) int { return cmp.Compare(a.Name, b.Name) })
	return d
}

// detectedMark covers the value, so that a field is no longer "detected" once someone edits it.
func detectedMark(field result.Field) string {
	sum := crc32.ChecksumIEEE([]byte(strings.Join(field.Lines, "\n")))
	return pair(field.Name, strconv.FormatUint(uint64(sum), 16))
}

// summary writes the keys that SPEC computes from the descriptive fields.
func (e *entries) summary(d result.Description) {
	totals := d.Totals()
	e.count("hw_total_nodes", totals.Nodes)
	e.count("hw_total_chips", totals.Chips)
	e.count("hw_total_cores", totals.Cores)
	e.count("hw_total_threads", totals.Threads)
	e.count("hw_total_accel", totals.Accelerators)
	e.text("hw_total_memory", cmp.Or(totals.Memory, noValue))

	listOf := func(key string, parts []result.Part, field string) {
		var values []string
		for _, part := range parts {
			if text := part.Text(field); text != "" {
				values = append(values, text)
			}
		}
		slices.Sort(values)
		e.text(key, cmp.Or(strings.Join(slices.Compact(values), ", "), noValue))
	}
	nodes := slices.DeleteFunc(d.Nodes(), func(node result.Part) bool { return !node.Computes() })
	for _, field := range []string{"hw_vendor", "hw_model", "hw_cpu_name", "hw_accel_model", "hw_accel_vendor", "sw_os"} {
		listOf(field+"_list", nodes, field)
	}
	interconnects := d.Interconnects()
	for _, field := range []string{"vendor", "model", "topo"} {
		listOf("ic_"+field+"_list", interconnects, "hw_"+field)
	}

	var detected []string
	for _, field := range d.Fields {
		if field.Detected {
			detected = append(detected, detectedMark(field))
		}
	}
	e.list("runhpc_detected", detected)
}
