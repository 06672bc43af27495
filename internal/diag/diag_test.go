package diag

import (
	"strings"
	"testing"
)

func TestNearest(t *testing.T) {
	known := []string{"base", "peak", "backup_config", "preENV"}
	for name, want := range map[string]string{
		"baes": "base", "baskup_config": "backup_config", "preEnv": "preENV", "rate": "", "x": "",
	} {
		if got := Nearest(name, known); got != want {
			t.Errorf("Nearest(%q) = %q, want %q", name, got, want)
		}
	}
}

func TestRender(t *testing.T) {
	at := Place{File: "a.cfg", Line: 3, Column: 8, Source: "tune\t= baes"}
	got := Errorf(at, "unknown tuning").WithHint("try base").Render()
	want := "a.cfg:3:8: error: unknown tuning\n    tune = baes\n           ^\n  hint: try base\n"
	if got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}

func TestRenderKeepsTheCaretOnALongLine(t *testing.T) {
	source := strings.Repeat("a", 500) + "X" + strings.Repeat("b", 500)
	lines := strings.Split(Warnf(Place{File: "f", Line: 1, Column: 501, Source: source}, "odd").Render(), "\n")
	if len(lines[1]) > 200 || strings.Index(lines[1], "X") != strings.Index(lines[2], "^") {
		t.Errorf("the caret misses its character:\n%s\n%s", lines[1], lines[2])
	}
}
