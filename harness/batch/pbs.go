package batch

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/runhpc/runhpc/internal/shell"
	"github.com/runhpc/runhpc/internal/textfile"
)

// pbsOutputFile gets only what PBS itself says, and only once the job has ended.
const pbsOutputFile = "pbs.out"

type pbs struct{}

func (pbs) prefix() string { return "#PBS" }

func (pbs) directives(j Job, p Payload) []string {
	var chunk, theirs []string
	placed := false
	for _, directive := range j.Directives {
		words := strings.Fields(directive)
		resources := pbsResources(words)
		_, hasPlace := resources["place"]
		placed = placed || hasPlace
		if selected, ok := resources["select"]; ok {
			_, parts := splitChunk(selected)
			chunk = append(chunk, parts...)
		} else {
			theirs = append(theirs, directive)
		}
	}
	lines := []string{"-N " + p.Name, "-l select=" + pbsSelect(j, chunk)}
	if !placed {
		lines = append(lines, "-l place=scatter:excl")
	}
	if j.Walltime > 0 {
		lines = append(lines, "-l walltime="+clock(j.Walltime))
	}
	if j.Queue != "" {
		lines = append(lines, "-q "+j.Queue)
	}
	if j.Account != "" {
		lines = append(lines, "-A "+j.Account)
	}
	return slices.Concat(lines, []string{"-r n", "-j oe", "-o " + pbsOutputFile}, theirs)
}

// pbsSelect asks for a chunk on each node. The node file has a line for each of its mpiprocs.
func pbsSelect(j Job, theirs []string) string {
	ranks := cmp.Or(j.TasksPerNode, j.ranksPerNode())
	parts := []string{strconv.Itoa(j.Nodes)}
	if !hasResource(theirs, "ncpus") {
		parts = append(parts, "ncpus="+strconv.Itoa(ranks*max(j.Threads, 1)))
	}
	return strings.Join(slices.Concat(parts, []string{"mpiprocs=" + strconv.Itoa(ranks)}, theirs), ":")
}

func hasResource(chunk []string, name string) bool {
	return slices.ContainsFunc(chunk, func(part string) bool { return strings.HasPrefix(part, name+"=") })
}

// splitChunk reads [COUNT:]NAME=VALUE:...
func splitChunk(text string) (count string, parts []string) {
	parts = strings.Split(text, ":")
	if !strings.Contains(parts[0], "=") {
		return parts[0], parts[1:]
	}
	return "", parts
}

// pbsResources gives what the -l options among words ask for.
func pbsResources(words []string) map[string]string {
	resources := map[string]string{}
	for i, word := range words {
		list, isList := strings.CutPrefix(word, "-l")
		if !isList {
			continue
		}
		if list == "" && i+1 < len(words) {
			list = words[i+1]
		}
		for item := range strings.SplitSeq(list, ",") {
			name, value, _ := strings.Cut(item, "=")
			resources[name] = value
		}
	}
	return resources
}

func (pbs) prologue(p Payload) []string {
	return []string{"export PBS_O_WORKDIR=" + shell.Quote(p.Dir)}
}

func (pbs) interactive(j Job, dir, command string) string {
	words := []string{"qsub", "-I", "-l", "select=" + pbsSelect(j, nil)}
	if j.Queue != "" {
		words = append(words, "-q", j.Queue)
	}
	if j.Account != "" {
		words = append(words, "-A", j.Account)
	}
	return shell.Join(words) + ", and there: cd " + shell.Quote(dir) + " && " + command
}

func (pbs) conflict(j Job, words []string) error {
	resources := pbsResources(words)
	if selected, ok := resources["select"]; ok {
		switch count, parts := splitChunk(selected); {
		case len(resources) > 1 || len(words) > 2 || strings.Contains(selected, "+"):
			return errors.New("select must have a directive to itself, and describe one kind of node")
		case count != "":
			return fmt.Errorf("the count of select must be given as --nodes; write only the rest, as in -l select=%s", cmp.Or(strings.Join(parts, ":"), "ncpus=64"))
		case hasResource(parts, "mpiprocs"):
			return setElsewhere("mpiprocs", "tasks-per-node")
		}
	}
	for _, name := range []string{"nodes", "walltime"} {
		if _, ok := resources[name]; ok {
			return setElsewhere("-l "+name, name)
		}
	}
	for _, word := range words {
		switch name := word[:min(len(word), 2)]; {
		case name == "-J" || name == "-I" || name == "-o" || name == "-z":
			return reserved(name)
		case strings.HasPrefix(strings.TrimPrefix(word, "-W"), "block="):
			return reserved("-W block")
		case name == "-q" && j.Queue != "":
			return setTwice(name, "queue")
		case name == "-A" && j.Account != "":
			return setTwice(name, "account")
		}
	}
	return nil
}

func (pbs) submitCommand() []string { return []string{"qsub", ScriptFile} }

func (pbs) overriding(Job) []string { return []string{"PBS_DPREFIX"} }

func (pbs) isID(line string) bool { return isNumbered(line, ".") }

func (pbs) cancelCommand(id string) []string { return []string{"qdel", id} }

// status reads the plain listing, since many servers write JSON that is not valid.
func (pbs) status(ask asker, id, folder string) (Status, error) {
	// Only some servers have -x, and the others say when it is needed.
	text, err := ask("qstat", "-f", id)
	finished := err != nil && strings.Contains(text, "Job has finished")
	if finished {
		text, err = ask("qstat", "-x", "-f", id)
	}
	status, found := parsePBSStatus(text)
	switch {
	case found:
	case finished || strings.Contains(text, "Unknown Job Id") || err != nil && strings.Contains(err.Error(), "exit code 153"):
		status.State = Forgotten
	case err != nil:
		return Status{}, err
	default:
		return Status{}, fmt.Errorf("qstat gave no state, but said %q", quoted(text))
	}
	// A job that handles the signal has its own exit status, and a server without history has none.
	if status.State.Ended() {
		if said, _ := textfile.Read(filepath.Join(folder, pbsOutputFile)); strings.Contains(said, "job killed: walltime") {
			status = Status{State: TimedOut}
		}
	}
	return status, nil
}

func parsePBSStatus(text string) (Status, bool) {
	var state, exit, comment string
	for line := range strings.Lines(text) {
		name, value, _ := strings.Cut(strings.TrimSpace(line), " = ")
		// The job's variables, which may hold any text, come after its state and before its exit status.
		switch strings.ToLower(name) {
		case "job_state":
			state = cmp.Or(state, value)
		case "exit_status":
			exit = value
		case "comment":
			comment = quoted(value)
		}
	}
	switch {
	case state == "":
		return Status{}, false
	case slices.Contains([]string{"Q", "H", "W", "T", "M"}, state):
		return Status{Pending, comment}, true
	case state != "F" && state != "C":
		return Status{State: Running}, true
	case exit == "" && state == "F":
		return Status{State: Cancelled}, true
	}
	return pbsEnd(exit), true
}

func pbsEnd(exit string) Status {
	const shellSignal, pbsSignal, term = 128, 256, 15
	code, err := strconv.Atoi(exit)
	detail := "exit status " + strconv.Itoa(code)
	switch {
	case err != nil:
		return Status{State: Forgotten}
	case code == -29:
		return Status{State: TimedOut}
	case code == -4 || code == -14 || code == -20:
		return Status{NodeLost, detail}
	case code == shellSignal+term || code == pbsSignal+term:
		return Status{State: Cancelled}
	case code == -26 || code == -27:
		return Status{Killed, "over its memory limit, " + detail}
	case code == -24 || code == -25 || code == -28:
		return Status{Killed, "over its CPU limit, " + detail}
	case code < 0 || code > pbsSignal:
		return Status{Killed, detail}
	}
	return Status{Exited, detail}
}
