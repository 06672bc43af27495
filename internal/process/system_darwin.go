package process

import (
	"syscall"

	"golang.org/x/sys/unix"
)

// adoptOrphans does nothing: macOS has no subreapers.
func adoptOrphans() {}

func processAttributes() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setpgid: true} }

func processes() []entry {
	const zombieState = 5
	all, _ := unix.SysctlKinfoProcSlice("kern.proc.all")
	table := make([]entry, len(all))
	for i, p := range all {
		table[i] = entry{pid: int(p.Proc.P_pid), parent: int(p.Eproc.Ppid), group: int(p.Eproc.Pgid), zombie: p.Proc.P_stat == zombieState}
	}
	return table
}
