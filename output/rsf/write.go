package rsf

import (
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/runhpc/runhpc/harness/result"
)

// Write writes the raw file of r.
func Write(w io.Writer, r *result.Result) error {
	text, err := format(r)
	if err != nil {
		return err
	}
	_, err = io.WriteString(w, text)
	return err
}

func format(r *result.Result) (string, error) {
	switch {
	case r.Origin.Printed != nil:
		return "", errors.New("a text report holds too little to make a raw file from")
	case r.Origin.Raw != "":
		return rewrite(r)
	}
	protected := protectedEntries(r)
	var body strings.Builder
	body.Grow(len(protected) * typicalLine)
	for _, e := range protected {
		e.render(&body, hpcPrefix, quoteProtected)
	}
	doc := document{prefix: hpcPrefix, head: formatHead(hpcPrefix, r.Description), body: body.String()}
	return doc.seal(r.Edited), nil
}

const typicalLine = 80

func formatHead(prefix string, d result.Description) string {
	var head strings.Builder
	for _, e := range editableEntries(d) {
		e.render(&head, prefix, quoteEditable)
	}
	return head.String() + fence + "\n"
}

// seal joins the parts with a checksum, which does not match if the result was edited.
func (doc document) seal(edited bool) string {
	hash := checksum(doc.prefix, doc.body)
	switch {
	case !edited:
	case doc.hash != "" && doc.hash != hash:
		hash = doc.hash
	default:
		hash = strings.Repeat("0", len(hash))
	}
	return doc.head + doc.prefix + "rawhash: " + hash + "\n" + doc.body
}

// rewrite applies to the original text the difference between what it meant and what r means.
func rewrite(r *result.Result) (string, error) {
	doc, err := parse("the original raw file", r.Origin.Raw)
	if err != nil {
		return "", err
	}
	original, err := decode(doc)
	if err != nil {
		return "", err
	}
	before, after := protectedEntries(original), protectedEntries(r)
	sameHead := slices.EqualFunc(editableEntries(original.Description), editableEntries(r.Description), sameEntry)
	if sameHead && original.Edited == r.Edited && slices.EqualFunc(before, after, sameEntry) {
		return doc.text, nil
	}
	if !sameHead {
		doc.head = formatHead(doc.prefix, r.Description)
	}
	doc.body = merge(doc, before, after)
	return doc.seal(original.Edited || r.Edited), nil
}

func sameEntry(a, b entry) bool { return a.key == b.key && slices.Equal(a.values, b.values) }

func byKey(list entries) map[string]entry {
	index := make(map[string]entry, len(list))
	for _, e := range list {
		index[e.key] = e
	}
	return index
}

// merge keeps the lines of unchanged and unknown keys, replaces changed keys
// in place, and appends new ones.
func merge(doc *document, before, after entries) string {
	old, now := byKey(before), byKey(after)
	removed := func(key string) bool { return old[key].values != nil && now[key].values == nil }
	var body strings.Builder
	written := map[string]bool{}
	write := func(e entry) {
		if !written[e.key] {
			written[e.key] = true
			e.render(&body, doc.prefix, quoteProtected)
		}
	}
	for line := range strings.Lines(doc.body) {
		key, _, _, isKey := splitLine(doc.prefix, line)
		// The unknown keys of an iteration go with it.
		iteration := key[:strings.LastIndexByte(key, '.')+1]
		switch {
		case strings.HasPrefix(key, resultsPrefix) && removed(iteration+"benchmark"):
		case !isKey || sameEntry(old[key], now[key]):
			body.WriteString(line)
		case !removed(key):
			write(now[key])
		}
	}
	for _, e := range after {
		if !sameEntry(old[e.key], e) {
			write(e)
		}
	}
	return body.String()
}
