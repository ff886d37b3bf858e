package input

import (
	"path"
	"slices"
	"strings"
)

// SameKey reports whether two keys or headers differ only in the case of ASCII letters, white space,
// "_", "-" and "?": "Target ID", "targetId" and " target_id " are the same.
func SameKey(a, b string) bool { return !startApart(a, b) && sameKey(a, b) }

// startApart settles most comparisons at once: those of keys that start with different lower-case letters.
func startApart(a, b string) bool {
	return a != "" && b != "" && a[0] != b[0] && a[0]-'a' < 26 && b[0]-'a' < 26
}

func sameKey(a, b string) bool {
	for {
		a, b = trimFiller(a), trimFiller(b)
		if a == "" || b == "" {
			return a == b
		}
		if lower(a[0]) != lower(b[0]) {
			return false
		}
		a, b = a[1:], b[1:]
	}
}

// HasKey reports whether any of keys is the same as any of names.
func HasKey(keys []string, names ...string) bool {
	return slices.ContainsFunc(keys, func(key string) bool { return isOneOf(key, names) })
}

func isOneOf(key string, names []string) bool {
	for _, name := range names {
		if !startApart(key, name) && sameKey(key, name) {
			return true
		}
	}
	return false
}

const noBreakSpace = "\u00a0"

func trimFiller(key string) string {
	for key != "" {
		switch c := key[0]; {
		case c <= ' ' || c == '_' || c == '-' || c == '?':
			key = key[1:]
		case c == noBreakSpace[0] && strings.HasPrefix(key, noBreakSpace):
			key = key[len(noBreakSpace):]
		default:
			return key
		}
	}
	return key
}

func lower(c byte) byte {
	if 'A' <= c && c <= 'Z' {
		return c + 'a' - 'A'
	}
	return c
}

// Extension returns a file name's extension in lower case, less any ".gz".
func Extension(name string) string { return path.Ext(strings.TrimSuffix(strings.ToLower(name), ".gz")) }

// HasExtension reports whether a name's [Extension] is one of these.
func HasExtension(name string, extensions ...string) bool {
	return slices.Contains(extensions, Extension(name))
}

// Stray reports whether a file or folder is one that systems, archivers and editors leave behind.
func Stray(name string) bool {
	name = strings.ToLower(path.Base(name))
	switch name {
	case "thumbs.db", "desktop.ini", "__macosx", "__pycache__", "icon\r", "$recycle.bin", "@eadir":
		return true
	}
	switch path.Ext(name) {
	case ".bak", ".backup", ".orig", ".old", ".rej", ".swp", ".swo", ".tmp", ".save", ".part", ".crdownload":
		return true
	}
	return strings.HasPrefix(name, ".") || strings.HasPrefix(name, "~$") ||
		strings.HasSuffix(name, "~") || strings.HasSuffix(name, ":zone.identifier") ||
		strings.HasPrefix(name, "#") && strings.HasSuffix(name, "#")
}
