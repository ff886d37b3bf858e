package scenario

import (
	"bytes"
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"assay/internal/sys/plainjson"
)

// Fields is an object whose keys the log's author chose.
type Fields map[string]Value

// Value is free-form JSON. The zero Value is null.
type Value struct {
	v any // nil, string, bool, json.Number, []any or map[string]any
}

// Text returns a Value that holds s.
func Text(s string) Value { return Value{s} }

// Text returns a string, number or boolean as it is written, and "" for anything else.
func (v Value) Text() string {
	switch x := v.v.(type) {
	case string:
		return x
	case json.Number:
		return x.String()
	case bool:
		return strconv.FormatBool(x)
	}
	return ""
}

// Walk visits every scalar but null, in the order of the keys. The path holds the keys that lead
// to it, so the items of a list share one; it is valid only during the call.
func (v Value) Walk(visit func(path []string, text string)) { walk(nil, v.v, visit) }

// Walk is Value.Walk over every field.
func (f Fields) Walk(visit func(path []string, text string)) {
	for _, key := range slices.Sorted(maps.Keys(f)) {
		walk([]string{key}, f[key].v, visit)
	}
}

func walk(path []string, v any, visit func([]string, string)) {
	switch x := v.(type) {
	case nil:
	case []any:
		for _, item := range x {
			walk(path, item, visit)
		}
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(x)) {
			walk(append(path, key), x[key], visit)
		}
	default:
		visit(path, Value{x}.Text())
	}
}

// MarshalJSON implements json.Marshaler. It leaves escaping for HTML to the caller's encoder.
func (v Value) MarshalJSON() ([]byte, error) { return plainjson.Marshal(v.v) }

// UnmarshalJSON implements json.Unmarshaler. Numbers keep every digit.
func (v *Value) UnmarshalJSON(data []byte) error {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	v.v = nil
	return decoder.Decode(&v.v)
}

// UnmarshalYAML implements yaml.Unmarshaler. What JSON cannot say, such as a date or 007, stays text as written.
func (v *Value) UnmarshalYAML(node *yaml.Node) error {
	switch tag := node.ShortTag(); {
	case node.Kind == yaml.SequenceNode:
		list := make([]any, len(node.Content))
		for i, element := range node.Content { // one by one, since the decoder drops the nulls of a list
			var item Value
			if err := element.Decode(&item); err != nil {
				return err
			}
			list[i] = item.v
		}
		v.v = list
	case node.Kind == yaml.MappingNode:
		var fields Fields
		err := node.Decode(&fields)
		object := make(map[string]any, len(fields))
		for key, field := range fields {
			object[key] = field.v
		}
		v.v = object
		return err
	case tag == "!!bool":
		var b bool
		err := node.Decode(&b)
		v.v = b
		return err
	case (node.Style == 0 || tag == "!!int" || tag == "!!float") && isNumber(node.Value):
		v.v = json.Number(node.Value)
	default:
		v.v = node.Value
	}
	return nil
}

func isNumber(text string) bool {
	return text != "" && strings.Contains("-0123456789", text[:1]) && json.Valid([]byte(text))
}

// labelKeys can only be labels, wherever an author puts them. Keys such as expected_ip and category
// are not among them, since real logs have those.
var labelKeys = []string{
	"chain_action", "expected_action", "expected_chain_action", "expected_conclusion", "expected_detection",
	"ground_truth", "must_fire", "must_not_fire", "reasoning_must_mention", "reasoning_must_not_mention",
	"scenario_id", "trap_description", "trap_resolved_means", "triage_action",
}

// labelFinder collects the labelKeys that it meets.
type labelFinder map[string]bool

// strip returns fields, never nil, less the labelKeys at any depth.
func (found labelFinder) strip(f Fields) Fields {
	kept := make(Fields, len(f))
	for key, value := range f {
		if slices.Contains(labelKeys, key) {
			found[key] = true
		} else {
			found.search(value.v, true)
			kept[key] = value
		}
	}
	return kept
}

func (found labelFinder) search(v any, drop bool) {
	switch x := v.(type) {
	case []any:
		for _, item := range x {
			found.search(item, drop)
		}
	case map[string]any:
		for key, item := range x {
			if slices.Contains(labelKeys, key) {
				found[key] = true
				if drop {
					delete(x, key)
				}
			}
			found.search(item, drop)
		}
	}
}

func (found labelFinder) String() string { return strings.Join(slices.Sorted(maps.Keys(found)), ", ") }
