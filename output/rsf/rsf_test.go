package rsf_test

import (
	"bytes"
	"compress/zlib"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"github.com/runhpc/runhpc/harness/result"
	"github.com/runhpc/runhpc/output/rsf"
)

func TestVersion1KeepsOpening(t *testing.T) {
	r := read(t, contents(t, golden))
	if diff := differences(ourRun(), r); diff != "" {
		t.Error(diff)
	}
	if findings := rsf.Verify(r); findings != nil || r.Score(result.Base).Value != 4 || r.Score(result.Peak).Value != 5 || r.Estimated() {
		t.Errorf("findings %q, score %v, validity %q", findings, r.Score(result.Base), r.Validity())
	}
}

// rehash mends the checksum, as someone who knows the format could.
func rehash(data []byte) []byte {
	head, rest, _ := strings.Cut(string(data), "spec.hpc2021.rawhash: ")
	_, body, _ := strings.Cut(rest, "\n")
	return fmt.Appendf(nil, "%sspec.hpc2021.rawhash: %x\n%s", head, sha256.Sum256([]byte(strings.ReplaceAll(body, "\n", ""))), body)
}

func TestVerifyRecomputes(t *testing.T) {
	for _, test := range []struct{ old, replacement, want string }{
		{"basemean: 4\n", "basemean: 4.000001\n", "the base score"},
		{"peakmean: 5\n", "peakmean: Not Run\n", "the peak score"},
		{"901_sum.base.000.ratio: 2\n", "901_sum.base.000.ratio: 2.1\n", "901.sum (base) iteration 1: the ratio"},
		{"901_sum.base.001.selected: 0", "901_sum.base.001.selected: 1", "the times select iteration 1"},
		{"901_sum.base.000.selected: 1", "901_sum.base.000.selected: 0", "0 selected iterations"},
		{"901_sum.base.001.valid: S", "901_sum.base.001.valid: VE", "the benchmark failed"},
		{"901_sum.base.001.reported_sec: 9", "901_sum.base.001.reported_sec: 8", "stated both"},
		{"901_sum.base.001.reference: 20", "901_sum.base.001.reference: 21", "reference time differs"},
	} {
		findings := strings.Join(rsf.Verify(read(t, rehash(replace(t, contents(t, golden), test.old, test.replacement)))), "\n")
		if !strings.Contains(findings, test.want) || strings.Contains(findings, "checksum") {
			t.Errorf("with %q: findings %q, want %q", test.replacement, findings, test.want)
		}
	}
}

func TestEditsAboveTheFenceAreHonoured(t *testing.T) {
	data := replace(t, contents(t, golden), "hw_memory: 64 GB", "hw_memory: 512 GB")
	data = replace(t, data, "spec.hpc2021.notes_010", "# a remark\nspec.hpc2021.notes_002: Inserted\nspec.hpc2021.notes_010")
	r := read(t, data)
	memory, _ := r.Description.Field("node_compute_hw_memory")
	if r.Description.Totals().Memory != "1 TB" || memory.Detected || !slices.Equal(r.Description.Notes[1].Lines, []string{"First", "Inserted", "", "Third"}) {
		t.Errorf("read %+v", r.Description)
	}
	if rsf.Verify(r) != nil || !r.Validity().Reportable() || !bytes.Equal(write(t, r), data) {
		t.Errorf("findings %q, validity %q, or written back differently", rsf.Verify(r), r.Validity())
	}
}

func TestEditsBelowTheFenceAreNeverMended(t *testing.T) {
	for _, edit := range [][2]string{
		{"901_sum.peak.000.reported_time: 7.75", "901_sum.peak.000.reported_time: 7.5"},
		{"spec.hpc2021.rawhash", "spec.hpc2021.extra: 1\nspec.hpc2021.rawhash"},
		{"spec.hpc2021.rawhash", "# spec.hpc2021.rawhash"},
	} {
		for name, change := range map[string]func(*result.Result){
			"nothing":     func(*result.Result) {},
			"base only":   (*result.Result).BaseOnly,
			"no flags":    func(r *result.Result) { r.FlagsFiles = nil },
			"description": func(r *result.Result) { r.Description.Notes = nil },
			"no origin":   func(r *result.Result) { r.Origin = result.Origin{} },
		} {
			r := read(t, replace(t, contents(t, golden), edit[0], edit[1]))
			change(r)
			if r = read(t, write(t, r)); !r.Edited || r.Validity().Reportable() || rsf.Verify(r) == nil {
				t.Errorf("%q passes after changing %s", edit[1], name)
			}
		}
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	data := contents(t, golden)
	crlf := bytes.ReplaceAll(data, []byte("\n"), []byte("\r\n"))
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes(crlf)
	latin1, _ := charmap.ISO8859_1.NewEncoder().Bytes(data)
	for name, saved := range map[string][]byte{
		"CRLF": crlf, "BOM": append([]byte("\ufeff"), data...), "UTF-16": utf16, "Latin-1": latin1,
		"no last newline": bytes.TrimSpace(data), "trimmed lines": bytes.ReplaceAll(data, []byte(" \n"), []byte("\n")),
	} {
		if diff := differences(ourRun(), read(t, saved)); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}

func TestEmbedding(t *testing.T) {
	html, htmlErr := rsf.EmbedHTML(ourRun())
	pdf, pdfErr := rsf.EmbedPDF(ourRun())
	if htmlErr != nil || pdfErr != nil {
		t.Fatal(htmlErr, pdfErr)
	}
	for _, report := range []string{"<!doctype html><p>\n<!-- BEGIN GZIP a note\n</p>" + html, "%PDF-1.4\n\xff\x00\nstream\n" + pdf + "endstream\n"} {
		if r := read(t, []byte(report)); r.Origin.Raw != string(write(t, ourRun())) || differences(ourRun(), r) != "" {
			t.Errorf("from %.12q: another file", report)
		}
	}
}

func TestRefusals(t *testing.T) {
	data := contents(t, golden)
	zeros := func(size int) string {
		var packed bytes.Buffer
		w, _ := zlib.NewWriterLevel(&packed, zlib.BestSpeed)
		if _, err := w.Write(make([]byte, size)); err != nil || w.Close() != nil {
			t.Fatal(err)
		}
		return "@" + base64.StdEncoding.EncodeToString(packed.Bytes())
	}
	withOptions := func(encoded string) []byte {
		return append(slices.Clone(data), "spec.hpc2021.compopts000.x.base: "+encoded+"\nspec.hpc2021.results.x.base.000.benchmark: x\n"...)
	}
	huge := zeros(33 << 20)
	for want, bad := range map[string][]byte{
		"format version 2, and this runhpc reads up to 1": replace(t, data, "runhpc_format: 1", "runhpc_format: 2"),
		"test.rsf:2:1: this line is neither":              replace(t, data, "\n", "\nwrapped text\n"),
		`reported_time is damaged: "NaN" is not a number`: replace(t, data, "reported_time: 10\n", "reported_time: NaN\n"),
		"rawconfig is damaged":                            replace(t, data, "rawconfig000: @e", "rawconfig000: @x"),
		"cut short: it has no results":                    data[:100],
		"not a raw file":                                  []byte("ranks = 4\n"),
		"nor a PDF or HTML report that embeds one":        []byte("<html></html>"),
		"embedded raw file is cut short":                  []byte("<html>\n<!-- BEGIN GZIP a.rsf\n@eNq"),
		"can't be read: it decompresses to more than":     []byte("<html>\n<!-- BEGIN GZIP a.rsf\n" + huge + "\nEND -->\n"),
		"damaged: it decompresses to more than the limit": withOptions(huge),
		"compile options are larger than the limit":       withOptions(zeros(9 << 20)),
	} {
		if _, err := rsf.Read("test.rsf", bad); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func FuzzRead(f *testing.F) {
	html, _ := rsf.EmbedHTML(ourRun())
	f.Add(contents(f, golden))
	f.Add([]byte("<html>" + html))
	f.Add([]byte("spec.hpc2021.notes1: a\nspec.hpc2021.rawhash: 0\nspec.hpc2021.size: ref\nspec.hpc2021.results.a.base.000.benchmark: a\n"))
	f.Add([]byte("spec.hpc2021.rawhash: 0\nspec.hpc2021.label: a\r\r\nspec.hpc2021.size:\r"))
	f.Add([]byte("Benchmarks Model  Ranks  pr Rnk   Run Time   Ratio\n-- --\na MPI 4 1 10.0 2.00 * NR\n toys_base 2.00\n\n"))
	f.Fuzz(func(t *testing.T, data []byte) {
		if r, err := rsf.ReadText("fuzz.txt", data); err == nil {
			r.Validity()
		}
		r, err := rsf.Read("fuzz.rsf", data)
		if err != nil {
			return
		}
		rsf.Verify(r)
		if diff := differences(r, read(t, write(t, r))); diff != "" {
			t.Fatal(diff)
		}
		if strings.ContainsAny(r.BaseName(), "/\x00") {
			t.Fatal(r.BaseName())
		}
		r.BaseOnly()
		if again, err := rsf.Read("fuzz.rsf", write(t, r)); err == nil && again.Edited != r.Edited {
			t.Fatalf("edited went from %v to %v", r.Edited, again.Edited)
		}
	})
}
