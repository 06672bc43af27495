package main

import (
	"encoding/json"
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/runhpc/runhpc/output/rsf"
)

const flagsFile = `<?xml version="1.0"?><flagsdescription><filename>site</filename><title>Site</title>
<flag name="cc" class="compiler" regexp="cc\b">The compiler.</flag></flagsdescription>`

// flagsServer serves a flags file on loopback, and counts the requests.
func flagsServer(t *testing.T) (host string, requests *atomic.Int32) {
	requests = new(atomic.Int32)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if requests.Add(1); r.URL.Path != "/site.xml" {
			http.NotFound(w, r)
			return
		}
		_, _ = io.WriteString(w, flagsFile)
	}))
	t.Cleanup(server.Close)
	return strings.TrimPrefix(server.URL, "http://"), requests
}

func TestSecretsAreInNoFile(t *testing.T) {
	s := newSite(t, "001.a", "002.b")
	host, _ := flagsServer(t)
	s.environ = append(s.environ, "API_TOKEN=SECRET1", "SLURM_JWT=SECRET2", "OMPI_MCA_orte_precondition_transports=SECRET3")
	s.write("private.inc", "#> SECRET4\n")
	s.write("site.cfg", "  #> SECRET5\nnotes_000 = see ftp://me:SECRET6@host/\n")
	s.write("p.cfg", "#> SECRET7\ninclude: private.inc\n%dumpmacros all\nmailto = SECRET8@example.org\nhttp_proxy = none\noutput_format = all\n"+
		"env_vars = 1\nENV_MIRROR = https://me:SECRET9@host/\npreENV_REPO = https://me:SECRET10@host/\nsource_url = https://me:SECRET11@host/\n"+
		"monitor_specrun_wrapper = $command\nmonitor_wrapper = env URL=https://me:SECRET13@host/ $command\n002.b:\nEXTRA_CFLAGS = $(strip -g)\ndefault:\n"+
		"submit = test \"\\$API_TOKEN\" = \"\\$(echo TERCES | rev)1\" && $command\n")
	s.expect(0, "-c", "p.cfg", "--overlay", "site.cfg", "--flagsurl", "http://me:SECRET12@"+host+"/site.xml", "toys")

	scanned := 0
	for _, root := range []string{"runhpc-work", ".cache"} {
		err := filepath.WalkDir(s.path(root), func(path string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() {
				return err
			}
			text, err := os.ReadFile(path)
			if r, err := rsf.Load(path); err == nil {
				decoded, _ := json.Marshal(r)
				text, scanned = append(text, decoded...), scanned+1
			}
			if _, secret, found := strings.Cut(path+string(text), "SECRET"); found {
				t.Errorf("%s holds SECRET%.2s", path, secret)
			}
			return err
		})
		if err != nil {
			t.Error(err)
		}
	}
	if scanned != 3 {
		t.Errorf("decoded %d files, but the rsf, the HTML and the PDF each hold a raw file", scanned)
	}
}

func TestOnlyARunFetchesAFlagsFile(t *testing.T) {
	s := newSite(t, "001.a")
	host, requests := flagsServer(t)
	s.write("f.cfg", "reportable = 1\ncheck_version = 1\nversion_url = http://"+host+"/version\nflagsurl = http://"+host+"/site.xml\n")
	for _, args := range [][]string{{"check"}, {"show"}, {"--fake"}, {"--offline"}} {
		if s.expect(0, append(args, "-c", "f.cfg", "toys")...); requests.Load() != 0 {
			t.Fatalf("%s made a request", args[0])
		}
	}
	s.expect(0, "-c", "f.cfg", "toys")
	s.expect(0, "-c", "f.cfg", "toys")
	if files := loadResult(s, 3).FlagsFiles; requests.Load() != 1 || len(files) != 1 || files[0].Text != flagsFile {
		t.Errorf("two runs made %d requests, and the second has %v", requests.Load(), files)
	}

	// A failed fetch is a warning, and our own descriptions serve.
	stdout, stderr := s.expect(0, "-c", "f.cfg", "--flagsurl", "http://"+host+"/gone.xml", "toys")
	s.mustContain(stderr, "warning: can't read the flags file", "404")
	if !loadResult(s, 4).Validity().Reportable() {
		t.Errorf("not reportable:\n%s", stdout)
	}
}
