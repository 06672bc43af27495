// Package textfile turns the files that people save into UTF-8 text with LF
// line ends, and keeps passwords out of the text that runhpc writes.
package textfile

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MaxSize is the most bytes that a config, manifest, flags file or result may have.
const MaxSize = 32 << 20

// Read returns the text of a file of at most [MaxSize] bytes.
func Read(path string) (string, error) {
	data, err := ReadBytes(path)
	return Decode(data), err
}

// ReadBytes is [Read] for a file that may not be text.
func ReadBytes(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	// Room for all of it at once spares the copies that growing would leave behind.
	var data bytes.Buffer
	if info, err := file.Stat(); err == nil {
		data.Grow(int(min(info.Size(), MaxSize)) + 2*bytes.MinRead)
	}
	if _, err := data.ReadFrom(io.LimitReader(file, MaxSize+1)); err != nil {
		return nil, err
	}
	if data.Len() > MaxSize {
		return nil, fmt.Errorf("%s is larger than the limit of %d MiB", path, MaxSize>>20)
	}
	return data.Bytes(), nil
}

// Decode follows a byte-order mark, and reads what is not UTF-8 as Windows-1252.
func Decode(data []byte) string {
	unmarked := encoding.Nop
	if !utf8.Valid(data) {
		unmarked = charmap.Windows1252
	}
	// These decoders replace bad bytes; they never fail.
	text, _, _ := transform.Bytes(unicode.BOMOverride(unmarked.NewDecoder()), data)
	// Lines that end in CR alone would otherwise read as one long comment.
	if !bytes.ContainsRune(text, '\n') {
		return strings.ReplaceAll(string(text), "\r", "\n")
	}
	return strings.ReplaceAll(string(text), "\r\n", "\n")
}
