package rsf

import (
	"errors"
	"fmt"
	"strings"

	"github.com/runhpc/runhpc/harness/result"
)

// These open the embedded raw file, each at the start of a line. SPEC's label
// says GZIP for a zlib stream.
const (
	htmlBegin = "<!-- BEGIN "
	pdfBegin  = "% BEGIN "
)

// EmbedHTML gives the comment that closes an HTML report and holds its raw file.
func EmbedHTML(r *result.Result) (string, error) {
	text, err := format(r)
	if err != nil {
		return "", err
	}
	return fmt.Sprintf("\n%sGZIP %s.rsf\n%s\nEND -->\n", htmlBegin, r.BaseName(), strings.Join(pack(text), "\n")), nil
}

// EmbedPDF gives the XML element that holds the raw file of a PDF report. It
// goes into the metadata stream, which must not be compressed.
func EmbedPDF(r *result.Result) (string, error) {
	text, err := format(r)
	if err != nil {
		return "", err
	}
	name := r.BaseName() + ".rsf"
	return fmt.Sprintf("<rawfile name=%q>\n<content>\n<![CDATA[\n%sGZIP %s\n%% %s\n%% END\n\n]]>\n</content>\n</rawfile>\n",
		name, pdfBegin, name, strings.Join(pack(text), "\n% ")), nil
}

func isPDF(text string) bool { return strings.HasPrefix(text, "%PDF") }

func isReport(text string) bool {
	return isPDF(text) || strings.HasPrefix(strings.TrimSpace(text), "<")
}

// extract gives the raw file embedded in a PDF or HTML report, SPEC's or ours.
func extract(text string) ([]byte, error) {
	begin, margin := htmlBegin, ""
	if isPDF(text) {
		begin, margin = pdfBegin, "% "
	}
	// The raw file comes after anything that a user wrote.
	at := max(strings.LastIndex(text, "\n"+begin+"GZIP "), strings.LastIndex(text, "\n"+begin+"BZIP2 "))
	if at < 0 {
		return nil, ErrNoRawFile
	}
	_, rest, _ := strings.Cut(text[at+1:], "\n")
	var encoded strings.Builder
	for line := range strings.Lines(rest) {
		line = strings.TrimSpace(strings.TrimPrefix(line, margin))
		if line == "END" || strings.HasPrefix(line, "END -->") {
			raw, err := new(unpacker).unpack([]string{encoded.String()})
			if err != nil {
				return nil, fmt.Errorf("the embedded raw file can't be read: %w", err)
			}
			return []byte(raw), nil
		}
		encoded.WriteString(line)
	}
	return nil, errors.New("the embedded raw file is cut short")
}
