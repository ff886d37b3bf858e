// Package lazy puts work off until it is first needed, which keeps the program's start short.
package lazy

import (
	"regexp"
	"sync"
)

// Regexp returns a function that compiles the expression once.
func Regexp(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}
