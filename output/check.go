package output

import (
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/runhpc/runhpc/harness/result"
)

// writeCheck lists the descriptive fields that are missing or malformed. They
// don't affect validity, and can be mended in the raw file.
func writeCheck(w io.Writer, r *result.Result) error {
	var p textPage
	faults := checkDescription(r)
	if len(faults) == 0 {
		p.linef("Field check of %s: passed", r.BaseName())
	} else {
		p.linef("Field check of %s: %d to mend, in the config or above the fence of the raw file", r.BaseName(), len(faults))
	}
	for _, fault := range faults {
		p.line("  - " + fault)
	}
	_, err := p.WriteTo(w)
	return err
}

// A fieldCheck collects the faults of fields whose names start with a prefix.
type fieldCheck struct {
	result.Description
	prefix string
	faults *[]string
}

func (c fieldCheck) fault(name, format string, args ...any) {
	*c.faults = append(*c.faults, c.prefix+name+" "+fmt.Sprintf(format, args...))
}

func (c fieldCheck) given(name string) bool { return c.Text(name) != "" && c.Text(name) != "--" }

func (c fieldCheck) require(names ...string) {
	for _, name := range names {
		if !c.given(name) {
			c.fault(name, "is not set")
		}
	}
}

func (c fieldCheck) want(form string, valid func(string) bool, names ...string) {
	for _, name := range names {
		if c.given(name) && !valid(c.Text(name)) {
			c.fault(name, "is %q; write %s", c.Text(name), form)
		}
	}
}

func (c fieldCheck) wantWholeNumbers() {
	for _, field := range c.Fields {
		last := field.Name[strings.LastIndexByte(field.Name, '_')+1:]
		if slices.Contains([]string{"count", "order", "nchips", "ncores", "ncoresperchip", "nthreadspercore", "mhz", "ports", "used"}, last) {
			c.want("a whole number", func(text string) bool { return strings.Trim(text, "0123456789") == "" }, field.Name)
		}
	}
}

func checkDescription(r *result.Result) []string {
	var faults []string
	c := fieldCheck{Description: r.Description, faults: &faults}
	c.require("system_vendor", "system_name", "system_class", "hw_avail", "sw_avail", "sw_compiler", "sw_mpi_library")
	if r.Suite.SPEC {
		c.require("license_num")
	}
	c.want("a month such as Mar-2025", isMonth, "hw_avail", "sw_avail", "test_date")
	nodes := r.Description.Nodes()
	if !slices.ContainsFunc(nodes, result.Part.Computes) {
		faults = append(faults, `no node_*_purpose says "compute", so the report has no totals`)
	}
	for _, node := range nodes {
		fieldCheck{node.Description, "node_" + node.ID + "_", &faults}.node()
	}
	for _, interconnect := range r.Description.Interconnects() {
		c := fieldCheck{interconnect.Description, "interconnect_" + interconnect.ID + "_", &faults}
		c.require("syslbl", "purpose", "hw_vendor", "hw_model")
		c.wantWholeNumbers()
	}
	return faults
}

func (c fieldCheck) node() {
	c.require("syslbl", "count", "purpose", "hw_vendor", "hw_model", "hw_cpu_name", "hw_nchips", "hw_ncores", "hw_memory", "sw_os")
	c.wantWholeNumbers()
	c.want("an amount, such as 768 GB", func(text string) bool { return result.Gigabytes(text) > 0 }, "hw_memory")
	chips, _ := strconv.Atoi(c.Text("hw_nchips"))
	perChip, _ := strconv.Atoi(c.Text("hw_ncoresperchip"))
	if cores, _ := strconv.Atoi(c.Text("hw_ncores")); cores > 0 && chips*perChip > 0 && cores != chips*perChip {
		c.fault("hw_ncores", "is %d, but %d chips of %d cores make %d", cores, chips, perChip, chips*perChip)
	}
}

func isMonth(text string) bool {
	month, err := time.Parse("Jan-2006", text)
	return err == nil && month.Format("Jan-2006") == text
}
