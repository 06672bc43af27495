package option

import "slices"

// Names lists the options that were given, each once, by their names in the table.
func (l Line) Names() []string {
	var names []string
	for _, a := range l.options {
		if !slices.Contains(names, a.option.Name) {
			names = append(names, a.option.Name)
		}
	}
	return names
}

// Without returns the line with the named options dropped.
func (l Line) Without(names ...string) Line {
	kept := slices.DeleteFunc(slices.Clone(l.options), func(a argument) bool { return slices.Contains(names, a.option.Name) })
	return newLine(kept, l.Words)
}

// Merge returns l with another line laid over it. Each option of over replaces
// that option of l, macro by macro for --define and --undef. So do its operands, if it has any.
func (l Line) Merge(over Line) Line {
	kept := slices.DeleteFunc(slices.Clone(l.options), func(a argument) bool {
		return slices.ContainsFunc(over.options, func(b argument) bool { return a.subject() == b.subject() })
	})
	words := l.Words
	if len(over.Words) > 0 {
		words = over.Words
	}
	return newLine(append(kept, over.options...), words)
}

// subject names what an argument sets: its option or its macro.
func (a argument) subject() string {
	if a.option.Name == "define" || a.option.Name == "undef" {
		return "%" + parseDefine(a.value).Name
	}
	return a.option.Name
}

// Args turns the line back into words that [Parse] reads as the same line.
// They are spelled for people to read, and options that a later one overrides are left out.
func (l Line) Args() []string {
	var args []string
	for i, a := range l.options {
		overridden := slices.ContainsFunc(l.options[i+1:], func(b argument) bool { return b.option.Name == a.option.Name })
		switch {
		case overridden && !a.option.Repeatable:
		case a.option.Type != Bool:
			args = append(args, a.word())
		case a.value == "true":
			args = append(args, "--"+a.option.Name)
		default:
			args = append(args, "--no"+a.option.Name)
		}
	}
	if slices.ContainsFunc(l.Words, func(word string) bool { return looksLikeOption(word) || falseDash(word) != 0 }) {
		args = append(args, endOfOptions)
	}
	return append(args, l.Words...)
}
