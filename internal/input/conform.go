package input

import (
	"cmp"
	"reflect"
	"strconv"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"
)

// conform returns a copy of a node that is spelled as the YAML decoder needs it for type t.
// What it cannot mend it leaves, for the decoder to report.
func conform(node *yaml.Node, t reflect.Type) *yaml.Node {
	for t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	if t == reflect.TypeFor[yaml.Node]() || reflect.PointerTo(t).Implements(reflect.TypeFor[yaml.Unmarshaler]()) {
		return Unalias(node)
	}
	result := *Unalias(node)
	switch kind := t.Kind(); {
	case result.ShortTag() == "!!null":
	case kind == reflect.Slice:
		elements := result.Content
		if result.Kind != yaml.SequenceNode {
			elements, result = []*yaml.Node{node}, yaml.Node{Kind: yaml.SequenceNode, Line: node.Line}
		}
		result.Content = make([]*yaml.Node, len(elements))
		for i, element := range elements {
			result.Content[i] = conform(element, t.Elem())
		}
	case result.Kind == yaml.ScalarNode:
		conformScalar(&result, t)
	case result.Kind == yaml.MappingNode && (kind == reflect.Struct || kind == reflect.Map):
		pairs := result.Content
		result.Content = make([]*yaml.Node, len(pairs))
		for i := 0; i+1 < len(pairs); i += 2 {
			result.Content[i], result.Content[i+1] = conformPair(*pairs[i], pairs[i+1], t)
		}
	}
	return &result
}

func conformPair(key yaml.Node, value *yaml.Node, t reflect.Type) (*yaml.Node, *yaml.Node) {
	switch {
	case key.ShortTag() == "!!merge":
		return &key, conform(value, reflect.SliceOf(t))
	case t.Kind() == reflect.Map:
		return &key, conform(value, t.Elem())
	}
	if name, fieldType := yamlField(t, key.Value); fieldType != nil {
		key.Value, value = name, conform(value, fieldType)
	}
	return &key, value
}

// yamlField finds the field of a struct that a key means.
func yamlField(t reflect.Type, key string) (string, reflect.Type) {
	for field := range t.Fields() {
		name, options, _ := strings.Cut(field.Tag.Get("yaml"), ",")
		name = cmp.Or(name, strings.ToLower(field.Name))
		if strings.Contains(options, "inline") && field.Type.Kind() == reflect.Struct {
			if name, fieldType := yamlField(field.Type, key); fieldType != nil {
				return name, fieldType
			}
		} else if field.IsExported() && name != "-" && SameKey(key, name) {
			return name, field.Type
		}
	}
	return "", nil
}

func conformScalar(node *yaml.Node, t reflect.Type) {
	value, plain := String(node.Value), ""
	switch kind := t.Kind(); {
	case t == reflect.TypeFor[time.Time]():
		if moment, _ := value.Time(); moment != nil {
			plain = moment.Format(time.RFC3339Nano)
		}
	case kind == reflect.Bool:
		if truth, _ := value.Bool(); truth != nil {
			plain = strconv.FormatBool(*truth)
		}
	case node.ShortTag() == "!!str" && (kind == reflect.Float64 || kind == reflect.Int || kind == reflect.Int64):
		if number, _ := value.Number(); number != nil {
			plain = strconv.FormatFloat(*number, 'f', -1, 64)
		}
	}
	if plain != "" {
		node.Value, node.Tag, node.Style = plain, "", 0
	}
}
