package plan

import (
	"fmt"
	"strconv"
	"strings"
)

// A Template is a command or value with holes for what is known only when it runs.
type Template string

// No command or variable can hold a NUL, so a hole can't be mistaken for the user's text.
const (
	holeCommand   = "\x00command\x00"
	holeFolder    = "\x00folder\x00"
	holeIteration = "\x00iter\x00"
	holeLogNumber = "\x00lognum\x00"
	holeLogName   = "\x00logname\x00"
)

// Late is what goes into a template's holes.
type Late struct {
	// Command is what a monitor_specrun_wrapper wraps.
	Command string
	// Folder is the run folder's own name.
	Folder string
	// Iteration counts from 0, as $iter does.
	Iteration int
	LogNumber int
	LogName   string
}

// Fill gives the finished text, for a run and for --fake alike.
func (t Template) Fill(late Late) string {
	text := string(t)
	if !strings.Contains(text, "\x00") {
		return text
	}
	text = strings.ReplaceAll(text, holeCommand, late.Command)
	text = strings.ReplaceAll(text, holeFolder, late.Folder)
	text = strings.ReplaceAll(text, holeIteration, strconv.Itoa(late.Iteration))
	text = strings.ReplaceAll(text, holeLogNumber, fmt.Sprintf("%03d", late.LogNumber))
	return strings.ReplaceAll(text, holeLogName, late.LogName)
}

// wrapping puts inner where t has $command.
func (t Template) wrapping(inner Template) Template {
	return Template(strings.ReplaceAll(string(t), holeCommand, string(inner)))
}

// Assignments gives the job's own variables as NAME=VALUE.
func (j *Job) Assignments(late Late) []string {
	entries := make([]string, len(j.Variables))
	for i, v := range j.Variables {
		entries[i] = v.Name + "=" + v.Value.Fill(late)
	}
	return entries
}
