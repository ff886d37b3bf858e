package program

import (
	"os"
	"slices"
	"strings"

	"assay/internal/sys/lazy"
)

const (
	hidden     = "[redacted]"
	secretName = `(?:key|token|secret|password)`

	// Anything shorter is a stand-in such as "none".
	shortestSecret = 7
)

var (
	secretVariable = lazy.Regexp(`(?i)` + secretName + `$`)
	// What follows --api-key, TOKEN= or Bearer, unless it is a variable's name.
	secretArgument = lazy.Regexp(`(?i)((?:^|\s)-[\w-]*` + secretName + ` +["']?|` + secretName + `=["']?|bearer |x-api-key: *)[^\s"'$&][^\s"'&]{6,}`)
	login          = lazy.Regexp(`://[^\s/@]+@`)
)

// HideSecrets makes a command line, or what a program says as it fails, fit to publish. It knows
// a secret by the name of its argument, or of the environment variable that holds it.
func HideSecrets(text string) string {
	text = login().ReplaceAllString(Redactor().Replace(text), "://"+hidden+"@")
	return secretArgument().ReplaceAllString(text, "${1}"+hidden)
}

// Redactor hides the secrets that a program is given, in its environment or its arguments, and no other text.
func Redactor(args ...string) *strings.Replacer {
	var secrets []string
	for _, variable := range os.Environ() {
		if name, value, _ := strings.Cut(variable, "="); len(value) >= shortestSecret && secretVariable().MatchString(name) {
			secrets = append(secrets, value)
		}
	}
	for _, match := range secretArgument().FindAllStringSubmatch(strings.Join(args, " "), -1) {
		secrets = append(secrets, strings.TrimPrefix(match[0], match[1]))
	}
	// The longest first, since one may start with another.
	slices.SortFunc(secrets, func(a, b string) int { return len(b) - len(a) })
	var pairs []string
	for _, secret := range secrets {
		pairs = append(pairs, secret, hidden)
	}
	return strings.NewReplacer(pairs...)
}
