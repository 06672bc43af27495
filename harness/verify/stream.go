package verify

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"math/bits"
	"strings"
	"sync"
	"unicode"
)

const (
	bufferSize = 128 << 10
	// lookahead is how many bytes a stream keeps ready, and so the length of the longest number.
	lookahead = 1 << 10
	// excerptSide is how much of a line is shown on either side of a difference.
	excerptSide = 100
)

var buffers = sync.Pool{New: func() any { return new([bufferSize]byte) }}

// A stream is a window on a file, so that neither its size nor its lines' length matters.
type stream struct {
	source   io.Reader
	buffer   *[bufferSize]byte
	pos, end int
	// text supplies the last newline where it is missing.
	text bool
	done bool
	err  error
	// dropped counts the bytes before the buffer.
	dropped int64
	// newlines counts those before buffer[counted], in a stream that is numbered.
	numbered bool
	newlines int64
	counted  int
}

func newStream(source io.Reader, text bool) *stream {
	return &stream{source: source, text: text, buffer: buffers.Get().(*[bufferSize]byte)}
}

func (s *stream) release() { buffers.Put(s.buffer) }

// window gives the unread bytes at hand: at least lookahead of them, until the file ends.
func (s *stream) window() []byte {
	if s.end-s.pos < lookahead && !s.done {
		s.fill()
	}
	return s.buffer[s.pos:s.end]
}

func (s *stream) fill() {
	if drop := s.pos - excerptSide - 1; drop > 0 {
		s.line()
		copy(s.buffer[:], s.buffer[drop:s.end])
		s.pos, s.end, s.counted, s.dropped = s.pos-drop, s.end-drop, s.counted-drop, s.dropped+int64(drop)
	}
	var err error
	for err == nil && s.end-s.pos < 2*lookahead {
		var n int
		n, err = s.source.Read(s.buffer[s.end : bufferSize-1])
		s.end += n
	}
	if s.done = err != nil; !s.done {
		return
	}
	if !errors.Is(err, io.EOF) {
		s.err = err
	}
	if s.text && s.end > 0 && s.buffer[s.end-1] != '\n' {
		s.buffer[s.end] = '\n'
		s.end++
	}
}

// line gives the number of the current line.
func (s *stream) line() int64 {
	if s.numbered {
		s.newlines += int64(bytes.Count(s.buffer[s.counted:s.pos], []byte{'\n'}))
	}
	s.counted = s.pos
	return s.newlines + 1
}

func (s *stream) offset() int64 { return s.dropped + int64(s.pos) }

// previous gives the byte before the window; a file starts as if after a newline.
func (s *stream) previous() byte {
	if s.pos == 0 {
		return '\n'
	}
	return s.buffer[s.pos-1]
}

func (s *stream) skipBlanks() {
	for w := s.window(); len(w) > 0 && isBlank(w[0]); w = s.window() {
		s.pos++
	}
}

func (s *stream) skipLine() {
	for w := s.window(); len(w) > 0; w = s.window() {
		if i := bytes.IndexByte(w, '\n'); i >= 0 {
			s.pos += i + 1
			return
		}
		s.pos = s.end
	}
}

// mayHoldNaN reports whether the rest of the line has a NaN, or is too long to tell.
func (s *stream) mayHoldNaN() bool {
	w := s.window()
	rest, _, whole := bytes.Cut(w[:min(len(w), lookahead)], []byte{'\n'})
	for word := range bytes.FieldsFuncSeq(rest, func(r rune) bool { return !unicode.IsLetter(r) }) {
		if bytes.EqualFold(word, []byte("nan")) {
			return true
		}
	}
	return !whole
}

// excerpt gives the current line, shortened if it is long, and the current column within that text.
func (s *stream) excerpt() (text string, column int) {
	w := s.window()
	after, _, whole := bytes.Cut(w[:min(len(w), excerptSide)], []byte{'\n'})
	before := s.buffer[max(s.pos-excerptSide, 0):s.pos]
	lead, tail := "", ""
	if i := bytes.LastIndexByte(before, '\n'); i >= 0 {
		before = before[i+1:]
	} else if s.pos > excerptSide {
		lead = "..."
	}
	if !whole && len(after) > 0 {
		tail = "..."
	}
	lead += printable(string(before))
	return lead + printable(strings.TrimSuffix(string(after), "\r")) + tail, len([]rune(lead))
}

// printable keeps a program's output from steering a terminal or breaking a line.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\t':
			return ' '
		case r < ' ' || 0x7f <= r && r < 0xa0:
			return '?'
		}
		return r
	}, text)
}

// commonPrefix counts the bytes with which a and b both start.
func commonPrefix(a, b []byte) int {
	const block = 2048
	n, limit := 0, min(len(a), len(b))
	for n+8 <= limit {
		if x := binary.LittleEndian.Uint64(a[n:]) ^ binary.LittleEndian.Uint64(b[n:]); x != 0 {
			return n + bits.TrailingZeros64(x)/8
		}
		// After a promising start, go by blocks until one differs.
		if n += 8; n == 256 {
			for n+block <= limit && bytes.Equal(a[n:n+block], b[n:n+block]) {
				n += block
			}
		}
	}
	for n < limit && a[n] == b[n] {
		n++
	}
	return n
}

func isBlank(b byte) bool  { return b == ' ' || b == '\t' }
func isDigit(b byte) bool  { return b-'0' <= 9 }
func isLetter(b byte) bool { return (b|0x20)-'a' < 26 }

// lineEnd gives the length of the line end that starts w, or 0.
func lineEnd(w []byte) int {
	switch {
	case len(w) > 0 && w[0] == '\n':
		return 1
	case len(w) > 1 && w[0] == '\r' && w[1] == '\n':
		return 2
	}
	return 0
}
