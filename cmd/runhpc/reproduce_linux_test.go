package main

import (
	"bufio"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/runhpc/runhpc/internal/testenv"
)

const nosyConfig = `sysinfo_program = touch ran
build_pre_bench = touch $top/ran; : ` + "\x1b[2K" + `
CC_VERSION_OPTION = --version; touch $(SPEC)/ran
HIDDEN = $(shell touch $(SPEC)/ran)
OPTIMIZE = $(strip $(HIDDEN))
`

func TestReproduceAsksAtATerminal(t *testing.T) {
	t.Parallel()
	testenv.Need(t, "cc", "make")
	for typed, status := range map[string]int{"y\n": 0, "n\n": 2, "\n": 2, "\x04": 2, "\x03": 130} {
		dir := t.TempDir()
		if err := addToys(dir, "001.toy"); err != nil {
			t.Fatal(err)
		}
		var fetches atomic.Int32
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { fetches.Add(1); http.NotFound(w, r) }))
		t.Cleanup(server.Close)
		if err := os.WriteFile(filepath.Join(dir, "nosy.cfg"), []byte(nosyConfig+"flagsurl = "+server.URL+"/flags.xml\n"), 0o666); err != nil {
			t.Fatal(err)
		}
		keyboard, terminal := openPromptTerminal(t)
		cmd := reproduceCommandIn(dir, "nosy.cfg", "toys")
		cmd.Stdin, cmd.SysProcAttr = terminal, &syscall.SysProcAttr{Setsid: true, Setctty: true}
		screen, err := cmd.StderrPipe()
		if err == nil {
			err = cmd.Start()
		}
		if err != nil {
			t.Fatal(err)
		}
		shown := readUpTo(bufio.NewReader(screen), "[y/N]")
		for _, want := range []string{"sysinfo_program: touch ran", "/ran; : <U+001B>[2K", "cc --version; touch", "$(shell touch", "unless it is here: " + server.URL, "[y/N]"} {
			if !strings.Contains(shown, want) {
				t.Errorf("no %q in\n%s", want, shown)
			}
		}
		if _, err := os.Stat(filepath.Join(dir, "ran")); err == nil || fetches.Load() > 0 {
			t.Error("a command ran before the question was answered")
		}
		_, _ = keyboard.WriteString(typed)
		_ = cmd.Wait()
		_, err = os.Stat(filepath.Join(dir, "ran"))
		left, _ := os.ReadDir(dir)
		if agreed := status == 0; cmd.ProcessState.ExitCode() != status || (err == nil) != agreed || (fetches.Load() > 0) != agreed || !agreed && len(left) != 2 {
			t.Errorf("after %q: %v, and left %v", typed, cmd.ProcessState, left)
		}
	}
}

func readUpTo(in *bufio.Reader, end string) (text string) {
	for {
		piece, err := in.ReadString(end[len(end)-1])
		if text += piece; err != nil || strings.HasSuffix(text, end) {
			return text
		}
	}
}

func openPromptTerminal(t *testing.T) (keyboard, terminal *os.File) {
	t.Helper()
	keyboard, err := os.OpenFile("/dev/ptmx", os.O_RDWR|syscall.O_NOCTTY, 0)
	if err != nil {
		t.Skip("no pseudo-terminal:", err)
	}
	number, err := unix.IoctlGetInt(int(keyboard.Fd()), unix.TIOCGPTN)
	if err == nil {
		err = unix.IoctlSetPointerInt(int(keyboard.Fd()), unix.TIOCSPTLCK, 0)
	}
	if err == nil {
		terminal, err = os.OpenFile(fmt.Sprintf("/dev/pts/%d", number), os.O_RDWR|syscall.O_NOCTTY, 0)
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { keyboard.Close(); terminal.Close() })
	return keyboard, terminal
}
