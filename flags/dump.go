package flags

import "strings"

// dumpHeader opens every options dump that SPEC's tools store.
const dumpHeader = "Non-makefile options:\nstrict_rundir_verify=\"1\"\nversion=\"1.001\"\n\n"

// FormatOptions writes steps as a raw file stores them, without empty variables.
// The format has no escapes: a value runs to the last quote of its line, and
// a line that starts with a tab continues the one before.
func FormatOptions(steps []Step) string {
	if len(steps) == 0 {
		return ""
	}
	var dump strings.Builder
	dump.WriteString(dumpHeader)
	line := func(label, value string) {
		dump.WriteString(strings.ReplaceAll(label+`"`+value, "\n", "\n\t") + "\"\n")
	}
	for _, step := range steps {
		line(step.Name+": ", step.Command)
		for _, v := range step.Variables {
			if v.Value != "" {
				line(string(v.Role)+": "+v.Name+"=", v.Value)
			}
		}
	}
	return dump.String()
}

// ParseOptions reads an options dump, skipping empty variables and any other text.
func ParseOptions(dump string) []Step {
	var steps []Step
	for _, line := range logicalLines(dump) {
		label, rest, _ := strings.Cut(line, ": ")
		if label == "" || strings.ContainsAny(label, " \t\n\"") {
			continue
		}
		if command, ok := unquote(rest); ok {
			steps = append(steps, Step{Name: label, Command: command})
			continue
		}
		name, quoted, _ := strings.Cut(rest, "=")
		if value, ok := unquote(quoted); ok && value != "" && len(label) == 1 && len(steps) > 0 {
			step := &steps[len(steps)-1]
			step.Variables = append(step.Variables, Variable{Role(label), name, value})
		}
	}
	return steps
}

// logicalLines splits at each newline that no tab follows.
func logicalLines(text string) []string {
	var lines []string
	start := 0
	for i := 0; i <= len(text); i++ {
		if i == len(text) || text[i] == '\n' && !strings.HasPrefix(text[i+1:], "\t") {
			lines = append(lines, strings.ReplaceAll(text[start:i], "\n\t", "\n"))
			start = i + 1
		}
	}
	return lines
}

func unquote(text string) (string, bool) {
	text, opened := strings.CutPrefix(strings.TrimRight(text, " \r"), `"`)
	text, closed := strings.CutSuffix(text, `"`)
	return text, opened && closed
}
