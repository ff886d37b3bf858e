package markup

import (
	"crypto/sha256"
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"
)

// maxFileName leaves room, under the usual 255 bytes, for a prefix and an extension.
const maxFileName = 180

// windowsDevice matches the names that Windows reserves, with or without an extension.
var windowsDevice = regexp.MustCompile(`(?i)^(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[0-9¹²³]) *(\.|$)`)

// FileName turns any name into one path element that is valid on Linux, macOS and Windows.
// Plain names, spaces and the letters of any script are unchanged, and the rest is percent-encoded,
// so distinct names give distinct results. Letter case is kept, though some file systems ignore it.
func FileName(name string) string {
	if name == "" {
		return "%"
	}
	var b strings.Builder
	for i := 0; i < len(name); {
		r, size := utf8.DecodeRuneInString(name[i:])
		unsafe := r == utf8.RuneError || isControl(r) || strings.ContainsRune(`<>:"/\|?*%`, r) ||
			i == 0 && windowsDevice.MatchString(name) ||
			i == len(name)-1 && (r == '.' || r == ' ')
		if unsafe {
			for _, c := range []byte(name[i : i+size]) {
				fmt.Fprintf(&b, "%%%02X", c)
			}
		} else {
			b.WriteRune(r)
		}
		i += size
	}
	if b.Len() <= maxFileName {
		return b.String()
	}
	sum := sha256.Sum256([]byte(name))
	suffix := fmt.Sprintf("%%~%x", sum[:8]) // no encoded name holds "%~"
	return strings.ToValidUTF8(b.String()[:maxFileName-len(suffix)], "") + suffix
}
