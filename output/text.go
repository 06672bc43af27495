package output

import (
	"cmp"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/runhpc/runhpc/flags"
	"github.com/runhpc/runhpc/harness/result"
)

// writeText follows SPEC's layout, on which scripts rely, unless metrics are the point of r.
func writeText(w io.Writer, r *result.Result) error {
	v, p := newView(r), new(textPage)
	p.banner(v)
	p.title(v)
	if r.ByMetrics() {
		p.caveats(v.Caveats)
		p.metricTables(v.Metrics)
		p.wallTimes(v)
		p.timerTable(v)
	} else {
		p.resultsTable(v)
		p.timerTable(v)
		p.metricTables(v.Metrics)
		p.caveats(v.Caveats)
	}
	p.blank(2)
	p.heading("BENCHMARK DETAILS", "-")
	p.facts(v.Details)
	p.blank(1)
	p.heading("RUN DETAILS", "-")
	p.facts(v.Run)
	p.blank(1)
	for _, b := range v.Blocks {
		p.block(b)
	}
	for _, section := range v.Notes {
		p.blank(1)
		p.heading(section.Title, "-")
		p.hanging("    ", section.Lines)
	}
	p.compilers(v.Compilers)
	for _, section := range v.Flags {
		p.flagSection(section)
	}
	p.blank(1)
	p.hanging("  ", wrapWords(strings.Fields(v.Trademark), boxWidth))
	p.banner(v)
	p.line(strings.Repeat("-", reportColumns+1))
	p.hanging("", v.Footer)
	_, err := p.WriteTo(w)
	return err
}

// boxWidth is that of the invalid banner and of the compiler notes.
const boxWidth = 78

func (p *textPage) banner(v *view) {
	if v.Validity.Reportable() {
		return
	}
	const inside, indent = boxWidth - 4, "    "
	const warning = "  INVALID RUN -- INVALID RUN -- INVALID RUN -- INVALID RUN -- INVALID RUN"
	boxed := func(text string) { p.linef("# %-*s #", inside, text) }
	p.line(strings.Repeat("#", boxWidth))
	boxed(warning)
	for _, list := range v.problems() {
		boxed("")
		boxed(list.Heading + ":")
		for _, message := range list.Lines {
			lead := ""
			for _, line := range wrapWords(strings.Fields(message), inside-len(indent)) {
				boxed(lead + line)
				lead = indent
			}
		}
	}
	boxed("")
	boxed(warning)
	p.line(strings.Repeat("#", boxWidth))
}

func (p *textPage) title(v *view) {
	h := v.Header
	p.centred(strings.Replace(v.Title, "SPEChpc ", "SPEChpc(TM) ", 1))
	if system := strings.TrimSpace(h.Vendor + " " + h.System); system != "" {
		p.centred(system)
	}
	if h.Sponsor != h.Vendor {
		p.centred("Test Sponsor: " + h.Sponsor)
	}
	p.blank(1)
	const indent, width = 16, 76
	pair := func(left, label, date string) {
		right := fmt.Sprintf("%s: %-8s", label, cmp.Or(date, "--"))
		p.line(spaces(indent) + left + spaces(max(width-utf8.RuneCountInString(left+right), 2)) + right)
	}
	license := ""
	if strings.HasPrefix(v.Title, "SPEChpc ") {
		license = "hpc2021 License: " + cmp.Or(h.License, "--")
	}
	pair(license, "Test date", h.TestDate)
	pair("Test sponsor: "+cmp.Or(h.Sponsor, "--"), "Hardware availability", h.HardwareAvailable)
	pair("Tested by:    "+cmp.Or(h.Tester, "--"), "Software availability", h.SoftwareAvailable)
	p.blank(1)
}

func (p *textPage) caveats(caveats []string) {
	if len(caveats) == 0 {
		return
	}
	p.blank(1)
	p.heading("Caveats", "-")
	for _, caveat := range caveats {
		p.hanging("  - ", wrapWords(strings.Fields(caveat), reportColumns-4))
	}
}

func (p *textPage) block(b block) {
	p.heading(b.Title, "=")
	p.blank(2)
	for _, part := range b.parts() {
		p.heading(part.title, "-")
		p.facts(part.facts)
		p.blank(2)
	}
}

func (p *textPage) compilers(groups []compilerGroup) {
	const indent = "    "
	for i, group := range groups {
		if i == 0 {
			p.blank(1)
			p.heading("Compiler Version Notes", "-")
		} else {
			p.line(indent)
		}
		p.line(indent + strings.Repeat("=", boxWidth))
		lead := fmt.Sprintf(" %-3s ", group.Compiler)
		p.hanging(indent+lead, wrapWords(group.Benchmarks, boxWidth-len(lead)))
		p.blank(1)
		p.line(indent + strings.Repeat("-", boxWidth))
		p.hanging(indent, group.Lines)
		p.line(indent + strings.Repeat("-", boxWidth))
	}
}

func (p *textPage) flagSection(section flags.Section) {
	p.blank(1)
	p.heading(section.Title, "-")
	nameWidth := 0
	for _, group := range section.Groups {
		if group.Benchmark {
			nameWidth = max(nameWidth, utf8.RuneCountInString(group.Heading)+1)
		}
	}
	for i, group := range section.Groups {
		lead := ""
		switch {
		case group.Benchmark:
			lead = fmt.Sprintf("%*s: ", nameWidth, group.Heading)
		case group.Heading != "":
			p.line(group.Heading + ": ")
			lead = "     "
		}
		p.hanging(lead, wrapWords(group.Words(), reportColumns-len(lead)))
		if i+1 == len(section.Groups) || !section.Groups[i+1].Benchmark {
			p.blank(1)
		}
	}
}
