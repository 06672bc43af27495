package option

import (
	"slices"
	"strings"
)

const notesPrefix = "notes"

// NoteSections lists the sections of notes in the order in which reports print them. "" is the general one.
func NoteSections() []string {
	return []string{"comp", "port", "base", "peak", "submit", "os", "part", "", "plat", "power"}
}

// A Note is the place of one line of notes.
type Note struct {
	Section, Tag string
	// Number is -1 for a key without one.
	Number int
}

// ParseNote reads a key of the form notes[_SECTION][_TAG][_]DIGITS.
func ParseNote(key string) (Note, bool) {
	if Classify(key) != KindNote {
		return Note{}, false
	}
	name, number := Part(key)
	rest := strings.TrimPrefix(name[len(notesPrefix):], "_")
	if section, tag, _ := strings.Cut(rest, "_"); slices.Contains(NoteSections(), section) {
		return Note{Section: section, Tag: tag, Number: number}, true
	}
	return Note{Tag: rest, Number: number}, true
}
