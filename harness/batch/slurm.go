package batch

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/runhpc/runhpc/internal/shell"
)

type slurm struct{}

func (slurm) prefix() string { return "#SBATCH" }

func (slurm) directives(j Job, p Payload) []string {
	lines := []string{"--job-name=" + p.Name, "--nodes=" + strconv.Itoa(j.Nodes)}
	if j.TasksPerNode > 0 {
		lines = append(lines, "--ntasks-per-node="+strconv.Itoa(j.TasksPerNode))
	}
	if j.Walltime > 0 {
		lines = append(lines, "--time="+clock(j.Walltime))
	}
	if j.Queue != "" {
		lines = append(lines, "--partition="+j.Queue)
	}
	if j.Account != "" {
		lines = append(lines, "--account="+j.Account)
	}
	theirs := slurmOptions(strings.Fields(strings.Join(j.Directives, " ")))
	if !slices.ContainsFunc(theirs, func(o string) bool { return o == "--exclusive" || o == "--oversubscribe" || o == "-s" }) {
		lines = append(lines, "--exclusive")
	}
	output := OutputFile
	// Slurm reads these as patterns even in the folder's name. The script opens the file too, so only Slurm's own messages are lost.
	if strings.ContainsAny(p.Folder, `%\`) {
		output = os.DevNull
	}
	lines = append(lines, "--export=ALL", "--no-requeue", "--output="+output, "--open-mode=append")
	// Of two directives, the later wins.
	return append(lines, j.Directives...)
}

func (slurm) prologue(p Payload) []string {
	return []string{"export SLURM_SUBMIT_DIR=" + shell.Quote(p.Dir)}
}

func (slurm) interactive(j Job, _, command string) string {
	words := []string{"salloc", "--nodes", strconv.Itoa(j.Nodes), "--ntasks-per-node", strconv.Itoa(cmp.Or(j.TasksPerNode, j.ranksPerNode()))}
	if j.Queue != "" {
		words = append(words, "--partition", j.Queue)
	}
	if j.Account != "" {
		words = append(words, "--account", j.Account)
	}
	return shell.Join(words) + " " + command
}

// slurmOptions picks the options out of words, without their values.
func slurmOptions(words []string) []string {
	var names []string
	for _, word := range words {
		if name, _, _ := strings.Cut(word, "="); strings.HasPrefix(word, "--") {
			names = append(names, name)
		} else if len(word) > 1 && word[0] == '-' {
			names = append(names, word[:2])
		}
	}
	return names
}

func (slurm) conflict(j Job, words []string) error {
	for _, name := range slurmOptions(words) {
		switch name {
		case "-N", "--nodes":
			return setElsewhere(name, "nodes")
		case "--ntasks-per-node", "--tasks-per-node":
			return setElsewhere(name, "tasks-per-node")
		case "-t", "--time":
			return setElsewhere(name, "walltime")
		case "-a", "--array", "-W", "--wait", "--wrap", "--test-only", "-o", "--output", "-e", "--error":
			return reserved(name)
		case "-n", "--ntasks":
			if j.TasksPerNode > 0 {
				return setTwice(name, "tasks_per_node")
			}
		case "-p", "--partition":
			if j.Queue != "" {
				return setTwice(name, "queue")
			}
		case "-A", "--account":
			if j.Account != "" {
				return setTwice(name, "account")
			}
		}
	}
	return nil
}

func (slurm) submitCommand() []string { return []string{"sbatch", "--parsable", ScriptFile} }

func (slurm) overriding(j Job) []string {
	names := []string{"SBATCH_ARRAY_INX", "SBATCH_WAIT", "SBATCH_OUTPUT", "SBATCH_ERROR", "SBATCH_OPEN_MODE", "SBATCH_REQUEUE", "SBATCH_EXPORT"}
	theirs := slurmOptions(strings.Fields(strings.Join(j.Directives, " ")))
	if j.Walltime > 0 {
		names = append(names, "SBATCH_TIMELIMIT")
	}
	if j.Queue != "" || slices.Contains(theirs, "-p") {
		names = append(names, "SBATCH_PARTITION")
	}
	if j.Account != "" || slices.Contains(theirs, "-A") {
		names = append(names, "SBATCH_ACCOUNT")
	}
	for _, option := range theirs {
		// Most variables are named after their option, as SBATCH_QOS is.
		names = append(names, "SBATCH_"+strings.ToUpper(strings.ReplaceAll(strings.TrimLeft(option, "-"), "-", "_")))
	}
	return names
}

func (slurm) isID(line string) bool { return isNumbered(line, ";") }

// onCluster completes a command for an id, which names a cluster where there are several.
func onCluster(id string, words ...string) []string {
	number, cluster, named := strings.Cut(id, ";")
	if named {
		words = slices.Insert(words, 1, "--clusters="+cluster)
	}
	return append(words, number)
}

func (slurm) cancelCommand(id string) []string { return onCluster(id, "scancel") }

func (slurm) status(ask asker, id, _ string) (Status, error) {
	text, err := ask(onCluster(id, "squeue", "--noheader", "--states=all", "--format=%T|%r", "--jobs")...)
	if err != nil && !strings.Contains(text, "Invalid job id") {
		return Status{}, err
	}
	if status, found := parseSlurmStatus(text); found {
		return status, nil
	}
	// The controller forgets a job within minutes. Accounting, where there is any, does not.
	text, _ = ask(onCluster(id, "sacct", "--noheader", "--allocations", "--parsable2", "--format=State,ExitCode", "--jobs")...)
	if status, found := parseSlurmStatus(text); found && status.State.Ended() {
		return status, nil
	}
	return Status{State: Forgotten}, nil
}

// parseSlurmStatus finds a line of the form STATE|REASON among any warnings.
func parseSlurmStatus(text string) (Status, bool) {
	for line := range strings.Lines(text) {
		state, reason, found := strings.Cut(strings.TrimSpace(line), "|")
		if !found {
			continue
		}
		// sacct writes "CANCELLED by 1000".
		switch state, _, _ = strings.Cut(state, " "); state {
		case "PENDING", "CONFIGURING", "REQUEUED", "REQUEUE_HOLD", "REQUEUE_FED", "RESV_DEL_HOLD", "SPECIAL_EXIT":
			return Status{Pending, quoted(strings.TrimPrefix(reason, "None"))}, true
		case "COMPLETED", "FAILED":
			return Status{Exited, quoted(strings.TrimSuffix(fmt.Sprintf("%s, %s", state, reason), ", None"))}, true
		case "CANCELLED":
			return Status{State: Cancelled}, true
		case "TIMEOUT":
			return Status{State: TimedOut}, true
		case "NODE_FAIL", "BOOT_FAIL":
			return Status{NodeLost, state}, true
		case "PREEMPTED", "OUT_OF_MEMORY", "DEADLINE", "REVOKED":
			return Status{Killed, state}, true
		}
		return Status{State: Running}, true
	}
	return Status{}, false
}
