package gate

import (
	"bytes"
	"errors"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"assay/internal/engine/stage"
)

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
			have[m.name] = len(o)
			o = append(o, m)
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
