package spectree

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/runhpc/runhpc/internal/diag"
)

// A count is something that an argument may follow.
type count struct {
	name string
	// values has one for each run folder, or 0 where it is not known.
	values []int
}

var numbersAndText = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[0-9]+|[^0-9]+`) })

// argumentTemplates writes {threads} and {ranks} for the numbers that follow
// those counts from folder to folder. A number is taken to be fixed only if
// the count varied, or if the number is not the count.
func argumentTemplates(runs []run) ([]string, error) {
	threads, ranks := count{name: "threads"}, count{name: "ranks"}
	for _, r := range runs {
		threads.values, ranks.values = append(threads.values, r.threads), append(ranks.values, r.ranks)
		if len(r.args) != len(runs[0].args) {
			return nil, diag.Errorf(r.at, "the number of arguments differs from that in %s", runs[0].at)
		}
	}
	templates := make([]string, len(runs[0].args))
	for i := range templates {
		var pieces [][]string
		for _, r := range runs {
			pieces = append(pieces, numbersAndText().FindAllString(r.args[i], -1))
		}
		var problem string
		if templates[i], problem = template(pieces, []count{threads, ranks}); problem != "" {
			return nil, diag.Errorf(runs[0].at, "argument %d, %q, %s", i+1, runs[0].args[i], problem).
				WithHint("generate run folders with other counts of ranks and threads, remove any that are out of date, and import again")
		}
	}
	return templates, nil
}

const unexplained = "changes between run folders, but not as the count of threads or ranks does"

// template merges one argument, given in pieces for each folder.
func template(pieces [][]string, counts []count) (text, problem string) {
	if slices.ContainsFunc(pieces, func(other []string) bool { return len(other) != len(pieces[0]) }) {
		return "", unexplained
	}
	var merged strings.Builder
	for i := range pieces[0] {
		var seen []string
		for _, folder := range pieces {
			seen = append(seen, folder[i])
		}
		piece, problem := mergePiece(seen, counts)
		if problem != "" {
			return "", problem
		}
		merged.WriteString(piece)
	}
	return merged.String(), ""
}

func mergePiece(seen []string, counts []count) (text, problem string) {
	fixed := len(slices.Compact(slices.Clone(seen))) == 1
	var followed []string
	for _, c := range counts {
		switch {
		case fixed && strings.Contains(seen[0], "{"+c.name+"}"):
			return "", "would be taken for a placeholder"
		case fixed && c.couldBe(seen[0]):
			return "", "may or may not be the count of " + c.name
		case !fixed && c.explains(seen):
			followed = append(followed, "{"+c.name+"}")
		}
	}
	switch {
	case fixed:
		return seen[0], ""
	case len(followed) == 0:
		return "", unexplained
	case len(followed) > 1:
		return "", "may be the count of threads or of ranks"
	}
	return followed[0], ""
}

// couldBe reports whether no folder shows that an unchanging piece is something other than the count.
func (c count) couldBe(piece string) bool {
	number, err := strconv.Atoi(piece)
	return err == nil && number > 0 && !slices.ContainsFunc(c.values, func(value int) bool { return value != 0 && value != number })
}

// explains reports whether the piece is the count in each folder that has one, and they have at least two.
func (c count) explains(seen []string) bool {
	known := map[int]bool{}
	for i, value := range c.values {
		if value != 0 {
			known[value] = true
			if seen[i] != strconv.Itoa(value) {
				return false
			}
		}
	}
	return len(known) > 1
}
