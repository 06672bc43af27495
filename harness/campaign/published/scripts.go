package published

import (
	"cmp"
	"regexp"
	"strings"
	"sync"

	"github.com/runhpc/runhpc/harness/result"
)

// A Script is a program that a publisher pasted into the notes.
type Script struct {
	// Name is safe as the name of a file.
	Name, Text string
}

var (
	announcement = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)script|wrapper|contents of|\.(ba)?sh\b`) })
	scriptName   = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`["'` + "`" + `]([\w./$-]+)["'` + "`" + `]|([\w.-]+\.(?:sh|bash|pl|py))\b`)
	})
)

// Scripts finds what starts with #!, and what is indented below a line that announces a script.
// Notes are prose, so this is a guess for a person to review.
func Scripts(notes []result.Notes) []Script {
	var scripts []Script
	taken := map[string]bool{}
	for _, section := range notes {
		lines, intro := section.Lines, ""
		for len(lines) > 0 {
			first := lines[0]
			if strings.TrimSpace(first) == "" {
				lines = lines[1:]
				continue
			}
			var body []string
			if isShebang(first) || announcement().MatchString(intro) && indent(first) > indent(intro) {
				body = block(lines)
			}
			if len(body) < 2 {
				lines, intro = lines[1:], first
				continue
			}
			name := freeName(cmp.Or(nameIn(intro), "script.sh"), len(scripts)+1, func(name string) bool { return taken[name] })
			scripts = append(scripts, Script{name, scriptText(body)})
			taken[name], lines, intro = true, lines[len(body):], ""
		}
	}
	return scripts
}

func isShebang(line string) bool { return strings.HasPrefix(strings.TrimSpace(line), "#!") }

func indent(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }

// block gives the lines up to one that is indented less than the first, or up to the next script and its title.
func block(lines []string) []string {
	end := 1
	for i := 1; i < len(lines); i++ {
		switch {
		case strings.TrimSpace(lines[i]) == "":
		case isShebang(lines[i]) && end > 1 && announcement().MatchString(lines[end-1]):
			return lines[:end-1]
		case isShebang(lines[i]) || indent(lines[i]) < indent(lines[0]):
			return lines[:end]
		default:
			end = i + 1
		}
	}
	return lines[:end]
}

func nameIn(intro string) string {
	if match := scriptName().FindStringSubmatch(intro); match != nil {
		return plainName(match[1]+match[2], "")
	}
	return ""
}

func scriptText(body []string) string {
	var text strings.Builder
	if !isShebang(body[0]) {
		text.WriteString("#!/bin/bash\n")
	}
	for _, line := range body {
		text.WriteString(line[min(indent(body[0]), indent(line)):] + "\n")
	}
	return text.String()
}
