package main

import (
	"bytes"
	"cmp"
	"fmt"
	"log"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"syscall"
	"time"
)

// A usage is what one run of a command took.
type usage struct {
	wall, cpu time.Duration
	mebibytes int64
}

func (u usage) String() string { return brief(u.wall) }

func brief(d time.Duration) string {
	if d.Abs() < time.Second {
		return fmt.Sprintf("%.3g ms", d.Seconds()*1000)
	}
	return fmt.Sprintf("%.3g s", d.Seconds())
}

// A command is a program and its arguments, to be run in a folder.
type command struct {
	dir  string
	args []string
}

func in(dir string, args ...string) command { return command{dir, args} }

// once runs the command, which must succeed.
func (c command) once() usage {
	cmd := exec.Command(c.args[0], c.args[1:]...)
	var complaints bytes.Buffer
	cmd.Dir, cmd.Stderr, cmd.Env = c.dir, &complaints, append(os.Environ(), "SPEC=", "TERM=xterm")
	start := time.Now()
	if err := cmd.Run(); err != nil {
		log.Fatalf("%.200q in %s: %v\n%s", c.args, c.dir, err, &complaints)
	}
	u := usage{wall: time.Since(start), cpu: cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()}
	if u.mebibytes = cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss >> 10; runtime.GOOS == "darwin" {
		u.mebibytes >>= 10
	}
	return u
}

func (c command) median(runs int) usage { return medians(runs, c)[0] }

// medians takes the commands in turn, so that a change in the machine's load falls on all alike.
func medians(runs int, commands ...command) []usage {
	all := make([][]usage, len(commands))
	for range runs {
		for i, c := range commands {
			all[i] = append(all[i], c.once())
		}
	}
	middle := make([]usage, len(commands))
	for i := range all {
		slices.SortFunc(all[i], func(a, b usage) int { return cmp.Compare(a.wall, b.wall) })
		middle[i] = all[i][runs/2]
	}
	return middle
}
