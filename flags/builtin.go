package flags

import (
	_ "embed"
	"path"
	"slices"
	"strings"
	"sync"
	"unicode"
)

// byPlace is portability in a portability variable, and optimization anywhere else.
const byPlace Class = "either"

// An entry is a built-in description. See builtin.txt for its spellings.
type entry struct {
	class       Class
	spellings   []string
	description string
}

//go:embed builtin.txt
var builtinText string

// SPEC's own files describe these whatever the user gives. Mandatory entries
// come before the user's descriptions, and suite entries after.
var (
	mandatoryEntries = sync.OnceValue(func() []entry {
		return parseEntries("mandatory: -lm -DSPEC -DNDEBUG -DSPEC_OPENMP -DSPEC_OPENACC -DSPEC_OPENMP_TARGET\n" +
			"Needed by the harness or the benchmark.")
	})
	suiteEntries = sync.OnceValue(func() []entry {
		return parseEntries("either: -DSPEC_*\nSelects a variant that the benchmark's own source provides.")
	})
	compilerEntries = sync.OnceValue(func() []entry { return parseEntries(builtinText) })
)

func parseEntries(text string) []entry {
	var entries []entry
	for block := range strings.SplitSeq(strings.TrimSpace(text), "\n\n") {
		if strings.HasPrefix(block, "#") {
			continue
		}
		class, rest, _ := strings.Cut(block, ": ")
		spellings, description, _ := strings.Cut(rest, "\n")
		entries = append(entries, entry{Class(class), strings.Fields(spellings), description})
	}
	return entries
}

func (e *entry) name() string { return strings.Trim(e.spellings[0], "-*=@#,") }

// findEntry gives the entry for the flag that starts the text, and the flag's length.
func findEntry(entries []entry, text string, inCompilerVariable bool) (*entry, int) {
	length := wordLength(text)
	word := text[:length]
	forms := []string{word}
	if len(word) > 5 && (word[:5] == "-fno-" || word[:5] == "-mno-") {
		forms = append(forms, word[:2]+word[5:])
	}
	if inCompilerVariable && !strings.HasPrefix(word, "-") {
		forms = append(forms, programName(word), strings.TrimRight(programName(word), "0123456789"))
	}
	for i := range entries {
		if entries[i].class == Compiler && !inCompilerVariable {
			continue
		}
		for _, spelling := range entries[i].spellings {
			if option, takesWord := strings.CutSuffix(spelling, "@"); takesWord && option == word {
				argument := strings.TrimLeftFunc(text[length:], unicode.IsSpace)
				return &entries[i], len(text) - len(argument) + wordLength(argument)
			}
			for _, form := range forms {
				if spelledAs(spelling, form) {
					return &entries[i], length
				}
			}
		}
	}
	return nil, 0
}

func spelledAs(spelling, word string) bool {
	stem := spelling[:len(spelling)-1]
	switch spelling[len(spelling)-1] {
	case '*':
		return len(word) > len(stem) && strings.HasPrefix(word, stem)
	case '#':
		return strings.HasPrefix(word, stem) && strings.Trim(word[len(stem):], "0123456789") == ""
	case '=':
		return word == stem || strings.HasPrefix(word, spelling)
	}
	if lead, tail, ok := strings.Cut(spelling, "*"); ok {
		return strings.HasPrefix(word, lead) && !strings.HasPrefix(word, "-") && strings.HasSuffix(word, tail)
	}
	return word == spelling
}

// programName reduces /opt/bin/x86_64-linux-gnu-gcc-13 to gcc, and mpicc.openmpi to mpicc.
func programName(word string) string {
	parts := strings.FieldsFunc(path.Base(strings.Trim(word, `"'`)), func(r rune) bool { return r == '-' || r == '.' })
	for _, part := range slices.Backward(parts) {
		switch strings.TrimRight(part, "0123456789") {
		case "", "openmpi", "mpich", "mvapich", "mp", "new", "devel":
		default:
			return part
		}
	}
	return word
}

// wordLength measures the first word of a text. Quotes and backslashes keep spaces inside it.
func wordLength(text string) int {
	var quote rune
	escaped := false
	for i, r := range text {
		switch {
		case escaped:
			escaped = false
		case r == '\\':
			escaped = true
		case quote != 0:
			if r == quote {
				quote = 0
			}
		case (r == '"' || r == '\'') && strings.ContainsRune(text[i+1:], r):
			quote = r
		case unicode.IsSpace(r):
			return i
		}
	}
	return len(text)
}
