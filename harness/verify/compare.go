package verify

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"math"
	"unicode"
	"unicode/utf8"

	"github.com/runhpc/runhpc/benchspec"
)

// maxShown bounds the differences that an Outcome holds, and so its memory.
const maxShown = 10_000

// Options shape what [Compare] reports, never its verdict.
type Options struct {
	// MaxShown is how many differences to describe, or -1 for all up to 10,000.
	MaxShown int
	// CalcTol reports the tolerances that the files need, even if they match.
	CalcTol bool
}

// Compare compares two files as SPEC's specdiff does, in constant memory.
// The error is for a bad tolerance or a failed read, not for a difference.
func Compare(expected, actual io.Reader, tol benchspec.Tolerance, opt Options) (Outcome, error) {
	if sum := tol.Abs + tol.Rel; math.IsNaN(sum) || math.IsInf(sum, 0) || min(tol.Abs, tol.Rel) < 0 ||
		min(tol.Skip, tol.SkipAbs, tol.SkipRel, tol.SkipOffByOne) < 0 {
		return Outcome{}, fmt.Errorf("a tolerance must be a finite number, 0 or more: got %s", describeTolerance(tol))
	}
	if opt.MaxShown < 0 || opt.MaxShown > maxShown {
		opt.MaxShown = maxShown
	}
	c := comparer{
		e: newStream(expected, !tol.Binary), a: newStream(actual, !tol.Binary),
		tol: tol, numeric: tol.FloatCompare || tol.Abs > 0 || tol.Rel > 0 || tol.OffByOne,
		outcome: Outcome{tol: tol, opt: opt},
	}
	defer c.e.release()
	defer c.a.release()
	if tol.Binary {
		c.compareBytes()
	} else {
		c.compareText()
	}
	c.noteEnding()
	return c.outcome, cmp.Or(c.e.err, c.a.err)
}

// A comparer walks the expected and the actual file in step, line for line.
type comparer struct {
	e, a *stream
	// tol's skip counts go down as they are spent.
	tol     benchspec.Tolerance
	numeric bool
	// afterUnlikeNumbers is set just after two numbers that were printed differently.
	afterUnlikeNumbers bool
	outcome            Outcome
}

func (c *comparer) compareBytes() {
	for e, a := c.e.window(), c.a.window(); len(e) > 0 && len(a) > 0; e, a = c.e.window(), c.a.window() {
		n := commonPrefix(e, a)
		c.advance(n, n)
		if n < min(len(e), len(a)) {
			if c.counts(true) {
				c.outcome.Differences = append(c.outcome.Differences, Difference{
					Byte: c.e.offset() + 1, Expected: fmt.Sprintf("0x%02x", e[n]), Actual: fmt.Sprintf("0x%02x", a[n]),
				})
			}
			c.advance(1, 1)
		}
	}
}

func (c *comparer) compareText() {
	c.e.numbered = true
	for _, s := range []*stream{c.e, c.a} {
		if mark := []byte("\xef\xbb\xbf"); bytes.HasPrefix(s.window(), mark) {
			s.pos += len(mark)
		}
	}
	// Up to here the files are known to be alike, so searching again would be wasted.
	var searched int64
	for e, a := c.e.window(), c.a.window(); len(e) > 0 && len(a) > 0; e, a = c.e.window(), c.a.window() {
		if !c.afterUnlikeNumbers && c.e.offset() >= searched {
			n := commonPrefix(e, a)
			searched = c.e.offset() + int64(n)
			for n > 0 && !separates(e[n-1]) {
				n--
			}
			if c.advance(n, n); n > 0 && (len(c.e.window()) == 0 || len(c.a.window()) == 0) {
				return
			}
		}
		c.step()
	}
}

// separates reports whether a byte can't be part of a number, a word or a longer character or line end.
func separates(b byte) bool {
	return b < utf8.RuneSelf && !isDigit(b) && !isLetter(b) && b != '.' && b != '-' && b != '+' && b != '\r'
}

func (c *comparer) advance(e, a int) { c.e.pos, c.a.pos = c.e.pos+e, c.a.pos+a }

// step compares the next blanks, and the number, line end or character after them.
func (c *comparer) step() {
	mayPad := c.afterUnlikeNumbers
	c.afterUnlikeNumbers = false
	e, a := c.e.window(), c.a.window()
	for len(e) > 0 && len(a) > 0 && e[0] == a[0] && isBlank(e[0]) {
		c.advance(1, 1)
		e, a = c.e.window(), c.a.window()
	}
	if len(e) == 0 || len(a) == 0 {
		return
	}
	blanksMatch := true
	if isBlank(e[0]) || isBlank(a[0]) {
		blanksMatch = c.skipUnlikeBlanks(mayPad)
		e, a = c.e.window(), c.a.window()
	}
	if eEnd, aEnd := lineEnd(e), lineEnd(a); eEnd > 0 && aEnd > 0 && blanksMatch {
		c.advance(eEnd, aEnd)
		return
	}
	var x, y number
	if c.numeric && x.scan(e, c.e.previous()) && y.scan(a, c.a.previous()) {
		// A number that is printed wider takes its room from the blanks before it.
		if c.afterUnlikeNumbers = !bytes.Equal(e[:x.length], a[:y.length]); c.afterUnlikeNumbers {
			c.compareNumbers(&x, &y, e[:x.length], a[:y.length])
		}
		if c.afterUnlikeNumbers || blanksMatch {
			c.advance(x.length, y.length)
			return
		}
	}
	// The CR of a line end is no match for a CR within a line.
	if !blanksMatch || lineEnd(e) != lineEnd(a) || !c.sameCharacter(e, a) {
		c.textDiffers()
	}
}

// skipUnlikeBlanks passes over runs of blanks that differ, and reports whether they may.
func (c *comparer) skipUnlikeBlanks(mayPad bool) bool {
	bothBlank := (isBlank(c.e.previous()) || isBlank(c.e.window()[0])) && (isBlank(c.a.previous()) || isBlank(c.a.window()[0]))
	atStart := c.e.previous() == '\n' || c.a.previous() == '\n'
	c.e.skipBlanks()
	c.a.skipBlanks()
	return (c.tol.CollapseWhite || mayPad) && (bothBlank || atStart || lineEnd(c.e.window()) > 0)
}

func (c *comparer) sameCharacter(e, a []byte) bool {
	x, xSize := utf8.DecodeRune(e)
	y, ySize := utf8.DecodeRune(a)
	same := bytes.Equal(e[:xSize], a[:ySize]) ||
		c.tol.IgnoreCase && x != utf8.RuneError && unicode.ToLower(x) == unicode.ToLower(y)
	if same {
		c.advance(xSize, ySize)
	}
	return same
}

// textDiffers counts one difference for the rest of the line, which can no longer be paired up.
func (c *comparer) textDiffers() {
	c.outcome.beyondTolerance = true
	// Excusing the line must not excuse a NaN further along it.
	if c.counts(c.tol.Skip == 0 || !c.a.mayHoldNaN()) {
		c.record(Difference{})
	}
	c.e.skipLine()
	c.a.skipLine()
}

func (c *comparer) compareNumbers(e, a *number, eText, aText []byte) {
	g, bridgeable := measure(e, a, eText, aText)
	if g.abs > c.outcome.widest.abs {
		c.outcome.widest.abs = g.abs
	}
	if g.rel > c.outcome.widest.rel {
		c.outcome.widest.rel = g.rel
	}
	if !bridgeable {
		c.outcome.beyondTolerance = true
	} else if within(g.abs, c.tol.Abs) || within(g.rel, c.tol.Rel) || g.offByOne && c.tol.OffByOne || c.skippedByKind() {
		return
	}
	if c.counts(bridgeable) {
		c.record(Difference{Expected: string(eText), Actual: string(aText), gap: g})
	}
}

// skippedByKind spends the allowance of a test that is turned on.
func (c *comparer) skippedByKind() bool {
	return c.tol.Abs > 0 && c.spend(&c.tol.SkipAbs) || c.tol.Rel > 0 && c.spend(&c.tol.SkipRel) ||
		c.tol.OffByOne && c.spend(&c.tol.SkipOffByOne)
}

func (c *comparer) spend(allowance *int) bool {
	if *allowance == 0 {
		return false
	}
	*allowance--
	c.outcome.Skipped++
	return true
}

// counts adds a difference unless skiptol covers it, and reports whether it is to be described.
func (c *comparer) counts(skippable bool) bool {
	if skippable && c.spend(&c.tol.Skip) {
		return false
	}
	c.outcome.Count++
	return len(c.outcome.Differences) < max(c.outcome.opt.MaxShown, 1)
}

func (c *comparer) record(d Difference) {
	d.Line = c.e.line()
	d.ExpectedLine, _ = c.e.excerpt()
	d.ActualLine, d.column = c.a.excerpt()
	c.outcome.Differences = append(c.outcome.Differences, d)
}

func (c *comparer) noteEnding() {
	var rest *stream
	switch {
	case len(c.e.window()) > 0 && c.a.offset() == 0:
		c.outcome.Ending, rest = Empty, c.e
	case len(c.e.window()) > 0:
		c.outcome.Ending, rest = Short, c.e
	case len(c.a.window()) > 0:
		c.outcome.Ending, rest = Long, c.a
	default:
		return
	}
	c.outcome.shared = c.e.offset()
	if !c.tol.Binary {
		c.outcome.shared = c.e.line() - 1
		c.outcome.next, _ = rest.excerpt()
	}
}
