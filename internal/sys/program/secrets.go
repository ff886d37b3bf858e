package program

import (
	"os"
	"regexp"
	"strings"
)

const (
	hidden     = "[redacted]"
	secretName = `(?:key|token|secret|password)`

	// Anything shorter is a stand-in such as "none".
	shortestSecret = 7
)

var (
	secretVariable = regexp.MustCompile(`(?i)` + secretName + `$`)
	// What follows --api-key, TOKEN= or Bearer, unless it is a variable's name.
	secretArgument = regexp.MustCompile(`(?i)((?:^|\s)-[\w-]*` + secretName + ` +["']?|` + secretName + `=["']?|bearer |x-api-key: *)[^\s"'$&][^\s"'&]{6,}`)
	login          = regexp.MustCompile(`://[^\s/@]+@`)
)

// HideSecrets makes a command line, or what a program says as it fails, fit to publish. It knows
// a secret by the name of its argument, or of the environment variable that holds it.
func HideSecrets(text string) string {
	for _, variable := range os.Environ() {
		if name, value, _ := strings.Cut(variable, "="); len(value) >= shortestSecret && strings.Contains(text, value) && secretVariable.MatchString(name) {
			text = strings.ReplaceAll(text, value, hidden)
		}
	}
	return secretArgument.ReplaceAllString(login.ReplaceAllString(text, "://"+hidden+"@"), "${1}"+hidden)
}
