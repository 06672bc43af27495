package rsf

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/runhpc/runhpc/harness/result"
	"github.com/runhpc/runhpc/internal/textfile"
)

const (
	tableHeading   = " Model  Ranks  pr Rnk   Run Time   Ratio"
	metricsHeading = "          Metrics\n"
	// halfWidth is the width of a row's base or peak cells.
	halfWidth = 47
)

var (
	errCutShort = errors.New("the results table is cut short")
	// Read without its metrics, such a benchmark would be judged by its wall time.
	errByMetrics = errors.New("its benchmarks are judged by metrics, which can't be read from a text report; use the raw file or the HTML report")
)

// ReadText reads a text report, SPEC's or ours, as far as comparing needs: the
// suite, the workload, the table, the printed scores and the verdict. Times
// have only three significant digits, and no raw file can be made from it.
func ReadText(name string, data []byte) (*result.Result, error) {
	text := textfile.Decode(data)
	at := strings.Index(text, tableHeading)
	hasMetrics := strings.Contains(text, metricsHeading)
	if at < 0 && hasMetrics {
		return nil, fmt.Errorf("%s: %w", name, errByMetrics)
	}
	if at < 0 || strings.Count(text, "\n") > maxLines {
		return nil, fmt.Errorf("%s: not a text report: it has no results table", name)
	}
	above, below := strings.Split(text[:at], "\n"), strings.Split(text[at:], "\n")
	r := &result.Result{Origin: result.Origin{Printed: map[result.Tune]result.Score{}}}
	rest, err := readTable(r, below)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	if hasMetrics && slices.ContainsFunc(r.Benchmarks, func(b result.Benchmark) bool {
		return b.Reference == 0 && b.Status() == result.Success && strings.Contains(text, "\n    "+b.ID())
	}) {
		return nil, fmt.Errorf("%s: %w", name, errByMetrics)
	}
	messages := readBanner(above)
	readIdentity(r, above, rest, messages)
	adoptFailures(r, messages)
	adoptVerdict(r, messages)
	return r, nil
}

// adoptFailures takes from our banner what the table doesn't show: a benchmark
// that was to run and never started, or that ran too few iterations.
func adoptFailures(r *result.Result, messages []string) {
	listed := map[string]bool{}
	for i := range r.Benchmarks {
		listed[r.Benchmarks[i].ID()] = true
	}
	r.Origin.PrintedFailures = map[string]string{}
	for _, message := range messages {
		for _, tune := range []result.Tune{result.Base, result.Peak} {
			name, _, found := strings.Cut(message, " ("+string(tune)+"): ")
			if !found || strings.Contains(name, " ") {
				continue
			}
			b := result.Benchmark{Name: name, Tune: tune}
			if r.Origin.PrintedFailures[b.ID()] = message; !listed[b.ID()] {
				listed[b.ID()], r.Benchmarks = true, append(r.Benchmarks, b)
			}
			if !r.HasTune(tune) {
				r.Tunes = append(r.Tunes, tune)
			}
		}
	}
	slices.Sort(r.Tunes)
}

// readTable reads the rows and the scores, and gives the lines after them.
func readTable(r *result.Result, lines []string) ([]string, error) {
	if len(lines) < 2 {
		return nil, errCutShort
	}
	// The first run of dashes under the heading is as wide as the names.
	peakColumn := strings.IndexByte(lines[1], ' ') + 1 + halfWidth
	lines = lines[2:]
	end := slices.IndexFunc(lines, func(line string) bool { return strings.TrimSpace(line) == "" })
	if end < 0 {
		return nil, errCutShort
	}
	// Without the table option there is no rule, and only the selected rows.
	rule := slices.IndexFunc(lines[:end], func(line string) bool { return strings.HasPrefix(line, "=====") })
	index := map[string]int{}
	for i, line := range lines[:end] {
		switch {
		case line[0] == ' ':
			readScore(r, line)
		case rule < 0 || i < rule:
			if err := readRow(r, index, line, peakColumn); err != nil {
				return nil, err
			}
		}
	}
	if len(r.Suite.Members) == 0 {
		return nil, errCutShort
	}
	for _, tune := range []result.Tune{result.Base, result.Peak} {
		if len(r.Under(tune)) > 0 {
			r.Tunes = append(r.Tunes, tune)
		}
	}
	return lines[end:], nil
}

func isMark(word string) bool {
	return slices.Contains([]string{"*", "S", "NR", "RE", "CE", "VE"}, word)
}

// readRow goes by words, since a wide cell moves the columns. Each half ends with its mark.
func readRow(r *result.Result, index map[string]int, line string, peakColumn int) error {
	words := strings.Fields(line)
	name, words := words[0], words[1:]
	r.Suite.Members = append(r.Suite.Members, name)
	tune := result.Base
	if len(line) > peakColumn && strings.TrimSpace(line[:peakColumn]) == name {
		tune = result.Peak
	}
	for ; len(words) > 0; tune = result.Peak {
		end := slices.IndexFunc(words, isMark)
		if end < 0 {
			return fmt.Errorf("can't read this row of the results table: %.120q", line)
		}
		if words[end] != string(result.NotRun) {
			key := name + " " + string(tune)
			if _, seen := index[key]; !seen {
				index[key] = len(r.Benchmarks)
				r.Benchmarks = append(r.Benchmarks, result.Benchmark{Name: name, Tune: tune})
			}
			if !readCells(&r.Benchmarks[index[key]], words[:end], words[end]) {
				return fmt.Errorf("can't read this row of the results table: %.120q", line)
			}
		}
		words = words[end+1:]
	}
	return nil
}

// readCells takes the model, if any, the ranks, the threads, the time, and the ratio of a success.
func readCells(b *result.Benchmark, cells []string, mark string) bool {
	it, numbers := result.Iteration{Status: result.Status(mark)}, 3
	if mark == "*" || mark == "S" {
		it.Status, numbers = result.Success, 4
	}
	if len(cells) < numbers {
		return false
	}
	b.Model, cells = strings.Join(cells[:len(cells)-numbers], " "), cells[len(cells)-numbers:]
	var d decoder
	b.Ranks, b.Threads, it.Seconds = int(d.parseNumber("", cells[0])), int(d.parseNumber("", cells[1])), d.parseNumber("", cells[2])
	if it.Status == result.Success && (mark == "*" || b.Reference == 0) {
		b.Reference = it.Seconds * d.parseNumber("", cells[3])
	}
	b.Iterations = append(b.Iterations, it)
	return d.err == nil && !math.IsInf(b.Reference, 0)
}

func readScore(r *result.Result, line string) {
	words := strings.Fields(line)
	for _, word := range words {
		for _, tune := range []result.Tune{result.Base, result.Peak} {
			metric, ok := strings.CutSuffix(word, "_"+string(tune))
			if !ok {
				continue
			}
			if r.Suite.Metric = metric; slices.Contains(words, "SPEChpc") {
				r.Suite.Metric, r.Suite.SPEC = "hpc"+metric, true
			}
			if value, err := strconv.ParseFloat(words[len(words)-1], 64); err == nil && value > 0 && !math.IsInf(value, 0) {
				r.Origin.Printed[tune] = result.Score{Value: value, OK: true, Partial: slices.Contains(words, "(partial)")}
			}
		}
	}
}

// readBanner gives the messages in the box that opens an invalid report.
func readBanner(lines []string) []string {
	var messages []string
	for _, line := range lines {
		if !strings.HasPrefix(line, "#") {
			break
		}
		inside := strings.TrimRight(strings.TrimSuffix(strings.TrimPrefix(line, "# "), "#"), " ")
		switch text := strings.TrimSpace(inside); {
		case strings.Trim(text, "#") == "", strings.HasPrefix(text, "INVALID RUN"),
			text == result.FailuresHeading+":", text == result.BrokenRulesHeading+":":
		case strings.HasPrefix(inside, "    ") && len(messages) > 0:
			messages[len(messages)-1] += " " + text
		default:
			messages = append(messages, text)
		}
	}
	return messages
}

func readIdentity(r *result.Result, above, below, messages []string) {
	r.Size = "ref"
	for _, line := range above {
		if title, ok := strings.CutPrefix(strings.TrimSpace(line), "SPEChpc(TM) 2021 "); ok && r.Suite.Name == "" {
			r.Suite.Name = strings.ToLower(strings.TrimSuffix(title, " Result"))
		}
	}
	for _, line := range messages {
		if _, rest, ok := strings.Cut(line, "for a valid run (set to '"); ok {
			r.Size, _, _ = strings.Cut(rest, "'")
		}
	}
	// Only our reports have this section, and it comes before any notes.
	start := slices.IndexFunc(below, func(line string) bool { return strings.TrimSpace(line) == "RUN DETAILS" })
	facts := map[string]string{}
	for i := start + 1; start >= 0 && i < len(below) && strings.TrimSpace(below[i]) != ""; i++ {
		label, value, _ := strings.Cut(below[i], ": ")
		facts[strings.TrimSpace(label)] = strings.TrimSpace(value)
	}
	if start >= 0 {
		r.Suite.Name, r.Size, r.Label, r.Host = facts["Suite"], facts["Workload"], facts["Label"], facts["Host"]
		r.Suite.Hash, r.Suite.StandsInFor = facts["Suite Hash"], facts["Stands In For"]
		metric, rest, _ := strings.Cut(facts["Result Name"], ".")
		number, _, _ := strings.Cut(rest, ".")
		r.Suite.Metric = cmp.Or(r.Suite.Metric, metric)
		r.Number, _ = strconv.Atoi(number)
	}
	for _, line := range below {
		if tested, ok := strings.CutPrefix(line, "Tested with "); ok {
			r.Tool, _, _ = strings.Cut(strings.TrimSuffix(tested, "."), " on ")
		}
	}
	r.Origin.BySPEC = r.Suite.SPEC && strings.HasPrefix(r.Tool, "SPEChpc")
}
