package workdir

import (
	"context"
	"errors"
	"fmt"
	"os"
	"syscall"
	"time"

	"github.com/gofrs/flock"
)

// A Locker takes the system's file locks, which end with the process that holds them.
type Locker struct {
	// Off is the user's word that no other run shares the output root.
	Off bool
}

// Try locks a file, making it if need be. It returns nil if another process holds the lock.
func (l Locker) Try(path string) (unlock func(), err error) {
	if l.Off {
		return func() {}, nil
	}
	// NFS grants an exclusive lock only on a file that is open for writing.
	lock := flock.New(path, flock.SetFlag(os.O_CREATE|os.O_RDWR), flock.SetPermissions(0o666))
	locked, err := lock.TryLock()
	if errors.Is(err, syscall.ENOLCK) || errors.Is(err, errors.ErrUnsupported) {
		return nil, fmt.Errorf("the file system of %s has no locks (%w), so runs could trample each other: "+
			"choose another --output_root, or set locking = no and start one run at a time", path, err)
	}
	if !locked {
		return nil, err
	}
	return func() { _ = lock.Close() }, nil
}

// Wait is [Locker.Try] until it succeeds. It calls waiting once if the wait grows long.
func (l Locker) Wait(ctx context.Context, path string, waiting func()) (unlock func(), err error) {
	const longestPause = 128 * time.Millisecond
	for pause := time.Millisecond; ; pause = min(2*pause, longestPause) {
		if unlock, err := l.Try(path); unlock != nil || err != nil {
			return unlock, err
		}
		if pause == longestPause/2 && waiting != nil {
			waiting()
		}
		select {
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		case <-time.After(pause):
		}
	}
}
