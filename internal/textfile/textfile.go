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

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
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

// Decode reads UTF-16 and UTF-8. A byte that is not UTF-8 is taken as
// Windows-1252, since one file may have been through several editors.
func Decode(data []byte) string {
	if order, ok := utf16Order(data); ok {
		// This decoder replaces bad bytes; it never fails.
		data, _ = unicode.UTF16(order, unicode.UseBOM).NewDecoder().Bytes(data)
	}
	text := toUTF8(bytes.TrimPrefix(data, []byte("\ufeff")))
	// Lines that end in CR alone would otherwise read as one long comment.
	if !strings.Contains(text, "\n") {
		return strings.ReplaceAll(text, "\r", "\n")
	}
	return strings.ReplaceAll(text, "\r\n", "\n")
}

// utf16Order recognises UTF-16 by its mark, or by two ASCII characters at its start.
func utf16Order(data []byte) (order unicode.Endianness, ok bool) {
	unmarked := func(low, high int) bool {
		return len(data) >= 4 && data[low] != 0 && data[low+2] != 0 && data[high] == 0 && data[high+2] == 0
	}
	if bytes.HasPrefix(data, []byte("\xff\xfe")) || unmarked(0, 1) {
		return unicode.LittleEndian, true
	}
	return unicode.BigEndian, bytes.HasPrefix(data, []byte("\xfe\xff")) || unmarked(1, 0)
}

func toUTF8(data []byte) string {
	if utf8.Valid(data) {
		return string(data)
	}
	each := func(use func(rune)) {
		for rest := data; len(rest) > 0; {
			r, size := utf8.DecodeRune(rest)
			if r == utf8.RuneError && size == 1 {
				r = charmap.Windows1252.DecodeByte(rest[0])
			}
			use(r)
			rest = rest[size:]
		}
	}
	// Measuring first keeps the memory to one copy.
	size := 0
	each(func(r rune) { size += utf8.RuneLen(r) })
	var text strings.Builder
	text.Grow(size)
	each(func(r rune) { text.WriteRune(r) })
	return text.String()
}
