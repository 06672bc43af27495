package probe

import (
	"bufio"
	"cmp"
	"crypto/sha256"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// firstProcessor gives the first block of /proc/cpuinfo. Reading them all would take milliseconds.
func (m *machine) firstProcessor() string {
	file, err := os.Open(filepath.Join(m.root, "proc/cpuinfo"))
	if err != nil {
		return ""
	}
	defer file.Close()
	var block strings.Builder
	for lines := bufio.NewScanner(file); lines.Scan() && lines.Text() != ""; {
		block.WriteString(lines.Text() + "\n")
	}
	return block.String()
}

// CPU identifies what -march=native means here: the model, and a digest of its features.
func CPU() string { return host().cpuIdentity() }

func (m *machine) cpuIdentity() string {
	info := m.firstProcessor()
	var traits []string
	for _, name := range []string{"vendor_id", "cpu family", "model", "flags", "CPU implementer", "CPU part", "Features", "isa"} {
		words := strings.Fields(property(info, name, ":"))
		slices.Sort(words)
		traits = append(traits, strings.Join(words, " "))
	}
	digest := sha256.Sum256([]byte(strings.Join(traits, "\n")))
	return fmt.Sprintf("%s (features %x)", cmp.Or(cpuName(info), architecture()), digest[:6])
}

// cpuName gives the model as reports spell it: without trademarks, speed or core count.
func cpuName(info string) string {
	name := cmp.Or(armName(info), property(info, "model name", ":"), property(info, "cpu", ":"), property(info, "uarch", ":"))
	name, _, _ = strings.Cut(name, "@")
	words := strings.Fields(strings.NewReplacer("(R)", "", "(TM)", "", "(tm)", "").Replace(name))
	return strings.Join(slices.DeleteFunc(words, func(word string) bool {
		return word == "CPU" || word == "Processor" || strings.HasSuffix(word, "-Core")
	}), " ")
}

// armName stands in for the model name, which Arm kernels don't give.
func armName(info string) string {
	implementer, part := property(info, "CPU implementer", ":"), property(info, "CPU part", ":")
	if part == "" {
		return ""
	}
	return cmp.Or(map[string]string{
		"0x41 0xd08": "Arm Cortex-A72", "0x41 0xd0c": "Arm Neoverse N1", "0x41 0xd40": "Arm Neoverse V1",
		"0x41 0xd49": "Arm Neoverse N2", "0x41 0xd4f": "Arm Neoverse V2", "0x46 0x001": "Fujitsu A64FX",
	}[implementer+" "+part], "Arm implementer "+implementer+" part "+part)
}

// baseMHz gives the nominal clock, never the current one, which would differ from run to run.
func (m *machine) baseMHz(info string) int {
	_, named, _ := strings.Cut(property(info, "model name", ":"), "@")
	ghz, _ := strconv.ParseFloat(strings.TrimSuffix(strings.TrimSpace(named), "GHz"), 64)
	mhz := cmp.Or(int(math.Round(ghz*1000)), number(m.readCPU(0, "cpufreq/base_frequency"))/1000, number(m.readCPU(0, "acpi_cppc/nominal_freq")))
	if mhz == 0 && slices.Contains(strings.Fields(property(info, "flags", ":")), "hypervisor") {
		// A guest is shown a constant clock.
		guest, _ := strconv.ParseFloat(property(info, "cpu MHz", ":"), 64)
		mhz = int(math.Round(guest))
	}
	return mhz
}

// caches describes each level, from 1, in the words of SPEC's reports.
func (m *machine) caches() map[int]string {
	type cache struct {
		sizes []string
		scope string
	}
	levels := map[int]cache{}
	perCore, perChip := len(m.threadsOf(0)), len(m.chipOf(0))
	for index := 0; ; index++ {
		folder := "cache/index" + strconv.Itoa(index) + "/"
		level := number(m.readCPU(0, folder+"level"))
		if level == 0 {
			break
		}
		kb, sharers := number(strings.TrimSuffix(m.readCPU(0, folder+"size"), "K")), len(cpuList(m.readCPU(0, folder+"shared_cpu_list")))
		if kb == 0 || sharers == 0 || perCore == 0 {
			continue
		}
		c := cache{levels[level].sizes, "per core"}
		switch {
		case sharers <= perCore:
		case sharers >= perChip:
			c.scope = "per chip"
		case perChip%sharers == 0:
			c.scope = fmt.Sprintf("per chip, %s shared / %d cores", cacheSize(kb), sharers/perCore)
			kb *= perChip / sharers
		default:
			c.scope = fmt.Sprintf("per %d cores", sharers/perCore)
		}
		switch m.readCPU(0, folder+"type") {
		case "Instruction":
			c.sizes = slices.Insert(c.sizes, 0, cacheSize(kb)+" I")
		case "Data":
			c.sizes = append(c.sizes, cacheSize(kb)+" D")
		default:
			c.sizes = append(c.sizes, cacheSize(kb)+" I+D")
		}
		levels[level] = c
	}
	described := map[int]string{}
	for level, c := range levels {
		described[level] = strings.Join(c.sizes, " + ") + " on chip " + c.scope
	}
	return described
}

func cacheSize(kb int) string {
	if kb >= 1024 && kb%256 == 0 {
		return fmt.Sprintf("%g MB", float64(kb)/1024)
	}
	return fmt.Sprintf("%d KB", kb)
}
