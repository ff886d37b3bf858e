package agent

import (
	"cmp"
	"io"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"assay/internal/input"
	"assay/internal/sys/fault"
)

const rulesVersion = 1

// ParseRules reads an operator's rules file. An unknown key is an error, since a misspelt
// condition would make its rule cover every event.
func ParseRules(name string, r io.Reader) (Rules, error) {
	root, err := input.YAML(name, r)
	if err != nil {
		return Rules{}, err
	}
	var file struct {
		Version int         `yaml:"version"`
		Floor   []yaml.Node `yaml:"floor"`
		Rules   []yaml.Node `yaml:"rules"`
	}
	err = decodeStrictly(name, root, &file, "version", "floor", "rules")
	if file.Version > rulesVersion {
		return Rules{}, fault.At(name, 0, "version %d needs a newer assay", file.Version)
	}
	if err != nil {
		return Rules{}, err
	}

	var rules Rules
	if file.Floor != nil {
		rules.Floor = make([]Route, len(file.Floor))
	}
	for i := range file.Floor {
		node, route := &file.Floor[i], &rules.Floor[i]
		if err := decodeStrictly(name, node, route, "id", "family", "reason"); err != nil {
			return Rules{}, err
		}
		if route.ID == "" || route.Family == "" {
			return Rules{}, fault.At(name, node.Line, "a route needs an id and a family")
		}
		route.Reason = cmp.Or(route.Reason, "A finding of the family "+route.Family+" always goes to a person.")
	}
	rules.Decisions = make([]Decision, len(file.Rules))
	for i := range file.Rules {
		node, decision := &file.Rules[i], &rules.Decisions[i]
		if err := decodeStrictly(name, node, decision, "id", "family", "metadata", "directive"); err != nil {
			return Rules{}, err
		}
		if decision.ID == "" || decision.Family == "" || decision.Directive == "" {
			return Rules{}, fault.At(name, node.Line, "a rule needs an id, a family and a directive")
		}
	}
	return rules, nil
}

func decodeStrictly[T any](name string, node *yaml.Node, into *T, keys ...string) error {
	if err := input.DecodeNode(name, node, into); err != nil {
		return err
	}
	for pair := range slices.Chunk(node.Content, 2) {
		if key := pair[0]; !slices.Contains(keys, key.Value) {
			return fault.At(name, key.Line, "unknown key %s: want one of %s", input.Quote(key.Value), strings.Join(keys, ", "))
		}
	}
	return nil
}
