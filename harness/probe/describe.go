package probe

import (
	"cmp"
	"fmt"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/runhpc/runhpc/harness/result"
)

// detectedTag is the node under which [Describe] puts this machine.
const detectedTag = "compute"

// Describe gives this machine as descriptive fields of the node "compute",
// sorted by name. The file system is the one that holds dir.
func Describe(dir string) []result.Field { return host().describe(dir) }

type description []result.Field

// add leaves out empty lines, and a field that has no other.
func (d *description) add(name string, lines ...string) {
	if lines = slices.DeleteFunc(lines, func(line string) bool { return line == "" }); len(lines) > 0 {
		*d = append(*d, result.Field{Name: nodeField(detectedTag, name), Lines: lines, Detected: true})
	}
}

func (d *description) addCount(name string, n int) {
	if n > 0 {
		d.add(name, strconv.Itoa(n))
	}
}

func nodeField(tag, name string) string { return "node_" + tag + "_" + name }

func sortFields(fields []result.Field) []result.Field {
	slices.SortStableFunc(fields, func(a, b result.Field) int { return strings.Compare(a.Name, b.Name) })
	return fields
}

func (m *machine) describe(dir string) []result.Field {
	var d description
	model := m.firmwareText("product_name")
	d.add("syslbl", cmp.Or(model, "Compute node"))
	d.add("purpose", "compute")
	d.add("hw_vendor", m.firmwareText("sys_vendor"))
	d.add("hw_model", model)
	m.describeProcessors(&d)
	if gb := m.memoryGB(); gb >= 1 {
		d.add("hw_memory", fmt.Sprintf("%.0f GB", gb))
	} else if gb > 0 {
		d.add("hw_memory", fmt.Sprintf("%.0f MB", gb*1024))
	}
	if n := m.numaNodes(); n == 1 {
		d.add("hw_other", "1 NUMA node")
	} else if n > 1 {
		d.add("hw_other", fmt.Sprintf("%d NUMA nodes", n))
	}
	if gpus := m.accelerators(); gpus.count > 0 {
		d.addCount("hw_accel_count", gpus.count)
		d.add("hw_accel_model", gpus.models...)
		d.add("hw_accel_vendor", gpus.vendor)
		d.add("hw_accel_type", "GPU")
		d.add("sw_accel_driver", gpus.driver)
	}
	m.describeSoftware(&d, dir)
	return sortFields(d)
}

// firmwareText reads a DMI string, unless the maker left a placeholder in it.
func (m *machine) firmwareText(name string) string {
	text := m.read("sys/class/dmi/id", name)
	placeholders := []string{"to be filled by o.e.m.", "default string", "system manufacturer", "system product name", "not specified"}
	if slices.Contains(placeholders, strings.ToLower(text)) {
		return ""
	}
	return text
}

func (m *machine) describeProcessors(d *description) {
	info, l, caches := m.firstProcessor(), m.layout(), m.caches()
	d.add("hw_cpu_name", cpuName(info))
	d.addCount("hw_nchips", l.chips)
	d.addCount("hw_ncores", l.cores)
	d.addCount("hw_ncoresperchip", l.cores/max(l.chips, 1))
	d.addCount("hw_nthreadspercore", l.threadsPerCore)
	d.addCount("hw_cpu_mhz", m.baseMHz(info))
	if khz := number(m.readCPU(0, "cpufreq/cpuinfo_max_freq")); khz > 0 {
		d.add("hw_cpu_char", fmt.Sprintf("Up to %d MHz", khz/1000))
	}
	for level, name := range []string{"hw_pcache", "hw_scache", "hw_tcache", "hw_ocache"} {
		d.add(name, caches[level+1])
	}
}

func (m *machine) describeSoftware(d *description, dir string) {
	release := cmp.Or(m.read("etc/os-release"), m.read("usr/lib/os-release"))
	d.add("sw_os", cmp.Or(strings.Trim(property(release, "PRETTY_NAME", "="), `"'`), runtime.GOOS), m.read("proc/sys/kernel/osrelease"))
	if kind := m.fileSystem(dir); isShared(kind) {
		d.add("sw_sharedfile", kind)
	} else {
		d.add("sw_localfile", kind)
	}
	if loaded := strings.FieldsFunc(m.getenv("LOADEDMODULES"), func(r rune) bool { return r == ':' }); len(loaded) > 0 {
		d.add("sw_other", append([]string{"Loaded modules:"}, loaded...)...)
	}
}

// fileSystem gives the type of the one that holds dir, which need not exist yet.
func (m *machine) fileSystem(dir string) (kind string) {
	dir, _ = filepath.Abs(dir)
	for existing := dir; existing != filepath.Dir(existing); existing = filepath.Dir(existing) {
		if resolved, err := filepath.EvalSymlinks(existing); err == nil {
			dir = resolved + dir[len(existing):]
			break
		}
	}
	longest := 0
	for _, mount := range m.mounts() {
		// A later mount hides an earlier one at the same place.
		point := strings.TrimSuffix(strings.ReplaceAll(mount.MountPoint, `\040`, " "), "/") + "/"
		if strings.HasPrefix(dir+"/", point) && len(point) >= longest {
			kind, longest = mount.FSType, len(point)
		}
	}
	return kind
}

func isShared(fileSystem string) bool {
	return slices.Contains([]string{
		"nfs", "nfs4", "lustre", "gpfs", "beegfs", "ceph", "cifs", "smb3", "panfs", "wekafs", "dvs", "pvfs2", "afs",
		"gfs2", "ocfs2", "fuse.daos", "fuse.glusterfs", "fuse.ceph-fuse", "fuse.sshfs",
	}, fileSystem)
}
