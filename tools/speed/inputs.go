package main

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"path/filepath"
)

// generate streams a file, so that this program stays smaller than those whose memory it measures.
func generate(path string, content func(w io.Writer)) {
	check(os.MkdirAll(filepath.Dir(path), 0o777))
	file, err := os.Create(path)
	check(err)
	w := bufio.NewWriter(file)
	content(w)
	check(w.Flush())
	check(file.Close())
}

func write(path, format string, args ...any) {
	generate(path, func(w io.Writer) { fmt.Fprintf(w, format, args...) })
}

// benchmark writes a benchmark of the suite "toys" that prints one line, and gives its folder.
func (b *bench) benchmark(top string, number int, before, checks string) string {
	dir := filepath.Join(top, "benchspec", "HPC", fmt.Sprintf("%03d.toy", number))
	answer := fmt.Sprintf("answer %.6f", b.random.Float64())
	write(filepath.Join(dir, "src", "toy.c"), "#include <stdio.h>\n#include <unistd.h>\nint main(void) { %s puts(%q); return 0; }\n", before, answer)
	write(filepath.Join(dir, "data", "ref", "output", "toy.out"), "%s\n", answer)
	if checks == "" {
		checks = `compare = [{ file = "toy.out", abstol = 1e-9 }]`
	}
	write(filepath.Join(dir, "benchmark.toml"), "description = \"Prints a line\"\nsuites = [\"toys\"]\nlanguage = \"C\"\nexe = \"toy\"\n"+
		"sources = [\"toy.c\"]\nmath = false\n[workload.ref]\nreftime = 1.0\n%s\n", checks)
	return dir
}

// suite writes and builds a top folder with so many one-line programs.
func (b *bench) suite(count int) string {
	top := filepath.Join(b.dir, fmt.Sprint("suite", count))
	if _, err := os.Stat(top); err == nil {
		return top
	}
	for number := 1; number <= count; number++ {
		b.benchmark(top, number, "", "")
	}
	write(filepath.Join(top, "default.cfg"), "iterations = 3\noutput_format = text\nrunlist = toys\n")
	in(top, b.runhpc).once()
	return top
}

// config writes a config of about so many lines, with macros, conditionals and sections.
func (b *bench) config(path string, lines int) {
	benchmarks := []string{"505.lbm_t", "513.soma_t", "518.tealeaf_t", "519.clvleaf_t", "521.miniswp_t", "tiny", "default"}
	generate(path, func(w io.Writer) {
		fmt.Fprint(w, "CC = cc\nCXX = cc\nFC = cc\nranks = 4\nsubmit = env N=$ranks $command\n")
		for i := range lines / 10 {
			fmt.Fprintf(w, "%%define m%[1]d (%[2]d*2+1)\n%[3]s=peak:\n%%if %%{m%[1]d} > 50\nknob%[1]d = -DA%[1]d=%%{m%[1]d}\n%%else\nknob%[1]d = -DB%[1]d\n%%endif\n"+
				"EXTRA_CFLAGS += $[knob%[1]d]\ndefault:\nnotes_%03[1]d = note %[1]d\n", i, b.random.IntN(50), benchmarks[b.random.IntN(len(benchmarks))])
		}
	})
}
