// Command speed times runhpc's commands through the real binary, on freshly
// generated inputs, beside jube, numdiff, hyperfine, cmp and a shell loop. It
// prints Markdown tables. Run it from the top of the checkout, on a quiet machine.
package main

import (
	"flag"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
)

// A bench is one timing run: a scratch folder, the binary under test and a source of inputs.
type bench struct {
	dir, runhpc string
	random      *rand.Rand
}

func main() {
	log.SetFlags(0)
	seed := flag.Uint64("seed", rand.Uint64N(1e6), "seed for the generated inputs")
	only := flag.String("only", "", "time only the parts that match this `pattern`: runs, clock, start, diff, build, growth")
	keep := flag.Bool("keep", false, "keep the inputs, for profiling")
	flag.Parse()

	dir, err := os.MkdirTemp("", "runhpc-speed")
	check(err)
	b := &bench{dir: dir, runhpc: filepath.Join(dir, "runhpc"), random: rand.New(rand.NewPCG(*seed, 0))}
	build := exec.Command("go", "build", "-o", b.runhpc, "./cmd/runhpc")
	build.Env, build.Stderr = append(os.Environ(), "CGO_ENABLED=0"), os.Stderr
	check(build.Run())

	fmt.Printf("Seed %d\n\n| Work | runhpc | Peer | Ratio | Target |\n|---|---|---|---|---|\n", *seed)
	for _, part := range []struct {
		name string
		time func()
	}{
		{"runs", b.runs}, {"clock", b.clock}, {"start", b.start}, {"diff", b.diff}, {"build", b.build}, {"growth", b.growth},
	} {
		if regexp.MustCompile(*only).MatchString(part.name) {
			part.time()
		}
	}
	if *keep {
		fmt.Println("\nThe inputs are in", dir)
	} else {
		check(os.RemoveAll(dir))
	}
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

// installed reports whether a peer is there, and says in the table if it isn't.
func installed(peer string) bool {
	_, err := exec.LookPath(peer)
	if err != nil {
		fmt.Printf("| %s is not installed | | | | |\n", peer)
	}
	return err == nil
}

func row(work, ours, peer, ratio, target string, met bool) {
	if target != "" && met {
		target += ": met"
	} else if target != "" {
		target += ": **missed**"
	}
	fmt.Printf("| %s | %s | %s | %s | %s |\n", work, ours, peer, ratio, target)
}

// faster gives a row whose target is a least speed-up over the peer.
func faster(work string, ours usage, peer string, theirs usage, least float64) {
	ratio := theirs.wall.Seconds() / ours.wall.Seconds()
	row(work, ours.String(), peer+" "+brief(theirs.wall), fmt.Sprintf("%.1f× faster", ratio), fmt.Sprintf("at least %g×", least), ratio >= least)
}

// within gives a row whose target is a most multiple of the peer's time.
func within(work string, ours usage, peer string, theirs usage, most float64) {
	ratio := ours.wall.Seconds() / theirs.wall.Seconds()
	row(work, ours.String(), peer+" "+brief(theirs.wall), fmt.Sprintf("%.1f× the time", ratio), fmt.Sprintf("at most %g×", most), ratio <= most)
}

func memory(work string, ours usage, most int64) {
	row(work+", memory", fmt.Sprintf("%d MiB", ours.mebibytes), "", "", fmt.Sprintf("under %d MiB", most), ours.mebibytes < most)
}
