package gate

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"regexp"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"assay/internal/engine/stage"
	"assay/internal/input"
	"assay/internal/render/markup"
	"assay/internal/sys/fault"
	"assay/internal/sys/userfile"
)

// Update writes the results in an output folder as the baseline, and reports whether the file changed. It replaces
// a damaged baseline, but not one of a later version or for another command, nor a file that never was one.
func Update(dir, file string, warn func(format string, args ...any)) (changed bool, err error) {
	now, err := read(dir)
	if err != nil {
		return false, err
	}
	if info, err := os.Stat(file); err == nil && !info.Mode().IsRegular() {
		return false, fault.At(file, 0, "is not a file, so it cannot be the baseline")
	}
	before, err := os.ReadFile(file)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return false, fault.Path(file, err)
	}
	members, mayReplace := salvage(before)
	old, damage := load(file)
	switch {
	case !mayReplace:
		return false, fault.At(file, 0, "is not a baseline, so it is left as it is; give --baseline a file of its own")
	case errors.Is(damage, errLaterVersion) || members.laterVersion():
		return false, fault.At(file, 0, "%v, so it is left as it is", errLaterVersion)
	case damage == nil:
		if err := old.covers(now); err != nil {
			return false, err
		}
		if old.Evaluate != nil && now.Batch != nil {
			return false, fault.At(file, 0, "is one experiment's baseline, and %s is a batch; give the batch a file of its own", dir)
		}
		if gone := onlyIn(old.Batch, now.Batch); gone != nil {
			warn("%s: not in these results, and no longer in the baseline: %s", file, markup.List(gone))
		}
	case len(members) > 0:
		warn("replacing a damaged baseline (%v)", damage)
		_ = json.Unmarshal(members.get("subset"), &old.Subset) // if that much can be read
	}
	if now.Detect != nil && now.Detect.selection != "" || now.Exam != nil && now.Exam.selection != "" {
		warn("the exam ran only the scenarios that were picked, so the baseline holds no others")
	}
	for _, warning := range now.Warnings {
		warn("%s", warning)
	}
	base := Baseline{Version: version, Subset: old.Subset, Results: now}
	// The subset is the user's choice, and outlives an update from a run of all targets.
	if now.Versus != nil && len(base.Subset) == 0 {
		base.Subset = sortedKeys(now.Versus.targets)
	}
	understood := objectOf(old)
	if damage != nil {
		understood = nil
	}
	for key := range topKeys {
		understood = append(understood, member{name: key})
	}
	var text bytes.Buffer
	if err := stage.EncodeJSON(&text, objectOf(base).keeping(members, understood).value()); err != nil {
		return false, err
	}
	if bytes.Equal(before, text.Bytes()) {
		return false, nil
	}
	if commentLine.Match(before) {
		warn("%s: its comments are not kept; a key of your own, such as \"note\", would be", file)
	}
	return true, userfile.Write(file, text.Bytes())
}

// topKeys gives the kind of value under each key of a baseline, ZIRAN's too.
var topKeys = map[string]jsontext.Kind{
	"version": '0', "subset": '[', "versus": '{', "evaluate": '{', "evaluate_batch": '{', "exam_detect": '{', "exam_run": '{',
	"total_caught": '0', "per_target_caught": '{',
}

var (
	conflictMarker = regexp.MustCompile(`(?m)^(<{7}|={7}|>{7}|\|{7}).*$`)
	commentLine    = regexp.MustCompile(`(?m)^\s*(#|//)`)
)

// salvage reads as much as it can of a file that may be a baseline, and reports whether it is or was one:
// it has a version and a section, or ZIRAN's counts, or nothing that a baseline would not have.
func salvage(data []byte) (members object, isBaseline bool) {
	var text jsontext.Value
	if input.DecodeJSON("", bytes.NewReader(data), &text) != nil {
		decoded, err := io.ReadAll(input.Open(bytes.NewReader(data)))
		if err != nil {
			return nil, false
		}
		text = bytes.TrimSpace(conflictMarker.ReplaceAll(decoded, nil))
	}
	members, err := parseObject(text)
	var versioned, section, foreign bool
	for _, m := range members {
		switch kind, known := topKeys[m.name]; {
		case !known || m.kind != kind && (m.kind != 0 || m.value != nil):
			foreign = true
		case m.name == "version" || m.name == "total_caught":
			versioned, section = true, section || m.name == "total_caught"
		case kind == '{':
			section = true
		}
	}
	cutShort := errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF)
	return members, versioned && section || !foreign && (err == nil || cutShort && len(members) == 0 && len(text) <= len("{\r\n  \"version\"") || versioned && cutShort || section)
}

// object is a JSON object that keeps its order, and values as they were written.
type object []member

type member struct {
	name  string
	kind  jsontext.Kind
	value jsontext.Value // nil where the text breaks off
}

// parseObject returns the members up to the first error.
func parseObject(text []byte) (o object, _ error) {
	errNoObject := errors.New("not one object")
	decoder := jsontext.NewDecoder(bytes.NewReader(text), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	if len(text) > 0 && text[0] != '{' {
		return nil, errNoObject
	}
	if _, err := decoder.ReadToken(); err != nil {
		return nil, err
	}
	for {
		name, err := decoder.ReadToken()
		switch {
		case err != nil:
			return o, err
		case name.Kind() == '}' && decoder.InputOffset() < int64(len(bytes.TrimSpace(text))):
			return o, errNoObject
		case name.Kind() == '}':
			return o, nil
		}
		m := member{name: name.String(), kind: decoder.PeekKind()}
		value, err := decoder.ReadValue()
		if err != nil {
			return append(o, m), err
		}
		m.value = value.Clone()
		o = append(o, m)
	}
}

func objectOf(b Baseline) object {
	var text bytes.Buffer
	_ = stage.EncodeJSON(&text, b) // strings and finite numbers always encode
	o, _ := parseObject(text.Bytes())
	return o
}

func (o object) get(name string) jsontext.Value {
	if i := slices.IndexFunc(o, func(m member) bool { return m.name == name }); i >= 0 {
		return o[i].value
	}
	return nil
}

func (o object) laterVersion() bool {
	var n int
	return json.Unmarshal(o.get("version"), &n) == nil && n > version
}

func (o object) byName() map[string]int {
	places := map[string]int{}
	for i, m := range slices.Backward(o) {
		places[m.name] = i
	}
	return places
}

// keeping adds to o, at any depth, what old has beyond the part of it that assay understood.
func (o object) keeping(old, understood object) object {
	have, known := o.byName(), understood.byName()
	for _, m := range old {
		i, there := have[m.name]
		k, isKnown := known[m.name]
		switch {
		case m.value == nil:
		case !there && !isKnown:
			have[m.name], o = len(o), append(o, m)
		case there && isKnown && o[i].kind == '{' && understood[k].kind == '{':
			inner, _ := parseObject(o[i].value)
			oldInner, _ := parseObject(m.value)
			understoodInner, _ := parseObject(understood[k].value)
			o[i].value = inner.keeping(oldInner, understoodInner).value()
		}
	}
	return o
}

func (o object) value() jsontext.Value {
	var members [][]byte
	for _, m := range o {
		name, _ := jsontext.AppendQuote(nil, m.name) // it replaces what is not UTF-8
		members = append(members, slices.Concat(name, []byte(":"), m.value))
	}
	return slices.Concat([]byte("{"), bytes.Join(members, []byte(",")), []byte("}"))
}
