// Package adapter runs jq programs that turn a tool's own file into records with assay's field names.
//
//  1. [Load] finds the adapter that a user named, [New] rebuilds it inside a stage from its Name and Text
//     (the Text belongs in the stage's key), and [Recognize] picks a built-in one by a file's content.
//  2. [Adapter.Records] gives the program each document of the file: the JSON or YAML as a whole, a line of
//     JSON Lines, or a row of CSV. It yields what the program emits as [input.Record]s, like [input.Records].
//  3. A record with one of the keys of a [NoticeKind] speaks of the scan itself, and becomes a [Notice].
//
// A program sees no environment, file or clock. A user's own runs in a child process, which is ended if it
// takes too much CPU time or memory. A built-in one is a file builtin/KIND/NAME.jq; see [Builtins].
package adapter

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/itchyny/gojq"

	"assay/internal/input"
	"assay/internal/sys/fault"
)

// Adapter is a jq program. It is safe for concurrent use.
type Adapter struct {
	Name string // the name of a built-in adapter, or of the user's file
	Text string

	// Of a built-in adapter.
	Kind    Kind
	Summary string

	code       func() (*gojq.Code, error)
	recognizer func() (*gojq.Code, error) // nil if it is used by name only
}

const maxProgram = 1 << 20

// Load returns the adapter that a flag or a setting names: a file, relative to dir, or else a built-in one of the kind.
func Load(kind Kind, fileOrName, dir string) (*Adapter, error) {
	path := fileOrName
	if !filepath.IsAbs(path) {
		path = filepath.Join(dir, path)
	}
	info, err := os.Stat(path)
	// A tool's binary or its folder of reports often has the tool's name.
	if builtin := Builtin(kind, fileOrName); builtin != nil && (err != nil || info.IsDir() || filepath.Ext(path) == "") {
		return builtin, nil
	}
	if err != nil && strings.Contains(fileOrName, "{") {
		return nil, fault.At(path, 0, "no such file: save a jq program as tool.jq, and name that")
	}
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fault.At(path, 0, "no such file, and no built-in adapter for %s has this name (assay adapters lists them)", kind)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, fault.Path(path, err)
	}
	defer file.Close()
	text, err := input.ReadAll(path, file, maxProgram)
	if err != nil {
		return nil, err
	}
	adapter, err := New(filepath.Base(path), string(text))
	if mistake, ok := errors.AsType[*fault.Input](err); ok {
		mistake.File = path
	}
	return adapter, err
}

// New returns the adapter with this text, or the mistake in it.
func New(name, text string) (*Adapter, error) {
	if i := slices.IndexFunc(Builtins(), func(a *Adapter) bool { return a.Text == text }); i >= 0 {
		return Builtins()[i], nil
	}
	adapter := &Adapter{Name: name, Text: text, code: compileOnce(name, text)}
	if _, err := adapter.code(); err != nil {
		return nil, err
	}
	return adapter, nil
}

// refusedFunctions replaces those that would show a program more than its document. gojq itself leaves the environment empty.
const refusedFunctions = `
def now: error("an adapter has no clock");
def localtime: error("an adapter has no time zone: use gmtime");
def strflocaltime(f): error("an adapter has no time zone: use strftime");
def input: error("an adapter is given one document at a time, as . and not by input");
def inputs: input;
def input_filename: error("an adapter sees no file");
.`

func compileOnce(name, text string) func() (*gojq.Code, error) {
	return sync.OnceValues(func() (*gojq.Code, error) {
		query, err := gojq.Parse(text)
		if syntax, ok := errors.AsType[*gojq.ParseError](err); ok {
			line := 1 + strings.Count(strings.TrimRight(text[:min(syntax.Offset, len(text))], "\n"), "\n")
			return nil, fault.At(name, line, "the adapter is not valid jq: %v", err)
		}
		refusals, refusalsErr := gojq.Parse(refusedFunctions)
		if err = errors.Join(err, refusalsErr); err != nil {
			return nil, fault.Path(name, err)
		}
		if len(query.Imports) > 0 {
			return nil, fault.At(name, 0, "an adapter sees no file, so it cannot import or include one")
		}
		query.FuncDefs = append(refusals.FuncDefs, query.FuncDefs...)
		code, err := gojq.Compile(query)
		if err != nil {
			return nil, fault.At(name, 0, "the adapter is not valid jq: %v", err)
		}
		return code, nil
	})
}
