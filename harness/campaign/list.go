package campaign

import (
	"bytes"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/runhpc/runhpc/benchspec"
	"github.com/runhpc/runhpc/cfgparse/option"
	"github.com/runhpc/runhpc/output"
)

// listed is one benchmark, and its JSON.
type listed struct {
	Name      string   `json:"name"`
	Language  string   `json:"language"`
	Suites    []string `json:"suites"`
	Sizes     []string `json:"sizes"`
	Installed bool     `json:"installed"`
	// Optional is set for one that is skipped where its software is absent, which depends on the config.
	Optional    bool     `json:"optional"`
	Sets        []string `json:"sets,omitempty"`
	Dir         string   `json:"dir,omitempty"`
	Description string   `json:"description"`
}

// List prints the suites and the benchmarks that can be run, or those that the line selects.
func (c *Caller) List(line option.Line, asJSON bool) error {
	library, problems := c.loadLibrary(line)
	var benchmarks []*benchspec.Benchmark
	var suites []*benchspec.Suite
	if len(line.Words) == 0 {
		benchmarks, suites = library.Benchmarks(), library.Suites()
	} else {
		selections, more := library.Select(line.Words)
		problems.Add(more...)
		for _, selection := range selections {
			benchmarks, suites = append(benchmarks, selection.Benchmarks...), append(suites, selection.Suite)
		}
	}
	if c.diagnose(problems); problems.HasErrors() {
		return ErrRefused
	}
	all := []listed{}
	rows := [][]string{{"Benchmark", "Language", "Suites", "Sizes", "Description"}}
	for _, b := range benchmarks {
		l := listed{b.Name, b.Language.Name(), b.Suites, slices.Sorted(maps.Keys(b.Workloads)), b.Installed, b.Optional, b.Sets, b.Dir, b.Description}
		all = append(all, l)
		if len(b.Problems) > 0 {
			l.Description = "(its manifest has errors)"
		}
		if b.Installed || len(line.Words) > 0 {
			rows = append(rows, []string{l.Name, l.Language, strings.Join(slices.Concat(l.Suites, l.Sets), " "), strings.Join(l.Sizes, " "), l.Description})
		}
	}
	if asJSON {
		return writeJSON(c.Out, all)
	}
	var text bytes.Buffer
	if err := output.WriteTable(&text, rows); err != nil {
		return err
	}
	text.WriteString("\n")
	if err := output.WriteTable(&text, suiteRows(suites)); err != nil {
		return err
	}
	_, err := text.WriteTo(c.Out)
	return err
}

func suiteRows(suites []*benchspec.Suite) [][]string {
	rows := [][]string{{"Suite", "Benchmarks", "State"}}
	for _, suite := range suites {
		rows = append(rows, []string{suite.Name, strconv.Itoa(len(suite.Members)), suiteState(suite)})
	}
	return rows
}

func suiteState(suite *benchspec.Suite) string {
	installed := 0
	for _, member := range suite.Members {
		if member.Installed {
			installed++
		}
	}
	switch {
	case installed == 0:
		return "SPEC's, not installed: see --standins and `runhpc import`"
	case installed < len(suite.Members):
		return strconv.Itoa(installed) + " installed"
	case slices.ContainsFunc(suite.Members, func(b *benchspec.Benchmark) bool { return b.Optional }):
		return "members run where their software is: see `runhpc check " + suite.Name + "`"
	}
	return "installed"
}
