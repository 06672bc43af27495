package benchspec

import "fmt"

// The TOML parser recurses on nesting, and keeps the whole path of every key, so all of these bound its work.
const (
	// maxManifestSize leaves room for some 20,000 sources.
	maxManifestSize = 512 << 10
	// maxNesting bounds both brackets and the dots of a key.
	maxNesting   = 8
	maxKeys      = 5000
	maxKeyLength = 512
	// maxProblems is as many as are reported for one manifest.
	maxProblems = 50
)

// pastLimit says which limit text passes, if any, and where.
func pastLimit(text string) (offset int, excess string) {
	var depth, dots, keys, start int
	var inHeading bool
	previous := "\n"
	for t := range tokens(text) {
		endsKey := t.text == "=" || t.text == "]" && inHeading
		if endsKey && t.offset-start > maxKeyLength {
			return start, fmt.Sprintf("a key is longer than the limit of %d characters", maxKeyLength)
		}
		if endsKey {
			keys, inHeading = keys+1, false
		}
		if previous == "\n" || previous == "," || previous == "{" || previous == "=" {
			start, dots = t.offset, 0
		}
		switch t.text {
		case "[", "{":
			inHeading = inHeading || depth == 0 && previous == "\n"
			depth++
		case "]", "}":
			depth--
		case ".":
			dots++
		}
		switch previous = t.text; {
		case depth > maxNesting || dots > maxNesting:
			return t.offset, fmt.Sprintf("nested deeper than the limit of %d", maxNesting)
		case keys > maxKeys:
			return t.offset, fmt.Sprintf("the manifest has more keys than the limit of %d", maxKeys)
		}
	}
	return 0, ""
}
