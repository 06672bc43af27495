package shell

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// An Environ is a list of NAME=VALUE entries. Its methods never change it.
type Environ []string

// Lookup gives a variable's value.
func (e Environ) Lookup(name string) (string, bool) {
	for _, entry := range slices.Backward(e) {
		if isVariable(entry, name) {
			return entry[len(name)+1:], true
		}
	}
	return "", false
}

// Get gives a variable's value, or "".
func (e Environ) Get(name string) string {
	value, _ := e.Lookup(name)
	return value
}

// Without returns a copy that lacks the named variables.
func (e Environ) Without(names ...string) Environ {
	return slices.DeleteFunc(slices.Clone(e), func(entry string) bool {
		return slices.ContainsFunc(names, func(name string) bool { return isVariable(entry, name) })
	})
}

// With returns a copy in which the NAME=VALUE entries replace any of the same name.
func (e Environ) With(entries ...string) Environ {
	last := make(map[string]int, len(entries))
	for i, entry := range entries {
		name, _, _ := strings.Cut(entry, "=")
		last[name] = len(e) + i
	}
	merged := make(Environ, 0, len(e)+len(entries))
	for i, entry := range slices.Concat(e, entries) {
		name, _, _ := strings.Cut(entry, "=")
		if i >= last[name] {
			merged = append(merged, entry)
		}
	}
	return merged
}

func isVariable(entry, name string) bool {
	return len(entry) > len(name) && entry[len(name)] == '=' && entry[:len(name)] == name
}

// LookPath finds a program as a shell with this environment would.
func (e Environ) LookPath(program string) (path string, found bool) {
	if strings.Contains(program, "/") {
		return program, isExecutable(program)
	}
	for _, dir := range filepath.SplitList(e.Get("PATH")) {
		if path := filepath.Join(dir, program); filepath.IsAbs(path) && isExecutable(path) {
			return path, true
		}
	}
	return "", false
}

func isExecutable(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular() && info.Mode()&0o111 != 0
}
