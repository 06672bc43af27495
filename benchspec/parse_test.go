package benchspec

import (
	"strings"
	"testing"
)

const secondCompare = "reltol = 1e-6\n\n[[workload.ref.compare]]\n"

// Each case edits the smallest manifest, and gives the start of the one problem that results.
var brokenManifests = []struct{ old, new, want string }{
	{"abstol", "abstoll", `14:1: unknown key "abstoll"; did you mean "abstol"?`},
	{"exe ", "Exe ", `4:1: unknown key "Exe"; did you mean "exe"?`},
	{"reftime", "math = false\nreftime", `10:1: unknown key "math"; move it above`},
	{"[workload.ref]", "[workloads.ref]", `7:2: unknown key "workloads"`},
	{"reltol = 1e-6\n", secondCompare + "zork = 1", `18:1: unknown key "zork"; the keys here are abstol, `},
	{`["7"]`, "[\n  '7', # ]\n  8,\n]", `10:3: each of args must be text in quotes, not a whole number`},
	{`["toy.c"]`, `"toy.c"`, `5:1: sources must be a list, not text`},
	{"[[workload.ref.compare]]", "[workload.ref.compare]", `12:15: compare must be a list, not a table; write its heading with double`},
	{"1.0", "1979-05-27", `10:1: reftime must be a number, not a date`},
	{`"toy"`, "\u201ctoy\u201d", `4:12: not valid TOML`},
	{`exe      = "toy"`, "", ` the manifest gives no exe`},
	{`suites   = ["toys"]`, "", ` the manifest gives no suites`},
	{`"C"`, `"C++"`, `3:1: unknown language`},
	{`"toy"`, `"../toy"`, `4:1: an executable can't`},
	{`"toys"`, `"toys", "default"`, `2:21: the name "default" is reserved`},
	{`"toys"`, `"hpc2021_tny"`, `2:13: the name "hpc2021_tny" is reserved`},
	{`"toys"`, `"tiny"`, `2:13: tiny is SPEC's suite`},
	{`"toys"`, `"../x"`, `2:13: a suite's name`},
	{`"toy.c"`, `"../toy.c"`, `5:13: the source "../toy.c" is outside`},
	{`"toy.c"`, `"my toy.c"`, `5:13: make can't take`},
	{`"toy.c"`, `"toy.c", "toy.h"`, `5:22: toy.h is not C`},
	{`"toy.c"`, `"toy.c", "toy.f90"`, `5:22: toy.c and toy.f90 would compile to the same`},
	{"\n\n[workload.ref]", "\nstands_in_for = 'lbn'\n[workload.ref]", `6:1: SPEChpc has no code`},
	{"\n\n[workload.ref]", "\nneeds = {'toy.c' = ['x.c']}\n[workload.ref]", `6:10: x.c is not one of the sources`},
	{`"toy"`, `"clean"`, `4:1: an executable can't be called "clean"`},
	{`"7"`, `"-t{thread}"`, `8:12: unknown placeholder {thread}`},
	{`stdout  = "toy.out"`, `stdout = "/tmp/x"`, `9:1: "/tmp/x" is not a file inside`},
	{"reftime", "input_files = {'../x' = 'y'}\nreftime", `10:16: "../x" is not a file inside`},
	{"reltol = 1e-6\n", secondCompare + `file = "a/../../x"`, `18:1: "a/../../x" is not a file inside`},
	{"1e-9", "-1e-9", `14:1: abstol must be a number of 0 or more`},
	{"1e-6", "nan", `15:1: reltol must be a number of 0 or more`},
	{"1e-6", "inf", `15:1: reltol must be`},
	{"reltol = 1e-6\n", "[workload.test]\nforbid = [{pattern = 'x'}]", `15:11: the workload test has no check`},
	{"reltol = 1e-6\n", "[[workload.ref.require]]\npattern = '(x'", `16:1: error parsing regexp`},
	{"reltol = 1e-6\n", "[[workload.ref.metric]]\nname = 'a'\npattern = 'x'\nbetter = 'lower'", `17:1: the pattern captures nothing`},
	{"reltol = 1e-6\n", "[[workload.ref.metric]]\nname = 'a'\npattern = '(x)'", `15:16: the metric a does not say which way`},
	{"reltol = 1e-6\n", "[[workload.ref.table]]\nstart = 'x'\ncolumn = [{name = 'a', better = 'lower', index = 2}]", `15:16: the table has no end or last_size`},
	{`["7"]`, strings.Repeat("[", 1000), `8:19: nested deeper`},
	{"args", strings.Repeat("a.", 1000) + "a", `8:18: nested deeper`},
	{"workload.ref]\n", strings.Repeat("w", 600) + "]\n", `7:1: a key is longer`},
}

func TestBrokenManifests(t *testing.T) {
	for _, c := range brokenManifests {
		b := Parse("toy", toyWith(c.old, c.new))
		if len(b.Problems) != 1 || !strings.HasPrefix(b.Problems[0].Error(), "toy/benchmark.toml:"+c.want) {
			t.Errorf("%.40q: got\n%swant %s", c.new, allText(b.Problems), c.want)
		}
	}
}

func TestGoodManifests(t *testing.T) {
	for name, text := range map[string]string{
		"toy":       toyManifest,
		"capitals":  toyWith("reftime", "input_files = {'README' = '../README'}\nreftime"),
		"twice":     toyWith(`"toy.c"`, `"toy.c", "./toy.c"`),
		"505.lbm_t": toyWith(`suites   = ["toys"]`, ""),
	} {
		if b := Parse(name, text); len(b.Problems) > 0 || b.Workloads["ref"].Compare[0].Rel != 1e-6 {
			t.Errorf("%s: %s", name, allText(b.Problems))
		}
	}
}

func TestReservedBenchmarkNames(t *testing.T) {
	for _, name := range []string{"default", "all", "tiny", "a b", "a=b", "-x"} {
		if b := Parse(name, toyManifest); len(b.Problems) != 1 {
			t.Errorf("%s: %s", name, allText(b.Problems))
		}
	}
}

func TestLargeManifests(t *testing.T) {
	for want, text := range map[string]string{"more keys": strings.Repeat("[[a]]\n", maxKeys+1), "larger than": strings.Repeat("#", maxManifestSize+1)} {
		if got := allText(Parse("toy", text).Problems); !strings.Contains(got, want) {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestEveryProblemIsReportedAtOnce(t *testing.T) {
	if b := Parse("toy", toyWith("abstol", "abs", `"C"`, "1", "stdout", "out")); len(b.Problems) != 3 {
		t.Error(allText(b.Problems))
	}
}

func FuzzParse(f *testing.F) {
	for _, c := range brokenManifests {
		f.Add(toyWith(c.old, c.new))
	}
	f.Add("a = \"\"\"x\"\"\"\"\n'b'.c = '''\n'''\nsuites = ['']")
	f.Fuzz(func(t *testing.T, text string) {
		b := Parse("toy", text)
		if len(b.Problems) == 0 && (len(b.Suites) == 0 || len(b.Workloads) == 0 || b.Exe == "") {
			t.Error("an incomplete manifest passed")
		}
		if at := b.Place("exe"); len(b.Problems) == 0 && at.Line == 0 && !strings.Contains(text, `\`) {
			t.Error("exe has no place")
		}
	})
}
