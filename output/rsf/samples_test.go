package rsf_test

import (
	"bytes"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/runhpc/runhpc/flags"
	"github.com/runhpc/runhpc/harness/result"
	"github.com/runhpc/runhpc/output/rsf"
)

func stated(data []byte, key string) string {
	return string(regexp.MustCompile(`(?m)^spec\.\w+\.` + key + `: (.*)$`).FindSubmatch(data)[1])
}

func TestSamplesAreWrittenBackUnchanged(t *testing.T) {
	eachSample(t, "*/*.rsf", func(t *testing.T, path string) {
		data := contents(t, path)
		r := read(t, data)
		if !bytes.Equal(write(t, r), data) {
			t.Error("the bytes differ")
		}
		if findings := rsf.Verify(r); findings != nil {
			t.Error(findings)
		}
	})
}

func TestPublishedResults(t *testing.T) {
	check := func(t *testing.T, path string) {
		r, err := rsf.Load(path)
		if err != nil {
			t.Fatal(err)
		}
		data := []byte(r.Origin.Raw)
		if score := r.Score(result.Base); strconv.FormatFloat(score.Value, 'f', -1, 64) != stated(data, "basemean") || score.Partial {
			t.Errorf("score %v, published %s", score, stated(data, "basemean"))
		}
		if rsf.Verify(r) != nil || r.Estimated() || !strings.HasPrefix(path[strings.LastIndex(path, "/")+1:], r.BaseName()+".") {
			t.Errorf("findings %q, validity %q, name %s", rsf.Verify(r), r.Validity(), r.BaseName())
		}
		totals := r.Description.Totals()
		if totals.Memory != stated(data, "hw_total_memory") || strconv.Itoa(totals.Threads) != stated(data, "hw_total_threads") {
			t.Errorf("totals are %+v", totals)
		}

		altered := read(t, replace(t, data, ".base.001.reported_time: ", ".base.001.reported_time: 1"))
		findings := strings.Join(rsf.Verify(altered), "\n")
		if !strings.Contains(findings, "checksum") || !strings.Contains(findings, "iteration 2: the ratio") || altered.Validity().Reportable() {
			t.Errorf("after a time was altered: %s", findings)
		}
	}
	eachSample(t, "hkust-*/*.rsf", check)
	eachSample(t, "hkust-*/*.pdf", check)
}

func TestInvalidSamplesKeepTheirVerdict(t *testing.T) {
	for _, pattern := range []string{"cpu2017-01*/*.rsf", "cpu2017-01*/*.pdf", "cpu2017-01*/*.test.html"} {
		eachSample(t, pattern, func(t *testing.T, path string) {
			r, err := rsf.Load(path)
			if err != nil {
				t.Fatal(err)
			}
			v := r.Validity()
			if r.Edited || v.Correct() || !slices.Contains(v.BrokenRules, result.NotReportable) || r.Score(result.Base).OK || len(r.Suite.Members) != 10 {
				t.Errorf("edited %v, members %v, validity %q", r.Edited, r.Suite.Members, v)
			}
			r.BaseOnly()
			if data := write(t, r); bytes.Contains(data, []byte(".peak.")) || bytes.Contains(data, []byte("(peak)")) || read(t, data).Edited {
				t.Error("peak is still there, or the checksum is wrong")
			}
		})
	}
}

func TestChangingASampleKeepsTheRest(t *testing.T) {
	eachSample(t, "hkust-tiny-*/*.rsf", func(t *testing.T, path string) {
		data := contents(t, path)
		r := read(t, data)
		if err := r.ApplyBasepeak(nil); err != nil {
			t.Fatal(err)
		}
		changed := write(t, r)
		again := read(t, changed)
		if diff := differences(r, again); diff != "" || rsf.Verify(again) != nil || again.Estimated() || stated(changed, "peakmean") != stated(data, "basemean") {
			t.Errorf("with basepeak: %s%q", diff, rsf.Verify(again))
		}
		mayChange := regexp.MustCompile(`^spec.hpc2021.(rawhash|submit|\w*peak\w*):`)
		for line := range bytes.Lines(data) {
			if !bytes.Contains(changed, line) && !mayChange.Match(line) {
				t.Errorf("lost %q", line)
			}
		}

		original := r.FlagsFiles
		r = read(t, data)
		r.FlagsFiles = []flags.File{{Name: "toy.xml", Text: toyFlags}}
		r = read(t, write(t, r))
		if rules := r.Validity().BrokenRules; len(rules) != 1 || !strings.HasPrefix(rules[0], "Unknown flags") || r.FlagsFiles[0].Text != toyFlags {
			t.Errorf("with another flags file: %q", rules)
		}
		r.FlagsFiles = original
		if r = read(t, write(t, r)); !r.Validity().Reportable() {
			t.Errorf("with its own flags file again: %q", r.Validity())
		}
	})
}

func TestReadTextOfSPEC(t *testing.T) {
	eachSample(t, "niagara-*/*.txt", func(t *testing.T, path string) {
		r, err := rsf.LoadAny(path)
		if err != nil {
			t.Fatal(err)
		}
		b := r.Benchmarks[0]
		selected, _ := b.Selected()
		if r.Suite.Name != "large" || r.Size != "ref" || r.MetricName(result.Base) != "SPEChpc 2021_lrg_base" || r.Estimated() ||
			r.Score(result.Base).Value != 1.07 || r.HasTune(result.Peak) || len(r.Benchmarks) != 6 ||
			b.Name != "805.lbm_l" || b.Ranks != 4096 || b.Model != "MPI" || b.Iterations[selected].Seconds != 3193 {
			t.Errorf("read %+v", r)
		}
		if _, err := rsf.Load(path); err == nil || rsf.Write(new(bytes.Buffer), r) == nil {
			t.Error("a text report passed for a raw file")
		}
	})
}
