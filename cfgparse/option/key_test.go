package option

import (
	"slices"
	"testing"
)

func TestKeys(t *testing.T) {
	for _, c := range []struct {
		key       string
		kind      Kind
		canonical string
	}{
		{"ranks", KindOption, "ranks"},
		{"envvars", KindOption, "env_vars"},
		{"src.alt", KindOption, "srcalt"},
		{"ext", KindOption, "label"},
		{"check_md5", KindOption, "verify_binaries"},
		{"submit0", KindOption, "submit0"},
		{"notes_wrap_columns", KindOption, "notes_wrap_columns"},
		{"ranks2", KindUser, "ranks2"},
		{"debug", KindUser, "debug"},
		{"config", KindUser, "config"},
		{"PMODEL", KindUser, "PMODEL"},
		{"CFLAGS", KindUser, "CFLAGS"},
		{"OPTIMIZE", KindMakeVariable, "OPTIMIZE"},
		{"OPTIMIZE1", KindUser, "OPTIMIZE1"},
		{"PASS1_CFLAGS", KindFeedback, "PASS1_CFLAGS"},
		{"fdo_pre0", KindFeedback, "fdo_pre0"},
		{"PASS_WORD", KindUser, "PASS_WORD"},
		{"ENV_X1", KindEnv, "ENV_X1"},
		{"preENV_X", KindPreEnv, "preENV_X"},
		{"limit_latency", KindLimit, "limit_latency"},
		{"notes_os120", KindNote, "notes_os_120"},
		{"notes_os_0120", KindNote, "notes_os_120"},
		{"notes_10", KindNote, "notes_010"},
		{"notes0", KindNote, "notes_000"},
		{"notes", KindNote, "notes"},
		{"sw_other1", KindDescriptive, "sw_other001"},
		{"node_big_mem_count", KindDescriptive, "node_big_mem_count"},
		{"node_n1_hw_adapter_ib_0_ports_used", KindDescriptive, "node_n1_hw_adapter_ib_0_ports_used"},
		{"node_n1_hw_acel_count", KindUser, "node_n1_hw_acel_count"},
		{"interconnect_ib_hw_switch_a_model02", KindDescriptive, "interconnect_ib_hw_switch_a_model002"},
		{"hw_total_cores", KindDescriptive, "hw_total_cores"},
		{"hw_cpu_name_list", KindDescriptive, "hw_cpu_name_list"},
		{"hw_avail001", KindUser, "hw_avail001"},
	} {
		if kind, canonical := Classify(c.key), Canonical(c.key); kind != c.kind || canonical != c.canonical {
			t.Errorf("%s: kind %d, canonical %q; want %d, %q", c.key, kind, canonical, c.kind, c.canonical)
		}
	}
}

func TestDescribe(t *testing.T) {
	for key, want := range map[string]Field{
		"hw_avail":              {Name: "hw_avail", Date: true},
		"license_num":           {Name: "license_num"},
		"node_a_hw_nchips":      {Name: "node_a_hw_nchips", Count: true},
		"node_a_hw_cpu_char002": {Name: "node_a_hw_cpu_char", Continued: true},
	} {
		if got, ok := Describe(key); !ok || got != want {
			t.Errorf("%s: %+v, want %+v", key, got, want)
		}
	}
}

func TestParseNote(t *testing.T) {
	for key, want := range map[string]Note{
		"notes_010":              {Number: 10},
		"notes_os7":              {Section: "os", Number: 7},
		"notes_plat_sysinfo_005": {Section: "plat", Tag: "sysinfo", Number: 5},
		"notes_mine_1":           {Tag: "mine", Number: 1},
		"notes_submit":           {Section: "submit", Number: -1},
	} {
		if got, ok := ParseNote(key); !ok || got != want {
			t.Errorf("%s: %+v, want %+v", key, got, want)
		}
	}
}

func TestNearest(t *testing.T) {
	for key, want := range map[string]string{
		"baskup_config":                 "backup_config",
		"preEnv_X":                      "preENV_X",
		"env_PATH":                      "ENV_PATH",
		"env_var":                       "env_vars",
		"OPTIMISE":                      "OPTIMIZE",
		"OPTIMIZE2":                     "",
		"sumbit1":                       "submit1",
		"note_os_010":                   "notes_os_010",
		"nodes_2":                       "",
		"sw_complier001":                "sw_compiler001",
		"node_big_mem_hw_memroy":        "node_big_mem_hw_memory",
		"node_gpu_cuont":                "node_gpu_count",
		"node_gpu_hw_adapter_ib_drvier": "node_gpu_hw_adapter_ib_driver",
		"MY_OWN_FLAGS":                  "",
	} {
		if got := Nearest(key); got != want {
			t.Errorf("%s: %q, want %q", key, got, want)
		}
	}
}

func TestValidate(t *testing.T) {
	for name, c := range map[string]struct{ good, bad []string }{
		"reportable": {[]string{"1", "Yes", "OFF"}, []string{"", "2", "y"}},
		"ranks":      {[]string{"1", "008"}, []string{"0", "-1", "2.5", "2*4", "", "99999999999"}},
		"verbose":    {[]string{"0"}, []string{"-1"}},
		"timeout":    {[]string{"0", "1.5", "1e3"}, []string{"NaN", "inf", "-1", "1m"}},
		"pmodel":     {[]string{"MPI", "omp"}, []string{"CUDA", "MPI,OMP"}},
		"tune":       {[]string{"base, peak", "all"}, []string{"baes", ","}},
	} {
		o, _ := Lookup(name)
		for _, text := range slices.Concat(c.good, c.bad) {
			if err := Validate(o, text); (err == nil) != slices.Contains(c.good, text) {
				t.Errorf("%s = %q: error %v", name, text, err)
			}
		}
	}
}

func TestTableIsConsistent(t *testing.T) {
	for _, o := range All() {
		if o.Help == "" || o.IsFlag() && (o.Type == Bool) != (o.Arg == "") {
			t.Errorf("%s: no help, or Arg does not fit the type", o.Name)
		}
		if err := Validate(&o, o.Default); o.Default != "" && err != nil {
			t.Errorf("%s: default: %v", o.Name, err)
		}
		if found, _ := Lookup(o.Name); o.Scope != CommandLineOnly && found.Help != o.Help {
			t.Errorf("%s is in the table twice", o.Name)
		}
	}
	known := newSpellings(nil)
	for _, sp := range known {
		if first, _ := known.exact(sp.squashed); first.option != sp.option || first.negated != sp.negated {
			t.Errorf("--%s has two meanings", sp.name)
		}
	}
}
