package flags

// A Step is one stage of a build as SPEC's options dump records it.
type Step struct {
	// Name is FPP, COMP or LINK.
	Name string
	// Command has <source>, <objects> and "options" in place of file names.
	Command   string
	Variables []Variable
}

// Role is the letter that the options dump puts before a variable.
type Role string

// The roles of make variables.
const (
	CompilerRole     Role = "C"
	PortabilityRole  Role = "P"
	OptimizationRole Role = "O"
)

// A Variable is a make variable that added something to a step.
type Variable struct {
	Role        Role
	Name, Value string
}

// A File is a flags description file.
type File struct {
	// Name is the path or URL as the user gave it.
	Name string
	Text string
}
