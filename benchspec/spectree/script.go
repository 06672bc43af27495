package spectree

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/runhpc/runhpc/internal/shell"
)

// Two runs with different counts show which arguments follow them. Each has its own label, and so its own folders.
const scriptStart = `(
cd %s && . ./shrc || exit
config=$(mktemp -d)/import.cfg
cat > "$config" <<'EOF'
label = import_%%{name}
submit = mpirun -np $ranks $command
%%ifdef %%{benchmark}
%%{benchmark}:
srcalt = %%{name}
%%endif
EOF
generate() { bin/runhpc --config "$config" --fake --loose --ignore_errors --tune base "$@"; }
generate --define name=a --size test,ref --pmodel MPI --ranks 64 --threads 1 all
generate --define name=b --size test,ref --pmodel OMP --ranks 96 --threads 3 all
`

// Script gives the shell commands, ready to paste, with which SPEC's own tool
// generates all the folders that [Import] reads in the tree at top. They compile and run nothing.
func Script(top string) string {
	if absolute, err := filepath.Abs(top); err == nil {
		top = absolute
	}
	var script strings.Builder
	fmt.Fprintf(&script, scriptStart, shell.Quote(top))
	benchmarks, _ := benchmarksOf(top) // Without any there are no alternates to add.
	for _, b := range benchmarks {
		for _, name := range patchSets(b.sourceDir()) {
			fmt.Fprintf(&script, "generate --define name=%s --define benchmark=%s --action buildsetup %[2]s\n", shell.Quote(name), b.Name)
		}
	}
	return script.String() + ")\n"
}

// sourceDir may be another benchmark's, but only a build folder can tell.
func (b *benchmark) sourceDir() string {
	for _, dir := range b.builds {
		if found, err := b.readBuild(dir); err == nil {
			return found.sourceDir
		}
	}
	return filepath.Join(b.dir, "src")
}
