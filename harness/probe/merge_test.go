package probe

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/runhpc/runhpc/harness/result"
)

// fields reads "name=line|line; name=line" as the fields of one node.
func fields(text, tag string, detected bool) []result.Field {
	var all []result.Field
	for setting := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == ';' || r == '\n' }) {
		name, value, _ := strings.Cut(strings.TrimSpace(setting), "=")
		all = append(all, result.Field{Name: nodeField(tag, name), Lines: strings.Split(value, "|"), Detected: detected})
	}
	return all
}

func TestMergeFillsTheConfigsOwnNode(t *testing.T) {
	detected := fields("count=2; hw_memory=188 GB; hw_ncores=40; purpose=compute", "compute", true)
	others := append(fields("sw_os=CentOS", "compute", false), fields("hw_ncores=56; purpose=Fileserver", "nfs", false)...)
	merged, conflicts := Merge(append(fields("count=90; hw_memory=--; purpose=Compute, head", "SD_530", false), others...), detected)
	want := append(fields("count=90; hw_memory=188 GB; hw_ncores=40; purpose=Compute, head", "SD_530", false), others...)
	want[1].Detected, want[2].Detected = true, true
	if diff := cmp.Diff(want, merged) + cmp.Diff([]Conflict{{"node_SD_530_count", "90", "2"}}, conflicts); diff != "" {
		t.Error(diff)
	}
}

func TestMergeChoosesANode(t *testing.T) {
	detected := fields("count=2; hw_model=M; hw_ncores=40", "compute", true)
	for want, typed := range map[string][]result.Field{
		"compute": fields("purpose=Fileserver", "nfs", false),
		"only":    fields("count=2; hw_ncores=40", "only", false),
		"thin":    append(fields("purpose=compute; hw_ncores=80", "fat", false), fields("purpose=compute; count=1; hw_ncores=40", "thin", false)...),
	} {
		if merged, conflicts := Merge(typed, detected); values(merged)[nodeField(want, "hw_model")] != "M" || len(conflicts) > 0 {
			t.Errorf("want the node %s: %v %v", want, merged, conflicts)
		}
	}
}

func TestOnlyRealContradictionsAreReported(t *testing.T) {
	for _, c := range []struct {
		name, typed, detected string
		conflict              bool
	}{
		{"hw_cpu_name", "Intel(R) Xeon(R) Gold 6148 CPU @ 2.40GHz", "Intel Xeon Gold 6148", false},
		{"hw_cpu_name", "2x EPYC Bergamo 128-core, 2250 MHz", "AMD EPYC 9754", false},
		{"hw_cpu_name", "NVIDIA Grace", "Arm Neoverse V2", false},
		{"hw_cpu_name", "AMD EPYC 7742", "AMD EPYC", false},
		{"hw_cpu_name", "AMD EPYC 7742", "AMD EPYC 9754", true},
		{"hw_cpu_name", "Xeon", "AMD EPYC", true},
		{"hw_memory", "202 GB (12 x 16 GiB DDR4)", "188 GB", false},
		{"hw_memory", "2 TB (32 x 64 GB)", "2004 GB", false},
		{"hw_memory", "24 x 32GB", "755 GB", false},
		{"hw_memory", "1,536 GB", "1511 GB", false},
		{"hw_memory", "plenty", "755 GB", false},
		{"hw_memory", "512 GB", "755 GB", true},
		{"hw_memory", "1 TB", "755 GB", true},
		{"hw_ncores", "2 x 128 = 256", "256", false},
		{"hw_ncores", "128", "256", true},
	} {
		_, conflicts := Merge(fields(c.name+"="+c.typed, "compute", false), fields(c.name+"="+c.detected, "compute", true))
		if (len(conflicts) > 0) != c.conflict {
			t.Errorf("%q against %q: %v", c.typed, c.detected, conflicts)
		}
	}
}
