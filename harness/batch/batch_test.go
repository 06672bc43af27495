package batch

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/runhpc/runhpc/internal/shell"
)

var walltimes = map[string]string{
	"90": "01:30:00", "1:30": "00:01:30", "1:30:00": "01:30:00", "2-3": "51:00:00", "2-3:04": "51:04:00", "1-00:00:05": "24:00:05", "1h30m": "01:30:00",
	"": "", "0": "", "-5": "", "1:2:3:4": "", "1-": "", "1:-3": "", "soon": "", "400-0": "", "4000000000:00:00": "", "5ms": "",
}

func TestParseWalltime(t *testing.T) {
	for text, want := range walltimes {
		length, err := Slurm.ParseWalltime(text)
		if (err != nil) != (want == "") || err == nil && clock(length) != want {
			t.Errorf("%q: got %s, %v; want %q", text, clock(length), err, want)
		}
	}
}

func FuzzWalltime(f *testing.F) {
	for text := range walltimes {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		length, err := Slurm.ParseWalltime(text)
		if err != nil {
			return
		}
		working := Job{Walltime: length}.WorkingTime()
		if again, _ := PBS.ParseWalltime(clock(length)); again != length || working <= 0 || working >= length {
			t.Errorf("%q is %v, reads back as %v, and leaves %v to work", text, length, again, working)
		}
	})
}

func TestPBSScript(t *testing.T) {
	small := Job{Scheduler: PBS, Nodes: 1, Ranks: 6, Threads: 2}
	job := small.Covering(Job{
		Scheduler: PBS, Nodes: 2, Ranks: 6, Threads: 1, Walltime: time.Hour, Queue: "q@head", Account: "lab",
		Directives: []string{"-l select=ngpus=4", "-l place=pack", "-l filesystems=home:eagle"},
	})
	got, err := job.Script(Payload{Name: "n", Comment: "a\nb", Folder: "/my job", Dir: "/w", Command: []string{"x", "$y"}, Umask: 0o22})
	want := `#!/bin/sh
#PBS -N n
#PBS -l select=2:ncpus=12:mpiprocs=6:ngpus=4
#PBS -l walltime=01:00:00
#PBS -q q@head
#PBS -A lab
#PBS -r n
#PBS -j oe
#PBS -o pbs.out
#PBS -l place=pack
#PBS -l filesystems=home:eagle

# a
# b
umask 0022
exec >>'/my job/job.out' 2>&1
export PBS_O_WORKDIR=/w
cd /w || exit 2
exec x '$y'
`
	if diff := cmp.Diff(want, got); err != nil || diff != "" {
		t.Error(err, diff)
	}
}

var directives = []struct {
	scheduler       Scheduler
	line, complaint string
}{
	{Slurm, "#SBATCH --qos=high --time-min=5", ""},
	{Slurm, "--qos high -N4", "--nodes"},
	{Slurm, "--time 5", "--walltime"},
	{Slurm, "-p other", "repeats the queue"},
	{Slurm, "--array=1-9", "following"},
	{Slurm, "--qos=a\rb", "control character"},
	{Slurm, "#PBS -l x", "not an option"},
	{PBS, "#PBS -l select=ncpus=64", ""},
	{PBS, "-lselect=2:ncpus=64", "-l select=ncpus=64"},
	{PBS, "-l select=mpiprocs=2", "--tasks-per-node"},
	{PBS, "-l select=ncpus=1,place=pack", "to itself"},
	{PBS, "-l mem=1gb,walltime=5:00", "--walltime"},
	{PBS, "-W block=true", "following"},
}

func TestDirective(t *testing.T) {
	for _, test := range directives {
		_, err := Job{Scheduler: test.scheduler, Queue: "q"}.Directive(test.line)
		if (err == nil) != (test.complaint == "") || err != nil && !strings.Contains(err.Error(), test.complaint) {
			t.Errorf("%q: got %v, want %q", test.line, err, test.complaint)
		}
	}
}

// FuzzScript checks that no text of the user's becomes a command.
func FuzzScript(f *testing.F) {
	for _, test := range directives {
		f.Add(test.line)
	}
	f.Add("a\ntouch x")
	f.Fuzz(func(t *testing.T, text string) {
		for _, scheduler := range []Scheduler{Slurm, PBS} {
			commands := func(job Job, comment string) int {
				script, _ := job.Script(Payload{Name: "n", Comment: comment, Folder: "/f", Dir: "/d", Command: []string{"x"}})
				inspected, _ := shell.Inspect(strings.ToValidUTF8(strings.ReplaceAll(script, `\`, ""), "?"))
				return len(inspected.Calls)
			}
			job := Job{Scheduler: scheduler, Nodes: 1}
			want := commands(job, "")
			if CheckName(text) == nil {
				job.Account = text
			}
			if directive, err := job.Directive(text); err == nil {
				job.Directives = []string{directive}
			}
			if got := commands(job, text); got != want || want == 0 {
				t.Errorf("%s: %d commands, not %d", scheduler, got, want)
			}
		}
	})
}

// A reply that starts with "!" comes with a failure.
var conversations = []struct {
	scheduler Scheduler
	replies   []string
	want      Status
}{
	{Slurm, []string{"PENDING|Resources"}, Status{Pending, "Resources"}},
	{Slurm, []string{"CLUSTER: b\nCOMPLETING|None"}, Status{State: Running}},
	{Slurm, []string{"TIMEOUT|TimeLimit"}, Status{State: TimedOut}},
	{Slurm, []string{"PREEMPTED|None"}, Status{Killed, "PREEMPTED"}},
	{Slurm, []string{"!slurm_load_jobs error: Invalid job id specified", "CANCELLED by 1000|0:15"}, Status{State: Cancelled}},
	{Slurm, []string{"", "!Slurm accounting storage is disabled"}, Status{State: Forgotten}},
	{PBS, []string{"    job_state = H\n    comment = Not Running: held"}, Status{Pending, "Not Running: held"}},
	{PBS, []string{"    job_state = E\n    Variable_List = X=\n    job_state = F\n    Exit_status = 0"}, Status{State: Running}},
	{PBS, []string{"!qstat: 7 Job has finished, use -x", "    job_state = F\n    Exit_status = -29"}, Status{State: TimedOut}},
	{PBS, []string{"!qstat: 7 Job has finished, use -x", "    job_state = F"}, Status{State: Cancelled}},
	{PBS, []string{"\tjob_state = C\n\texit_status = 3"}, Status{Exited, "exit status 3"}},
	{PBS, []string{"!qstat: Unknown Job Id 7"}, Status{State: Forgotten}},
}

func replying(replies ...string) asker {
	return func(...string) (string, error) {
		reply, fails := strings.CutPrefix(replies[0], "!")
		if replies = replies[1:]; fails {
			return reply, errors.New(reply)
		}
		return reply, nil
	}
}

func TestStatus(t *testing.T) {
	for _, test := range conversations {
		if got, err := test.scheduler.backend().status(replying(test.replies...), "7", t.TempDir()); err != nil || got != test.want {
			t.Errorf("%q: got %v, %v; want %v", test.replies, got, err, test.want)
		}
	}
	for _, scheduler := range []Scheduler{Slurm, PBS} {
		if got, err := scheduler.backend().status(replying("!cannot connect"), "7", t.TempDir()); err == nil {
			t.Errorf("%s: a server that is down gave %v", scheduler, got)
		}
	}
}

func FuzzStatus(f *testing.F) {
	for _, test := range conversations {
		f.Add(test.replies[len(test.replies)-1])
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, parse := range []func(string) (Status, bool){parseSlurmStatus, parsePBSStatus} {
			if status, found := parse(text); !found && status.State.Ended() || strings.ContainsAny(status.Detail, "\n\x1b") {
				t.Errorf("%v, %v", status, found)
			}
		}
	})
}
