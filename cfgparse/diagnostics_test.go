package cfgparse

import (
	"strconv"
	"strings"
	"testing"

	"github.com/runhpc/runhpc/internal/diag"
)

func rendered(found diag.List) string {
	var b strings.Builder
	for _, d := range found {
		b.WriteString(d.Render())
	}
	return b.String()
}

func wantDiagnostic(t *testing.T, found diag.List, want string) {
	t.Helper()
	if got := rendered(found); !strings.Contains(got, want) || want == "" && got != "" {
		t.Errorf("want %q, got:\n%.2000s", want, got)
	}
}

// everything gives all that can be said about a config for one benchmark.
func everything(in Input) (*Config, diag.List) {
	c, found := Load(in)
	found.Add(c.Lint()...)
	s := resolve(c, "505.lbm_t", "base")
	for _, key := range s.Keys() {
		found.Add(s.Check(key)...)
	}
	v, _ := s.Get("submit")
	found.Add(s.Expand(v, nil).Problems...)
	found.Add(s.ExpandMake("CC", nil, nil).Problems...)
	return c, found
}

func TestDiagnostics(t *testing.T) {
	for _, test := range []struct{ config, args, want string }{
		{"oops", "", "1:1: error: this line is not a setting"},
		{"oops\n%endif", "", "2:1: error: %endif has no %if"},
		{"  %if 1", "", "first column"},
		{"%if 1", "", "no %endif"},
		{"%if 1\n%else\n%elif 1\n%endif", "", "3:1: error: %elif comes after the %else"},
		{"%if %{a} = 1\n%endif", "", `1:10: error: cannot evaluate the condition of %if: "=" is not a comparison`},
		{"%if %{a} eq ‘x’\n%endif", "", "a curly quote (U+2018)"},
		{"%if 0\n%elsif 1\n%endif", "", "write %elif"},
		{"%ifdef %{a} && %{b}\n%endif", "", "takes the name of one macro"},
		{"%define a 1\n%error no %{a}", "", "2:1: error: ERROR: no 1"},
		{"%define a (1+%{b})\n%dumpmacros", "", "DBG: a: '(1+%{b})'"},
		{"%define a 1\n%define a 2", "", "2:1: warning: the macro a is redefined"},
		{"%define a %{b}\n%define b %{a}\nx = %{a}", "", "a -> b -> a"},
		{"%define cpus 0-7\nx = %{cpus}", "", "read as a subtraction"},
		{"x = <<E\na", "", "never ends"},
		{"x = a \\ \n  -b", "", "has a blank after it"},
		{"include: gone.inc", "", "1:10: error: cannot find the included file gone.inc"},
		{"default=paek:", "", `1:9: error: unknown tuning "paek"`},
		{"tiny,599.nosuch_t:", "", "1:6: error: unknown benchmark"},
		{"default=base=default=big:", "", "fourth part"},
		{"default=base=%{l}:", "", "error: the macro %{l} is not defined"},
		{"tiny=peak", "", "opens no section"},
		{"CC\u00a0= cc", "", "1:3: error: this line is not a setting, a section marker or a directive; it has a non-breaking space"},
		{"OPTIMIZE = -g –O2", "", "1:15: error: OPTIMIZE has an en dash"},
		{"notes_000 = “fine” – really", "", ""},
		{"%define n (2*%{ENV_N})\nm = %{n}\nranks = $[m]", "", "1:14: error: the environment variable N is not set"},
		{"CC = a # %{b}\ntiny=peak:\nCC = %{c}", "", ""},
		{"ranks = (2*4)", "", "only a macro's value is computed"},
		{"label = ../x", "", "is not a label"},
		{"expid = ../x", "", "leads out of the output root"},
		{"x = $[y]\ny = 1", "", "1:5: warning: $[y] is empty"},
		{"CC = ${CC}", "", "CC refers to itself"},
		{"CC = $(A", "", "never closed"},
		{"submit = $a\na = ${b}\nb = $a", "", "a -> b -> a"},
		{"label = mine", "--label mine", ""},

		{"baskup_config = 0", "", `did you mean "backup_config"`},
		{"preEnv_X = 1", "", `did you mean "preENV_X"`},
		{"rank = 4\nsubmit = run $rank", "", ""},
		{"CFLAGS = -O2", "", "COPTIMIZE"},
		{"CFLAGS = -O2\nCOPTIMIZE = $(CFLAGS)", "", ""},
		{"ext = a", "", "old name of label"},
		{"inherit_from = a", "", "has no effect"},
		{"PASS1_CFLAGS = -p", "", "feedback"},
		{"tiny:\niterations = 3", "", "2:1: warning: iterations is ignored"},
		{"505.lbm_t:\npreENV_A = 1", "", "preENV_A is ignored"},
		{"CC = a\nCC = b", "", "1:1: warning: this line has no effect, because CC is set again at config.cfg:2"},
		{"CC = a\n%if 1\nCC = b\n%endif", "", ""},
		{"tiny,small:\nCC = a\ntiny:\nCC = b", "", ""},
		{"ENV_A = 1", "", "env_vars is off"},
		{"default=base:\nENV_A = 1\ndefault=peak:\nenv_vars = 1", "", "env_vars is off"},
		{"ENV_A = 1\ntiny:\nenv_vars = 1", "", ""},
		{"%define n 1\nranks = %{n}", "--define n=2", "overrides --define n"},
		{"x = %{model}", "--define modl=2", `did you mean "model"`},
		{"", "--define a --define b", "never reads: a, b"},
		{"node_count = 1\nnode_order = 1", "", "the same goes for 1 more"},
		{"hw_avail = 2020-07", "", "not a date"},
		{"node_a_count = two", "", "not a whole number"},
		{"sw_other001 = a\ntiny:\nsw_other050 = b", "", "3:1: warning: sw_other050 is added to sw_other001 at config.cfg:1"},
		{"sw_other001 = a\ntiny:\nsw_other1 = b", "", ""},

		{"%if %{m} == 'omp'\n%endif", "--define m=mpi", `1:5: warning: == compares numbers, and both "mpi" and "omp" count as 0`},
		{"%if %{m} == 0 || %{u} == 0 || %{m} eq omp\n%endif", "--define m=1", ""},
		{"%if m eq 'omp'\n%endif", "", "write %{m} for the macro"},
		{"%if defined(m) && %{n}\n%endif", "", "write %{m} for the macro"},
		{"%if 0\n  %else\n%endif", "", "2:3: warning: this %else is skipped"},
		{"OPTIMIZE = -O2 \\\nCOPTIMIZE = -g", "", "2:1: warning: this line becomes part of the value of OPTIMIZE"},
		{"OPTIMIZE = -O2 \\\ntiny:", "", "becomes part of the value"},
		{"submit = a \\\nCC=x $command", "", ""},
		{"OPTIMIZE = -DX=a#b", "", `1:17: warning: this "#" starts a comment`},
		{"OPTIMIZE = -DX=a\\#b\nCC = a# why\nFC =#none", "", ""},
		{"__HASH__\n505.lbm_t=base=x:\nopthash=1\nranks = 4", "", "4:1: warning: ranks is ignored"},
		{"OPTIMIZE =+ -g", "", "+= to append"},
		{"OPTIMIZE = -g %undef%", "", "cancels nothing"},
		{"preENV_PATH = /x:$PATH", "", "write %{ENV_PATH}"},
		{"preENV_PATH = $[top]/x", "", ""},
		{"OMP_PROC_BIND = true", "", "write preENV_OMP_PROC_BIND"},
		{"CPPFLAGS = -DX", "", "on no compile line"},
		{"BENCH_FLAGS = -DX", "", "each benchmark sets its own"},
		{"505.lbm_t=base:\nbasepeak = 1", "", "basepeak is ignored"},
		{"default=peak:\nCC = a\ntiny:\nCC = b", "", "2:1: warning: this line has no effect on tiny"},
		{"default=peak:\nCC = a\ntiny:\nCC = b\ntiny=peak:\nCC = c", "", ""},
		{"label = gnu\ndefault=base=gun:", "", `2:1: warning: this section does not apply, because the label is "gnu"`},
		{"label = gnu\ndefault=base=intel:", "", ""},
		{"default=base=gnu:", "", "no label is set"},
		{"tiny: CC = a", "", "a line of its own"},
		{"\f", "", "a control character (U+000C)"},
		{"expid = a/b", "", "can't name a folder"},
	} {
		t.Run(test.config, func(t *testing.T) {
			_, found := everything(withArgs(t, textInput(test.config), test.args))
			wantDiagnostic(t, found, test.want)
		})
	}
}

func TestOverlayMacros(t *testing.T) {
	for overlay, want := range map[string]string{
		"%if %{model} eq 'omp'\n%endif":                    "o:1:5: warning: this condition does not see the %define of model at config.cfg:1",
		"%define model mpi\n%if %{model} eq 'omp'\n%endif": "",
		"%define modl mpi":                                 `did you mean "model"`,
		"%define other 1":                                  "",
	} {
		in := textInput("%define model omp\nx = %{model}")
		in.Overlays = []Source{{Name: "o", Text: overlay}}
		_, found := everything(in)
		wantDiagnostic(t, found, want)
	}
}

func TestSecretsReachNothing(t *testing.T) {
	in := textInput("#> SECRET\nmailto = SECRET@a \\\n SECRET@b\n%if 0\nmailto = SECRET\n%endif\nx = a \\\n#> SECRET\n" +
		"ranks = http://u:SECRET@h/\nbad ftp://u:SECRET@h/\ny = %{ENV_http_proxy}\n__HASH__\nSECRET")
	in.Environ = []string{"http_proxy=u:SECRET@h", "OTHER=SECRET"}
	c, found := everything(in)
	read := c.MacrosRead()
	if len(read) != 1 || len(found) < 2 {
		t.Fatalf("macros read: %v; diagnostics: %v", read, found)
	}
	if all := rendered(found) + c.Stored() + read[0].Value + c.Header().Text("mailto"); strings.Contains(all, "SECRET") {
		t.Error(all)
	}
}

// numbered repeats a template, with # for a counter and @ for the next number.
func numbered(n int, template string) string {
	var b strings.Builder
	for i := range n {
		b.WriteString(strings.ReplaceAll(strings.ReplaceAll(template, "#", strconv.Itoa(i)), "@", strconv.Itoa(i+1)))
	}
	return b.String()
}

func TestLimits(t *testing.T) {
	for name, config := range map[string]string{
		"lines":           strings.Repeat("\n", maxLines),
		"line":            strings.Repeat("a", maxValue+1),
		"conditionals":    strings.Repeat("%if 1\n", 200),
		"macro size":      "%define a0 x\n" + numbered(40, "%define a@ %{a#}%{a#}\n") + "x = %{a40}",
		"macro depth":     numbered(200, "%define a@ %{a#}\n") + "x = %{a200}",
		"macro total":     "%define a 'x' x 1000000\n" + numbered(1000, "v# = %{a}\n"),
		"references":      "x = " + strings.Repeat("%{", 200),
		"parentheses":     "%if " + strings.Repeat("(", 200),
		"pattern":         "%if ('a' x 5000 . '!') =~ /^(a*)(a*)(a*)(a*)\\4\\3\\2\\1$/",
		"square":          "a0 = x\n" + numbered(40, "a@ = $[a#]$[a#]\n"),
		"square chain":    "a0 = x\n" + numbered(20000, "a@ = $[a#]\n"),
		"command":         "a0 = x\n" + numbered(40, "a@ = $a#$a#\n") + "submit = $a40",
		"make":            "a0 = x\n" + numbered(40, "a@ = $(a#)$(a#)\n") + "CC = $(a40)",
		"marker":          numbered(200, "#.a,") + "tiny=base=" + numbered(200, "l#,") + "x:",
		"assignments":     numbered(1000, "#.a,") + "tiny:\n" + numbered(1000, "v# = 1\n"),
		"marker names":    numbered(maxMarkerNames+1, "#.a:\n"),
		"label":           "label = " + strings.Repeat("a", maxFolderName+1),
		"include depth":   "include: deeper/x",
		"include numbers": strings.Repeat("include: empty\n", 2000),
	} {
		t.Run(name, func(t *testing.T) {
			in := textInput(config)
			in.ReadFile = func(path string) (string, error) {
				if path == "empty" {
					return "", nil
				}
				return config, nil
			}
			_, found := everything(in)
			wantDiagnostic(t, found, "the limit of")
		})
	}
}

func TestIncludeCycle(t *testing.T) {
	in := textInput("include: config.cfg")
	in.ReadFile = func(string) (string, error) { return in.Config.Text, nil }
	_, found := Load(in)
	wantDiagnostic(t, found, "includes itself")
}
