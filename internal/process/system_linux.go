package process

import (
	"sync"
	"syscall"

	"github.com/prometheus/procfs"
	"golang.org/x/sys/unix"
)

// adoptOrphans keeps ranks within reach when their launcher dies before them.
var adoptOrphans = sync.OnceFunc(func() {
	// Without it, the process group and living parents still lead to nearly all.
	_ = unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
})

func processAttributes() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGTERM}
}

func processes() []entry {
	all, _ := procfs.AllProcs()
	var table []entry
	for _, p := range all {
		if stat, err := p.Stat(); err == nil {
			table = append(table, entry{pid: p.PID, parent: stat.PPID, group: stat.PGRP, zombie: stat.State == "Z"})
		}
	}
	return table
}
