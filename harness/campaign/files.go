package campaign

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/google/renameio/v2"
)

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.IsDir()
}

// writeAtomically leaves the whole file or none of it.
func writeAtomically(path string, data []byte) error { return writeWithMode(path, data, 0o666) }

func writeWithMode(path string, data []byte, mode os.FileMode) error {
	if err := renameio.WriteFile(path, data, mode, renameio.WithTempDir(filepath.Dir(path))); err != nil {
		return fmt.Errorf("can't write %s: %w", path, err)
	}
	return nil
}
