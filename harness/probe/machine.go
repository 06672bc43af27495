// Package probe finds facts about this machine and the job that runs on it. It
// reads /proc, /sys and the environment, and only when asked; what it can't find
// it leaves out. Only [MPIVersion] starts a program.
package probe

import (
	"math"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"sync"

	"github.com/prometheus/procfs"
)

// A machine is a tree that holds proc, sys and etc, and an environment.
type machine struct {
	root   string
	getenv func(string) string
	layout func() layout
}

func newMachine(root string, getenv func(string) string) *machine {
	m := &machine{root: root, getenv: getenv}
	m.layout = sync.OnceValue(m.readLayout)
	return m
}

var host = sync.OnceValue(func() *machine { return newMachine("/", os.Getenv) })

// read gives a small file's trimmed text, or "".
func (m *machine) read(path ...string) string {
	data, _ := os.ReadFile(filepath.Join(m.root, filepath.Join(path...)))
	return strings.TrimSpace(string(data))
}

func (m *machine) list(path ...string) []string {
	entries, _ := os.ReadDir(filepath.Join(m.root, filepath.Join(path...)))
	names := make([]string, len(entries))
	for i, entry := range entries {
		names[i] = entry.Name()
	}
	return names
}

func (m *machine) proc() (procfs.FS, error) { return procfs.NewFS(filepath.Join(m.root, "proc")) }

func (m *machine) mounts() []*procfs.MountInfo {
	fs, err := m.proc()
	if err != nil {
		return nil
	}
	mounts, _ := fs.GetMounts()
	return mounts
}

// memoryGB gives the memory that the kernel manages, in units of 2^30 bytes, or 0.
func (m *machine) memoryGB() float64 {
	if fs, err := m.proc(); err == nil {
		if info, err := fs.Meminfo(); err == nil && info.MemTotal != nil {
			return float64(*info.MemTotal) / (1 << 20)
		}
	}
	return 0
}

func (m *machine) numaNodes() int { return len(cpuList(m.read("sys/devices/system/node/online"))) }

// number reads a whole number, and gives 0 for anything else.
func number(text string) int {
	n, _ := strconv.Atoi(strings.TrimSpace(text))
	return max(n, 0)
}

// property finds the value of the first line that is name, a separator and the value.
func property(text, name, separator string) string {
	for line := range strings.Lines(text) {
		if key, value, ok := strings.Cut(line, separator); ok && strings.TrimSpace(key) == name {
			return strings.TrimSpace(value)
		}
	}
	return ""
}

// Macro gives the value of a predefined config macro, such as host_cores or host_has_mpicc.
func Macro(name string) (string, bool) { return host().macro(name) }

func (m *machine) macro(name string) (string, bool) {
	if program, ok := strings.CutPrefix(name, "host_has_"); ok && program != "" {
		return oneOrZero(m.lookPath(program) != ""), true
	}
	switch name {
	case "host_cores":
		return strconv.Itoa(m.usable().cores), true
	case "host_cpus":
		return strconv.Itoa(m.usable().cpus), true
	case "host_sockets":
		return strconv.Itoa(max(m.layout().chips, 1)), true
	case "host_numa_nodes":
		return strconv.Itoa(max(m.numaNodes(), 1)), true
	case "host_memory_gb":
		return strconv.Itoa(int(math.Round(m.memoryGB()))), true
	case "host_gpus":
		return strconv.Itoa(m.accelerators().count), true
	case "host_arch":
		return architecture(), true
	case "host_os":
		return runtime.GOOS, true
	case "host_root":
		return oneOrZero(os.Geteuid() == 0), true
	case "host_mpi":
		return m.mpi(), true
	}
	return "", false
}

func oneOrZero(set bool) string {
	if set {
		return "1"
	}
	return "0"
}

// architecture uses the names that uname gives on Linux, as configs do.
func architecture() string {
	switch runtime.GOARCH {
	case "amd64":
		return "x86_64"
	case "arm64":
		return "aarch64"
	}
	return runtime.GOARCH
}
