package pin

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"runtime"
	"strings"
	"syscall"

	"github.com/runhpc/runhpc/internal/diag"
	"github.com/runhpc/runhpc/internal/shell"
)

const nodeFolder = "/sys/devices/system/node"

// A StartError says that the binding was made, but that the command can't be started.
type StartError struct {
	Program string
	Cause   error
}

func (e StartError) Error() string { return fmt.Sprintf("can't start %s: %v", e.Program, e.Cause) }

// Status is the exit status that a shell would give.
func (e StartError) Status() int {
	if errors.Is(e.Cause, fs.ErrNotExist) {
		return 127
	}
	return 126
}

// Exec binds this process and becomes the command. It returns only an error.
func (b Binding) Exec(command []string, environ shell.Environ) error {
	// Affinity and memory policy belong to a thread, and exec keeps those of the one that calls it.
	runtime.LockOSThread()
	if err := b.bindThread(); err != nil {
		return err
	}
	path := command[0]
	if !strings.Contains(path, "/") {
		var found bool
		if path, found = environ.LookPath(path); !found {
			return StartError{command[0], syscall.ENOENT}
		}
	}
	environ = environ.With(b.Variables...)
	err := syscall.Exec(path, command, environ)
	if errors.Is(err, syscall.ENOEXEC) {
		// As execvp does for a script with no #! line.
		err = syscall.Exec("/bin/sh", append([]string{"sh", path}, command[1:]...), environ)
	}
	return StartError{command[0], err}
}

func (b Binding) bindThread() error {
	if len(b.NUMA) == 0 {
		return nil
	}
	var cpus []string
	for _, node := range b.NUMA {
		list, err := nodeCPUs(node)
		if err != nil {
			return err
		}
		cpus = append(cpus, list)
	}
	return bindTo(strings.Join(cpus, ","))
}

// nodeCPUs gives a NUMA node's CPUs in the kernel's notation.
func nodeCPUs(node int) (string, error) {
	cpus, err := readNode(fmt.Sprintf("node%d/cpulist", node))
	if cpus != "" {
		return cpus, nil
	}
	host, _ := os.Hostname()
	problem := diag.Errorf(diag.Place{}, "%s has no NUMA node %d", host, node)
	if err == nil {
		problem = diag.Errorf(diag.Place{}, "NUMA node %d of %s has no CPUs", node, host)
	}
	if usable, err := readNode("has_cpu"); err == nil {
		problem = problem.WithHint("its nodes with CPUs are %s", usable)
	}
	return "", problem
}

func readNode(name string) (string, error) {
	text, err := os.ReadFile(nodeFolder + "/" + name)
	return strings.TrimSpace(string(text)), err
}
