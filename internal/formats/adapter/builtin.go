package adapter

import (
	"bytes"
	"embed"
	"io/fs"
	"path"
	"strings"
	"sync"

	"assay/internal/input"
)

// Kind is what an adapter's records are. It is the name of a folder in builtin.
type Kind string

// The kinds.
const (
	Findings Kind = "findings"
	Truth    Kind = "truth"
	Costs    Kind = "costs"
	Logs     Kind = "logs"
	RedTeam  Kind = "redteam"
)

//go:embed builtin
var builtinFiles embed.FS

// Builtins returns the built-in adapters, by kind and name. None is compiled before it is used.
//
// A file's first line is a comment that says what it reads. A comment "# Recognized by: CONDITION", which may go on
// in indented comment lines, holds jq that is true of the file's outline (see [Recognize]); an error counts as false.
// Whoever changes a file raises the Version of the stages that use it.
func Builtins() []*Adapter { return builtins() }

var builtins = sync.OnceValue(func() (all []*Adapter) {
	names, _ := fs.Glob(builtinFiles, "builtin/*/*.jq")
	for _, name := range names {
		content, _ := builtinFiles.ReadFile(name)
		adapter := &Adapter{Name: strings.TrimSuffix(path.Base(name), ".jq"), Text: string(content), Kind: Kind(path.Base(path.Dir(name)))}
		adapter.Summary, _, _ = strings.Cut(strings.TrimPrefix(adapter.Text, "# "), "\n")
		adapter.code = compileOnce(adapter.Name, adapter.Text)
		if _, rest, found := strings.Cut(adapter.Text, "\n# Recognized by:"); found {
			condition, _, _ := strings.Cut(strings.ReplaceAll(rest, "\n#  ", " "), "\n")
			adapter.recognizer = compileOnce(adapter.Name, condition)
		}
		all = append(all, adapter)
	}
	return all
})

// Builtin returns the built-in adapter of this kind and name, or nil.
func Builtin(kind Kind, name string) *Adapter {
	for _, adapter := range Builtins() {
		if adapter.Kind == kind && input.SameKey(adapter.Name, name) {
			return adapter
		}
	}
	return nil
}

// Recognize returns the first built-in adapter of the kind that knows a JSON file by its head, or nil. Adapters judge
// the file's outline: its first document as far as the head goes, with the first few elements of each list.
func Recognize(kind Kind, head []byte) *Adapter {
	outline := outlineOf(head)
	if outline == nil {
		return nil
	}
	for _, adapter := range Builtins() {
		if adapter.Kind != kind || adapter.recognizer == nil {
			continue
		}
		if code, err := adapter.recognizer(); err == nil { // a test compiles them all
			if answer, _ := code.Run(outline).Next(); answer == true {
				return adapter
			}
		}
	}
	return nil
}

func outlineOf(head []byte) any {
	const elements = 3
	stream := input.NewStream("", bytes.NewReader(head))
	if !stream.More() || stream.Kind() != '{' && stream.Kind() != '[' {
		return nil
	}
	return decodeJSON(stream, elements)
}
