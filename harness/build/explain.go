package build

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/runhpc/runhpc/harness/plan"
	"github.com/runhpc/runhpc/internal/process"
	"github.com/runhpc/runhpc/internal/textfile"
)

const lineWidth = 400

var (
	// errorLine knows GCC, Clang, Intel, NVIDIA and Cray compilers, linkers and the shell.
	errorLine = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)(^|[\s:])(error|severe)( #?\d+)?:|: ERROR |undefined (reference|symbol)|multiple definition|cannot find|` +
			`not found|unable to find|No such file|No space left|size limit|-[SF]-\d{4}-`)
	})
	warningLine  = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)\b(warning|note|remark)( #?\d+)?:|^\s*\d* \|`) })
	failedTarget = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\*\*\* \[(?:[^\]]*: )?([^\]]+)\]`) })
	// fortranPlace is the line that gfortran prints some way above its message.
	fortranPlace = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\S+:\d+:\d+:$`) })
)

// explain picks the first error and the failing command out of all that make printed.
func explain(build *plan.Build, printed string, outcome process.Outcome) []string {
	lines := strings.Split(strings.TrimSpace(printed), "\n")
	cause := "make failed with " + outcome.String()
	if line := firstError(lines); line != "" {
		cause = textfile.Printable(line, lineWidth)
	}
	explanation := []string{cause}
	if found := failedTarget().FindStringSubmatch(printed); found != nil && build.Project == nil {
		if i := slices.IndexFunc(build.Rules, func(rule plan.Rule) bool { return rule.Target == found[1] }); i >= 0 {
			explanation = append(explanation, "in: "+textfile.Redact(build.Command(build.Rules[i])))
		}
	}
	return explanation
}

func firstError(lines []string) string {
	place := ""
	for i, line := range lines {
		// CMake gives the place, and on the next line the cause.
		if strings.HasPrefix(line, "CMake Error") {
			return strings.Join(strings.Fields(strings.Join(lines[i:min(i+2, len(lines))], " ")), " ")
		}
		if strings.HasPrefix(line, "-- ") {
			continue
		}
		if strings.Contains(line, "*** No rule") {
			return line
		}
		if fortranPlace().MatchString(line) {
			place = line + " "
		}
		if errorLine().MatchString(line) && !warningLine().MatchString(line) {
			if strings.HasPrefix(line, "Error") || strings.HasPrefix(line, "Fatal") {
				return place + line
			}
			return line
		}
	}
	// An unknown compiler's last word comes just before make's.
	if i := slices.IndexFunc(lines, func(line string) bool { return strings.Contains(line, "*** ") }); i >= 0 {
		return lines[max(i-1, 0)]
	}
	return lines[len(lines)-1]
}
