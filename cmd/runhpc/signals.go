package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// windDown is how long a command has to stop before another signal kills it, as when it is stuck reading a pipe.
const windDown = 15 * time.Second

// An interrupt is the signal that cut a command short.
type interrupt syscall.Signal

func (i interrupt) Error() string { return unix.SignalName(syscall.Signal(i)) }

func (i interrupt) exitCode() int { return 128 + int(i) }

// interruptible gives a context that ends, with an [interrupt] as its cause,
// at the first signal. For a while later ones are ignored, so that reports still get written.
func interruptible(parent context.Context) context.Context {
	ctx, cancel := context.WithCancelCause(parent)
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, syscall.SIGINT, syscall.SIGQUIT, syscall.SIGTERM)
	// Under nohup, a hang-up must stay harmless.
	if !signal.Ignored(syscall.SIGHUP) {
		signal.Notify(signals, syscall.SIGHUP)
	}
	// A closed pipe on standard output must not cost an allocation.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	go func() {
		cancel(interrupt((<-signals).(syscall.Signal)))
		time.AfterFunc(windDown, func() { signal.Stop(signals) })
	}()
	return ctx
}
