package adapter

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"assay/internal/input"
	"assay/internal/sys/fault"
	"assay/internal/sys/lazy"
)

var yamlStart = lazy.Regexp(`^(#.*\n|\s)*(---|%YAML|- |[^,;\t|\n]+:\s)`)

func startsLikeYAML(head []byte) bool { return yamlStart().Match(head) }

func readYAML(name string, r io.Reader, yield yieldDocument) {
	text, err := input.ReadAll(name, r, MaxDocument)
	// Only aliases can make more values than there are bytes.
	converter := yamlConverter{name: name, values: input.MaxValues + len(text)}
	for decoder := yaml.NewDecoder(bytes.NewReader(text)); err == nil; {
		var node yaml.Node
		err = decoder.Decode(&node)
		if errors.Is(err, io.EOF) {
			return
		}
		if err != nil {
			err = fault.At(name, 0, "invalid YAML: %s", strings.TrimPrefix(err.Error(), "yaml: "))
			break
		}
		value := converter.convert(node.Content[0], 0)
		err = converter.err
		if err == nil && value != nil && !yield(document{value: value, size: len(text)}, nil) {
			return
		}
	}
	yield(document{}, err)
}

// yamlConverter keeps what decoding into Go values would change: the digits of numbers, dates, and keys that are no text.
type yamlConverter struct {
	name   string
	values int // that are left
	err    error
}

func (c *yamlConverter) convert(node *yaml.Node, depth int) any {
	c.values--
	if c.err == nil && (c.values < 0 || depth > input.MaxDepth) {
		c.err = fault.At(c.name, node.Line, "with its aliases expanded, the file is larger or nested deeper than the limits")
	}
	node = input.Unalias(node)
	switch {
	case c.err != nil || node.ShortTag() == "!!null":
		return nil
	case node.Kind == yaml.MappingNode:
		return c.mapping(node, depth)
	case node.Kind == yaml.SequenceNode:
		list := make([]any, len(node.Content))
		for i, element := range node.Content {
			list[i] = c.convert(element, depth+1)
		}
		return list
	case node.ShortTag() == "!!bool":
		return strings.EqualFold(node.Value, "true")
	case (node.ShortTag() == "!!int" || node.ShortTag() == "!!float") && input.ParseValue(node.Value).Kind() == '0':
		return json.Number(node.Value)
	}
	return node.Value
}

func (c *yamlConverter) mapping(node *yaml.Node, depth int) map[string]any {
	object := map[string]any{}
	for pair := range slices.Chunk(node.Content, 2) {
		key, value := input.Unalias(pair[0]), c.convert(pair[1], depth+1)
		if key.ShortTag() != "!!merge" {
			object[key.Value] = value
			continue
		}
		bases, isList := value.([]any)
		if !isList {
			bases = []any{value}
		}
		for _, base := range bases {
			members, _ := base.(map[string]any)
			for key, value := range members {
				if _, own := object[key]; !own {
					object[key] = value
				}
			}
		}
	}
	return object
}
