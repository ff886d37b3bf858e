package dataset

import (
	"errors"
	"io"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"assay/internal/input"
	"assay/internal/sys/fault"
)

// ExperimentFile is the name of the file in which an experiment says what it is.
const ExperimentFile = "experiment.yaml"

// Setting is a key of an experiment's file, with its value as it was written.
type Setting struct {
	Name, Value string
	Line        int
}

// Settings is an experiment's file, in its order.
type Settings []Setting

// Get returns a key's value, or "".
func (s Settings) Get(name string) string {
	if i := slices.IndexFunc(s, func(setting Setting) bool { return input.SameKey(setting.Name, name) }); i >= 0 {
		return s[i].Value
	}
	return ""
}

// ParseExperiment reads experiment.yaml. A list or a mapping is kept as one line of YAML, and null as "".
func ParseExperiment(name string, r io.Reader) (settings Settings, err error) {
	top, err := input.YAML(name, r)
	if mistake, ok := errors.AsType[*fault.Input](err); ok && mistake.Cause == "the file is empty" {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	if top.Kind != yaml.MappingNode {
		return nil, fault.At(name, top.Line, "expected keys with values, such as model: small")
	}
	for pair := range slices.Chunk(top.Content, 2) {
		setting := Setting{Name: strings.TrimSpace(pair[0].Value), Line: pair[0].Line}
		if i := slices.IndexFunc(settings, func(s Setting) bool { return input.SameKey(s.Name, setting.Name) }); i >= 0 {
			return nil, fault.At(name, setting.Line, "the key %s is already on line %d", input.Quote(setting.Name), settings[i].Line)
		}
		if setting.Value, err = asText(*input.Unalias(pair[1])); err != nil || setting.Name == "" {
			return nil, fault.At(name, setting.Line, "expected a name, a colon and a value")
		}
		settings = append(settings, setting)
	}
	return settings, nil
}

func asText(value yaml.Node) (string, error) {
	switch {
	case value.ShortTag() == "!!null":
		return "", nil
	case value.Kind == yaml.ScalarNode:
		return strings.TrimSpace(value.Value), nil
	}
	text, err := yaml.Marshal(&yaml.Node{Kind: value.Kind, Style: yaml.FlowStyle, Content: value.Content})
	return strings.TrimSpace(string(text)), err
}
