package main

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"

	"golang.org/x/sys/unix"
)

// build times a cold build of the open suite, and a second run that has nothing to build or copy.
func (b *bench) build() {
	top := filepath.Join(b.dir, "open")
	check(os.Mkdir(top, 0o777))
	fake := exec.Command(b.runhpc, "--action", "build", "--fake", "--output_root", "by-hand")
	fake.Dir = top
	commands, err := fake.Output()
	check(err)
	write(filepath.Join(top, "commands.sh"), "%s", commands)
	in(top, b.runhpc, "--action", "buildsetup", "--output_root", "by-hand").once()
	times := medians(3, in(top, "sh", "-c", "rm -rf runhpc-work; "+b.runhpc+" --action build"), in(top, "sh", "-e", "commands.sh"))
	faster("Cold build of the open suite", times[0], "the same commands in turn", times[1], 1.7)

	top = filepath.Join(b.dir, "input")
	block := make([]byte, 1<<20)
	generate(filepath.Join(b.benchmark(top, 1, "", ""), "data", "ref", "input", "grid"), func(w io.Writer) {
		for range 1 << 10 {
			block[b.random.IntN(len(block))]++
			_, _ = w.Write(block)
		}
	})
	write(filepath.Join(top, "default.cfg"), "output_format = text\nrunlist = toys\n")
	work := filepath.Join(top, "runhpc-work", "benchspec", "HPC", "001.toy")
	state := func() string {
		return identity(filepath.Join(work, "exe", "toy_base.none")) + identity(filepath.Join(work, "run", "run_base_ref_none.0000", "grid"))
	}
	first := in(top, b.runhpc).once()
	before := state()
	second := in(top, b.runhpc).once()
	row("A second run, with 1 GB of input", second.String(), "the first "+first.String(), "", "nothing compiled or copied", state() == before)
}

// identity changes when a file is written or replaced.
func identity(path string) string {
	var stat unix.Stat_t
	check(unix.Stat(path, &stat))
	return fmt.Sprint(stat.Ino, stat.Ctim)
}
