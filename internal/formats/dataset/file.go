// Package dataset parses the files that describe a benchmark and a run of it: the dataset or suite, its truth,
// costs, and an experiment's own description.
package dataset

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"assay/internal/input"
	"assay/internal/sys/fault"
	"assay/schema"
)

// File is a dataset file, or a suite file.
type File struct {
	Subsets  []Subset // nil for a suite whose targets come from its truth
	Scoring  schema.Scoring
	Suite    *Suite // nil for a plain dataset
	Warnings []*fault.Input
}

// parser collects the warnings about one file.
type parser struct {
	name     string
	warnings []*fault.Input
}

type topLevel struct {
	Subsets, Dataset []yaml.Node
	Scoring          yaml.Node
	Others           map[string]yaml.Node `yaml:",inline"`
}

// Parse reads a dataset, which is a list of subsets, at the top or under the key "subsets"; or a suite.
// No two subsets share a name in any letter case, no target appears twice, and some weight is above 0.
func Parse(name string, r io.Reader) (file File, err error) {
	var text bytes.Buffer
	decoded := input.Open(r)
	node, err := input.YAML(name, io.TeeReader(decoded, &text))
	if err != nil {
		if bareTemplate.Match(text.Bytes()) {
			err = fmt.Errorf("%w; put a template that starts with { in quotes", err)
		}
		return file, err
	}
	p := &parser{name: name, warnings: decoded.Doubts(name)}
	var top topLevel
	if node.Kind == yaml.MappingNode {
		if err := input.DecodeNode(name, node, &top); err != nil {
			return file, err
		}
	}
	if file.Scoring, err = p.scoring(&top.Scoring); err != nil {
		return file, err
	}
	nodes := append(top.Subsets, top.Dataset...)
	listsTargets := nodes != nil || has(top.Others, "targets")
	switch {
	case has(top.Others, "reports") || has(top.Others, "truth") && !listsTargets:
		file.Suite, err = p.suite(node)
	case nodes != nil:
		err = p.unread(top.Others, []string{"subsets", "scoring"}, "scoring")
	default:
		err = input.DecodeNode(name, node, &nodes)
	}
	if err == nil && (file.Suite == nil || nodes != nil) {
		file.Subsets, err = p.subsets(nodes, node)
	}
	for _, subset := range file.Subsets {
		if file.Suite != nil && slices.ContainsFunc(subset.Targets, func(t Target) bool { return t.GTFile != "" }) {
			p.warnings = append(p.warnings, fault.At(name, subset.Line, "nothing reads gt_file in a suite: the key truth says where the truth lies"))
		}
	}
	file.Warnings = p.warnings
	return file, err
}

var bareTemplate = regexp.MustCompile(`:\s+\{\w+\}`)

func (p *parser) scoring(node *yaml.Node) (schema.Scoring, error) {
	var written struct {
		RankBy     yaml.Node `yaml:"rank_by"`
		Duplicates yaml.Node
		FailedRuns yaml.Node            `yaml:"failed_runs"`
		Others     map[string]yaml.Node `yaml:",inline"`
	}
	keys := []string{"rank_by", "duplicates", "failed_runs"}
	if node.IsZero() {
		return "", nil
	}
	if err := input.DecodeNode(p.name, node, &written); err != nil {
		return "", fault.At(p.name, node.Line, "scoring: expected a mapping with the keys %s, each once", strings.Join(keys, ", "))
	}
	err := p.unread(written.Others, keys, keys...)
	choose := func(key string, node *yaml.Node, values []string) string {
		// A metric may be named as its column or its title is: f3_score, F0.5.
		word := strings.TrimSuffix(strings.ReplaceAll(strings.ToLower(node.Value), ".", ""), "_score")
		if i := slices.IndexFunc(values, func(value string) bool { return input.SameKey(word, value) }); i >= 0 {
			return values[i]
		}
		if node.Value != "" || node.Content != nil {
			err = cmp.Or(err, error(fault.At(p.name, node.Line, "%s is one of %s, not %s", key, strings.Join(values, ", "), input.Quote(node.Value))))
		}
		return ""
	}
	rules := schema.ScoringRules{
		RankBy:     choose("rank_by", &written.RankBy, schema.RankByValues),
		Duplicates: choose("duplicates", &written.Duplicates, schema.DuplicatesValues),
		FailedRuns: choose("failed_runs", &written.FailedRuns, schema.FailedRunsValues),
	}
	return rules.Scoring(), err
}
