package build

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/google/renameio/v2"

	"github.com/runhpc/runhpc/flags"
)

// A record lies beside an executable and says what it was made from.
type record struct {
	ExeHash         string       `json:"exehash"`
	Identity        identity     `json:"identity"`
	Steps           []flags.Step `json:"steps"`
	Model           string       `json:"pmodel"`
	CompilerVersion string       `json:"compiler_version"`
	Folder          string       `json:"folder"`
	// Libraries maps the shared ones that a project built, and that stay in its build folder, to their SHA-256.
	Libraries map[string]string `json:"library_hashes,omitempty"`
}

// readRecord gives the zero record if there is none that can be read.
func readRecord(exe string) (record, error) {
	var r record
	text, err := os.ReadFile(beside(exe, "json"))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return r, err
	}
	if damaged := json.Unmarshal(text, &r) != nil; damaged {
		r = record{}
	}
	return r, nil
}

// publish writes the record first: a crash in between leaves no executable, never one that looks like someone else's.
func publish(built *os.File, exe string, r record) error {
	text, err := json.MarshalIndent(r, "", " ")
	if err != nil {
		return err
	}
	inPlace := renameio.WithTempDir(filepath.Dir(exe))
	if err := renameio.WriteFile(beside(exe, "json"), text, 0o666, inPlace); err != nil {
		return err
	}
	pending, err := renameio.NewPendingFile(exe, renameio.WithPermissions(0o777), inPlace)
	if err != nil {
		return err
	}
	defer func() { _ = pending.Cleanup() }()
	if _, err := built.Seek(0, 0); err != nil {
		return err
	}
	if _, err := pending.ReadFrom(built); err != nil {
		return fmt.Errorf("can't write %s: %w", exe, err)
	}
	return pending.CloseAtomicallyReplace()
}
