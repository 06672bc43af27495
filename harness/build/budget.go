package build

import (
	"bytes"
	"os"
)

// A budget is GNU make's jobserver: a pipe that holds a token for each job
// that may start. Every make draws on it, so they share the cores between them.
type budget struct{ read, write *os.File }

// jobserverFlags names the pipe as [budget.files] passes it. Every GNU make since 3.81 knows this spelling.
const jobserverFlags = "-j --jobserver-fds=3,4"

func newBudget(jobs int) (*budget, error) {
	read, write, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	_, err = write.Write(bytes.Repeat([]byte("+"), jobs))
	return &budget{read, write}, err
}

func (b *budget) files() []*os.File { return []*os.File{b.read, b.write} }

// spend holds the token of a make's first job, which make takes for granted.
func (b *budget) spend(work func() error) error {
	token := make([]byte, 1)
	if _, err := b.read.Read(token); err != nil {
		return err
	}
	// Only a closed pipe refuses the token, and then nobody waits for it.
	defer func() { _, _ = b.write.Write(token) }()
	return work()
}

func (b *budget) close() {
	_ = b.read.Close()
	_ = b.write.Close()
}
