package cfgparse

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"
	"pgregory.net/rapid"
)

// table makes a lookup function of names and values.
func table(pairs ...string) func(string) (string, bool) {
	return func(name string) (string, bool) {
		for pair := range slices.Chunk(pairs, 2) {
			if pair[0] == name {
				return pair[1], true
			}
		}
		return "", false
	}
}

func lbm(config string) Settings {
	c, _ := Load(textInput(config))
	return resolve(c, "505.lbm_t", "base")
}

func same[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestOriginsAndFrozen(t *testing.T) {
	v, _ := lbm("tiny:\nx += $[opts]\ndefault:\nx = old\nranks = 4\nx = new\nopts = -n $[ranks]\ntiny:\nx += $[opts]").Get("x")
	lines := func(origins []Origin) (numbers []int) {
		for _, o := range origins {
			numbers = append(numbers, o.Line)
		}
		return numbers
	}
	same(t, v.Text, "new -n 4")
	same(t, lines(v.Origins), []int{6, 2, 9})
	same(t, lines(v.Overridden), []int{4})
	same(t, v.At().Column, 6)
	if !slices.ContainsFunc(v.Frozen, func(f Frozen) bool { return f.Key == "ranks" && f.Text == "4" && f.At.Line == 7 }) {
		t.Errorf("frozen: %v", v.Frozen)
	}
}

func TestContinuedValues(t *testing.T) {
	s := lbm("submit0 = gone\nsw_other10 = c\nsw_other = a\nnotes_plat_1 =p\nnotes_z_1 =z\nnotes_10 =b\nnotes9 =a\nnotes_os_1 =o\n" +
		"tiny:\nsubmit10 = two\nsubmit2 = one\nsw_other2 = b")
	var submit []string
	for _, v := range s.Lines("submit") {
		submit = append(submit, v.Text)
	}
	same(t, submit, []string{"one", "two"})
	same(t, s.Fields()[0].Lines, []string{"a", "b", "c"})
	same(t, s.Notes(), []Notes{{"os", []string{"o"}}, {"", []string{"a", "b", "z"}}, {"plat", []string{"p"}}})
}

func TestExpand(t *testing.T) {
	s := lbm("a = ${b} \\$HOME\nb = B\nk_B = nested")
	builtin := table("command", "./x $a", "$", "7")
	got := s.Expand(Value{Text: `$a $command $$ \$\$ $ranks $HOME. $(id) $1 ${X:-1} ${k_${b}} $`}, builtin)
	same(t, got, Expansion{Text: "B $HOME ./x $a 7 $$ 1 . $(id) $1 ${X:-1} nested $", Used: []string{"a", "b", "k_B"}, Unknown: []string{"HOME"}})
	same(t, s.ExpandOnce(Value{Text: "$a"}, nil).Text, `${b} \$HOME`)
}

func TestExpandMake(t *testing.T) {
	s := lbm("A = a\nN = A\nOWN = config\nGONE = %undef%\nX = $(A)${A}$A $($(N)) $(OWN) $(ENV)$(GONE) \\\n$$ORIGIN $@ $(@D) $(ranks)$(NO)\nY = $(shell echo $(A)) $(N:a=b)")
	outer, fallback := table("OWN", "own"), table("ENV", "e$(A)", "GONE", "back", "A", "no")
	same(t, s.ExpandMake("X", outer, fallback), Expansion{Text: "aaa a own ea  $$ORIGIN $@ $(@D) 1", Used: []string{"X", "A", "N"}, Unknown: []string{"NO"}})
	same(t, s.ExpandMake("Y", nil, nil), Expansion{Text: "$(shell echo $(A)) $(N:a=b)", Used: []string{"Y", "A", "N"}, Dynamic: true})
}

var (
	someMarkers = []string{"default:", "tiny:", "default=peak:", "505.lbm_t:", "tiny=base:", "small=peak:", "default=default=none:", "513.soma_t=peak=none:"}
	someNames   = rapid.SampledFrom([]string{"CC", "x", "submit", "submit1", "notes_1", "sw_other2"})
)

func settingLines(words ...string) *rapid.Generator[string] {
	return rapid.Custom(func(t *rapid.T) string {
		value := strings.Join(rapid.SliceOfN(rapid.SampledFrom(words), 0, 4).Draw(t, "value"), "")
		return someNames.Draw(t, "name") + rapid.SampledFrom([]string{" = ", " += ", " ="}).Draw(t, "operator") + value + "\n"
	})
}

func TestOrderOfSectionsDoesNotMatter(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var sections []string
		for _, marker := range someMarkers {
			sections = append(sections, marker+"\n"+strings.Join(rapid.SliceOfN(settingLines("a", "b", " ", "$x", "%undef%"), 0, 4).Draw(t, marker), ""))
		}
		one, _ := Load(textInput(strings.Join(sections, "")))
		other, _ := Load(textInput(strings.Join(rapid.Permutation(sections).Draw(t, "order"), "")))
		if diff := cmp.Diff(snapshot(one), snapshot(other)); diff != "" {
			t.Fatal(diff)
		}
	})
}

func TestPreprocessedAndStoredReadBack(t *testing.T) {
	setting := settingLines("a", " ", ":", `\#`, "#", `\ `, "\\\n b", "$[x]", "%{n}", "%{odd}", "%{ENV_M}", "%{unset}", "%undef%")
	line := rapid.OneOf(setting, setting, rapid.Map(rapid.SampledFrom(someMarkers), func(m string) string { return m + "\n" }),
		rapid.Map(setting, func(s string) string { return "%if %{n} > 9\n" + s + "%else\nx = <<E\n #%{n}\n#> kept\nE\n%endif\n" }))
	text := rapid.Map(rapid.SliceOfN(line, 0, 12), func(lines []string) string { return strings.Join(lines, "") })
	rapid.Check(t, func(t *rapid.T) {
		in := textInput("%define n (2*4)\n%define odd \" <<W\"\n" + text.Draw(t, "config"))
		in.Environ = []string{"M=a#b\n%if\nEND\\"}
		in.Overlays = []Source{{Name: "overlay", Text: text.Draw(t, "overlay")}}
		c, found := Load(in)
		if found.HasErrors() {
			t.Skip("not a valid config")
		}
		checkReadsBack(t, in, c)
	})
}

func FuzzLoad(f *testing.F) {
	for _, path := range caseFiles(f) {
		archive, err := txtar.ParseFile(path)
		if err != nil {
			f.Fatal(err)
		}
		_, files := archiveInput(f, archive)
		f.Add(files["config.cfg"], files["overlay1.cfg"])
	}
	f.Fuzz(func(t *testing.T, config, overlay string) {
		in := textInput(config)
		in.Overlays = []Source{{Name: "overlay", Text: overlay}}
		c, found := everything(in)
		rendered(found)
		c.Header().Fields()
		c.Header().Notes()
		if stored := c.Stored(); !found.HasErrors() {
			in.Config.Text = stored
			if _, again := Load(in); again.HasErrors() && !strings.Contains(config, mailtoKey) && !strings.Contains(config, "\r") && !strings.Contains(config, overlayHeading) {
				t.Errorf("the stored copy does not load: %v", again)
			}
		}
		c.Preprocessed()
	})
}
