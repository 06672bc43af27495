package output

import (
	"strconv"
	"strings"

	"github.com/runhpc/runhpc/harness/result"
)

// threeDigits prints three significant digits, and every integer digit: 0.900, 96.4, 3193.
func threeDigits(x float64) string {
	// The exponent is taken after rounding, so that 9.996 gives 10.0.
	_, exponent, _ := strings.Cut(strconv.FormatFloat(x, 'e', 2, 64), "e")
	power, _ := strconv.Atoi(exponent)
	return strconv.FormatFloat(x, 'f', max(2-power, 0), 64)
}

// allDigits prints a number unrounded.
func allDigits(x float64) string { return strconv.FormatFloat(x, 'f', -1, 64) }

// A timing is one iteration as tables print it. Cells that don't apply are empty.
type timing struct {
	Model, Ranks, Threads, Seconds, Ratio string
	// Mark is "*" on the selected iteration, and otherwise its status.
	Mark     string
	Selected bool
}

// timings gives each iteration of b, or one "NR" if b is nil or has none.
func timings(b *result.Benchmark) []timing {
	if b == nil || len(b.Iterations) == 0 {
		return []timing{{Mark: string(result.NotRun)}}
	}
	selected, ok := b.Selected()
	all := make([]timing, len(b.Iterations))
	for i, it := range b.Iterations {
		t := &all[i]
		if t.Mark = string(it.Status); it.Status == result.NotRun {
			continue
		}
		t.Model, t.Ranks, t.Threads, t.Seconds = b.Model, strconv.Itoa(b.Ranks), strconv.Itoa(b.Threads), threeDigits(it.Seconds)
		if it.Status == result.CompileError {
			t.Seconds = "--"
		}
		if ratio, ok := b.Ratio(i); ok {
			t.Ratio = threeDigits(ratio)
		} else if it.Status == result.Success {
			t.Ratio = "--"
		}
		if t.Selected = ok && i == selected; t.Selected {
			t.Mark = "*"
		}
	}
	return all
}

// selectedTiming gives the iteration that counts, or "NR" where there is none.
func selectedTiming(b *result.Benchmark) timing {
	for _, t := range timings(b) {
		if t.Selected {
			return t
		}
	}
	return timing{Mark: string(result.NotRun)}
}

// decidingTiming gives the iteration that counts, or else the first that failed.
func decidingTiming(b *result.Benchmark) timing {
	for i, t := range timings(b) {
		if t.Selected || t.Ranks != "" && b.Iterations[i].Status.Failed() {
			return t
		}
	}
	return timing{Mark: string(result.NotRun)}
}

// A timerRow splits one iteration's time by the program's own timer.
type timerRow struct {
	Benchmark *result.Benchmark
	// Iteration counts from 1.
	Iteration                          int
	Seconds, Launch, Init, Core, Resid float64
}

// timerRows gives the iterations in which the program timed itself.
func (v *view) timerRows() []timerRow {
	var rows []timerRow
	for _, b := range v.entries() {
		for i, it := range b.Iterations {
			if launch, ok := it.Launch(); ok {
				rows = append(rows, timerRow{b, i + 1, it.Seconds, launch, it.Timer.Init, it.Timer.Core, it.Timer.Resid})
			}
		}
	}
	return rows
}
