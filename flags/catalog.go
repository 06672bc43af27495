// Package flags recognises each piece of a compile line from flags description
// files, or from its own descriptions where the user gives none, and reduces
// the pieces to the sections of a report. It never affects a build, reads no
// file, and returns the HTML of descriptions unsanitised.
package flags

import (
	"slices"
	"sync"
	"time"

	"github.com/runhpc/runhpc/internal/diag"
)

// Class picks the section of a report in which a flag is listed.
type Class string

// A Mandatory flag is never listed. A Forbidden or Unknown one makes a result invalid.
const (
	Compiler     Class = "compiler"
	Portability  Class = "portability"
	Optimization Class = "optimization"
	Other        Class = "other"
	Mandatory    Class = "mandatory"
	Forbidden    Class = "forbidden"
	Unknown      Class = "unknown"
)

// builtinSource is the Source of the descriptions that come with runhpc.
const builtinSource = "runhpc"

// A Catalog holds the descriptions in force. It is safe for concurrent use.
type Catalog struct {
	documents []Document
	rules     []*rule
	byName    map[string]*rule
	// builtin is set where the user gave no file.
	builtin bool

	mu       sync.Mutex
	memo     map[question]answer
	slowTime time.Duration
	problems diag.List
}

// A Document is the prose of one flags file.
type Document struct {
	// Source is the [File.Name], and Filename the base name that the file suggests for itself.
	Source, Filename string
	// Title is plain text, Style is CSS, and Header is HTML.
	Title, Style, Header string
	// Sections are in the order of the file.
	Sections []Prose
}

// Prose is a section for the end of the flags report, such as the notes on submit.
type Prose struct {
	// Element is its name in the file, such as "submit_command".
	Element, Title, HTML string
}

// Load reads the user's flags files. With none, the built-in descriptions
// apply. The catalog is usable even with errors, and holds what could be read.
func Load(files []File) (*Catalog, diag.List) {
	c := &Catalog{builtin: len(files) == 0, byName: map[string]*rule{}, memo: map[question]answer{}}
	var problems diag.List
	size := 0
	for _, file := range files {
		if size += len(file.Text); size > maxSize {
			problems.Add(diag.Errorf(diag.Place{File: file.Name}, "the flags files are larger than the limit of %d MiB in all", maxSize>>20))
			break
		}
		problems.Add(c.read(file)...)
	}
	return c, problems
}

// Documents gives the prose of the user's files, in order.
func (c *Catalog) Documents() []Document { return c.documents }

// Problems gives what has gone wrong in matching so far. Patterns are compiled
// on first use, so one that is faulty or too slow shows only after [Catalog.Classify].
func (c *Catalog) Problems() diag.List {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Clone(c.problems).Unique()
}
