package main

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/runhpc/runhpc/internal/testenv"
)

func manualPages(t *testing.T) map[string]string {
	paths, _ := filepath.Glob(filepath.Join(testenv.Root(), "docs", "*.md"))
	pages := map[string]string{}
	for _, path := range append(paths, filepath.Join(testenv.Root(), "README.md")) {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		pages[path] = string(text)
	}
	return pages
}

// TestManualExamples runs each runhpc line of the manual's sh blocks, page by
// page. One that would take minutes or a cluster runs under --fake.
func TestManualExamples(t *testing.T) {
	testenv.Need(t, "mpicc", "mpif90", "mpirun")
	s := newSite(t, "001.a")
	s.write("site.cfg", "CC = cc\nCXX = c++\nFC = gfortran\n")
	s.expect(0, "-c", "site.cfg", "-o", "pdf", "toys")
	s.expect(0, "-c", "site.cfg", "--threads", "2", "toys")
	files := map[string]string{"EXPECTED": "1.0\n", "ACTUAL": "1.0000001\n"}
	for original, names := range map[string]string{
		"site.cfg":                        "site.cfg SITE.cfg reference.cfg their.cfg",
		"runhpc-work/result/toys.001.pdf": "published.pdf result.pdf",
		"runhpc-work/result/toys.001.rsf": "before.rsf after.rsf ours.rsf a.rsf b.rsf c.rsf result/1.rsf",
		"runhpc-work/result/toys.002.rsf": "result/2.rsf",
	} {
		for name := range strings.FieldsSeq(names) {
			files[name] = s.read(original)
		}
	}
	files["vendor.cfg"] = "# Invocation command line:\n# runhpc --ranks 4096 tiny\nCC = nvc\nsubmit = srun $command\n"

	ran := 0
	for path, page := range manualPages(t) {
		// testdata/script/init.txtar follows this page, edits included.
		if filepath.Base(path) == "own-benchmark.md" {
			continue
		}
		reader := &site{t: t, dir: t.TempDir(), environ: s.environ}
		if err := addToys(reader.dir, "001.a"); err != nil {
			t.Fatal(err)
		}
		for name, text := range files {
			reader.write(name, text)
		}
		for _, block := range regexp.MustCompile("(?s)```sh\n(.*?)```").FindAllStringSubmatch(page, -1) {
			for _, example := range regexp.MustCompile(`(?m)^runhpc [^#\n]*`).FindAllString(block[1], -1) {
				if example, runs := asTested(example); runs {
					if output, err := reader.command("sh", "-c", example).CombinedOutput(); err != nil {
						t.Errorf("%s: %s: %v\n%s", filepath.Base(path), example, err, output)
					}
					ran++
				}
			}
		}
	}
	if ran < 20 {
		t.Errorf("found only %d examples", ran)
	}
}

func asTested(example string) (command string, runs bool) {
	switch verb := strings.Fields(example)[1]; {
	case verb == "resume" || verb == "import" || verb == "preflight":
		// These need an interrupted run, a licensed tree or a launcher, which their own scripts set up.
		return "", false
	case slices.Contains([]string{"check", "show", "list", "init", "report", "verify", "compare", "diff"}, verb), strings.Contains(example, "--extract"):
		return example, true
	}
	return example + " --fake", true
}

func TestManualLinks(t *testing.T) {
	for path, page := range manualPages(t) {
		for _, link := range regexp.MustCompile(`\]\(([\w./-]*)(?:#([\w-]+))?\)`).FindAllStringSubmatch(page, -1) {
			target := []byte(page)
			if link[1] != "" {
				var err error
				if target, err = os.ReadFile(filepath.Join(filepath.Dir(path), link[1])); err != nil {
					t.Errorf("%s: %v", filepath.Base(path), err)
				}
			}
			heading := `(?mi)^#+ \W*` + strings.ReplaceAll(link[2], "-", `\W+`)
			if link[2] != "" && !regexp.MustCompile(heading).Match(target) {
				t.Errorf("%s: %s has no such heading", filepath.Base(path), link[0])
			}
		}
	}
}
