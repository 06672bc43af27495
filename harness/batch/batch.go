// Package batch writes job scripts for Slurm and PBS, submits them, and asks
// how they fare. It knows nothing of what a job runs, so what it reports is
// only the scheduler's word: it never says that the work succeeded.
package batch

import (
	"errors"
	"fmt"
	"strings"
	"syscall"
	"time"
	"unicode"

	"github.com/runhpc/runhpc/internal/shell"
)

// A Scheduler is a kind of batch system.
type Scheduler string

// The schedulers, as the scheduler option names them.
const (
	Slurm Scheduler = "slurm"
	PBS   Scheduler = "pbs"
)

// The files of a job, in its own folder.
const (
	ScriptFile = "job.sh"
	OutputFile = "job.out"
)

// A Job is a request for whole nodes.
type Job struct {
	Scheduler Scheduler `json:"scheduler"`
	Nodes     int       `json:"nodes"`
	// TasksPerNode and Walltime are 0 where they are left to the scheduler.
	TasksPerNode int           `json:"tasks_per_node"`
	Walltime     time.Duration `json:"walltime"`
	// Ranks and Threads are the most that the job will start. PBS needs them to size its chunks.
	Ranks   int `json:"ranks"`
	Threads int `json:"threads"`
	// Queue and Account have passed [CheckName], and Directives come from [Job.Directive].
	Queue      string   `json:"queue"`
	Account    string   `json:"account"`
	Directives []string `json:"directives"`
}

// Covering gives a job with room for the work of either. Its other settings are those of the one with more nodes.
func (j Job) Covering(other Job) Job {
	if other.Nodes >= j.Nodes {
		j, other = other, j
	}
	// Fewer nodes may have to hold more ranks each.
	j.Ranks = j.Nodes * max(j.ranksPerNode(), other.ranksPerNode())
	j.TasksPerNode, j.Threads = max(j.TasksPerNode, other.TasksPerNode), max(j.Threads, other.Threads)
	return j
}

func (j Job) ranksPerNode() int { return max((j.Ranks+j.Nodes-1)/j.Nodes, 1) }

// Umask gives this process's. PBS would otherwise close a job's results to all but their owner.
func Umask() int {
	mask := syscall.Umask(0o077)
	syscall.Umask(mask)
	return mask
}

// A Payload is what a job runs.
type Payload struct {
	// Name is a plain word for the scheduler's lists, and Comment is for whoever reads the script.
	Name, Comment string
	// Folder holds the script and its output, and Dir is where Command starts.
	Folder, Dir string
	Command     []string
	Umask       int
}

// A backend is one scheduler's dialect.
type backend interface {
	// prefix starts a directive.
	prefix() string
	directives(j Job, p Payload) []string
	// prologue makes the job's surroundings those of a job submitted from p.Dir.
	prologue(p Payload) []string
	interactive(j Job, dir, command string) string
	// conflict says why a directive of the user's, split into words, can't stand beside ours.
	conflict(j Job, words []string) error
	submitCommand() []string
	// overriding lists the variables that would beat the script's directives.
	overriding(j Job) []string
	isID(line string) bool
	status(ask asker, id, folder string) (Status, error)
	cancelCommand(id string) []string
}

func (s Scheduler) backend() backend {
	if s == PBS {
		return pbs{}
	}
	return slurm{}
}

// Program names the command that submits a job.
func (s Scheduler) Program() string { return s.backend().submitCommand()[0] }

// Interactive tells a person how to run a command from dir in a job of this size.
func (j Job) Interactive(dir, command string) string {
	return j.Scheduler.backend().interactive(j, dir, command)
}

// CheckName refuses a queue or an account that would not stay one word of a directive.
func CheckName(name string) error {
	if strings.HasPrefix(name, "-") || strings.ContainsFunc(name, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_-.,:@+/", r)
	}) {
		return fmt.Errorf("%q is not a name: use letters, digits and _-.,:@+/", name)
	}
	return nil
}

// Directive checks one line of the user's for the job's script, and gives it without any #SBATCH or #PBS.
func (j Job) Directive(line string) (string, error) {
	b := j.Scheduler.backend()
	line = strings.TrimSpace(strings.TrimPrefix(strings.TrimSpace(line), b.prefix()))
	switch {
	case strings.ContainsFunc(line, func(r rune) bool { return unicode.IsControl(r) && r != '\t' }):
		return "", fmt.Errorf("%q holds a control character", line)
	case !strings.HasPrefix(line, "-"):
		return "", fmt.Errorf("%q is not an option of %s", line, j.Scheduler.Program())
	}
	return line, b.conflict(j, strings.Fields(line))
}

// Script gives the text of the job's script.
func (j Job) Script(p Payload) (string, error) {
	if strings.ContainsFunc(p.Folder+p.Dir+strings.Join(p.Command, ""), unicode.IsControl) {
		return "", errors.New("a job script can't name a folder that has a control character in its path")
	}
	b := j.Scheduler.backend()
	lines := []string{"#!/bin/sh"}
	for _, directive := range b.directives(j, p) {
		lines = append(lines, b.prefix()+" "+directive)
	}
	lines = append(lines, "")
	for line := range strings.FieldsFuncSeq(p.Comment, unicode.IsControl) {
		lines = append(lines, "# "+line)
	}
	lines = append(lines, fmt.Sprintf("umask %04o", p.Umask), "exec >>"+shell.Quote(p.Folder+"/"+OutputFile)+" 2>&1")
	lines = append(lines, b.prologue(p)...)
	// With exec, the scheduler's signals reach the program, and its exit status is the job's.
	lines = append(lines, "cd "+shell.Quote(p.Dir)+" || exit 2", "exec "+shell.Join(p.Command), "")
	return strings.Join(lines, "\n"), nil
}

func setElsewhere(directive, option string) error {
	return fmt.Errorf("%s must be given as --%s, so that runhpc knows of it", directive, option)
}

func reserved(directive string) error {
	return fmt.Errorf("%s would keep runhpc from following the job", directive)
}

func setTwice(directive, option string) error {
	return fmt.Errorf("%s repeats the %s setting", directive, option)
}
