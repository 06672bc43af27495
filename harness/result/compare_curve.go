package result

import "slices"

const (
	// longestStretch is how many neighbouring sizes decide a curve. Noise hits
	// single sizes; a change of protocol, algorithm or link hits a range.
	longestStretch = 3
	// sizesPerStretch shortens the stretch where there are few sizes, which then lie far apart.
	sizesPerStretch = 4
)

// Judged reports whether a size has a say in the verdict on its metric. One that
// a side lacks has none, nor has a 0 on both, such as the bandwidth of an empty message.
func (s SizeChange) Judged() bool {
	return s.A != nil && s.B != nil && (s.Size == nil || s.A.Value != 0 || s.B.Value != 0)
}

// curveOutcome sums up the outcomes at each size.
func curveOutcome(rows []SizeChange) Outcome {
	if !slices.ContainsFunc(rows, func(row SizeChange) bool { return row.Outcome != Missing }) {
		return Missing
	}
	rows = slices.DeleteFunc(slices.Clone(rows), func(row SizeChange) bool { return !row.Judged() })
	stretch := min((len(rows)+sizesPerStretch-1)/sizesPerStretch, longestStretch)
	prevail := func(stretch int, outcomes ...Outcome) bool {
		var count, run, longest int
		for _, row := range rows {
			if slices.Contains(outcomes, row.Outcome) {
				count, run = count+1, run+1
			} else {
				run = 0
			}
			longest = max(longest, run)
		}
		return count > 0 && (longest >= stretch || 2*count > len(rows))
	}
	switch {
	case prevail(stretch, Worse):
		return Worse
	case prevail(stretch, Worse, Inconclusive), prevail(2, Worse):
		return Inconclusive
	case prevail(stretch, Better):
		return Better
	}
	return Same
}
