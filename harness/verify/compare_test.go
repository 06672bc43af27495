package verify

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math/big"
	"math/rand/v2"
	"runtime"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/runhpc/runhpc/benchspec"
)

type tol = benchspec.Tolerance

var (
	byValue = tol{FloatCompare: true}
	loose   = tol{Abs: 1e300, Rel: 1e300, OffByOne: true}
)

var comparisons = []struct {
	expected, actual string
	tol              tol
	count            int64
	ending           Ending
}{
	{"a 1\n", "a 1\n", tol{}, 0, ""},
	{"", "", tol{}, 0, ""},
	{"1.0\n", "1.00\n", tol{}, 1, ""},
	{"1.0 +2 -0.0 .5 3.\n", "1.00 2 0 0.5 3\n", byValue, 0, ""},
	{"x=2.0\n", "x=2.1\n", tol{Abs: 0.1}, 0, ""},
	{"x=2.0\n", "x=2.1000001\n", tol{Abs: 0.1}, 1, ""},
	{"100\n", "110\n", tol{Rel: 0.1}, 0, ""},
	{"100\n", "111\n", tol{Rel: 0.1}, 1, ""},
	{"111\n", "100\n", tol{Rel: 0.1}, 0, ""},
	{"0\n", "1e-300\n", tol{Rel: 1e300}, 1, ""},
	{"0 100\n", "1e-9 100.1\n", tol{Abs: 1e-8, Rel: 0.01}, 0, ""},
	{"1.5\n", "-1.5\n", tol{Rel: 1}, 1, ""},
	{"1.5e10\n", "1.5e11\n", tol{Abs: 2, Rel: 0.5}, 1, ""},
	{"1000.001\n", "1000.002\n", tol{Rel: 1e-5}, 0, ""},
	{"a 1 b\n", "a 1 c\n", loose, 1, ""},
	{"1 2\n", "1\n", loose, 1, ""},
	{"1.25\n", "*****\n", loose, 1, ""},
	{"1\n2\n", "1 2\n", tol{CollapseWhite: true}, 1, Short},

	{"1.0D+00 2.5d-1\n", "1.0 0.25\n", byValue, 0, ""},
	{"1.0-100 0.1+101\n", "1.0e-100 1E100\n", byValue, 0, ""},
	{"1.0-100\n", "1.0-101\n", tol{Rel: 0.1}, 1, ""},
	{"1.5-100.25\n", "1.5-900.25\n", tol{Abs: 1}, 1, ""},
	{"10-200\n", "10-300\n", tol{Abs: 1}, 1, ""},
	{"1e-400\n", "2e-400\n", tol{Rel: 0.1}, 1, ""},
	{"1e400\n", "1.01e400\n", tol{Rel: 0.1}, 0, ""},
	{"1e99999\n", "1e99998\n", loose, 1, ""},
	{"9007199254740993\n", "9007199254740992\n", byValue, 1, ""},
	{"123456789012345678901234567890\n", "123456789012345678901234567891\n", tol{Abs: 0.5}, 1, ""},
	{"123456789012345678901234567890\n", "123456789012345678901234567891\n", tol{Abs: 1}, 0, ""},
	{strings.Repeat("7", 3000) + "1\n", strings.Repeat("7", 3000) + "2\n", loose, 1, ""},

	{"1.0\n", "NaN\n", loose, 1, ""},
	{"nan\n", "1.0\n", loose, 1, ""},
	{"1.0\n", "-nan\n", tol{Abs: 1, Skip: 5, SkipAbs: 5}, 1, ""},
	{"1.0\n", "NaNQ\n", loose, 1, ""},
	{"a 1.0\n", "b NaN\n", tol{Abs: 1, Skip: 5}, 1, ""},
	{"NaN Inf -inf\n", "-nan +Infinity -INF\n", byValue, 0, ""},
	{"inf\n", "-inf\n", loose, 1, ""},
	{"inf\n", "1e308\n", loose, 1, ""},
	{"inf\n", "nan\n", loose, 1, ""},
	{"info banana\n", "INFo baNANa\n", byValue, 1, ""},

	{"1.23 9.99 5e3\n", "1.24 10.00 4e3\n", tol{OffByOne: true}, 0, ""},
	{"1.23\n", "1.25\n", tol{OffByOne: true}, 1, ""},
	{"1\n", "1.9\n", tol{OffByOne: true}, 1, ""},
	{"1 2 3\n", "5 6 7\n", tol{Abs: 1, Skip: 3}, 0, ""},
	{"1 2 3\n", "5 6 7\n", tol{Abs: 1, Skip: 1, SkipAbs: 1, SkipRel: 9, SkipOffByOne: 9}, 1, ""},
	{"1 2\n", "5 6\n", tol{Rel: 0.1, OffByOne: true, SkipRel: 1, SkipOffByOne: 1}, 0, ""},
	{"a\nb\n", "x\nb\n", tol{Skip: 1}, 0, ""},

	{"a b\n", "a  b\n", loose, 1, ""},
	{"a 1\n", "a  1\n", loose, 1, ""},
	{"a \n", "a\n", tol{}, 1, ""},
	{"a b\n c\n", " a \t b \nc\n", tol{CollapseWhite: true}, 0, ""},
	{"a b\n", "ab\n", tol{CollapseWhite: true}, 1, ""},
	{"1 2\n", "12\n", tol{CollapseWhite: true}, 1, ""},
	{"x= 1.0e-9  9.99|1.5   m\n", "x=-1.0e-9 10.00|1.501 m\n", tol{Abs: 0.1}, 0, ""},
	{"Été ok\n", "éTÉ OK\n", tol{IgnoreCase: true}, 0, ""},
	{"\xff\n", "\xfe\n", tol{IgnoreCase: true}, 1, ""},
	{"\ufeffa 1\r\nb\r\n", "a 1\nb\n", tol{}, 0, ""},
	{"a\r\nb", "a\nb\n", tol{}, 0, ""},
	{"a\r\n", "a\n", tol{Binary: true}, 1, Short},
	{"1.0", "1.1", tol{Binary: true, Abs: 1}, 1, ""},

	{"a\nb\n", "a\n", tol{Skip: 9}, 0, Short},
	{"a\n1.2345\nc\n", "a\n1.2", tol{Abs: 0.1}, 0, Short},
	{"a\n", "a\n\n", loose, 0, Long},
	{"a\n", "", loose, 0, Empty},
	{"", "a", loose, 0, Long},
}

func compareStrings(t rapid.TB, expected, actual string, tol tol) Outcome {
	t.Helper()
	outcome, err := Compare(strings.NewReader(expected), strings.NewReader(actual), tol, Options{MaxShown: 10})
	if err != nil {
		t.Fatal(err)
	}
	return outcome
}

func TestCompare(t *testing.T) {
	for _, c := range comparisons {
		if got := compareStrings(t, c.expected, c.actual, c.tol); got.Count != c.count || got.Ending != c.ending {
			t.Errorf("%.40q against %.40q with %s: %d differences and ending %q, want %d and %q",
				c.expected, c.actual, describeTolerance(c.tol), got.Count, got.Ending, c.count, c.ending)
		}
	}
}

func TestVerdictIsTheSameAcrossBufferEdges(t *testing.T) {
	for _, c := range comparisons {
		if c.ending == Empty || strings.HasPrefix(c.expected, "\ufeff") {
			continue
		}
		for shift := range 12 {
			lead := strings.Repeat("#", bufferSize-3-shift) + "\n"
			got := compareStrings(t, lead+c.expected, lead+c.actual, c.tol)
			if got.Count != c.count || got.Ending != c.ending || got.Count > 0 && !c.tol.Binary && got.Differences[0].Line != 2 {
				t.Fatalf("%.40q against %.40q, shifted by %d: %s", c.expected, c.actual, shift, got.Text("f"))
			}
		}
	}
}

func TestAccount(t *testing.T) {
	got := compareStrings(t, "head\nenergy 2.000 J\nstate ok\n0\nend\n", "head\nenergy 2.100 J\nstate \x1bbad\n0.012341\n", tol{Abs: 1e-9, Rel: 1e-6})
	want := `0002: energy 2.000 J
      energy 2.100 J
             ^
line 2: expected 2.000, got 2.100; with abstol=1e-09, reltol=1e-06; abstol=0.1 or reltol=0.05 would pass
0003: state ok
      state ?bad
            ^
0004: 0
      0.012341
      ^
line 4: expected 0, got 0.012341; with abstol=1e-09, reltol=1e-06; abstol=0.0124 would pass
'toy.out' has 3 differences, 3 shown
'toy.out' short: it ends after 4 lines, where "end" should follow
abstol=0.1 would pass all the finite numbers; the files also differ in ways that no tolerance covers
`
	if diff := cmp.Diff(want, got.Text("toy.out")); diff != "" {
		t.Error(diff)
	}
}

func TestCompareErrors(t *testing.T) {
	broken := errors.New("disk fault")
	for _, fault := range []error{broken, io.ErrUnexpectedEOF} {
		_, err := Compare(strings.NewReader("a\n"), io.MultiReader(strings.NewReader("a\n"), iotest.ErrReader(fault)), tol{}, Options{})
		if !errors.Is(err, fault) {
			t.Errorf("a read that failed with %v gave %v", fault, err)
		}
	}
	if _, err := Compare(strings.NewReader(""), strings.NewReader(""), tol{Abs: -1}, Options{}); err == nil {
		t.Error("a negative tolerance was accepted")
	}
}

func TestAgreesWithExactArithmetic(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		stem := rapid.StringMatching(`-?[0-9]{1,12}\.[0-9]{0,14}`).Draw(t, "stem")
		ending := rapid.StringMatching(`[0-9]{1,3}(e-?[0-9]{1,3})?`)
		e, a := stem+ending.Draw(t, "e"), stem+ending.Draw(t, "a")
		x, _ := new(big.Rat).SetString(e)
		d, _ := new(big.Rat).SetString(a)
		if d.Abs(d.Sub(d, x)); x.Sign() != 0 {
			d.Quo(d, x.Abs(x))
		}
		rel, _ := d.Float64()
		if same := compareStrings(t, e, a, byValue).OK(); same != (d.Sign() == 0) {
			t.Fatalf("equal by value: %v", same)
		}
		if x.Sign() == 0 || rel == 0 || rel > 1e300 {
			return
		}
		under := compareStrings(t, e, a, tol{Rel: rel * (1 - 1e-9)})
		if under.OK() || !compareStrings(t, e, a, tol{Rel: rel}).OK() {
			t.Fatalf("the verdict does not change at reltol=%g", rel)
		}
		advised, _ := parseFinite([]byte(sufficient(under.widest.rel)))
		if !compareStrings(t, e, a, tol{Rel: advised}).OK() || advised > rel*1.011 {
			t.Fatalf("advised %g for %g", advised, rel)
		}
	})
}

func TestOneLongLineTakesLittleMemory(t *testing.T) {
	expected, actual := strings.Repeat("1.5 ", 2<<20)+"7", strings.Repeat("1.6 ", 2<<20)+"9"
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	got := compareStrings(t, expected, actual, tol{Abs: 0.2})
	runtime.ReadMemStats(&after)
	if used := after.TotalAlloc - before.TotalAlloc; got.Count != 1 || len(got.Text("f")) > 1000 || used > 1<<20 {
		t.Errorf("%d differences, using %d bytes: %.2000s", got.Count, used, got.Text("f"))
	}
}

func FuzzCompare(f *testing.F) {
	for i, c := range comparisons {
		f.Add(c.expected, c.actual, uint8(i))
	}
	f.Fuzz(func(t *testing.T, expected, actual string, bits uint8) {
		options := tol{
			Abs: float64(bits&1) / 2, Rel: float64(bits&2) / 100, OffByOne: bits&4 != 0, CollapseWhite: bits&8 != 0,
			IgnoreCase: bits&16 != 0, Skip: int(bits >> 5 & 1), Binary: bits>>6 == 3,
		}
		if !compareStrings(t, expected, expected, options).OK() {
			t.Error("a file differs from itself")
		}
		got := compareStrings(t, expected, actual, options)
		if got.OK() != (len(got.causes("f")) == 0) || !got.OK() && got.Text("f") == "" {
			t.Errorf("the account disagrees with the verdict: %q", got.Text("f"))
		}
		plain := func(text string) string {
			if text != "" && !strings.HasSuffix(text, "\n") {
				text += "\n"
			}
			return strings.ReplaceAll(strings.TrimPrefix(text, "\ufeff"), "\r\n", "\n")
		}
		if strict := compareStrings(t, expected, actual, tol{}).OK(); strict != (plain(expected) == plain(actual)) {
			t.Errorf("with no tolerance, the files match: %v", strict)
		}
	})
}

func BenchmarkCompare(b *testing.B) {
	var expected, near []byte
	for i := range 2_500_000 {
		value, after := rand.NormFloat64(), " \n"[i%5/4]
		expected = fmt.Appendf(expected, "%.12e%c", value, after)
		near = fmt.Appendf(near, "%.12e%c", value*(1+1e-8), after)
	}
	for name, pair := range map[string][2][]byte{
		"within": {expected, near}, "identical": {expected, expected}, "tiny": {expected[:60], expected[:60]},
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if got, err := Compare(bytes.NewReader(pair[0]), bytes.NewReader(pair[1]), tol{Rel: 1e-6}, Options{}); err != nil || !got.OK() {
					b.Fatal(err, got.Text(name))
				}
			}
		})
	}
}
