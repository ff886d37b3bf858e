package dataset

import (
	"embed"
	"io/fs"
	"path"
	"strings"

	"go.yaml.in/yaml/v3"

	"assay/internal/input"
	"assay/internal/sys/fault"
	"assay/schema"
)

// Suite says where things lie in a benchmark's checkout, and how they are read.
type Suite struct {
	Name                  string    // the file's, less its extension
	Truth, Reports, Costs *Template // the last two may be nil

	// Each is a built-in adapter's name, a file beside the suite's, or "".
	Adapter, TruthAdapter, CostAdapter string

	Judge string
}

//go:embed suites
var builtinSuites embed.FS

// BuiltinSuite returns the text of a built-in suite file, or nil.
func BuiltinSuite(name string) []byte {
	text, _ := builtinSuites.ReadFile("suites/" + strings.ToLower(name) + ".yaml")
	return text
}

// BuiltinSuites names them all.
func BuiltinSuites() []string {
	names, _ := fs.Glob(builtinSuites, "suites/*.yaml")
	for i, name := range names {
		names[i] = stem(name)
	}
	return names
}

func stem(name string) string {
	base := name[strings.LastIndexAny(name, `/\`)+1:]
	return strings.TrimSuffix(base, path.Ext(base))
}

var suiteKeys = []string{"truth", "reports", "costs", "adapter", "truth_adapter", "cost_adapter", "judge", "scoring", "subsets"}

func (p *parser) suite(node *yaml.Node) (*Suite, error) {
	var written struct {
		Truth, Reports, Costs yaml.Node
		Adapter, Judge        string
		TruthAdapter          string `yaml:"truth_adapter"`
		CostAdapter           string `yaml:"cost_adapter"`
		Dataset               yaml.Node
		Others                map[string]yaml.Node `yaml:",inline"`
	}
	if err := input.DecodeNode(p.name, node, &written); err != nil {
		return nil, err
	}
	if err := p.unread(written.Others, suiteKeys, suiteKeys...); err != nil {
		return nil, err
	}
	suite := &Suite{
		Name: stem(p.name), Judge: strings.ToLower(strings.TrimSpace(written.Judge)), Adapter: strings.TrimSpace(written.Adapter),
		TruthAdapter: strings.TrimSpace(written.TruthAdapter), CostAdapter: strings.TrimSpace(written.CostAdapter),
	}
	var err error
	if suite.Truth, err = p.template("truth", &written.Truth, ByTarget); err != nil {
		return nil, err
	}
	if suite.Reports, err = p.template("reports", &written.Reports, ByTarget, ByExperiment, ByRun); err != nil {
		return nil, err
	}
	if suite.Costs, err = p.template("costs", &written.Costs, ByTarget, ByExperiment, ByRun); err != nil {
		return nil, err
	}
	switch {
	case suite.Truth == nil:
		return nil, fault.At(p.name, node.Line, "the suite does not say where its truth lies: add the key truth")
	case suite.Costs != nil && (suite.Reports == nil || suite.Costs.has != suite.Reports.has):
		return nil, fault.At(p.name, written.Costs.Line, "costs must have the same placeholders as reports, so that each cost file belongs to one report")
	}
	return suite, nil
}

func (p *parser) template(key string, node *yaml.Node, allowed ...Placeholder) (*Template, error) {
	if node.Content != nil {
		return nil, fault.At(p.name, node.Line, "%s: expected one path; put a template that starts with { in quotes", key)
	}
	if node.ShortTag() == "!!null" || strings.TrimSpace(node.Value) == "" {
		return nil, nil
	}
	template, err := ParseTemplate(node.Value, allowed...)
	if err != nil {
		return nil, fault.At(p.name, node.Line, "%s: %v", key, err)
	}
	return template, nil
}

// OneSubset returns the subsets of a suite that lists none: one, of its own name, with every target.
func (s *Suite) OneSubset(targets []string) []Subset {
	subset := Subset{Name: s.Name, Weight: 1}
	if schema.IsOverall(strings.ToLower(s.Name)) {
		subset.Name += " suite"
	}
	for _, id := range targets {
		subset.Targets = append(subset.Targets, Target{ID: id})
	}
	return []Subset{subset}
}
