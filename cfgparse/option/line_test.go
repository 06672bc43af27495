package option

import (
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"mvdan.cc/sh/v3/shell"

	"github.com/runhpc/runhpc/internal/testenv"
)

var exportedOnly = cmp.Options{cmpopts.IgnoreUnexported(Line{}), cmpopts.EquateEmpty()}

var testExtra = []Option{{Name: "json", Type: Bool}, {Name: "iterate-forever", Type: Bool}}

var normalizeCases = map[string]string{
	"-ranks 40 -ranks=8 tiny":                 "--ranks=40 --ranks=8 tiny",
	"--conf a --configfile b -c c -cd":        "--config=a --config=b --config=c --config=d",
	"--iter 3 -n3 -n=3":                       "--iterations=3 --iterations=3 --iterations=3",
	"-itest -Tbase -otext -Sa=b:c":            "--size=test --tune=base --output_format=text --define=a=b:c",
	"-l --loose --nostrict --no-reportable":   "--reportable=false --reportable=false --reportable=false --reportable=false",
	"-s --noloose --strict --reportable=no":   "--reportable=true --reportable=true --reportable=true --reportable=false",
	"--nobuild --no-build -N --nob":           "--nobuild=true --nobuild=true --nobuild=true --nobuild=true",
	"--fake --dry-run --mockup --reportonly":  "--fake=true --fake=true --fakereportable=true --fakereport=true",
	"--nopower --runmode speed -d -D -?":      "--power=false --runmode=speed --deletework=true --rebuild=true --help=true",
	"--output-root x --output html --out y":   "--output_root=x --output_format=html --out=y",
	"--nographauto --ignoreerror":             "--graph_auto=false --ignore_errors=true",
	"--node 2 --tasks-per 4 --nodel":          "--nodes=2 --tasks_per_node=4 --deletework=false",
	"--js --iterate":                          "--json=true --iterate-forever=true",
	"--tune base:peak --size test:ref":        "--tune=base,peak --size=test,ref",
	"-R --basepeak a.rsf":                     "--rawformat=true --basepeak=all a.rsf",
	"--basepeak 505.lbm_t,513 r/a --basepeak": "--basepeak=505.lbm_t,513 r/a --basepeak=all",
	"--scheduler_directive --nodes=2":         "--scheduler_directive=--nodes=2",
	"small ^632 - -I -- -ranks 4 --":          "small ^632 - --ignore_errors=true -- -ranks 4 --",
}

// normalize spells each argument as it was understood, leaving the values unchecked.
func normalize(args []string, extra []Option) ([]string, error) {
	arguments, rest, err := scan(args, extra)
	var words []string
	for _, a := range arguments {
		words = append(words, a.word())
	}
	return append(words, rest...), err
}

func TestNormalize(t *testing.T) {
	for typed, want := range normalizeCases {
		got, err := normalize(strings.Fields(typed), testExtra)
		if err != nil || strings.Join(got, " ") != want {
			t.Errorf("%s: got %q, %v; want %s", typed, got, err, want)
		}
	}
}

func TestBadLines(t *testing.T) {
	for typed, want := range map[string]string{
		"--rep":                  "could be --reportable or --reportonly",
		"--rnaks 4":              "did you mean --ranks?",
		"-iteratons 3":           "did you mean --iterations?",
		"--zork":                 "unknown option --zork",
		"-Il":                    "unknown option -Il",
		"--noranks":              "unknown option",
		"--teeout":               "set teeout in the config",
		"--ranks":                "needs a value",
		"--label --rebuild":      "--rebuild follows it",
		"--threads=16--ranks=1":  "not a whole number",
		"--tune baes":            `did you mean "base"?`,
		"--fake=maybe":           "not yes or no",
		"--define =3":            "name of a macro",
		"--size=":                "empty",
		"--test":                 "--size test",
		"\u2013ranks 4":          "U+2013",
		"--graph_min -1 --table": "not a number of 0 or more",
	} {
		if _, err := Parse(strings.Fields(typed), nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: error %v, want one with %q", typed, err, want)
		}
	}
}

func mustParse(t *testing.T, typed string, extra ...Option) Line {
	t.Helper()
	line, err := Parse(strings.Fields(typed), extra)
	if err != nil {
		t.Fatal(err)
	}
	return line
}

func TestParse(t *testing.T) {
	got := mustParse(t, "-c x -S a=1 -S b -S c:d=e -S a=2 -S z --undef z -T peak tiny -F f -T base -F g,h --nopower --rate --mockup -a run -l -- -w")
	want := Line{
		Config:  "x",
		Defines: []Define{{Name: "b"}, {"c", "d=e", true}, {"a", "2", true}},
		Settings: []Setting{{"tune", "base", "--tune"}, {"flagsurl", "f,g,h", "--flagsurl"},
			{"action", "report", "--fakereportable"}, {"reportable", "1", "--fakereportable"}},
		Words: []string{"tiny", "-w"},
	}
	if diff := cmp.Diff(want, got, exportedOnly); diff != "" {
		t.Error(diff)
	}
	if diff := cmp.Diff([]string{"f", "g", "h"}, got.List("flagsurl")); diff != "" {
		t.Error(diff)
	}
	if unheeded := got.Unheeded(); len(unheeded) != 1 || unheeded[0].Name != "rate" {
		t.Errorf("unheeded: %v", unheeded)
	}
}

func TestExtraReplacesAnOption(t *testing.T) {
	line := mustParse(t, "-n 1,2", Option{Name: "iterations", Type: List})
	if len(line.List("iterations")) != 2 || len(line.Settings) != 0 {
		t.Errorf("%+v", line)
	}
}

func TestReplay(t *testing.T) {
	published := mustParse(t, "-F theirs.xml --configfile /their.cfg -S A=1 -S B=1 --undef C -n 3 --nobuild -T base -T base -s medium")
	line := published.Without("config", "nobuild").Merge(mustParse(t, "-S B=2 -S C -F ours.xml -l"))
	want := "--define=A=1 --iterations=3 --tune=base --define=B=2 --define=C --flagsurl=ours.xml --noreportable medium"
	if got := strings.Join(line.Args(), " "); got != want || line.Config != "" || len(line.Defines) != 3 {
		t.Errorf("got %s, %+v", got, line)
	}
}

func TestRealCommandLines(t *testing.T) {
	text, err := os.ReadFile(testenv.Shared(t, "configs", "COMMAND-LINES.txt"))
	if err != nil {
		t.Fatal(err)
	}
	read := 0
	for typed := range strings.Lines(string(text)) {
		if !strings.HasPrefix(typed, "runhpc ") {
			continue
		}
		read++
		args, err := shell.Fields(typed, func(name string) string {
			if name == "IFS" {
				return " \t\n"
			}
			return "4"
		})
		if err != nil {
			t.Fatal(err)
		}
		line, err := Parse(args[1:], nil)
		if isTypo := strings.Contains(typed, "16--ranks"); isTypo != (err != nil) || !isTypo && line.Config == "" {
			t.Errorf("%s: config %q, error %v", typed, line.Config, err)
		}
	}
	if read == 0 {
		t.Error("no command lines were read")
	}
}

// FuzzParse checks that a line survives both of the ways in which it is respelled.
func FuzzParse(f *testing.F) {
	for typed := range normalizeCases {
		f.Add(typed)
	}
	f.Fuzz(func(t *testing.T, typed string) {
		args := strings.Split(typed, " ")
		for _, key := range args {
			if canonical := Canonical(key); Canonical(canonical) != canonical || Nearest(key) == key && key != "" {
				t.Fatalf("key %q", key)
			}
		}
		line, err := Parse(args, testExtra)
		if err != nil {
			return
		}
		normal, _ := normalize(args, testExtra)
		for _, respelled := range [][]string{normal, line.Args()} {
			again, err := Parse(respelled, testExtra)
			if diff := cmp.Diff(line, again, exportedOnly); err != nil || diff != "" {
				t.Fatalf("%q: %v\n%s", respelled, err, diff)
			}
		}
	})
}
