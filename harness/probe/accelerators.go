package probe

import (
	"cmp"
	"slices"
	"strings"
)

type accelerators struct {
	count          int
	vendor, driver string
	models         []string
}

func (a *accelerators) add(model string) {
	if a.count++; model != "" && !slices.Contains(a.models, model) {
		a.models = append(a.models, model)
	}
}

// accelerators finds the GPUs of the first vendor that has any. It asks the
// drivers, because a large server has hundreds of PCI devices.
func (m *machine) accelerators() accelerators {
	const nvidia = "proc/driver/nvidia"
	found := accelerators{vendor: "NVIDIA"}
	for _, gpu := range m.list(nvidia, "gpus") {
		found.add(property(m.read(nvidia, "gpus", gpu, "information"), "Model", ":"))
	}
	if found.count > 0 {
		for word := range strings.FieldsSeq(property(m.read(nvidia, "version"), "NVRM version", ":")) {
			if major, _, ok := strings.Cut(word, "."); ok && number(major) > 0 {
				found.driver = "NVIDIA " + word
			}
		}
		return found
	}
	for _, kind := range []struct{ driver, vendor string }{{"nvidia", "NVIDIA"}, {"amdgpu", "AMD"}, {"xe", "Intel"}, {"i915", "Intel"}} {
		found = accelerators{vendor: kind.vendor}
		folder := "sys/bus/pci/drivers/" + kind.driver
		for _, device := range m.list(folder) {
			// Intel's built-in graphics always has this address.
			if strings.Count(device, ":") == 2 && (kind.vendor != "Intel" || device != "0000:00:02.0") {
				found.add(cmp.Or(m.read(folder, device, "product_name"), "PCI device "+m.read(folder, device, "device")))
			}
		}
		if found.count > 0 {
			found.driver = strings.TrimSpace(kind.driver + " " + m.read("sys/module", kind.driver, "version"))
			return found
		}
	}
	return accelerators{}
}
