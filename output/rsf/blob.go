package rsf

import (
	"bytes"
	"compress/bzip2"
	"compress/zlib"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"

	"github.com/runhpc/runhpc/internal/textfile"
)

const (
	// maxDecoded is the most bytes that all the encoded values of a file may hold.
	maxDecoded = textfile.MaxSize
	// maxRemembered bounds the text whose encoding is kept.
	maxRemembered = 16 << 20
	blobWidth     = 76
)

// packer encodes each text once: benchmarks share their options, and the PDF
// and HTML reports embed the same raw file. A zlib writer is also costly to make.
var packer struct {
	sync.Mutex
	writer *zlib.Writer
	lines  map[string][]string
	size   int
}

// pack gives the lines of an encoded value. Callers must not change them.
func pack(text string) []string {
	p := &packer
	p.Lock()
	defer p.Unlock()
	if lines, ok := p.lines[text]; ok {
		return lines
	}
	if p.writer == nil {
		p.writer, _ = zlib.NewWriterLevel(nil, zlib.BestCompression) // The level is valid.
	}
	var packed bytes.Buffer
	p.writer.Reset(&packed)
	io.WriteString(p.writer, text) //nolint:errcheck // A bytes.Buffer takes everything.
	p.writer.Close()

	var lines []string
	rest := "@" + base64.StdEncoding.EncodeToString(packed.Bytes())
	for width := blobWidth + 1; rest != ""; width = blobWidth {
		width = min(width, len(rest))
		lines, rest = append(lines, rest[:width]), rest[width:]
	}
	if p.size += len(text); p.lines == nil || p.size > maxRemembered {
		p.lines, p.size = map[string][]string{}, len(text)
	}
	p.lines[text] = lines
	return lines
}

// An unpacker decodes the values of one file, within one limit.
type unpacker struct {
	used   int
	reader io.ReadCloser
}

var errTooLarge = fmt.Errorf("it decompresses to more than the limit of %d MiB", maxDecoded>>20)

func (u *unpacker) unpack(lines []string) (string, error) {
	encoded := strings.Join(lines, "")
	if encoded == "" {
		return "", nil
	}
	packed, err := base64.StdEncoding.DecodeString(encoded[1:])
	if err != nil {
		return "", err
	}
	stream, err := u.open(encoded[0], packed)
	if err != nil {
		return "", err
	}
	text, err := io.ReadAll(io.LimitReader(stream, int64(maxDecoded-u.used+1)))
	if u.used += len(text); u.used > maxDecoded {
		return "", errTooLarge
	}
	return string(text), err
}

func (u *unpacker) open(mark byte, packed []byte) (io.Reader, error) {
	// A bzip2 stream follows one marker byte and a length of four.
	const bzip2Header = 5
	switch {
	case mark == '&' && len(packed) > bzip2Header:
		return bzip2.NewReader(bytes.NewReader(packed[bzip2Header:])), nil
	case mark != '@':
		return nil, errors.New("its encoding is unknown")
	case u.reader != nil:
		return u.reader, u.reader.(zlib.Resetter).Reset(bytes.NewReader(packed), nil)
	}
	var err error
	u.reader, err = zlib.NewReader(bytes.NewReader(packed))
	return u.reader, err
}
