package process

import (
	"os"
	"sync"
	"syscall"
	"time"
)

const (
	// grace is how long a launcher has to end its ranks on other nodes before it is killed.
	grace = 5 * time.Second
	// patience bounds the wait for a killed process that is stuck in the kernel.
	patience     = 5 * time.Second
	pollInterval = 10 * time.Millisecond
)

// An entry is one row of the system's process table.
type entry struct {
	pid, parent, group int
	zombie             bool
}

// others are children of this process that no command's end may take with it:
// the shells now running, and what hooks left in the background.
var others = struct {
	sync.Mutex
	shells, spared map[int]bool
	sparedGroups   map[int]bool
}{shells: map[int]bool{}, spared: map[int]bool{}, sparedGroups: map[int]bool{}}

func spawn(path string, argv []string, attributes *os.ProcAttr) (*os.Process, error) {
	others.Lock()
	defer others.Unlock()
	started, err := os.StartProcess(path, argv, attributes)
	if err == nil {
		others.shells[started.Pid] = true
	}
	return started, err
}

func forget(shell int) {
	others.Lock()
	defer others.Unlock()
	delete(others.shells, shell)
}

func spareBackground(shell int) {
	left := tree(shell)
	others.Lock()
	defer others.Unlock()
	for _, p := range left {
		others.spared[p.pid] = true
		others.sparedGroups[p.group] = true
	}
}

// EndBackground ends what any command left running, for a run that is cut short.
func EndBackground() {
	others.Lock()
	clear(others.spared)
	clear(others.sparedGroups)
	others.Unlock()
	endTree(noShell)
}

// noShell stands for a command whose shell is long gone.
const noShell = -1

// endTree asks every process of a command to end, and kills those that don't.
func endTree(shell int) {
	asked := map[int]bool{}
	for start := time.Now(); time.Since(start) < grace+patience; time.Sleep(pollInterval) {
		alive := tree(shell)
		if len(alive) == 0 {
			return
		}
		for _, p := range alive {
			// A process may end between the listing and the signal.
			if time.Since(start) > grace {
				_ = syscall.Kill(p.pid, syscall.SIGKILL)
			} else if !asked[p.pid] {
				asked[p.pid] = true
				_ = syscall.Kill(p.pid, syscall.SIGTERM)
				_ = syscall.Kill(p.pid, syscall.SIGCONT)
			}
		}
	}
}

// tree lists the living processes of a command: its group, the orphans that
// this process adopted, and their descendants. It reaps the dead orphans.
func tree(shell int) []entry {
	others.Lock()
	defer others.Unlock()
	self, ownGroup := os.Getpid(), syscall.Getpgrp()
	children := map[int][]entry{}
	var queue, alive []entry
	for _, p := range processes() {
		adopted := p.parent == self && p.group != ownGroup && !others.shells[p.pid] &&
			!others.shells[p.group] && !others.spared[p.pid] && !others.sparedGroups[p.group]
		if p.group == shell || adopted {
			queue = append(queue, p)
		} else {
			children[p.parent] = append(children[p.parent], p)
		}
	}
	for ; len(queue) > 0; queue = queue[1:] {
		p := queue[0]
		queue = append(queue, children[p.pid]...)
		if !p.zombie {
			alive = append(alive, p)
		} else if p.parent == self && !others.shells[p.pid] {
			_, _ = syscall.Wait4(p.pid, nil, syscall.WNOHANG, nil)
		}
	}
	return alive
}
