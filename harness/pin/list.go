package pin

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
)

// maxEntries is far above the devices, CPUs or ranks of any node.
const maxEntries = 1 << 16

// A List has an entry for each share of a node. An entry names one device, or several.
type List [][]string

// ParseList reads entries that commas or blanks separate. 0-3 is four entries, and 0+1 is one with two devices.
func ParseList(text string) (List, error) {
	var list List
	for _, entry := range strings.FieldsFunc(text, func(r rune) bool { return r == ',' || unicode.IsSpace(r) }) {
		from, to, _ := strings.Cut(entry, "-")
		first, firstErr := strconv.ParseUint(from, 10, 32)
		last, lastErr := strconv.ParseUint(to, 10, 32)
		switch {
		case firstErr != nil || lastErr != nil:
			devices := strings.Split(entry, "+")
			for _, device := range devices {
				if !isDevice(device) {
					return nil, fmt.Errorf("%q is not a device's name or number", entry)
				}
			}
			list = append(list, devices)
		case last < first:
			return nil, fmt.Errorf("the range %s runs backwards", entry)
		default:
			for n := first; n <= last && len(list) <= maxEntries; n++ {
				list = append(list, []string{strconv.FormatUint(n, 10)})
			}
		}
		if len(list) > maxEntries {
			return nil, fmt.Errorf("more entries than the limit of %d", maxEntries)
		}
	}
	return list, nil
}

// isDevice takes 3, 0.1, mlx5_0:1 and GPU-8f2a, but not a range or what a failed expansion leaves.
func isDevice(name string) bool {
	isOdd := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_.:-/", r)
	}
	if name == "" || strings.ContainsFunc(name, isOdd) {
		return false
	}
	return unicode.IsLetter(rune(name[0])) || unicode.IsDigit(rune(name[0])) && !strings.Contains(name, "-")
}

// ParseNodes is [ParseList] for NUMA nodes, which have only numbers.
func ParseNodes(text string) (List, error) {
	list, err := ParseList(text)
	for _, entry := range list {
		for _, node := range entry {
			if _, err := strconv.ParseUint(node, 10, 16); err != nil {
				return nil, fmt.Errorf("%q is not the number of a NUMA node", node)
			}
		}
	}
	return list, err
}
