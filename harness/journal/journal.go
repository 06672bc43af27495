// Package journal records a run's progress, so that no finished iteration is
// lost. A journal is one JSON object to a line: a header, then entries, each
// on disk before the call that adds it returns.
package journal

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/google/renameio/v2"

	"github.com/runhpc/runhpc/harness/result"
)

// version changes when an older runhpc would misread a journal.
const version = 1

// A Header says how the run was started.
type Header struct {
	Version int       `json:"version"`
	Started time.Time `json:"started"`
	// Args is the command line without the program's name, and Dir is where it was typed.
	Args []string `json:"args"`
	Dir  string   `json:"dir"`
	// SPEC is the value that $SPEC had.
	SPEC string `json:"spec"`
	// Remarks go into the result.
	Remarks []string `json:"remarks,omitempty"`
	// Facts must all be the same for the run to be resumed.
	Facts []result.Setting `json:"facts"`
	// Nodes is the size of the allocation that the run had, or 0 outside one.
	Nodes int `json:"nodes,omitempty"`
	// Order is the folder of the batch job or sweep that the run is a part of, or "".
	Order string `json:"order,omitempty"`
}

// A Key names one iteration. Group is the suite and size, as in "open/ref".
type Key struct {
	Group     string      `json:"group"`
	Benchmark string      `json:"benchmark"`
	Tune      result.Tune `json:"tune"`
	Number    int         `json:"number"`
}

// Hashes say what is being run, so that a resumed run can't go on with something else.
type Hashes struct {
	// Executables are by path, and Suites by group.
	Executables map[string]string `json:"executables"`
	Suites      map[string]string `json:"suites"`
}

// An entry has one of its fields set.
type entry struct {
	Hashes   *Hashes   `json:"hashes,omitempty"`
	Finished *finished `json:"finished,omitempty"`
	Reported *reported `json:"reported,omitempty"`
	Raw      *raw      `json:"raw,omitempty"`
	Complete bool      `json:"complete,omitempty"`
}

type raw struct {
	Group string `json:"group"`
	Path  string `json:"path"`
}

type finished struct {
	Key
	result.Iteration
}

type reported struct {
	Group   string `json:"group"`
	Correct bool   `json:"correct"`
}

// Progress is what a journal says has been done.
type Progress struct {
	Header
	Hashes
	Iterations map[Key]result.Iteration
	// Reported maps each group whose final reports are written to whether it was correct.
	Reported map[string]bool
	// RawFiles maps each group that has a raw file, whole or not, to its path.
	RawFiles map[string]string
	Complete bool
	// length leaves out a last line that a crash cut short.
	length int64
	// failingFrom is where the failed iterations at the end start, or 0.
	failingFrom int64
}

// A Journal is open for adding. Its Progress is as it stood when opened.
type Journal struct {
	Progress
	file *os.File
}

// Create starts a journal.
func Create(path string, header Header) (*Journal, error) {
	header.Version = version
	line, err := json.Marshal(header)
	if err != nil {
		return nil, err
	}
	if err := renameio.WriteFile(path, append(line, '\n'), 0o666, renameio.WithTempDir(filepath.Dir(path))); err != nil {
		return nil, err
	}
	return openAt(path, Progress{Header: header, length: int64(len(line) + 1)})
}

// Open continues a journal.
func Open(path string) (*Journal, error) {
	progress, err := Read(path)
	if err != nil {
		return nil, err
	}
	if err := os.Truncate(path, progress.length); err != nil {
		return nil, err
	}
	return openAt(path, progress)
}

// Rewind takes back the failed iterations at a journal's end, and all that came after them.
// It is for failures that the end of a job caused, and reports whether there were any.
func Rewind(path string) (bool, error) {
	progress, err := Read(path)
	if err != nil || progress.failingFrom == 0 {
		return false, err
	}
	return true, os.Truncate(path, progress.failingFrom)
}

func openAt(path string, progress Progress) (*Journal, error) {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
	return &Journal{Progress: progress, file: file}, err
}

// Read gives a journal's progress, and changes nothing.
func Read(path string) (Progress, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return Progress{}, err
	}
	p := Progress{Iterations: map[Key]result.Iteration{}, Reported: map[string]bool{}, RawFiles: map[string]string{}}
	number := 0
	for line := range bytes.Lines(data) {
		if !bytes.HasSuffix(line, []byte("\n")) {
			break
		}
		number++
		if number == 1 {
			err = p.readHeader(line)
		} else {
			err = p.readEntry(line)
		}
		if err != nil {
			return Progress{}, fmt.Errorf("%s:%d: %w", path, number, err)
		}
		p.length += int64(len(line))
	}
	if number == 0 {
		return Progress{}, fmt.Errorf("%s is empty", path)
	}
	return p, nil
}

func (p *Progress) readHeader(line []byte) error {
	if err := json.Unmarshal(line, &p.Header); err != nil || p.Version < 1 {
		return errors.New("this is not a runhpc journal")
	}
	if p.Version > version {
		return fmt.Errorf("the journal has format %d, and this runhpc reads up to %d: use a newer one", p.Version, version)
	}
	return nil
}

func (p *Progress) readEntry(line []byte) error {
	var e entry
	if err := json.Unmarshal(line, &e); err != nil {
		return fmt.Errorf("the journal is damaged: %w", err)
	}
	if e.Hashes != nil {
		p.Hashes = *e.Hashes
	}
	if e.Finished != nil {
		p.Iterations[e.Finished.Key] = e.Finished.Iteration
		if e.Finished.Status == result.Success {
			p.failingFrom = 0
		} else if p.failingFrom == 0 {
			p.failingFrom = p.length
		}
	}
	if e.Reported != nil {
		p.Reported[e.Reported.Group] = e.Reported.Correct
	}
	if e.Raw != nil {
		p.RawFiles[e.Raw.Group] = e.Raw.Path
	}
	p.Complete = p.Complete || e.Complete
	return nil
}

// AddHashes records what is about to run.
func (j *Journal) AddHashes(hashes Hashes) error { return j.add(entry{Hashes: &hashes}) }

// AddIteration records a finished iteration, right or wrong.
func (j *Journal) AddIteration(key Key, iteration result.Iteration) error {
	return j.add(entry{Finished: &finished{key, iteration}})
}

// AddReported records that a group's final reports are written.
func (j *Journal) AddReported(group string, correct bool) error {
	return j.add(entry{Reported: &reported{group, correct}})
}

// AddRawFile records where a group's result is.
func (j *Journal) AddRawFile(group, path string) error { return j.add(entry{Raw: &raw{group, path}}) }

// AddComplete records that nothing is left to resume.
func (j *Journal) AddComplete() error { return j.add(entry{Complete: true}) }

func (j *Journal) add(e entry) error {
	line, err := json.Marshal(e)
	if err != nil {
		return err
	}
	written, err := j.file.Write(append(line, '\n'))
	if err != nil {
		// Half a line would spoil the next one, and with it the journal.
		return errors.Join(err, j.file.Truncate(j.length))
	}
	j.length += int64(written)
	return j.file.Sync()
}

// Close ends the writing. Every entry is on disk already.
func (j *Journal) Close() error { return j.file.Close() }
