package rsf_test

import (
	"bytes"
	"cmp"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/runhpc/runhpc/flags"
	"github.com/runhpc/runhpc/harness/result"
	"github.com/runhpc/runhpc/output/rsf"
)

var awkwardText = rapid.Custom(func(t *rapid.T) string {
	piece := rapid.OneOf(rapid.StringN(0, 3, -1), rapid.SampledFrom([]string{
		"\n", "\r\n", " ", ".", "_", "%", "%41", "=", ": ", `$"`, `"`, `\n`, "\xff", "é", "--", "000", "7", "notes", "rawhash", "basemean", "hw_",
		"compopts", "field.", "\nspec.hpc2021.added: 1\n", "\n# =============== do not edit below this point ===================\n",
	}))
	return strings.Join(rapid.SliceOfN(piece, 0, 3).Draw(t, "pieces"), "")
})

// fill gives every field a value by reflection, so that a field added to
// Result fails this test until the raw file holds it.
func fill(t *rapid.T, v reflect.Value) {
	switch p := v.Addr().Interface().(type) {
	case *result.Origin:
		return
	case *time.Time:
		*p = time.Unix(0, rapid.Int64Range(1, 4e18).Draw(t, "time")).In(time.FixedZone("", 1800*rapid.IntRange(-20, 20).Draw(t, "zone")))
		return
	case *result.Tune:
		*p = rapid.SampledFrom([]result.Tune{result.Base, result.Peak}).Draw(t, "tune")
		return
	case *result.Status:
		*p = rapid.SampledFrom([]result.Status{"S", "S", "S", "CE", "RE", "VE", "NR"}).Draw(t, "status")
		return
	case *flags.Step:
		*p = flags.Step{Name: "COMP", Command: awkwardText.Draw(t, "command"), Variables: []flags.Variable{{Role: "O", Name: "OPTIMIZE", Value: "-O" + awkwardText.Draw(t, "flag")}}}
		return
	}
	switch v.Kind() {
	case reflect.String:
		v.SetString(awkwardText.Draw(t, "text"))
	case reflect.Bool:
		v.SetBool(rapid.Bool().Draw(t, "bool"))
	case reflect.Int, reflect.Int64:
		v.SetInt(rapid.Int64Range(0, 1e6).Draw(t, "int"))
	case reflect.Float64:
		v.SetFloat(rapid.Float64Range(0, 1e6).Draw(t, "float"))
	case reflect.Pointer:
		if rapid.Bool().Draw(t, "set") {
			v.Set(reflect.New(v.Type().Elem()))
			fill(t, v.Elem())
		}
	case reflect.Slice:
		n := rapid.IntRange(0, 3).Draw(t, "length")
		v.Set(reflect.MakeSlice(v.Type(), n, n))
		for i := range n {
			fill(t, v.Index(i))
		}
	case reflect.Struct:
		for i := range v.NumField() {
			fill(t, v.Field(i))
		}
	default:
		t.Fatalf("can't fill a %s", v.Type())
	}
}

// anyResult meets the invariants of a Description, and no others.
func anyResult(t *rapid.T) *result.Result {
	r := new(result.Result)
	fill(t, reflect.ValueOf(r).Elem())
	d := &r.Description
	slices.SortFunc(d.Fields, func(a, b result.Field) int { return cmp.Compare(a.Name, b.Name) })
	d.Fields = slices.CompactFunc(d.Fields, func(a, b result.Field) bool { return a.Name == b.Name })
	d.Fields = slices.DeleteFunc(d.Fields, func(f result.Field) bool { return len(f.Lines) == 0 })
	seen := map[string]bool{}
	d.Notes = slices.DeleteFunc(d.Notes, func(n result.Notes) bool {
		repeat := seen[n.Section]
		seen[n.Section] = true
		return repeat || len(n.Lines) == 0
	})
	return r
}

func TestEveryFieldSurvives(t *testing.T) {
	keyLine := regexp.MustCompile(`^spec\.hpc2021\.([\w.%+-]+): [^\r\n]*\n$`)
	rapid.Check(t, func(t *rapid.T) {
		r := anyResult(t)
		data := write(t, r)
		got := read(t, data)
		if diff := differences(r, got); diff != "" || got.Started.Format(time.RFC3339) != r.Started.Format(time.RFC3339) {
			t.Fatal(diff, got.Started)
		}
		if findings := rsf.Verify(got); (findings != nil) != r.Edited {
			t.Fatalf("findings %q", findings)
		}
		seen := map[string]bool{"added": true}
		for line := range bytes.Lines(data) {
			key := "the fence"
			if match := keyLine.FindSubmatch(line); match != nil {
				key = string(match[1])
			}
			if seen[key] {
				t.Fatalf("a name or value added the line %q", line)
			}
			seen[key] = true
		}
	})
}

func TestRewritingGivesTheNewResult(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		before, after := anyResult(t), anyResult(t)
		after.Origin, after.Edited = read(t, write(t, before)).Origin, before.Edited
		got := read(t, write(t, after))
		// Benchmarks that were already in the file keep their places.
		for _, r := range []*result.Result{after, got} {
			slices.SortStableFunc(r.Benchmarks, func(a, b result.Benchmark) int {
				return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.Tune, b.Tune), cmp.Compare(a.Ranks, b.Ranks))
			})
		}
		if diff := differences(after, got); diff != "" {
			t.Fatal(diff)
		}
	})
}
