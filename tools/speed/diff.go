package main

import (
	"fmt"
	"io"
	"math/rand/v2"
	"path/filepath"
)

// diff compares 50 MB files of 2.5 million numbers.
func (b *bench) diff() {
	const numbers, perLine = 2_500_000, 5
	seed := b.random.Uint64()
	for name, scale := range map[string]float64{"expected": 1, "same": 1, "close": 1 + 1e-9} {
		random := rand.New(rand.NewPCG(seed, 0))
		generate(filepath.Join(b.dir, name), func(w io.Writer) {
			for i := 1; i <= numbers; i++ {
				fmt.Fprintf(w, " %.13e", (1+random.Float64()*1000)*scale)
				if i%perLine == 0 {
					fmt.Fprintln(w)
				}
			}
		})
	}
	differing := in(b.dir, b.runhpc, "diff", "--reltol", "1e-6", "expected", "close").median(7)
	if installed("numdiff") {
		faster("`diff` of 50 MB whose numbers all differ within tolerance", differing, "numdiff", in(b.dir, "numdiff", "-q", "-r", "1e-6", "expected", "close").once(), 50)
	}
	memory("`diff` of 50 MB", differing, 32)
	times := medians(21, in(b.dir, b.runhpc, "diff", "--reltol", "1e-6", "expected", "same"), in(b.dir, "cmp", "expected", "same"))
	within("`diff` of identical files", times[0], "`cmp`", times[1], 1.5)
}
