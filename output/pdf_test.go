package output_test

import (
	"fmt"
	"os/exec"
	"strings"
	"testing"

	"github.com/runhpc/runhpc/harness/result"
	"github.com/runhpc/runhpc/internal/testenv"
)

// pdfText gives what another program reads in the PDF report.
func pdfText(t *testing.T, r *result.Result) string {
	testenv.Need(t, "pdftotext")
	var complaints strings.Builder
	reader := exec.Command("pdftotext", "-layout", "-", "-")
	reader.Stdin, reader.Stderr = strings.NewReader(reportAs(t, "pdf", r)), &complaints
	text, err := reader.Output()
	if err != nil || complaints.Len() > 0 {
		t.Fatalf("pdftotext: %v %s", err, &complaints)
	}
	return string(text)
}

func TestPDFOfAPublishedResult(t *testing.T) {
	r := loadResult(t, realFiles(t, "hkust-tiny-omp*/*.rsf")[0])
	mustHold(t, squeezed(pdfText(t, r)), "SPEChpc 2021_tny_base = 14.9", "505.lbm_t 97.1 23.2 1.7% 96.4 (23.3) 97.1 (23.2) 98.1 (22.9) OMP 32 8",
		"CPU Name AMD EPYC 9754", "Switch Model RoCE v2 Ethernet Switch", `OMP_PLACES = "cores"`, "C benchmarks mpiicc -cc=icx", "ifx (IFX) 2025.0.4")
}

func TestPDFRunsOverPages(t *testing.T) {
	pages := strings.Split(strings.TrimSuffix(pdfText(t, crowdedRun(t, 40, 7)), "\f"), "\f")
	for i, page := range pages {
		mustHold(t, squeezed(page), fmt.Sprintf("runhpc · Page %d of %d", i+1, len(pages)), "Est. toys_base (partial) = ")
	}
	mustHold(t, squeezed(strings.Join(pages, "")), "939.toy 12.5 1.84", "make: *** Error 1", "bandwidth (MB/s, higher is better)")
}

func TestPDFKeepsAnyText(t *testing.T) {
	r := toysRun(t)
	lines := []string{`Zürich Łódź Ωμέγα Москва (a\b) <script>`, "香港科技大學 🚀"}
	r.Description.Notes = []result.Notes{{Lines: append(lines, "\x00\x1b\xff", strings.Repeat("x", 500)+"END")}}
	r.Description.Fields = []result.Field{{Name: "system_name", Lines: []string{"🚀\xff"}}}
	mustHold(t, pdfText(t, r), lines[0], "香港科技大學", "🚀", "END", "Unicode number")
}
