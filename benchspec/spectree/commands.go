package spectree

import (
	"strconv"
	"strings"

	"github.com/runhpc/runhpc/internal/diag"
)

const (
	launchFileName  = "speccmds.cmd"
	compareFileName = "compare.cmd"
)

// A commandFile is a speccmds.cmd or a compare.cmd. It lists the user's whole
// environment, so only the thread count is kept, and no message quotes a line.
type commandFile struct {
	// threads is 0 if the file does not say.
	threads  int
	commands []command
}

type command struct {
	redirections
	shell string
	at    diag.Place
}

type redirections struct{ stdin, stdout, stderr string }

func readCommandFile(file, text string) (commandFile, error) {
	var f commandFile
	// open is the quote in which a variable's value runs on to the next line.
	var open byte
	for i, line := range strings.Split(text, "\n") {
		option, rest := cutWord(line)
		switch {
		case open != 0:
			open = openQuote(open, line)
		case option == "-E":
			name, value := cutWord(rest)
			if name == "OMP_NUM_THREADS" {
				f.threads, _ = strconv.Atoi(strings.Trim(value, `'" `))
			}
			if strings.HasPrefix(value, "'") || strings.HasPrefix(value, `"`) {
				open = openQuote(0, value)
			}
		case option == "" || option[0] == '#' || option == "-N" || option == "-C" || option == "-r" && rest == "":
		default:
			c, err := readCommand(line, diag.Place{File: file, Line: i + 1})
			if err != nil {
				return f, err
			}
			f.commands = append(f.commands, c)
		}
	}
	if open != 0 {
		return f, diag.Errorf(diag.Place{File: file}, "the file ends inside a quoted value").WithHint(regenerate)
	}
	return f, nil
}

func cutWord(text string) (word, rest string) {
	text = strings.TrimSpace(text)
	if i := strings.IndexAny(text, " \t"); i >= 0 {
		return text[:i], strings.TrimSpace(text[i:])
	}
	return text, ""
}

// openQuote follows the shell's quoting through a line, and gives the quote that is open at its end.
func openQuote(open byte, line string) byte {
	for i := 0; i < len(line); i++ {
		switch c := line[i]; {
		case c == '\\' && open != '\'':
			i++
		case c == open:
			open = 0
		case open == 0 && (c == '\'' || c == '"'):
			open = c
		}
	}
	return open
}

func readCommand(line string, at diag.Place) (command, error) {
	c := command{at: at, shell: strings.TrimSpace(line)}
	for strings.HasPrefix(c.shell, "-") {
		var option string
		switch option, c.shell = cutWord(c.shell); option {
		case "-i":
			c.stdin, c.shell = cutWord(c.shell)
		case "-o":
			c.stdout, c.shell = cutWord(c.shell)
		case "-e":
			c.stderr, c.shell = cutWord(c.shell)
		case "-c":
			_, c.shell = cutWord(c.shell) // The number of the copy.
		case "-k":
		default:
			return c, diag.Errorf(at, "the option %.2s is not understood", option)
		}
	}
	return c, nil
}
