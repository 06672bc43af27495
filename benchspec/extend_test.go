package benchspec

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

const sharedManifest = `suites = ["mine"]
exe = "base"
optional = true
[origin]
path = "{exe}"
spack = "pkg"
[workload.all]
args = ["shared"]
min_ranks = 2
require = [{ pattern = "done" }]
[workload.test]
args = ["small"]
min_ranks = 0
[workload.ref]
`

func extending(t *testing.T, base, text string) *Benchmark {
	t.Helper()
	return Parse(filepath.Join(writeFiles(t, map[string]string{"base.toml": base}), "child"), "extends = \"../base.toml\"\n"+text)
}

func TestExtends(t *testing.T) {
	b := extending(t, sharedManifest, "exe = \"own\"\noptional = false\norigin.spack = \"\"\n[workload.ref]\nargs = [\"large\"]\nrequire = [{ pattern = \"more\" }]\n")
	done := LinePattern{Pattern: "done"}
	want := Manifest{
		Extends: "../base.toml", Suites: []string{"mine"}, Exe: "own", Language: C, Origin: &Origin{Path: "own"},
		Workloads: map[string]Workload{
			"test": {Args: []string{"shared", "small"}, Checks: Checks{Require: []LinePattern{done}}},
			"ref":  {Args: []string{"shared", "large"}, MinRanks: 2, Checks: Checks{Require: []LinePattern{done, {Pattern: "more"}}}},
		},
	}
	if diff := cmp.Diff(want, b.Manifest); diff != "" || len(b.Problems) > 0 {
		t.Errorf("%s(-want +got):\n%s", allText(b.Problems), diff)
	}
}

func TestExtendsBuiltin(t *testing.T) {
	b := Parse("imb_gather", "extends = \"builtin:fabric/common/imb-collective.toml\"\nworkload.all.args = [\"Gather\"]\n")
	if got := b.Workloads["test"].Args; len(b.Problems) > 0 || got[0] != "Gather" || len(got) < 2 || b.Origin.Target != "IMB-MPI1" {
		t.Errorf("%sargs %q, origin %+v", allText(b.Problems), got, b.Origin)
	}
}

func TestFaultsOfOriginsAndExtending(t *testing.T) {
	for _, c := range []struct{ base, text, want string }{
		{`extends = "base.toml"`, "", "in a circle"},
		{`extends = "gone.toml"`, "", "can't read the file to extend"},
		{"\nsuits = []", "", `base.toml:2:1: unknown key "suits"`},
		{sharedManifest, `sources = ["a.c"]`, "is not compiled from a list of sources"},
		{sharedManifest, `origin.source = "."`, "gives no language"},
		{sharedManifest, `origin.build = "ninja"`, `must be "make" or "cmake"`},
		{sharedManifest, `origin.files = ["../x"]`, "not a file inside a folder"},
		{sharedManifest, `workload.ref.reftime = 1.0`, "a score needs all its members"},
		{sharedManifest, `sets = ["mine"]`, `a set can't be called "mine"`},
		{sharedManifest, "sets = [\"part\"]\nsuites = [\"a\", \"b\"]", "a part of one suite"},
	} {
		if got := allText(extending(t, c.base, c.text).Problems); !strings.Contains(got, c.want) {
			t.Errorf("%q over %q gave %q, want %q", c.text, c.base, got, c.want)
		}
	}
}

func TestSkimmingAgreesWithReading(t *testing.T) {
	l, _ := Load(t.TempDir(), nil)
	for _, b := range l.benchmarks {
		if !b.Builtin {
			continue
		}
		skimmed := b.Manifest
		l.complete(b)
		if len(b.Problems) > 0 || !slices.Equal(skimmed.Suites, b.Suites) || !slices.Equal(skimmed.Sets, b.Sets) || skimmed.StandsInFor != b.StandsInFor {
			t.Errorf("%s: %sskimmed %+v, read %+v", b.Name, allText(b.Problems), skimmed, b.Manifest)
		}
	}
}
