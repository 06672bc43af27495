package textfile

import (
	"regexp"
	"strings"
	"sync"
)

var urlPassword = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(://[^\s/:@]*|(?i:proxy)["']?[ \t=]+["']?[\w.%-]+):[^\s/]+@`)
})

// Redact replaces the password of each URL or proxy address in text.
func Redact(text string) string {
	if !strings.Contains(text, "@") {
		return text
	}
	return urlPassword().ReplaceAllString(text, "$1:xxxxx@")
}
