package textfile

import (
	"strings"
	"testing"
)

func TestDecode(t *testing.T) {
	for name, saved := range map[string]string{
		"UTF-8":   "é\n",
		"marked":  "\xef\xbb\xbfé\r\n",
		"CR":      "é\r",
		"Latin-1": "\xe9\n",
		"UTF-16":  "\xff\xfe\xe9\x00\r\x00\n\x00",
	} {
		if got := Decode([]byte(saved)); got != "é\n" {
			t.Errorf("%s: got %q", name, got)
		}
	}
}

func TestReadRefusesAnEndlessFile(t *testing.T) {
	if _, err := Read("/dev/zero"); err == nil || !strings.Contains(err.Error(), "limit of 32 MiB") {
		t.Errorf("got %v", err)
	}
}

func TestRedact(t *testing.T) {
	for text, want := range map[string]string{
		"x http://me:p@ss@host/a@b y":   "x http://me:xxxxx@host/a@b y",
		"http_proxy = me:secret@host:8": "http_proxy = me:xxxxx@host:8",
		"http://host:80/a@b me@host":    "http://host:80/a@b me@host",
	} {
		if got := Redact(text); got != want {
			t.Errorf("Redact(%q) = %q, want %q", text, got, want)
		}
	}
}
