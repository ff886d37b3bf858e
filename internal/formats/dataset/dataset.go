package dataset

import (
	"cmp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"assay/internal/input"
	"assay/internal/sys/fault"
	"assay/schema"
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
	ID     string
	Line   int
	GTFile string            // its own, or else its subset's
	Vars   map[string]string // for the command that runs a tool on it
	Tags   []string

	BadVars error // why Vars could not be read, which matters only to such a command
}

// subsets reads and checks the subsets of a file whose top value is top.
func (p *parser) subsets(nodes []yaml.Node, top *yaml.Node) (subsets []Subset, err error) {
	subsets = make([]Subset, len(nodes))
	for i := range nodes {
		keys := []string{"subset", "weight", "gt_file", "targets"}
		if len(nodes) == 1 && top.Kind == yaml.MappingNode && nodes[i].Line == top.Line && nodes[i].Column == top.Column {
			keys = append(keys, "scoring") // the file is this one subset
		}
		if subsets[i], err = p.subset(&nodes[i], keys); err != nil {
			return nil, err
		}
	}
	return subsets, check(p.name, subsets)
}

func (p *parser) subset(node *yaml.Node, keys []string) (Subset, error) {
	name := p.name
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
	subset := Subset{Name: cmp.Or(strings.TrimSpace(written.Subset), strings.TrimSpace(written.SubsetName)), Line: node.Line}
	switch {
	case subset.Name == "":
		return subset, fault.At(name, node.Line, "the subset has no name: add the key subset")
	case len(written.Targets) == 0:
		return subset, fault.At(name, node.Line, "subset %s has no targets", input.Quote(subset.Name))
	}
	err := p.unread(written.Others, keys, "weight", "gt_file")
	if err != nil {
		return subset, err
	}
	if subset.GTFile, err = p.gtFile(written.GTFile, node.Line); err != nil {
		return subset, err
	}
	if subset.Weight, err = parseWeight(name, &written.Weight); err != nil {
		return subset, err
	}
	subset.Targets = make([]Target, len(written.Targets))
	for i := range written.Targets {
		if subset.Targets[i], err = p.target(&written.Targets[i], subset.GTFile); err != nil {
			return subset, err
		}
	}
	return subset, nil
}

func (p *parser) gtFile(names []string, line int) (string, error) {
	if len(names) > 1 {
		return "", fault.At(p.name, line, "gt_file names %d files, and must name one", len(names))
	}
	return strings.ReplaceAll(strings.TrimSpace(strings.Join(names, "")), `\`, "/"), nil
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

func (p *parser) target(node *yaml.Node, subsetFile string) (target Target, err error) {
	var written struct {
		TargetID string   `yaml:"target_id"`
		GTFile   []string `yaml:"gt_file"`
		Vars     yaml.Node
		Tags     yaml.Node
		Others   map[string]yaml.Node `yaml:",inline"`
	}
	if input.DecodeNode(p.name, node, &written.TargetID) != nil { // not a bare id
		if err := input.DecodeNode(p.name, node, &written); err != nil {
			return target, err
		}
	}
	target = Target{ID: strings.TrimSpace(written.TargetID), Line: node.Line}
	if target.ID == "" {
		return target, fault.At(p.name, node.Line, "the target has no target_id")
	}
	target.Vars, target.BadVars = orNote[map[string]string](p, "vars", &written.Vars)
	tags, _ := orNote[[]string](p, "tags", &written.Tags)
	for tag := range strings.SplitSeq(strings.Join(tags, ","), ",") {
		tag = strings.TrimSpace(tag)
		if tag != "" && !slices.Contains(target.Tags, tag) {
			target.Tags = append(target.Tags, tag)
		}
	}
	own, err := p.gtFile(written.GTFile, node.Line)
	target.GTFile = cmp.Or(own, subsetFile)
	return target, cmp.Or(err, p.unread(written.Others, []string{"target_id", "gt_file", "vars", "tags"}))
}

func check(name string, subsets []Subset) error {
	subsetLines, targetLines, total := map[string]int{}, map[string]int{}, 0.0
	for _, subset := range subsets {
		// A subset's name is part of file names, on file systems that ignore case too.
		folded := strings.ToLower(subset.Name)
		if schema.IsOverall(folded) {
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
