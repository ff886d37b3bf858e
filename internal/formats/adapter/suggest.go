package adapter

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"assay/internal/sys/lazy"
)

// Suggest tells how to read a file of findings in an unknown format: where its records are, their keys, and an
// adapter to start from. It returns "" if the head shows no records.
func Suggest(name string, head []byte) string {
	keysOf := listsIn(name, head)
	list, keys := likeliestList(keysOf)
	if list == "" {
		return ""
	}
	const mostKeys, mostLists = 30, 5
	seen := strings.Join(keys[:min(len(keys), mostKeys)], " ")
	if len(keys) > mostKeys {
		seen += " ..."
	}
	where, program := "Its records", "{"+guessFields(keys)+"}"
	if list != "." {
		where, program = "Its records, at "+list+",", list+" | "+program
	}
	// A report may have a list for each severity, of which the line would read but one.
	var alike []string
	for _, other := range slices.Sorted(maps.Keys(keysOf)) {
		if other != list && strings.HasPrefix(other, ".") && guessFields(keysOf[other]) == guessFields(keys) && len(alike) < mostLists {
			alike = append(alike, other)
		}
	}
	if alike != nil {
		seen += ", and there are more like them at " + strings.Join(alike, " ")
	}
	return fmt.Sprintf("%s have %s. An adapter can read them: check a line such as `%s`, save it as tool.jq, and add --adapter tool.jq (see assay adapters --help)", where, seen, program)
}

// ListIn returns, as jq, the path to the records that a file's head shows and the paths inside them. Of several lists it
// takes the one that looks most like findings. The path is "." if the documents are the records, and "" if there are none.
func ListIn(name string, head []byte) (list string, keys []string) {
	return likeliestList(listsIn(name, head))
}

// listsIn returns the paths inside each list, by the path to that.
func listsIn(name string, head []byte) map[string][]string {
	outline, isRecord := outlineOf(head), false
	if isTable(name) || isYAML(name) {
		for doc := range documents(name, bytes.NewReader(head)) {
			outline, isRecord = doc.value, doc.line > 0
			break
		}
	}
	keysOf := map[string][]string{}
	gather(outline, "", "", keysOf)
	if !isRecord && !isLines(name, head) {
		delete(keysOf, "")
	}
	return keysOf
}

func likeliestList(keysOf map[string][]string) (list string, keys []string) {
	best := -1
	for _, path := range slices.Sorted(maps.Keys(keysOf)) {
		guessed := strings.Count(guessFields(keysOf[path]), ": ")
		if fit := 100*guessed + min(len(keysOf[path]), 99); fit > best { // the number of keys only breaks a tie
			best, list, keys = fit, cmp.Or(path, "."), keysOf[path]
		}
	}
	if strings.HasPrefix(list, "[") {
		list = "." + list
	}
	return list, keys
}

// gather notes each path that leads to a plain value, or to a list of such, under the innermost list that holds it.
func gather(value any, list, path string, keysOf map[string][]string) {
	const mostKeys, sampled = 100, 3
	switch value := value.(type) {
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			gather(value[key], list, path+step(key), keysOf)
		}
		return
	case []any:
		if len(value) == 0 {
			return
		}
		if _, ofObjects := value[0].(map[string]any); ofObjects {
			for _, element := range value[:min(len(value), sampled)] {
				gather(element, list+path+"[]", "", keysOf)
			}
			return
		}
	}
	if path != "" && len(keysOf[list]) < mostKeys && !slices.Contains(keysOf[list], path) {
		keysOf[list] = append(keysOf[list], path)
	}
}

var plainKey = lazy.Regexp(`^[A-Za-z_]\w{0,59}$`)

func step(key string) string {
	if plainKey().MatchString(key) {
		return "." + key
	}
	return "." + strconv.Quote(shorten(key))
}

// hints are words that a field's key tends to end in, the likeliest first. They only shape a suggestion.
var hints = []struct{ field, words string }{
	{"title", "title headline"},
	{"cwe", "cwe cwes cweid cweids weakness"},
	{"file", "file filename filepath path"},
	{"line", "line startline linenumber lineno row"},
	{"url", "endpoint url uri"},
	{"severity", "severity risk level priority"},
	{"description", "description message details detail desc why what text explanation summary reason"},
	{"title", "name kind type rule ruleid check category summary message id"},
}

func guessFields(keys []string) string {
	guessed := map[string]string{}
	for _, hint := range hints {
		if i := likeliest(keys, strings.Fields(hint.words)); i >= 0 && guessed[hint.field] == "" {
			guessed[hint.field] = keys[i]
			keys = slices.Delete(slices.Clone(keys), i, i+1)
		}
	}
	spare := cmp.Or(keys...) // the first key that is left
	fields := []string{"title: " + cmp.Or(guessed["title"], guessed["description"], spare, ".title")}
	for _, field := range []string{"description", "severity", "cwe", "file", "line", "url"} {
		if guessed[field] != "" && (field != "url" || guessed["file"] == "") {
			fields = append(fields, field+": "+guessed[field])
		}
	}
	return strings.Join(fields, ", ")
}

// likeliest returns the index of a key that ends in one of the words, or -1. A key of the record itself comes before a nested one.
func likeliest(keys, words []string) int {
	filler := strings.NewReplacer("_", "", "-", "", " ", "", `"`, "", ".", "")
	for _, nested := range []bool{false, true} {
		for _, word := range words {
			if i := slices.IndexFunc(keys, func(key string) bool {
				letters := strings.ToLower(filler.Replace(key))
				return nested == (strings.Count(key, ".") > 1) && strings.HasSuffix(letters, word) && !lookalike().MatchString(letters)
			}); i >= 0 {
				return i
			}
		}
	}
	return -1
}

// lookalike is a key that ends in a hint's word and means something else.
var lookalike = lazy.Regexp(`(end|last|base|dead|pipe)line$|profile$|valid$`)
