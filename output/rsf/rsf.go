// Package rsf reads and writes the raw file, from which every report can be
// made again. It reads SPEC's raw files too, also from inside PDF and HTML
// reports. Writing back what was read changes only the keys whose meaning
// changed, keeps unknown ones, and never mends a checksum that did not match.
package rsf

import (
	"errors"
	"fmt"
	"strings"

	"github.com/runhpc/runhpc/harness/result"
	"github.com/runhpc/runhpc/internal/textfile"
)

// formatVersion changes only when an older runhpc would misread a file. New keys don't change it.
const formatVersion = 1

// ErrNoRawFile is the error for a file that neither is nor embeds a raw file.
var ErrNoRawFile = errors.New("not a raw file (.rsf), nor a PDF or HTML report that embeds one")

// Load reads a raw file, or the one embedded in a PDF or HTML report.
func Load(path string) (*result.Result, error) {
	data, err := textfile.ReadBytes(path)
	if err != nil {
		return nil, err
	}
	return Read(path, data)
}

// LoadAny is [Load], and also takes a text report: see [ReadText].
func LoadAny(path string) (*result.Result, error) {
	data, err := textfile.ReadBytes(path)
	if err != nil {
		return nil, err
	}
	r, err := Read(path, data)
	if errors.Is(err, ErrNoRawFile) && strings.Contains(clean(data), tableHeading) {
		return ReadText(path, data)
	}
	return r, err
}

// Read is [Load] for a file's content. The name is for messages.
func Read(name string, data []byte) (*result.Result, error) {
	text := clean(data)
	if isReport(text) {
		raw, err := extract(text)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		text = clean(raw)
	}
	doc, err := parse(name, text)
	if err != nil {
		return nil, err
	}
	r, err := decode(doc)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return r, nil
}
