package diag

import "fmt"

// Counted gives "1 node" or "2 nodes", for a message.
func Counted[N int | int64](n N, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
