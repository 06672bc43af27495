package benchspec

import (
	"io/fs"
	"path"
	"strings"

	"github.com/runhpc/runhpc/internal/textfile"
)

// A moduleReader scans the Fortran of a tree, reading each file once however often it is included.
type moduleReader struct {
	files fileSet
	// includeDirs are the benchmark's own -I folders.
	includeDirs []string
	scanned     map[inclusion]fortranFacts
}

// An inclusion is a file as one unit reaches it. An included file has the form of the source that includes it.
type inclusion struct {
	name               string
	fixedForm, guarded bool
}

func newModuleReader(files fileSet, flags Flags) *moduleReader {
	r := &moduleReader{files: files, includeDirs: []string{"."}, scanned: map[inclusion]fortranFacts{}}
	words := strings.Fields(flags.All + " " + flags.Fortran + " " + flags.Preprocessor)
	for i, word := range words {
		if word == "-I" && i+1 < len(words) {
			r.includeDirs = append(r.includeDirs, words[i+1])
		} else if dir, ok := strings.CutPrefix(word, "-I"); ok {
			r.includeDirs = append(r.includeDirs, dir)
		}
	}
	return r
}

// read gives the modules that a source defines and uses, in itself and in all that it includes.
func (r *moduleReader) read(source string) (fortranFacts, error) {
	var all fortranFacts
	first := inclusion{name: source, fixedForm: isFixedForm(source)}
	seen := map[inclusion]bool{first: true}
	for queue := []inclusion{first}; len(queue) > 0; queue = queue[1:] {
		file := queue[0]
		facts, err := r.scan(file)
		if err != nil {
			return all, err
		}
		all.defines = append(all.defines, facts.defines...)
		for _, use := range facts.uses {
			all.uses = append(all.uses, reference{use.name, use.guarded || file.guarded})
		}
		for _, include := range facts.includes {
			next := inclusion{r.find(include.name, path.Dir(file.name), path.Dir(source)), file.fixedForm, include.guarded || file.guarded}
			if next.name != "" && !seen[next] {
				seen[next] = true
				queue = append(queue, next)
			}
		}
	}
	return all, nil
}

func (r *moduleReader) scan(file inclusion) (fortranFacts, error) {
	file.guarded = false
	facts, done := r.scanned[file]
	if !done {
		data, err := fs.ReadFile(r.files[file.name].FS, r.files[file.name].Path)
		if err != nil {
			return facts, err
		}
		facts = scanFortran(textfile.Decode(data), file.fixedForm)
		r.scanned[file] = facts
	}
	return facts, nil
}

// find gives "" for a file from outside the benchmark, such as mpif.h.
func (r *moduleReader) find(name string, nearby ...string) string {
	for _, dir := range append(nearby, r.includeDirs...) {
		if file, ok := r.files[path.Join(dir, name)]; ok {
			return file.Name
		}
	}
	return ""
}
