package process

import (
	"fmt"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// An Outcome says how a command ended.
type Outcome struct {
	Elapsed  time.Duration      `json:"elapsed"`
	Status   syscall.WaitStatus `json:"status"`
	TimedOut bool               `json:"timed_out"`
	// Suspended is set if this process was stopped meanwhile, as by Ctrl-Z. Elapsed includes the pause.
	Suspended bool `json:"suspended"`
}

// OK reports whether the command ran to its end and exited 0.
func (o Outcome) OK() bool { return o.Status == 0 && !o.TimedOut }

// Signal gives the signal that ended the command, or that its exit code stands for, or 0.
func (o Outcome) Signal() syscall.Signal {
	const shellOffset = 128
	if o.Status.Signaled() {
		return o.Status.Signal()
	}
	if signal := syscall.Signal(o.Status.ExitStatus() - shellOffset); signal > 0 && unix.SignalName(signal) != "" {
		return signal
	}
	return 0
}

// String gives the status in words, such as "exit code 139 (SIGSEGV, segmentation fault)".
func (o Outcome) String() string {
	signal := o.Signal()
	switch {
	case o.Status.Signaled():
		return fmt.Sprintf("signal %d (%s, %s)", signal, unix.SignalName(signal), signal)
	case signal != 0:
		return fmt.Sprintf("exit code %d (%s, %s)", o.Status.ExitStatus(), unix.SignalName(signal), signal)
	}
	return fmt.Sprintf("exit code %d", o.Status.ExitStatus())
}
