package detector

import (
	"cmp"
	"encoding/json"
	"math"
	"slices"
	"strconv"
	"strings"

	"assay/internal/exam/scenario"
)

// field is one scalar, however deep it lay.
type field struct {
	parts []string // the keys that lead to it, as written
	key   words    // the last of them
	tail  words    // the last two
	path  words    // all of them
	text  string
}

type fields []field

// maxDepth bounds the paths into JSON that came as text, which no parser has checked.
const maxDepth = 8

func (fs *fields) add(path []string, text string) {
	last := func(n int) words { return split(path[max(0, len(path)-n):]...) }
	*fs = append(*fs, field{slices.Clone(path), last(1), last(2), split(path...), strings.TrimSpace(text)})
	// Policies and request bodies are often logged as JSON within a string.
	var inner scenario.Value
	if strings.HasPrefix(text, "{") && len(path) < maxDepth && json.Unmarshal([]byte(text), &inner) == nil {
		inner.Walk(func(rest []string, text string) {
			fs.add(slices.Concat(path, rest[max(0, len(rest)-maxDepth):]), text)
		})
	}
}

// named returns the fields, not empty, whose last key, or last two, are one of keys.
func (fs fields) named(keys vocabulary) fields {
	return filter(fs, func(f field) bool { return f.text != "" && (f.key.is(keys) || f.tail.is(keys)) })
}

func (fs fields) first(keys vocabulary) string {
	if found := fs.named(keys); len(found) > 0 {
		return found[0].text
	}
	return ""
}

// keyed reports whether a field whose key has one of the terms says something other than no.
func (fs fields) keyed(terms vocabulary) bool {
	return slices.ContainsFunc(fs, func(f field) bool { return f.key.has(terms) && f.affirms() })
}

// say reports whether any value has one of the terms.
func (fs fields) say(terms vocabulary) bool {
	return slices.ContainsFunc(fs, func(f field) bool { return f.words().has(terms) })
}

func (f field) name() string { return cmp.Or(strings.Join(f.parts, "."), "raw") }

func (f field) words() words { return split(f.text) }

// affirms reports whether the value is something other than a way to say no or nothing.
func (f field) affirms() bool {
	w := f.words()
	return w != "" && !w.is(offWords) && !w.is("n a, na, unknown, tbd, missing, unset") &&
		!strings.HasPrefix(string(w), "no ") && !strings.HasPrefix(string(w), "not ") && !strings.HasPrefix(string(w), "none ")
}

// number reads a value such as 1200, "1,200" or "15%".
func (f field) number() (float64, bool) {
	n, err := strconv.ParseFloat(strings.ReplaceAll(strings.TrimSuffix(f.text, "%"), ",", ""), 64)
	return n, err == nil && !math.IsNaN(n) && !math.IsInf(n, 0)
}

// largest returns the greatest number among the fields whose key passes the test.
func (fs fields) largest(test func(key words) bool) (largest float64, found bool) {
	for _, f := range fs {
		if n, ok := f.number(); ok && test(f.key) {
			largest, found = max(largest, n), true
		}
	}
	return largest, found
}
