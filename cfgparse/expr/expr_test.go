package expr

import (
	"strings"
	"testing"
)

type testMacros struct{}

func (testMacros) Operand(reference string) Value {
	return map[string]Value{"%{flag}": Flag(), "%{cc}": Text("gcc 12"), "%{n}": Text("4cores")}[reference]
}

func (testMacros) Paste(text string) string { return strings.ReplaceAll(text, "%{cc}", "gcc 12") }

var computed = map[string]string{
	"256/8": "32", "7/2": "3.5", "1/3": "0.333333333333333", "10-3-2": "5", "2+3*4": "14", "2**3**2": "512", "-2**2": "-4",
	"2**-1": "0.5", "-7 % 3": "2", "7 % -3": "-2", "1000*1000*1000": "1000000000", "0*-1": "0", "'a' . 'b' x 2": "abb",
	"0 ? 1 : 0 ? 2 : 3": "3", "1 ? 2 : 0 ? 3 : 4": "2", "0 || 5": "5", "1 <=> 2": "-1", "int(7/2)": "3", "sqrt(abs(-16))": "4",
	"substr('abcdef', 1, -2)": "bcd", "substr('abc', -1)": "c", "index('abab', 'b', 2)": "3", "rindex('abab', 'a')": "2", "length('abc')": "3",
	`"10-3"`: "10-3", `'it\'s'`: "it's", `"\$x"`: `\$x`,
}

var kept = []string{"", "007", "11.0", "-3", "-m64", "17.0.6", "4.1.0-1", "2x4", "/sw/mix-4-17", "amd-9754", "Why not?", "1/0", "(2*%{n})", "1,2", "0 1 2", "f(1)", `"a" "b"`}

var conditions = map[string]bool{
	"%{flag}": true, "%{flag} + 1 == 2": true, "%{flag} eq ''": true, "%{unset}": false, "%{unset} eq ''": true, "%{n} == 4": true,
	"'a' == 'b'": true, "'0'": false, "'0.0'": true, "!defined %{unset} && defined(%{cc})": true, "not 1 || 1": false, "not 0 and 0": false,
	"1 xor 1": false, "'%{cc}' eq 'gcc 12'": true, "%{cc} =~ /^GCC/i": true, `%{cc} !~ m{\d{2}}`: false, "%{cc} =~ /[[:digit:]]$/": true,
	"10 lt 9": true, "omp eq 'omp'": true, "1 or 1/0": true,
}

func TestCompute(t *testing.T) {
	check := func(text, want string) {
		if got, err := new(Evaluator).Compute(text); got != want || err != nil {
			t.Errorf("%s: got %q, %v; want %q", text, got, err, want)
		}
	}
	for text, want := range computed {
		check(text, want)
	}
	for _, text := range kept {
		check(text, text)
	}
}

func TestCondition(t *testing.T) {
	e := Evaluator{Macros: testMacros{}}
	for text, want := range conditions {
		if got, err := e.Condition(text); got != want || err != nil {
			t.Errorf("%s: got %v, %v", text, got, err)
		}
	}
	for _, text := range []string{"", "1 +", "(1", "1 2", "'a", "1/0", "system('x')", "1 =~ /(/", "1 ? 2", "int(1, 2)", "'x' x 1e9"} {
		if _, err := e.Condition(text); err == nil {
			t.Errorf("%q was accepted", text)
		}
	}
}

func FuzzEvaluate(f *testing.F) {
	for text := range computed {
		f.Add(text)
	}
	for text := range conditions {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		e := Evaluator{Macros: testMacros{}}
		_, err := e.Condition(text)
		if syntax, ok := err.(*SyntaxError); ok && syntax.Offset > len(text) { //nolint:errorlint // It is never wrapped.
			t.Errorf("offset %d is past the end", syntax.Offset)
		}
		if result, _ := e.Compute(text); len(result) > MaxString+len(text) {
			t.Errorf("the result has %d bytes", len(result))
		}
	})
}
