package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/runhpc/runhpc/output/rsf"
)

// clock measures the error in the reported time of a program that sleeps, and what waiting for it costs.
func (b *bench) clock() {
	if !installed("hyperfine") || !installed("script") {
		return
	}
	for _, job := range []struct {
		length time.Duration
		runs   int
	}{{200 * time.Millisecond, 11}, {10 * time.Second, 1}} {
		top := filepath.Join(b.dir, fmt.Sprint("clock", job.length))
		b.benchmark(top, 1, fmt.Sprintf("usleep(%d);", job.length.Microseconds()), "")
		write(filepath.Join(top, "default.cfg"), "iterations = %d\noutput_format = text\nrunlist = toys\n", job.runs)
		in(top, b.runhpc, "--action", "build").once()

		// script gives each a terminal, so that its progress display is on.
		ours := in(top, "script", "-qec", b.runhpc, os.DevNull).once()
		theirs := in(top, "script", "-qec", fmt.Sprintf(
			"hyperfine -N --runs %d --export-json times.json runhpc-work/benchspec/HPC/001.toy/exe/toy_base.none", job.runs), os.DevNull).once()

		ourError, theirError := reported(top)-job.length, hyperfineMedian(top)-job.length
		row(fmt.Sprintf("Error in the time of a %g s job", job.length.Seconds()), "+"+brief(ourError), "hyperfine +"+brief(theirError),
			brief((ourError-theirError).Abs())+" apart", "within 2 ms", (ourError-theirError).Abs() <= 2*time.Millisecond)
		if job.runs == 1 {
			within("CPU time of the whole command around that job, on a terminal", usage{wall: ours.cpu}, "hyperfine", usage{wall: theirs.cpu}, 2)
		}
	}
}

func reported(top string) time.Duration {
	r, err := rsf.Load(filepath.Join(top, "runhpc-work", "result", "toys.002.rsf"))
	check(err)
	return seconds(r.Benchmarks[0].Seconds().Value)
}

func hyperfineMedian(top string) time.Duration {
	text, err := os.ReadFile(filepath.Join(top, "times.json"))
	check(err)
	var exported struct{ Results []struct{ Median float64 } }
	check(json.Unmarshal(text, &exported))
	return seconds(exported.Results[0].Median)
}

func seconds(s float64) time.Duration { return time.Duration(s * float64(time.Second)) }
