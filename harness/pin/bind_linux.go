package pin

import (
	"errors"
	"fmt"
	"math/bits"
	"strconv"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/runhpc/runhpc/internal/diag"
)

// bindTo keeps the calling thread on some CPUs, and has it take memory from the node on which it runs.
func bindTo(cpus string) error {
	list, err := ParseNodes(cpus)
	if err != nil {
		return err
	}
	// unix.CPUSet ends at 1,024 CPUs.
	var mask [maxEntries / bits.UintSize]uint
	for _, entry := range list {
		cpu, _ := strconv.Atoi(entry[0]) // ParseNodes has checked it.
		mask[cpu/bits.UintSize] |= 1 << (cpu % bits.UintSize)
	}
	if _, _, errno := unix.RawSyscall(unix.SYS_SCHED_SETAFFINITY, 0, unsafe.Sizeof(mask), uintptr(unsafe.Pointer(&mask))); errno != 0 {
		return diag.Errorf(diag.Place{}, "this rank may not run on CPUs %s: %v", cpus, errno).
			WithHint("the job or the container holds none of them: ask for whole nodes, or list other NUMA nodes")
	}
	const localPolicy = 4
	_, _, errno := unix.RawSyscall(unix.SYS_SET_MEMPOLICY, localPolicy, 0, 0)
	// Where containers forbid the call, the default policy holds, which is local too.
	if errno != 0 && !errors.Is(errno, unix.EPERM) && !errors.Is(errno, unix.ENOSYS) {
		return fmt.Errorf("can't set the memory policy: %w", errno)
	}
	return nil
}
