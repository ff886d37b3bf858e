package rules

import (
	"net/url"
	"path"
	"strings"

	"golang.org/x/text/unicode/norm"

	"assay/internal/sys/lazy"
)

func (s spelling) full() string {
	if s.root == "" {
		return s.file
	}
	return s.root + "/" + s.file
}

// cleanPath is a path in one spelling.
type cleanPath struct {
	name     string // with slashes, and none in front
	absolute bool
	caseless bool // it is from Windows or macOS
}

// caselessRoot starts a path on macOS, or on a Windows drive as WSL, Cygwin and Git Bash show it.
var caselessRoot = lazy.Regexp(`^/(?:Users|Volumes|cygdrive|(?:mnt/)?[A-Za-z]:?)/`)

func parsePath(written string) cleanPath {
	hasDrive := len(written) > 2 && written[1] == ':' && (written[2] == '/' || written[2] == '\\')
	p := cleanPath{caseless: hasDrive || strings.Contains(written, `\`)}
	written = norm.NFC.String(strings.ReplaceAll(written, `\`, "/"))
	p.caseless = p.caseless || strings.HasPrefix(written, "/") && caselessRoot().MatchString(written)
	if hasDrive {
		written = strings.ToLower(written[:1]) + written[1:]
	} else if project, rest, found := strings.Cut(written, ":"); found && !strings.Contains(project, "/") {
		written = project + "/" + rest // as in SonarQube's shop:app/db.py
	}
	p.name, p.absolute = path.Clean("/" + written)[1:], hasDrive || strings.HasPrefix(written, "/")
	return p
}

func unescape(text string) string {
	if decoded, err := url.PathUnescape(text); err == nil {
		return decoded
	}
	return text
}
