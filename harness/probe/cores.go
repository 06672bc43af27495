package probe

import (
	"cmp"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/prometheus/procfs"
)

const (
	cpuFolder = "sys/devices/system/cpu"
	// maxCPUs is far above what a kernel supports.
	maxCPUs = 1 << 16
)

// A layout is the whole machine's processors. It is zero where /sys doesn't tell.
type layout struct {
	chips, cores, threadsPerCore int
	online                       []int
}

// cpuList reads the kernel's notation, such as 0-3,8.
func cpuList(text string) []int {
	var cpus []int
	for span := range strings.SplitSeq(text, ",") {
		from, to, _ := strings.Cut(span, "-")
		if first, err := strconv.Atoi(from); err == nil {
			for cpu := first; cpu <= max(first, number(to)) && len(cpus) < maxCPUs; cpu++ {
				cpus = append(cpus, cpu)
			}
		}
	}
	return cpus
}

func (m *machine) readCPU(cpu int, path string) string {
	return m.read(cpuFolder, "cpu"+strconv.Itoa(cpu), path)
}

func (m *machine) threadsOf(cpu int) []int {
	return cpuList(m.readCPU(cpu, "topology/thread_siblings_list"))
}

func (m *machine) chipOf(cpu int) []int {
	return cpuList(m.readCPU(cpu, "topology/core_siblings_list"))
}

// groups splits CPUs into cores or chips, reading one file for each group.
func groups(cpus []int, siblings func(int) []int) [][]int {
	var found [][]int
	seen := map[int]bool{}
	for _, cpu := range cpus {
		if !seen[cpu] {
			group := siblings(cpu)
			for _, sibling := range group {
				seen[sibling] = true
			}
			found = append(found, group)
		}
	}
	return found
}

func (m *machine) readLayout() layout {
	l := layout{online: cpuList(m.read(cpuFolder, "online"))}
	for _, chip := range groups(l.online, m.chipOf) {
		if len(chip) == 0 {
			return layout{}
		}
		// Reading every core's siblings takes milliseconds on a large machine.
		// Unlike cores are numbered kind by kind, so a few samples show if that is needed.
		width := max(len(m.threadsOf(chip[0])), 1)
		unlike := func(cpu int) bool { return len(m.threadsOf(cpu)) != width }
		if len(chip)%width != 0 || unlike(chip[len(chip)/2]) || unlike(chip[len(chip)-1]) {
			l.cores += len(groups(chip, m.threadsOf))
		} else {
			l.cores += len(chip) / width
		}
		l.chips, l.threadsPerCore = l.chips+1, max(l.threadsPerCore, width)
	}
	return l
}

// Cores counts the physical cores that this process may use, given its affinity and any cgroup quota.
func Cores() int { return host().usable().cores }

type share struct{ cores, cpus int }

func (m *machine) usable() share {
	s := share{runtime.NumCPU(), runtime.NumCPU()}
	fs, err := m.proc()
	if err != nil {
		return s
	}
	self, err := fs.Self()
	if err != nil {
		return s
	}
	if allowed := m.allowed(self); len(allowed) > 0 {
		s = share{m.layout().cores, len(allowed)}
		if len(allowed) < len(m.layout().online) {
			s.cores = len(groups(allowed, m.threadsOf))
		}
	}
	if quota := m.quota(self); quota > 0 {
		s = share{min(s.cores, quota), min(s.cpus, quota)}
	}
	return s
}

// allowed lists the online CPUs in the process's affinity mask.
func (m *machine) allowed(self procfs.Proc) []int {
	status, err := self.NewStatus()
	if err != nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(m.layout().online), func(cpu int) bool {
		_, found := slices.BinarySearch(status.CpusAllowedList, uint64(cpu))
		return !found
	})
}

// quota gives the whole CPUs that the tightest cgroup above the process allows, or 0 for no limit.
func (m *machine) quota(self procfs.Proc) int {
	cgroups, _ := self.Cgroups()
	var limits []int
	for _, mount := range m.mounts() {
		_, hasCPU := mount.SuperOptions["cpu"]
		for _, cgroup := range cgroups {
			if mount.FSType == "cgroup2" && cgroup.HierarchyID == 0 ||
				mount.FSType == "cgroup" && hasCPU && slices.Contains(cgroup.Controllers, "cpu") {
				limits = append(limits, m.quotasAbove(mount, cgroup.Path)...)
			}
		}
	}
	if len(limits) == 0 {
		return 0
	}
	return slices.Min(limits)
}

func (m *machine) quotasAbove(mount *procfs.MountInfo, cgroup string) (limits []int) {
	// A container sees its own cgroup at the mount point, whatever its path on the host.
	dir, err := filepath.Rel(mount.Root, cgroup)
	if err != nil || !filepath.IsLocal(dir) {
		dir = "."
	}
	for ; ; dir = filepath.Dir(dir) {
		quota, period, _ := strings.Cut(m.read(mount.MountPoint, dir, "cpu.max"), " ")
		if mount.FSType == "cgroup" {
			quota, period = m.read(mount.MountPoint, dir, "cpu.cfs_quota_us"), m.read(mount.MountPoint, dir, "cpu.cfs_period_us")
		}
		if number(quota) > 0 {
			// Rounding up would have ranks throttled while they are timed.
			limits = append(limits, max(number(quota)/cmp.Or(number(period), 100_000), 1))
		}
		if dir == "." {
			return limits
		}
	}
}
