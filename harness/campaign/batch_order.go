package campaign

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/runhpc/runhpc/harness/batch"
	"github.com/runhpc/runhpc/harness/journal"
	"github.com/runhpc/runhpc/harness/result"
	"github.com/runhpc/runhpc/internal/workdir"
	"github.com/runhpc/runhpc/output/rsf"
)

// An order's folder lies beside the log of its number, and holds these files.
const (
	orderExtension = "job"
	orderFile      = "order.json"
	endingFile     = "ending.json"
	programFile    = "runhpc"
	// orderVersion changes when an older runhpc would misread an order.
	orderVersion = 1
)

// An order is work that is checked now and done later: a batch job, a sweep, or both.
// It is written once, but for the fields of its job.
type order struct {
	Version int `json:"version"`
	Number  int `json:"number"`
	// Command is the user's line, for people. Resume is the line that finishes the work.
	Command string `json:"command"`
	Resume  string `json:"resume"`
	// Dir and SPEC are as in a journal.
	Dir  string `json:"dir"`
	SPEC string `json:"spec"`
	// InJob is set for work that was ordered inside a job of the user's.
	InJob   bool     `json:"in_job"`
	Locking bool     `json:"locking"`
	Inputs  snapshot `json:"inputs"`
	// Points has one entry, unless this is a sweep.
	Points []*point `json:"points"`
	// Job is nil for work that is done where it was ordered. JobID is that of the latest submission.
	Job   *batch.Job `json:"job,omitempty"`
	JobID string     `json:"job_id"`
	// OutputFrom is where that job's output starts, after any of earlier ones.
	OutputFrom int64 `json:"output_from"`

	folder string
}

// A point is one ordinary run.
type point struct {
	// Name tells it from the other points of a sweep.
	Name      string   `json:"name,omitempty"`
	Args      []string `json:"args"`
	Remarks   []string `json:"remarks,omitempty"`
	ResultDir string   `json:"result_dir"`
	Number    int      `json:"number"`
	// Facts are those that were checked.
	Facts []result.Setting `json:"facts"`
	// Sources holds a hash for each build, by its name.
	Sources map[string]string `json:"sources,omitempty"`
	// Flags are the flags files, which may differ from point to point.
	Flags []copied `json:"flags,omitempty"`
	// Executables maps the usual path of each that another point builds differently to its own.
	Executables map[string]string `json:"executables,omitempty"`
	// Late lists the executables that can't be built ahead, and that it is the first to need.
	Late []string `json:"late,omitempty"`

	// checked is set only in the process that places the order.
	checked *planned
}

// An outcome is how an attempt at an order ended.
type outcome string

const (
	succeeded outcome = "succeeded"
	failed    outcome = "failed"
	refused   outcome = "refused"
	outOfTime outcome = "out of time"
	signalled outcome = "signalled"
)

// An ending is the last thing that an attempt writes. Only it can say that the work succeeded.
type ending struct {
	Outcome outcome `json:"outcome"`
	// Signal names the one that stopped the work.
	Signal string `json:"signal,omitempty"`
	// Complete says that nothing is left to resume.
	Complete bool `json:"complete"`
}

func (e ending) err() error {
	switch e.Outcome {
	case succeeded:
		return nil
	case refused:
		return ErrRefused
	}
	return ErrFailed
}

func (o *order) file(name string) string { return filepath.Join(o.folder, name) }

func (o *order) isSweep() bool { return len(o.Points) > 1 }

// String names the order in a message.
func (o *order) String() string {
	if o.isSweep() {
		return fmt.Sprintf("sweep %03d", o.Number)
	}
	return fmt.Sprintf("run %03d", o.Number)
}

func readOrder(folder string) (*order, error) {
	o := &order{folder: folder}
	switch err := readRecord(o.file(orderFile), o); {
	case err != nil:
		return nil, err
	case o.Version > orderVersion:
		return nil, fmt.Errorf("%s was written by a newer runhpc", o.file(orderFile))
	case len(o.Points) == 0 || slices.Contains(o.Points, nil):
		return nil, fmt.Errorf("%s is damaged: it lists no run", o.file(orderFile))
	}
	return o, nil
}

// save keeps the order private, since its command lines and variables are not redacted.
func (o *order) save() error { return writeRecord(o.file(orderFile), o, privateFile) }

func readRecord[T any](path string, record *T) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	if err := json.Unmarshal(data, record); err != nil {
		return fmt.Errorf("%s is damaged: %w", path, err)
	}
	return nil
}

func writeRecord[T any](path string, record T, mode os.FileMode) error {
	data, err := json.MarshalIndent(record, "", " ")
	if err != nil {
		return err
	}
	return writeWithMode(path, append(data, '\n'), mode)
}

// ending gives that of the latest attempt, if it has come to one.
func (o *order) ending() (e ending, found bool) {
	// Listing the folder makes NFS look again for a file that it has just found missing.
	_, _ = os.ReadDir(o.folder)
	err := readRecord(o.file(endingFile), &e)
	return e, err == nil
}

func (o *order) forgetEnding() error {
	if err := os.Remove(o.file(endingFile)); !errors.Is(err, os.ErrNotExist) {
		return err
	}
	return nil
}

func (o *order) complete() bool {
	e, _ := o.ending()
	return e.Complete
}

// lock keeps two processes from one kind of work on the order.
func (o *order) lock(work string) (unlock func(), err error) {
	unlock, err = workdir.Locker{Off: !o.Locking}.Try(o.file("." + work + ".lock"))
	if unlock == nil && err == nil {
		err = fmt.Errorf("%s is still going on", o)
	}
	return unlock, err
}

// discountLastFailures lets resume run again what failed as the job was cut short.
// A launcher that loses its nodes may return before the job is told.
func (o *order) discountLastFailures(status batch.Status) error {
	if e, _ := o.ending(); !status.State.CutShort() || e.Outcome == succeeded {
		return nil
	}
	unlock, err := o.lock("run")
	if err != nil {
		return err
	}
	defer unlock()
	for _, pt := range slices.Backward(o.Points) {
		rewound, err := journal.Rewind(pt.journalFile())
		if rewound && err == nil {
			err = o.forgetEnding()
		}
		if err != nil && !errors.Is(err, os.ErrNotExist) {
			return err
		}
		if progress, err := pt.progress(); err != nil || len(progress.Iterations) > 0 {
			return err
		}
	}
	return nil
}

func (pt *point) journalFile() string { return workdir.RunFile(pt.ResultDir, pt.Number, "journal") }

// progress is empty for a point that has not begun.
func (pt *point) progress() (journal.Progress, error) {
	progress, err := journal.Read(pt.journalFile())
	if errors.Is(err, os.ErrNotExist) {
		err = nil
	}
	return progress, err
}

// results reads the raw files that the point's journal names.
func (pt *point) results() ([]Reported, error) {
	progress, err := pt.progress()
	if err != nil {
		return nil, err
	}
	var all []Reported
	for _, group := range slices.Sorted(maps.Keys(progress.RawFiles)) {
		r, err := rsf.Load(progress.RawFiles[group])
		if err != nil {
			return all, err
		}
		all = append(all, Reported{Result: r, Path: progress.RawFiles[group]})
	}
	return all, nil
}

// results gives those of every point along with the error of the work, which comes before any in reading them.
func (o *order) results(workErr error) ([]Reported, error) {
	var all []Reported
	for _, pt := range o.Points {
		reported, err := pt.results()
		if all = append(all, reported...); workErr == nil {
			workErr = err
		}
	}
	return all, workErr
}
