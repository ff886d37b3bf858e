package input

import (
	"net/url"
	"path"
	"strings"
	"unicode"

	"assay/internal/sys/lazy"
)

// Files and URLs are written in many ways. This file takes the wrapping off; the rules judge says which are the same.

var (
	markdownLink = lazy.Regexp(`^\[([^\]]*)\]\(([^()\s]+)\)$`)
	requestLine  = lazy.Regexp(`^[\[(]?(?:(?i:GET|POST|PUT|PATCH|DELETE|HEAD|OPTIONS|TRACE|CONNECT|ANY|ALL)(?:\s*[/|,]\s*[A-Z]{3,7})*)[\]):]?\s+`)
	// After the file: ":12", ":12:5", ":12-15", ":12, 14", "#L12-L15", " (line 12)", ", lines 12-15", "(12,5)".
	lineSuffix = lazy.Regexp(`(?i)^[\x60'"*]*(.+?)[\x60'"*]*(?:` +
		`:\s*(?:L|lines?\s*)?(\d+(?:[-–]L?\d+)?(?:,\s*\d+(?:[-–]\d+)?)*)(?:[:.]\d+(?:-\d+(?:[:.]\d+)?)?)?(?::\D.*|:|\s+\D.*)?` +
		`|#(?:L|lines?[-=])?(\d+)(?:C\d+)?(?:[-:]L?\d+(?:C\d+)?)?` +
		`|[,\s]\s*[-(\[@]?\s*(?:(?:at|on|around)\s+)?(?:lines?:?\s*|L)(\d+(?:\s*[-–]\s*L?\d+)?(?:,\s*\d+)*)(?:\W.*)?` +
		`|\s?\((\d+)(?:[,-]\s*\d+)*\):?)$`)
	// "db.py::find", "db.py in find()".
	functionSuffix = lazy.Regexp(`^(\S+\.\w+)(?:::?|#| in | \(| - )[A-Za-z_][\w.: ]*(?:\(\))?\)?$`)
	citedRange     = lazy.Regexp(`(?i)(?::\s*|[#\s(]L|lines?:?\s*)\d+(?:C\d+)?\s*[-–]\s*L?(\d+)(?:C\d+)?[)\x60]*$`)
	linePrefix     = lazy.Regexp(`(?i)^lines?\s+(\d+)(?:\s*[-–]\s*\d+)?\s+(?:of|in)\s+(\S+)$`)
)

// FileAndLines reads a file as compilers, code hosts and people cite it: "db.py:12:5", "db.py#L12", "`db.py` (line 12)",
// "file:///src/db.py". The file is "" where the text names none.
func FileAndLines(text string) (file string, lines []int64) {
	file = unwrap(text)
	if parts := linePrefix().FindStringSubmatch(file); parts != nil {
		file, lines = unwrap(parts[2]), String(parts[1]).LineList()
	} else if strings.ContainsAny(file, ":#( ,") {
		if parts := lineSuffix().FindStringSubmatch(file); parts != nil {
			file, lines = unwrap(parts[1]), String(strings.Join(parts[2:], "")).LineList()
		} else if parts := functionSuffix().FindStringSubmatch(file); parts != nil && !strings.HasSuffix(file, path.Ext(parts[1])) {
			file = parts[1]
		}
	}
	if isFileURI(file) {
		file = FileOfURI(file)
	} else if IsWebURL(file) {
		file, _, _ = strings.Cut(file, "?") // as in a code host's ?plain=1
	}
	if namesNothing(file) || strings.Trim(file, `./\*`) == "" || strings.EqualFold(file, "line") || strings.EqualFold(file, "lines") {
		return "", nil
	}
	return file, lines
}

// LastLine returns the end of the range that is cited after a file, as in "db.py:12-40", or 0.
func LastLine(text string) int64 {
	if parts := citedRange().FindStringSubmatch(unwrap(text)); parts != nil {
		last, _, _ := String(parts[1]).Lines()
		return last
	}
	return 0
}

const fileScheme = "file:"

func isFileURI(text string) bool {
	return len(text) > len(fileScheme) && strings.EqualFold(text[:len(fileScheme)], fileScheme)
}

// FileOfURI returns the path that a file: URI or a relative reference stands for.
func FileOfURI(uri string) string {
	isURI := isFileURI(uri)
	if isURI {
		uri = strings.TrimPrefix(strings.TrimPrefix(uri[len(fileScheme):], "//localhost"), "//")
	}
	if unescaped, err := url.PathUnescape(uri); err == nil {
		uri = strings.ToValidUTF8(unescaped, "\ufffd")
	}
	if isURI && len(uri) > 2 && uri[0] == '/' && uri[2] == ':' {
		uri = uri[1:] // a Windows drive
	}
	return strings.TrimPrefix(uri, "./")
}

// URL returns the address in a field that is meant for one, or "" if it holds a stand-in or prose.
func URL(text string) string {
	if parts := markdownLink().FindStringSubmatch(text); parts != nil && !lineSuffix().MatchString(parts[1]) {
		text = parts[2]
	}
	text = unwrap(text)
	first, _, spaced := strings.Cut(WithoutMethod(text), " ")
	if namesNothing(text) || strings.Trim(first, ".#*") == "" || first[0] == '?' || spaced && !strings.ContainsAny(first, "/?") {
		return ""
	}
	return text
}

// WithoutMethod turns "POST /login" into "/login".
func WithoutMethod(address string) string {
	if strings.Contains(address, " ") {
		return unwrap(requestLine().ReplaceAllLiteralString(address, ""))
	}
	return address
}

// IsWebURL reports whether text starts with a scheme that a web server answers to.
func IsWebURL(text string) bool {
	scheme, _, found := strings.Cut(text, "://")
	return found && isOneOf(scheme, []string{"http", "https", "ws", "wss"})
}

// LooksLikeFile tells a file from a word or a phrase, where nothing else says that the text is one.
func LooksLikeFile(text string) bool {
	ext := path.Ext(text)
	isOdd := func(c rune) bool { return !unicode.IsLetter(c) && !unicode.IsDigit(c) && c != '_' && c != '-' }
	hasExt := strings.ContainsFunc(ext, unicode.IsLetter) && !strings.ContainsFunc(ext[1:], isOdd)
	first, _, spaced := strings.Cut(text, " ")
	if spaced {
		return hasExt && strings.ContainsAny(first, `/\`) && !strings.Contains(text, "\n")
	}
	return hasExt || strings.HasSuffix(text, "file") && text != strings.ToLower(text) // Dockerfile, Makefile
}

// pasted undoes what a place picks up when it is copied from a page.
var pasted = strings.NewReplacer(noBreakSpace, " ", "\u202f", " ", "\u200b", "", "\u00ad", "", "\u2011", "-")

// unwrap takes off the quotes and the Markdown round a place.
func unwrap(text string) string {
	if !needsNoEscape(text) {
		text = pasted.Replace(text)
	}
	text = strings.TrimSpace(text)
	for len(text) > 2 {
		first, last := text[0], text[len(text)-1]
		inQuotes := first == last && strings.IndexByte("`'\"*", first) >= 0
		inAngles := first == '<' && last == '>' && strings.Count(text, "<") == 1
		if inQuotes || inAngles {
			text = strings.TrimSpace(text[1 : len(text)-1])
		} else if first != '[' {
			break
		} else if parts := markdownLink().FindStringSubmatch(text); parts != nil {
			text = strings.TrimSpace(parts[1])
		} else {
			break
		}
	}
	return text
}

func namesNothing(text string) bool {
	const longest = len("(multiple endpoints)")
	if len(text) > longest || len(text) > len("(n/a)") && strings.Contains(text, "/") && !strings.Contains(text, " ") {
		return false
	}
	word := keyword(strings.Trim(text, "()[]<>"))
	switch first, _, _ := strings.Cut(word, " "); first {
	case "multiple", "various", "several", "all", "global", "not", "no", "unspecified", "undefined", "unknown", "n/a":
		return true
	}
	return isUnknown(word)
}

// LineList reads one line, a range, or several as in [12, 14] and "12, 14". Of a range it gives the first line.
func (v Value) LineList() (lines []int64) {
	for _, element := range v.Cell().List() {
		parts := []Value{element}
		word := element.Word()
		hasThousands := len(word) == len("1,234") && word[1] == ',' // while "120,125" is most likely two lines
		if element.Kind() == '"' && strings.ContainsAny(word, ",;:") && !hasThousands {
			parts = nil
			for part := range strings.FieldsFuncSeq(word, func(c rune) bool { return c == ',' || c == ';' }) {
				part, _, _ = strings.Cut(part, ":")
				parts = append(parts, String(part))
			}
		}
		for _, part := range parts {
			if line, _, _ := part.Lines(); line > 0 {
				lines = append(lines, line)
			}
		}
	}
	return lines
}
