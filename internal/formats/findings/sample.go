package findings

import (
	"bytes"
	"errors"
	"slices"
	"strings"

	"assay/internal/input"
	"assay/internal/sys/fault"
)

// sample is what the start of a file shows.
type sample struct {
	name  string
	magic string // the first bytes, undecoded
	head  []byte
	first byte // the first character that is no space; 0 in an empty file

	// Of JSON: the first record, which may be the whole report.
	keys       []string
	inner      map[string][]string // by key in lower case, the keys of the object there or of the list's first object
	emptyList  bool
	unfinished bool // the record goes on past the head
	broken     *fault.Input

	root string // of XML: the root element's name
}

func (f *file) sample(size int) (*sample, error) {
	seen := &sample{name: f.name, magic: f.magic, inner: map[string][]string{}}
	if f.text == nil {
		return seen, nil
	}
	head, err := f.text.Head(size)
	if len(head) == 0 && err != nil {
		return nil, input.Place(f.name, 0, err)
	}
	seen.head = bytes.TrimSpace(head)
	if len(seen.head) > 0 {
		seen.first = seen.head[0]
	}
	if seen.first == '<' {
		for root := range input.NewXML(f.name, bytes.NewReader(head)).Children() {
			seen.root = root.Name
			break
		}
		return seen, nil
	}
	unread := bytes.NewReader(head)
	stream := input.NewStream(f.name, unread)
	if stream.More() && (stream.Kind() == '{' || stream.Kind() == '[') {
		seen.emptyList = true
		for range stream.Elements() {
			seen.emptyList = false
			seen.readKeys(stream)
			break
		}
	}
	if stream.Err() != nil {
		seen.emptyList, seen.unfinished = false, len(head) == size && unread.Len() == 0
		if !seen.unfinished && (seen.first == '{' || seen.first == '[') {
			seen.broken, _ = errors.AsType[*fault.Input](input.Place(f.name, 0, errors.Join(err, stream.Err())))
		}
		seen.readLaterLine()
	}
	return seen, nil
}

func (s *sample) isBinaryTable() bool {
	return parquetTable{}.recognizes(s) || arrowTable{}.recognizes(s)
}

func (s *sample) readKeys(stream *input.Stream) {
	const most = 200
	for key := range stream.Members() {
		if len(s.keys) == most {
			return
		}
		key = strings.ToLower(strings.TrimSpace(key))
		s.keys = append(s.keys, key)
		if kind := stream.Kind(); kind != '{' && kind != '[' {
			continue
		}
		s.inner[key] = nil
		first := true
		for range stream.Elements() {
			if first && stream.Kind() == '{' {
				for inner := range stream.Members() {
					if len(s.inner[key]) < most {
						s.inner[key] = append(s.inner[key], inner)
					}
				}
			}
			first = false
		}
	}
}

// readLaterLine lets JSON Lines be told by a later line where the first is broken, or is a line of a log.
func (s *sample) readLaterLine() {
	_, rest, found := bytes.Cut(s.head, []byte("\n{\""))
	if ext := input.Extension(s.name); !found || s.unfinished || ext != "" && !slices.Contains(dataExtensions, ext) {
		return
	}
	stream := input.NewStream(s.name, bytes.NewReader(s.head[len(s.head)-len(rest)-2:]))
	later := sample{inner: map[string][]string{}}
	if later.readKeys(stream); stream.Err() == nil {
		s.keys, s.inner = later.keys, later.inner
	}
}

// has reports whether the first record has any of the keys.
func (s *sample) has(keys ...string) bool { return input.HasKey(s.keys, keys...) }

// holds reports whether the first record has an object or a list under key.
func (s *sample) holds(key string) bool {
	_, ok := s.inner[key]
	return ok
}

// isNull reports whether a file is what Go writes for a list that was never made.
func isNull(name string, head []byte) bool {
	return string(bytes.TrimSpace(head)) == "null" && !isJSONLines(name)
}

// otherList returns the key of a list of findings that is not called "findings": a report in some other tool's format,
// whose own title must not pass for one finding.
func (s *sample) otherList() string {
	for _, key := range []string{"vulnerabilities", "issues", "results", "alerts", "items", "data"} {
		if namesFindings(s.inner[key]) {
			return key
		}
	}
	return ""
}

func (s *sample) describe() string {
	switch {
	case s.first == 0:
		return "the file is empty"
	case s.otherList() != "":
		return "the file is JSON with its list under " + input.Quote(s.otherList()) + ` and not under "findings"`
	case len(s.keys) > 0:
		return "the file is JSON with the keys " + input.Quote(strings.Join(s.keys, ", "))
	case s.root != "":
		return "the file is XML with the root " + input.Quote(s.root)
	case strings.HasPrefix(s.magic, "PK\x03\x04"):
		return "the file is a ZIP archive or a workbook"
	}
	line, _, _ := bytes.Cut(s.head, []byte{'\n'})
	return "the file starts with " + input.Quote(string(line))
}
