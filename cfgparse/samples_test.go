package cfgparse

import (
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/runhpc/runhpc/internal/diag"
	"github.com/runhpc/runhpc/internal/testenv"
	"github.com/runhpc/runhpc/internal/textfile"
)

func sampleInput(t testing.TB, parts ...string) Input {
	t.Helper()
	path := testenv.Shared(t, parts...)
	text, err := textfile.Read(path)
	if err != nil {
		t.Fatal(err)
	}
	return Input{Config: Source{path, filepath.Base(path), text}, Top: "/top", Sets: setsOf}
}

func TestPublishedConfigs(t *testing.T) {
	for _, row := range strings.Split(strings.TrimSpace(sampleInput(t, "configs", "INDEX.tsv").Config.Text), "\n")[1:] {
		cells := strings.Split(row, "\t")
		path, family, args, env, expect := cells[0], cells[1], cells[4], cells[5], cells[6]
		t.Run(path, func(t *testing.T) {
			in := withArgs(t, sampleInput(t, "configs", path), args)
			in.Environ = strings.Fields(env)
			c, found := Load(in)
			if _, rest, ok := strings.Cut(expect, "missing include "); ok {
				missing, _, _ := strings.Cut(rest, ";")
				wantDiagnostic(t, found, "error: cannot find the included file "+missing)
				in.ReadFile = func(path string) (string, error) {
					if filepath.Base(path) == missing {
						return "", nil
					}
					return textfile.Read(path)
				}
				c, found = Load(in)
			}
			if _, line, ok := strings.Cut(expect, " on line "); ok {
				wantDiagnostic(t, found, ":"+line+":1: error: this line is not a setting")
				return
			}
			found.Add(c.lint(family != "hpc2021")...)
			for _, d := range found {
				t.Log(d.Severity, d)
			}
			if found.HasErrors() || found.Count(diag.Warning) > 10 {
				t.Errorf("want no errors and few warnings, got %d diagnostics", len(found))
			}
			checkReadsBack(t, in, c)
		})
	}
}

func TestPublishedResults(t *testing.T) {
	paths, _ := filepath.Glob(testenv.Shared(t, "results", "hkust-*", "*.cfg"))
	for _, path := range paths {
		in := sampleInput(t, "results", filepath.Base(filepath.Dir(path)), filepath.Base(path))
		_, args, _ := strings.Cut(InvocationOf(in.Config.Text), " ")
		c, found := Load(withArgs(t, in, args))
		found.Add(c.Lint()...)
		for _, d := range found {
			t.Log(d.Severity, d)
		}
		if found.HasErrors() || len(found) > 10 || resolve(c, "505.lbm_t", "base").Text("OPTIMIZE") == "" {
			t.Errorf("%s: want flags, no errors and few warnings, got %v", path, found)
		}
	}
}

func seleneInput(t testing.TB) Input {
	in := withArgs(t, sampleInput(t, "seeds", "REPORTABLE.cfg"), "--define CONTROL=x")
	in.Environ = []string{"SLURM_JOB_NUM_NODES=64", "SLURM_NTASKS_PER_NODE=32"}
	return in
}

func TestSelene(t *testing.T) {
	c, found := Load(seleneInput(t))
	if found.Add(c.Lint()...); len(found) > 0 {
		t.Errorf("diagnostics: %v", found)
	}
	for scope, want := range map[[2]string]string{
		{"705.lbm_m", "base"}:     "1024x16 -n 1024 -c 16 --ntasks-per-node 16  /top/wrapper.MPS a.out",
		{"718.tealeaf_m", "peak"}: "512x32 -n 512 -c 32 --ntasks-per-node 8  /top/wrapper.GPU a.out",
		{"719.clvleaf_m", "peak"}: "2048x8 -n 2048 -c 8 --ntasks-per-node 32  /top/wrapper.MPS a.out",
		{"805.lbm_l", "base"}:     "1024x8 -n 1024 -c 16 --ntasks-per-node 16  /top/wrapper.MPS a.out",
	} {
		s := resolve(c, scope[0], scope[1])
		_, tail, _ := strings.Cut(s.Expand(s.Lines("submit")[0], table("command", "a.out")).Text, "-N 64 ")
		if got := fmt.Sprintf("%dx%d %s", s.Int("ranks"), s.Int("threads"), tail); got != want {
			t.Errorf("%v: got %q, want %q", scope, got, want)
		}
	}

	in := seleneInput(t)
	in.Environ = in.Environ[:1]
	c, _ = Load(in)
	if found := resolve(c, "719.clvleaf_m", "base").Check("submit"); len(found) > 0 {
		t.Errorf("base needs no tasks per node, but got %v", found)
	}
	wantDiagnostic(t, resolve(c, "719.clvleaf_m", "peak").Check("threads"), "environment variable SLURM_NTASKS_PER_NODE is not set")
}

// snapshot gives every value in a few scopes.
func snapshot(c *Config) map[string]string {
	values := map[string]string{}
	for _, benchmark := range []string{"505.lbm_t", "513.soma_t", "605.lbm_s", "502.gcc_r"} {
		for _, tune := range []string{"base", "peak"} {
			s := resolve(c, benchmark, tune)
			for _, key := range s.Keys() {
				values[benchmark+" "+tune+" "+key] = s.Text(key)
			}
		}
	}
	return values
}

type failer interface {
	Helper()
	Errorf(string, ...any)
}

func checkReadsBack(t failer, in Input, c *Config) {
	t.Helper()
	in.Overlays, in.ReadFile = nil, func(string) (string, error) { return "", fs.ErrNotExist }
	for _, text := range []string{c.Stored() + c.StoredOverlay(), c.Preprocessed()} {
		in.Config.Text = text
		again, found := Load(in)
		want := snapshot(c)
		for key := range want {
			if strings.HasSuffix(key, " mailto") && !strings.Contains(text, hiddenMailto) {
				delete(want, key)
			}
		}
		if diff := cmp.Diff(want, snapshot(again)); diff != "" || found.HasErrors() {
			t.Errorf("read back differently: %v\n%s\nfrom\n%s", found, diff, text)
		}
	}
}

func BenchmarkSelene(b *testing.B) {
	in := seleneInput(b)
	for b.Loop() {
		c, _ := Load(in)
		c.Lint()
	}
}

func BenchmarkSections(b *testing.B) {
	for _, n := range []int{900, 9000} {
		text := "OPTIMIZE = -O2\n%define n (2*4)\n" + numbered(n, "#.b_t=base:\nranks = %{n}\nOPTIMIZE += -D#\nv# = 1\nsubmit = run $[ranks] $v# $command\n")
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			for b.Loop() {
				c, _ := Load(textInput(text))
				c.Lint()
				for i := range n {
					s := resolve(c, fmt.Sprintf("%d.b_t", i), "base")
					s.Keys()
					s.ExpandMake("OPTIMIZE", nil, nil)
					s.Expand(s.Lines("submit")[0], nil)
				}
			}
		})
	}
}
