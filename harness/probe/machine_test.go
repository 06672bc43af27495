package probe

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// A tree maps paths to contents. "-> target" makes a link.
type tree map[string]string

func (files tree) with(more tree) tree {
	all := maps.Clone(files)
	maps.Copy(all, more)
	return all
}

func (files tree) write(t testing.TB) string {
	t.Helper()
	root := t.TempDir()
	for name, text := range files {
		path := filepath.Join(root, name)
		err := os.MkdirAll(filepath.Dir(path), 0o777)
		if target, ok := strings.CutPrefix(text, "-> "); ok && err == nil {
			err = os.Symlink(target, path)
		} else if err == nil {
			err = os.WriteFile(path, []byte(text+"\n"), 0o777)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	return root
}

func env(settings string) func(string) string {
	set := variables(strings.Fields(settings))
	return func(name string) string { return set[name] }
}

// server has two chips, and two threads to a core, numbered as Linux does on x86.
func server(coresPerChip int) tree {
	cores := 2 * coresPerChip
	files := tree{
		cpuFolder + "/online":            fmt.Sprintf("0-%d", 2*cores-1),
		"sys/devices/system/node/online": "0-3",
		"proc/self":                      "-> 7",
		"proc/7/status":                  fmt.Sprintf("Cpus_allowed_list:\t0-%d", 4*cores),
		"proc/7/cgroup":                  "0::/job/step",
		"proc/7/mountinfo": "1 0 8:1 / / rw - ext4 /dev/sda1 rw\n2 1 0:2 / /cg rw - cgroup2 none rw\n" +
			`3 1 0:3 / /big\040fs rw - lustre mds:/fs rw`,
		"proc/meminfo": "MemTotal:       791674880 kB",
		"proc/cpuinfo": "processor\t: 0\nmodel name\t: AMD EPYC 9754 128-Core Processor\ncpu MHz\t: 1499.7\nflags\t: sse avx2\n\nprocessor\t: 1",
	}
	for cpu := range 2 * cores {
		core, folder := cpu%cores, fmt.Sprintf("%s/cpu%d/topology/", cpuFolder, cpu)
		first := core / coresPerChip * coresPerChip
		files[folder+"thread_siblings_list"] = fmt.Sprintf("%d,%d", core, core+cores)
		files[folder+"core_siblings_list"] = fmt.Sprintf("%d-%d,%d-%d", first, first+coresPerChip-1, first+cores, first+cores+coresPerChip-1)
	}
	return files
}

func TestCoresThatMayBeUsed(t *testing.T) {
	hybrid := tree{cpuFolder + "/online": "0-5"}
	for cpu, threads := range []string{"0-1", "0-1", "2", "3", "4", "5"} {
		hybrid[fmt.Sprintf("%s/cpu%d/topology/thread_siblings_list", cpuFolder, cpu)] = threads
		hybrid[fmt.Sprintf("%s/cpu%d/topology/core_siblings_list", cpuFolder, cpu)] = "0-5"
	}
	for name, c := range map[string]struct {
		change tree
		want   share
	}{
		"whole machine":     {nil, share{8, 16}},
		"unlike cores":      {hybrid, share{5, 6}},
		"affinity":          {tree{"proc/7/status": "Cpus_allowed_list:\t0-2,8-9"}, share{3, 5}},
		"second threads":    {tree{"proc/7/status": "Cpus_allowed_list:\t12-15"}, share{4, 4}},
		"quota of a parent": {tree{"cg/job/cpu.max": "250000 100000", "cg/job/step/cpu.max": "max 100000"}, share{2, 2}},
		"tiny quota":        {tree{"cg/cpu.max": "900000 100000", "cg/job/step/cpu.max": "1000 100000"}, share{1, 1}},
		"cgroup v1 in a container": {tree{
			"proc/7/cgroup": "2:cpu,cpuacct:/docker/abc", "proc/7/mountinfo": "2 1 0:2 /docker/abc /cg rw - cgroup none rw,cpu,cpuacct",
			"cg/cpu.cfs_quota_us": "150000", "cg/cpu.cfs_period_us": "50000",
		}, share{3, 3}},
		"no topology": {tree{cpuFolder + "/online": ""}, share{runtime.NumCPU(), runtime.NumCPU()}},
	} {
		if got := newMachine(server(4).with(c.change).write(t), env("")).usable(); got != c.want {
			t.Errorf("%s: got %+v, want %+v", name, got, c.want)
		}
	}
}

func TestMacros(t *testing.T) {
	root := server(4).with(tree{
		"bin/mpicc": "", "bin/folder/x": "", "sys/bus/pci/drivers/i915/0000:00:02.0/device": "0x1",
		"sys/bus/pci/drivers/i915/0000:3a:00.0/device": "0x0bd5", "sys/bus/pci/drivers/i915/bind": "",
	}).write(t)
	m := newMachine(root, env("PATH=/none:"+root+"/bin"))
	for name, want := range map[string]string{
		"host_cores": "8", "host_cpus": "16", "host_sockets": "2", "host_numa_nodes": "4", "host_memory_gb": "755", "host_gpus": "1",
		"host_has_mpicc": "1", "host_has_mpirun": "0", "host_has_folder": "0", "host_mpi": "none", "host_os": runtime.GOOS,
		"host_has_": "", "host_zork": "",
	} {
		if got, ok := m.macro(name); got != want || ok != (want != "") {
			t.Errorf("%s = %q, %v; want %q", name, got, ok, want)
		}
	}
}

func TestWhoseMPI(t *testing.T) {
	for _, c := range []struct {
		want  string
		files tree
	}{
		{"openmpi", tree{"mpirun": "-> orterun", "orterun": "", "mpiexec.hydra": ""}},
		{"mpich", tree{"mpirun": "-> mpiexec.hydra", "mpiexec.hydra": "", "ompi_info": ""}},
		{"openmpi", tree{"mpirun": "-> real/mpirun", "real/mpirun": "", "real/ompi_info": ""}},
		{"intelmpi", tree{"mpirun": "", "mpiexec.hydra": "", "impi_info": ""}},
		{"unknown", tree{"mpirun": ""}},
	} {
		if got := newMachine("/", env("PATH="+c.files.write(t))).mpi(); got != c.want {
			t.Errorf("%v: got %s, want %s", c.files, got, c.want)
		}
	}
}

func TestMPIVersion(t *testing.T) {
	for script, want := range map[string]string{
		`echo 'mpirun (Open MPI) 4.1.4'`:                            "Open MPI 4.1.4",
		`printf 'HYDRA build details:\n    Version:     4.0.2\n'`:   "MPICH 4.0.2",
		`echo 'Intel(R) MPI Library for Linux* OS, Version 2021.1'`: "Intel(R) MPI Library for Linux* OS, Version 2021.1",
		`echo 'MPI 3: no such option'; exit 1`:                      "",
	} {
		dir := tree{"launch": "#!/bin/sh\n" + script, "srun": "#!/bin/sh\necho version 22"}.write(t)
		environ := []string{"PATH=" + dir}
		if got := MPIVersion(context.Background(), "launch", environ) + MPIVersion(context.Background(), "srun", environ); got != want {
			t.Errorf("%s: got %q, want %q", script, got, want)
		}
	}
}

func describedServer(coresPerChip int) tree {
	files := server(coresPerChip).with(tree{
		"sys/class/dmi/id/sys_vendor": "Default string", "sys/class/dmi/id/product_name": "R6625",
		"etc/os-release": "NAME=Rocky\nPRETTY_NAME=\"Rocky Linux 9.5\"", "proc/sys/kernel/osrelease": "5.14.0",
		cpuFolder + "/cpu0/acpi_cppc/nominal_freq": "2250", cpuFolder + "/cpu0/cpufreq/cpuinfo_max_freq": "3100341",
		"proc/driver/nvidia/version":                       "NVRM version: NVIDIA UNIX x86_64 Kernel Module  470.103.01  Thu Jan  6 12:10:04 UTC 2022",
		"proc/driver/nvidia/gpus/0000:07:00.0/information": "Model: \t\t NVIDIA A100", "proc/driver/nvidia/gpus/0000:0f:00.0/information": "Model: \t\t NVIDIA A100",
	})
	for i, cache := range []string{"1 Data 48K 0,8", "1 Instruction 32K 0,8", "2 Unified 1024K 0,8", "3 Unified 16384K 0-1,8-9"} {
		for j, name := range []string{"level", "type", "size", "shared_cpu_list"} {
			files[fmt.Sprintf("%s/cpu0/cache/index%d/%s", cpuFolder, i, name)] = strings.Fields(cache)[j]
		}
	}
	return files
}

func TestDescribe(t *testing.T) {
	m := newMachine(describedServer(4).write(t), env("LOADEDMODULES=gcc/13:openmpi/5"))
	want := fields(`hw_accel_count=2; hw_accel_model=NVIDIA A100; hw_accel_type=GPU; hw_accel_vendor=NVIDIA
		hw_cpu_char=Up to 3100 MHz; hw_cpu_mhz=2250; hw_cpu_name=AMD EPYC 9754; hw_memory=755 GB; hw_model=R6625
		hw_nchips=2; hw_ncores=8; hw_ncoresperchip=4; hw_nthreadspercore=2; hw_other=4 NUMA nodes
		hw_pcache=32 KB I + 48 KB D on chip per core; hw_scache=1 MB I+D on chip per core
		hw_tcache=32 MB I+D on chip per chip, 16 MB shared / 2 cores; purpose=compute; sw_accel_driver=NVIDIA 470.103.01
		sw_os=Rocky Linux 9.5|5.14.0; sw_other=Loaded modules:|gcc/13|openmpi/5; sw_sharedfile=lustre; syslbl=R6625`, "compute", true)
	if diff := cmp.Diff(want, m.describe("/big fs/not/yet")); diff != "" {
		t.Error(diff)
	}
	if got := m.fileSystem("/big fsx"); got != "ext4" {
		t.Errorf("a neighbour of a mount point is on %q", got)
	}
	bare := fields("purpose=compute; sw_os="+runtime.GOOS+"; syslbl=Compute node", "compute", true)
	if diff := cmp.Diff(bare, newMachine(t.TempDir(), env("")).describe(".")); diff != "" {
		t.Error("without /proc and /sys:", diff)
	}
}

func TestCPUIdentity(t *testing.T) {
	identity := func(info string) string {
		return newMachine(tree{"proc/cpuinfo": info}.write(t), env("")).cpuIdentity()
	}
	const xeon = "model name : Intel(R) Xeon(R) Gold 6148 CPU @ 2.40GHz\n"
	first := identity(xeon + "cpu MHz : 1000\nflags : sse avx")
	if !strings.HasPrefix(first, "Intel Xeon Gold 6148 (") || first != identity(xeon+"cpu MHz : 3700\nflags : avx sse") || first == identity(xeon+"flags : sse") {
		t.Errorf("%s does not follow the features alone", first)
	}
	if got := identity("CPU implementer : 0x41\nCPU part : 0xd4f"); !strings.HasPrefix(got, "Arm Neoverse V2") {
		t.Error(got)
	}
}

func BenchmarkDescribe(b *testing.B) {
	for name, root := range map[string]string{"host": "/", "256cores": describedServer(128).write(b)} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				m := newMachine(root, os.Getenv)
				m.describe(".")
				m.usable()
			}
		})
	}
}
