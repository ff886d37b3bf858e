// Package dataset parses the files that describe a benchmark and a run of it: the dataset, its truth, and costs.
package dataset

import (
	"io"
	"maps"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"assay/internal/input"
	"assay/internal/sys/fault"
)

// Subset is a group of targets that is scored together.
type Subset struct {
	Name    string
	Weight  float64
	Targets []Target
	GTFile  string // with "/" between folders; "" when the subset names none
	Line    int
}

// Target is a system under test.
type Target struct {
	ID   string
	Line int
}

// Parse reads dataset.yaml: a list of subsets, at the top or under the key "subsets".
// No two subsets share a name in any letter case, no target appears twice, and some weight is above 0.
func Parse(name string, r io.Reader) ([]Subset, error) {
	top, err := input.YAML(name, r)
	if err != nil {
		return nil, err
	}
	nodes, err := subsetNodes(name, top)
	if err != nil {
		return nil, err
	}
	subsets := make([]Subset, len(nodes))
	for i := range nodes {
		if subsets[i], err = parseSubset(name, &nodes[i]); err != nil {
			return nil, err
		}
	}
	if err := check(name, subsets); err != nil {
		return nil, err
	}
	return subsets, nil
}

func subsetNodes(name string, top *yaml.Node) ([]yaml.Node, error) {
	var wrapper struct{ Subsets, Dataset []yaml.Node }
	if top.Kind == yaml.MappingNode {
		if err := input.DecodeNode(name, top, &wrapper); err != nil {
			return nil, err
		}
	}
	nodes := append(wrapper.Subsets, wrapper.Dataset...)
	if len(nodes) > 0 {
		return nodes, nil
	}
	return nodes, input.DecodeNode(name, top, &nodes)
}

func parseSubset(name string, node *yaml.Node) (Subset, error) {
	var written struct {
		Subset     string
		SubsetName string `yaml:"subset_name"`
		Weight     yaml.Node
		Targets    []yaml.Node
		GTFile     []string             `yaml:"gt_file"`
		Others     map[string]yaml.Node `yaml:",inline"`
	}
	if node.Kind == yaml.ScalarNode || node.Kind == yaml.SequenceNode {
		return Subset{}, fault.At(name, node.Line, "expected a list of subsets, each with the keys subset and targets")
	}
	if err := input.DecodeNode(name, node, &written); err != nil {
		return Subset{}, err
	}
	subset := Subset{Name: strings.TrimSpace(written.Subset), Line: node.Line}
	if subset.Name == "" {
		subset.Name = strings.TrimSpace(written.SubsetName)
	}
	switch {
	case subset.Name == "":
		return subset, fault.At(name, node.Line, "the subset has no name: add the key subset")
	case len(written.Targets) == 0:
		return subset, fault.At(name, node.Line, "subset %s has no targets", input.Quote(subset.Name))
	case len(written.GTFile) > 1:
		return subset, fault.At(name, node.Line, "gt_file names %d files, and must name one", len(written.GTFile))
	case len(written.GTFile) == 1:
		subset.GTFile = strings.ReplaceAll(strings.TrimSpace(written.GTFile[0]), `\`, "/")
	}
	if err := checkSpelling(name, written.Others); err != nil {
		return subset, err
	}
	var err error
	if subset.Weight, err = parseWeight(name, &written.Weight); err != nil {
		return subset, err
	}
	subset.Targets = make([]Target, len(written.Targets))
	for i := range written.Targets {
		if subset.Targets[i], err = parseTarget(name, &written.Targets[i]); err != nil {
			return subset, err
		}
	}
	return subset, nil
}

// checkSpelling refuses a slip in an optional key, which would change the scores in silence. Other keys are notes.
func checkSpelling(name string, others map[string]yaml.Node) error {
	for _, key := range slices.Sorted(maps.Keys(others)) {
		for _, known := range []string{"weight", "gt_file"} {
			if oneSlipApart(strings.ToLower(key), known) {
				return fault.At(name, others[key].Line, "unknown key %s: did you mean %s?", input.Quote(key), known)
			}
		}
	}
	return nil
}

// oneSlipApart reports whether one added, dropped or changed letter, or one swap of neighbours, turns a into b.
func oneSlipApart(a, b string) bool {
	for a != "" && b != "" && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	for a != "" && b != "" && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	return len(a) <= 1 && len(b) <= 1 || len(a) == 2 && len(b) == 2 && a[0] == b[1] && a[1] == b[0]
}

func parseWeight(name string, node *yaml.Node) (float64, error) {
	var text string
	if err := input.DecodeNode(name, node, &text); err != nil {
		return 0, fault.At(name, node.Line, "weight: expected a number")
	}
	if strings.TrimSpace(text) == "" {
		return 1, nil
	}
	weight, err := input.String(text).Number()
	const heaviest = 1e100 // sums of weights must stay finite
	switch {
	case err != nil:
		return 0, fault.At(name, node.Line, "weight: %v", err)
	case weight == nil || *weight < 0 || *weight > heaviest:
		return 0, fault.At(name, node.Line, "weight: %s is not a number of 0 or more", input.Quote(text))
	}
	return *weight, nil
}

func parseTarget(name string, node *yaml.Node) (Target, error) {
	var written struct {
		TargetID string `yaml:"target_id"`
	}
	if input.DecodeNode(name, node, &written.TargetID) != nil { // not a bare id
		if err := input.DecodeNode(name, node, &written); err != nil {
			return Target{}, err
		}
	}
	target := Target{ID: strings.TrimSpace(written.TargetID), Line: node.Line}
	if target.ID == "" {
		return target, fault.At(name, node.Line, "the target has no target_id")
	}
	return target, nil
}

func check(name string, subsets []Subset) error {
	subsetLines, targetLines, total := map[string]int{}, map[string]int{}, 0.0
	for _, subset := range subsets {
		// A subset's name is part of file names, on file systems that ignore case too.
		folded := strings.ToLower(subset.Name)
		if folded == "weighted" || folded == "unweighted" {
			return fault.At(name, subset.Line, "a subset cannot be named %s, which is the name of an overall score", input.Quote(subset.Name))
		}
		if line, repeated := subsetLines[folded]; repeated {
			return fault.At(name, subset.Line, "subset %s is already on line %d (letter case does not count)", input.Quote(subset.Name), line)
		}
		subsetLines[folded] = subset.Line
		total += subset.Weight
		for _, target := range subset.Targets {
			if line, repeated := targetLines[target.ID]; repeated {
				return fault.At(name, target.Line, "target %s is already on line %d", input.Quote(target.ID), line)
			}
			targetLines[target.ID] = target.Line
		}
	}
	switch {
	case len(subsets) == 0:
		return fault.At(name, 0, "the dataset has no subsets")
	case total == 0:
		return fault.At(name, subsets[0].Line, "every weight is 0, and at least one must be above 0")
	}
	return nil
}
