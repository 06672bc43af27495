package build

import (
	"sync"

	"github.com/runhpc/runhpc/benchspec"
	"github.com/runhpc/runhpc/internal/workdir"
)

// Digests reads each source or input once in a run, however many builds, folders and suites use it.
type Digests struct{ known sync.Map }

// Of gives a file's SHA-256.
func (d *Digests) Of(file benchspec.File) (string, error) {
	key := file.OnDisk
	if key == "" {
		key = "embedded:" + file.Path
	}
	return once(&d.known, key, func() (string, error) { return workdir.DigestFile(file.Open) })
}

// once computes the value for a key a single time, however many goroutines ask.
func once[K comparable, V any](known *sync.Map, key K, compute func() (V, error)) (V, error) {
	stored, _ := known.LoadOrStore(key, sync.OnceValues(compute))
	return stored.(func() (V, error))()
}
