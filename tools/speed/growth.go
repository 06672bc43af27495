package main

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// growth times each other command at a usual size and at ten times that.
func (b *bench) growth() {
	fmt.Print("\n| Work | Sizes | Usual | Ten times that | Time | Memory |\n|---|---|---|---|---|---|\n")
	grow := func(work, unit string, usual int, at func(size int) command) {
		times := medians(3, at(usual), at(10*usual))
		small, large := times[0], times[1]
		fmt.Printf("| %s | %d and %d %s | %s, %d MiB | %s, %d MiB | %.1f× | %.1f× |\n", work, usual, 10*usual, unit,
			small, small.mebibytes, large, large.mebibytes, large.wall.Seconds()/small.wall.Seconds(), float64(large.mebibytes)/float64(small.mebibytes))
	}
	for _, verb := range []string{"check", "show", "--fake"} {
		grow("`"+verb+"`", "lines", 500, func(lines int) command {
			path := filepath.Join(b.dir, fmt.Sprint(lines, ".cfg"))
			b.config(path, lines)
			return in(b.dir, b.runhpc, verb, "--config", path, "--tune", "all", "tiny")
		})
	}
	const raw = "runhpc-work/result/toys.001.rsf"
	for format := range strings.FieldsSeq("text cfg csv json junit html pdf flags") {
		grow("`report -o "+format+"`", "benchmarks", 9, func(count int) command {
			return in(b.suite(count), b.runhpc, "report", raw, "-o", format, "--out", "reports", "--force")
		})
	}
	for _, verb := range []string{"verify", "compare"} {
		grow("`"+verb+"`", "results", 100, func(count int) command {
			top, args := b.suite(9), []string{b.runhpc, verb}
			text, err := os.ReadFile(filepath.Join(top, raw))
			check(err)
			for i := range count {
				args = append(args, fmt.Sprint("copies/", i, ".rsf"))
				write(filepath.Join(top, args[len(args)-1]), "%s", text)
			}
			if verb == "compare" {
				// Programs this short scatter widely, and any verdict will do.
				args = append(args, "--tolerance", "99%")
			}
			return in(top, args...)
		})
	}
	grow("`import`", "sources a benchmark", 100, b.licensedTree)
	grow("`sweep` of 9 programs", "points", 4, func(points int) command {
		var threads []string
		for n := 1; n <= points; n++ {
			threads = append(threads, strconv.Itoa(n))
		}
		return in(b.suite(9), b.runhpc, "sweep", "--threads", strings.Join(threads, ","))
	})
	grow("A run that reads metrics", "lines", 10_000, b.metrics)
}

// metrics has a program print a long output, in which a pattern and a table are found.
func (b *bench) metrics(lines int) command {
	top := filepath.Join(b.dir, fmt.Sprint("metrics", lines))
	dir := b.benchmark(top, 1, `execlp("cat", "cat", "printed", NULL);`, `
metric = [{ name = "rate", unit = "1/s", better = "higher", pattern = '^rate (\S+)' }]
table = [{ start = '^bytes', last_size = 100, column = [{ name = "time", unit = "us", better = "lower", index = 2 }] }]`)
	generate(filepath.Join(dir, "data", "ref", "input", "printed"), func(w io.Writer) {
		for i := range lines * 99 / 100 {
			fmt.Fprintf(w, "step %d\trate %.3f\n", i, b.random.Float64())
		}
		fmt.Fprint(w, "rate 1.5\nbytes time\n")
		for i := range lines / 100 {
			fmt.Fprintf(w, "%d %.3f\n", i+1, 1+b.random.Float64())
		}
	})
	write(filepath.Join(top, "default.cfg"), "iterations = 1\noutput_format = text\nrunlist = toys\n")
	in(top, b.runhpc, "--action", "build").once()
	return in(top, b.runhpc)
}

// licensedTree pads each benchmark of the test tree with more sources.
func (b *bench) licensedTree(sources int) command {
	top := filepath.Join(b.dir, fmt.Sprint("tree", sources))
	check(os.CopyFS(top, os.DirFS("testdata/spectree")))
	makefiles, err := filepath.Glob(filepath.Join(top, "benchspec", "HPC", "*", "build", "*", "Makefile.spec"))
	check(err)
	for _, makefile := range makefiles {
		var names strings.Builder
		for i := range sources {
			name, text := fmt.Sprint("pad", i, ".c"), fmt.Sprint("int pad", i, " = ", b.random.IntN(1000), ";\n")
			write(filepath.Join(filepath.Dir(makefile), name), "%s", text)
			write(filepath.Join(filepath.Dir(makefile), "..", "..", "src", name), "%s", text)
			names.WriteString(" " + name)
		}
		text, err := os.ReadFile(makefile)
		check(err)
		write(makefile, "%s", strings.Replace(string(text), "SOURCES=", "SOURCES="+names.String(), 1))
	}
	return in(top, b.runhpc, "import", "--force")
}
