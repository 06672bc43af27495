package main

import (
	"fmt"
	"path/filepath"
	"strings"
)

// runs times the harness around programs that take no time.
func (b *bench) runs() {
	const loop = `for i in 1 2 3; do for d in benchspec/HPC/*; do runhpc-work/$d/exe/toy_base.none > $d/out %s || exit; done; done`
	small, medium, large := b.suite(9), b.suite(90), b.suite(900)
	if installed("jube") {
		times := medians(5, in(small, b.runhpc), jube(small, 9))
		faster("9 programs × 3 iterations", times[0], "JUBE", times[1], 5)
	}
	times := medians(9, in(medium, b.runhpc), in(medium, "sh", "-c", fmt.Sprintf(loop, "")),
		in(medium, "sh", "-c", fmt.Sprintf(loop, "&& cmp -s $d/out $d/data/ref/output/toy.out")))
	within("90 × 3", times[0], "shell loop that checks nothing", times[1], 3)
	within("90 × 3", times[0], "shell loop with `cmp`", times[2], 3)
	memory("90 × 3", times[0], 40)
	times = medians(3, in(large, b.runhpc), in(medium, b.runhpc))
	within("900 × 3", times[0], "90 × 3", times[1], 12)
}

// jube runs the same programs, reads their output and prints a table.
func jube(top string, count int) command {
	var numbers []string
	for number := 1; number <= count; number++ {
		numbers = append(numbers, fmt.Sprintf("%03d", number))
	}
	write(filepath.Join(top, "jube.xml"), `<?xml version="1.0"?>
<jube><benchmark name="toys" outpath="jube-work">
<parameterset name="programs"><parameter name="number">%s</parameter></parameterset>
<patternset name="answers"><pattern name="answer" type="float">answer $jube_pat_fp</pattern></patternset>
<step name="run" iterations="3"><use>programs</use><do>%s/runhpc-work/benchspec/HPC/${number}.toy/exe/toy_base.none</do></step>
<analyser name="read"><use>answers</use><analyse step="run"><file>stdout</file></analyse></analyser>
<result><use>read</use><table name="table"><column>number</column><column>answer</column></table></result>
</benchmark></jube>
`, strings.Join(numbers, ","), top)
	return in(top, "jube", "run", "-r", "jube.xml")
}

// start times the commands that do next to nothing.
func (b *bench) start() {
	if !installed("jube") {
		return
	}
	config, err := filepath.Abs("../shared/seeds/REPORTABLE.cfg")
	check(err)
	name := "the Selene config"
	if matches, _ := filepath.Glob(config); len(matches) == 0 {
		config, name = filepath.Join(b.dir, "usual.cfg"), "a 400-line config"
		b.config(config, 400)
	}
	times := medians(31, in(b.dir, "jube", "--version"), in(b.dir, b.runhpc, "--version"),
		in(b.dir, b.runhpc, "check", config, "--define", "CONTROL=x", "--nodes", "64", "--tasks-per-node", "16", "medium"))
	faster("`--version`", times[1], "JUBE's", times[0], 15)
	faster("`check` of "+name+", base and peak", times[2], "JUBE's `--version`", times[0], 5)
}
