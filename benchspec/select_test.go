package benchspec

import (
	"strings"
	"testing"
)

// selected writes each selection as suite[numbers], with * for a whole suite, and then the problems.
func selected(l *Library, words string) string {
	selections, problems := l.Select(strings.Fields(words))
	var text string
	for _, s := range selections {
		members := "*"
		if !s.Whole() {
			members = strings.Join(namesOf(s.Benchmarks), " ")
		}
		text += s.Suite.Name + "[" + members + "] "
	}
	return strings.TrimSpace(text + allText(problems))
}

func TestSelect(t *testing.T) {
	l, _ := loadManifests(t, nil)
	for words, want := range map[string]string{
		"small tiny,small":               "small[*] tiny[*]",
		"hpc2021_med":                    "medium[*]",
		"med":                            "medium[*]",
		"all":                            "open[*]",
		"621 613.so soma_s 505.lbm_t":    "small[613.soma_s 621.miniswp_s] tiny[505.lbm_t]",
		"exa_t":                          "tiny[532.sph_exa_t]",
		"^705 medium ^pot3d_m ^718,^719": "medium[734.hpgmgfv_m 735.weather_m]",
		"705 718 719 728 734 735":        "medium[*]",
		"lattice":                        "open[905.lattice]",
		"lattice open_c":                 "open_c[*]",
		"open_c open":                    "open_c[*] open[*]",
		"open_c clouds":                  "open_c[*] open[935.clouds]",
		"open ^open_c":                   "open[935.clouds]",
		"pingpong":                       "fabric[*]",
		"tiny ^632":                      "tiny[*] warning ^632 leaves out nothing that is selected",
		"soma":                           `error "soma" is ambiguous; it could be 513.soma_t, 613.soma_s`,
		"tiny ^soma":                     `error "soma" is ambiguous; it could be 513.soma_t, 613.soma_s`,
		"tiny smal1":                     `error unknown benchmark or suite "smal1"; did you mean "small"?`,
		"^":                              `error unknown benchmark or suite ""; runhpc list shows them all`,
		"505 ^505":                       "error no benchmark is selected; name a benchmark, or one of the suites tiny, small, medium, large, fabric, open, open_c",
	} {
		if got := selected(l, words); got != want {
			t.Errorf("%s:\n got %s\nwant %s", words, got, want)
		}
	}
}

func TestAllIsTheInstalledSuitesOfSPEC(t *testing.T) {
	l, _ := loadManifests(t, map[string]string{"605.lbm_s": toyManifest})
	if got := selected(l, "all"); got != "small[*]" {
		t.Error(got)
	}
}

func TestABrokenManifestStopsOnlyWhatItMayTouch(t *testing.T) {
	for _, c := range []struct{ name, text, stopped, spared string }{
		{"toy", toyWith("abstol", "abs"), "toy toys", "open tiny"},
		{"toy", toyWith("1.0", "1.0.0"), "toy toys", "open tiny"},
		{"toy", toyWith("suites", "suite"), "toy open", "905 tiny open,^toy"},
		{"toy", "\x00", "toy open fabric", "905 tiny"},
		{"905.lattice", "x", "905 open open_c", "fabric 935 open,^905"},
		{"505.lbm_t", "x", "505 tiny all", "open small 513"},
	} {
		l, problems := loadManifests(t, map[string]string{c.name: c.text})
		if problems.HasErrors() || !strings.Contains(allText(problems), c.name+" can't be run") {
			t.Errorf("loading %q: %s", c.text, allText(problems))
		}
		for words := range strings.FieldsSeq(c.stopped) {
			if got := selected(l, words); !strings.HasPrefix(got, "error") || !strings.Contains(got, ManifestName) {
				t.Errorf("%q does not stop %s: %s", c.text, words, got)
			}
		}
		for words := range strings.FieldsSeq(c.spared) {
			if got := selected(l, words); !strings.HasSuffix(got, "]") {
				t.Errorf("%q stops %s: %s", c.text, words, got)
			}
		}
	}
}
