// Package graph runs stages in the order, and over the partitions, that a YAML graph gives.
//
// A step runs once per partition of its level. It is given the coarser inputs that cover its
// partition, and the finer ones inside it as a list. Its result comes from the cache when
// its stage, parameters and inputs are unchanged.
package graph

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"assay/internal/engine/stage"
	"assay/internal/input"
	"assay/internal/sys/fault"
)

// Graph is a list of steps, each of which reads only sources and earlier steps.
type Graph struct {
	File    string
	Sources []string
	Steps   []Step
	Publish []Ref // what goes to the output folder; the last step, unless the graph says
}

// Step is a stage and where its inputs come from.
type Step struct {
	Name   string
	Stage  string
	Each   Level
	In     map[string][]Ref
	Params stage.Params
	Line   int

	// For a program only.
	Args []string // they come before those that assay gives
	Deps []string // the files that its result depends on; nil makes it volatile

	// Plain is a program named by one word, with no deps, in a graph that extends none. It runs in the
	// working folder, and an input that names a step gives it all that step's files.
	Plain bool
}

// Level says how often a step runs.
type Level string

// The levels. Dataset and All both run once: one before the experiments, one after.
const (
	Dataset    Level = "dataset"
	Run        Level = "run"
	Experiment Level = "experiment"
	All        Level = "all"
)

// Ref is "name" for a source's or a step's files, or "name.table" for one of its tables.
// Where a table is expected, "name" means its table of the input's name.
type Ref string

func (r Ref) split() (from, table string) {
	from, table, _ = strings.Cut(string(r), ".")
	return from, table
}

// Parse reads a graph.
func Parse(file string, data []byte) (*Graph, error) {
	root, err := input.YAML(file, bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	p := parser{graph: &Graph{File: file}}
	top := map[string]*yaml.Node{}
	p.fields(root, func(key, value *yaml.Node) {
		if top[key.Value] = value; !slices.Contains([]string{"extends", "sources", "steps", "publish"}, key.Value) {
			p.fail(key, "unknown key %q: a graph has extends, sources, steps and publish", key.Value)
		}
	})
	if top["extends"] != nil {
		p.extend(top["extends"])
	}
	inherited := len(p.graph.Steps)
	if top["sources"] != nil {
		p.graph.Sources = append(p.graph.Sources, p.words(top["sources"])...)
	}
	if top["steps"] != nil {
		p.fields(top["steps"], p.step)
	}
	var publish []Ref
	switch steps := p.graph.Steps; {
	case len(steps) == 0:
		p.fail(root, "the graph has no steps")
	case top["publish"] != nil:
		publish = p.refs(top["publish"])
	case len(steps) > inherited:
		publish = []Ref{Ref(steps[len(steps)-1].Name)}
	}
	for _, ref := range publish {
		if from, _ := ref.split(); !slices.Contains(p.graph.Publish, ref) && !slices.Contains(p.graph.Publish, Ref(from)) {
			p.graph.Publish = append(p.graph.Publish, ref)
		}
	}
	return p.graph, p.err
}

// extend starts the graph as a copy of a built-in one.
func (p *parser) extend(name *yaml.Node) {
	if !slices.Contains(builtinNames(), p.word(name)) {
		p.fail(name, "extends: %q is not one of %s", name.Value, strings.Join(builtinNames(), ", "))
		return
	}
	base := Builtin(p.word(name))
	p.extends = true
	p.graph.Sources, p.graph.Steps, p.graph.Publish = slices.Clone(base.Sources), slices.Clone(base.Steps), slices.Clone(base.Publish)
}

// Step returns the step of that name, or nil.
func (g *Graph) Step(name string) *Step {
	for i := range g.Steps {
		if g.Steps[i].Name == name {
			return &g.Steps[i]
		}
	}
	return nil
}

func (g *Graph) has(name string) bool { return g.Step(name) != nil || slices.Contains(g.Sources, name) }

// parser keeps the first mistake, so that the walk above reads straight.
type parser struct {
	graph   *Graph
	extends bool
	err     error
}

func (p *parser) fail(at *yaml.Node, format string, args ...any) {
	if p.err == nil {
		p.err = fault.At(p.graph.File, at.Line, "%s", fmt.Sprintf(format, args...))
	}
}

func (p *parser) step(name, body *yaml.Node) {
	if p.graph.has(name.Value) || name.Value == "" || strings.ContainsAny(name.Value, `./\`) {
		p.fail(name, "step name %q is taken, or holds a dot or a slash", name.Value)
	}
	step := Step{Name: name.Value, Stage: name.Value, Each: All, In: map[string][]Ref{}, Params: stage.Params{}, Line: name.Line, Plain: !p.extends}
	p.fields(body, func(key, value *yaml.Node) {
		switch key.Value {
		case "stage":
			words := p.words(value)
			if len(words) == 0 {
				p.fail(value, "stage needs a name, or a program and its arguments")
				return
			}
			step.Stage, step.Args = words[0], words[1:]
			step.Plain = step.Plain && value.Kind == yaml.ScalarNode
		case "deps":
			step.Deps, step.Plain = append([]string{}, p.words(value)...), false
		case "each":
			if step.Each = Level(p.word(value)); !slices.Contains([]Level{Dataset, Run, Experiment, All}, step.Each) {
				p.fail(value, "each is dataset, run, experiment or all, not %q", value.Value)
			}
		case "in":
			p.fields(value, func(port, refs *yaml.Node) { step.In[port.Value] = p.refs(refs) })
		case "params":
			p.fields(value, func(param, text *yaml.Node) { step.Params[param.Value] = p.word(text) })
		default:
			p.fail(key, "unknown key %q: a step has stage, deps, each, in and params", key.Value)
		}
	})
	p.graph.Steps = append(p.graph.Steps, step)
}

func (p *parser) refs(node *yaml.Node) []Ref {
	var refs []Ref
	for _, word := range p.words(node) {
		if from, _ := Ref(word).split(); !p.graph.has(from) {
			p.fail(node, "%q is neither listed under sources nor an earlier step", from)
		}
		refs = append(refs, Ref(word))
	}
	return refs
}

func (p *parser) fields(node *yaml.Node, visit func(key, value *yaml.Node)) {
	if node = input.Unalias(node); node.Kind != yaml.MappingNode {
		p.fail(node, "expected keys and values")
		return
	}
	for i := 0; i+1 < len(node.Content); i += 2 {
		visit(node.Content[i], node.Content[i+1])
	}
}

func (p *parser) words(node *yaml.Node) []string {
	if node = input.Unalias(node); node.Kind != yaml.SequenceNode {
		return []string{p.word(node)}
	}
	var words []string
	for _, item := range node.Content {
		words = append(words, p.word(item))
	}
	return words
}

func (p *parser) word(node *yaml.Node) string {
	if node = input.Unalias(node); node.Kind != yaml.ScalarNode {
		p.fail(node, "expected a single value")
	}
	return node.Value
}

// Select returns the sources that the graph lists, and an error if one that it lists is not there.
func (g *Graph) Select(offered []Source) ([]Source, error) {
	for _, name := range g.Sources {
		if !slices.ContainsFunc(offered, func(s Source) bool { return s.Name == name }) {
			return nil, fault.At(g.File, 0, "nothing was given for the source %q; see `assay run --help`", name)
		}
	}
	return slices.DeleteFunc(offered, func(s Source) bool { return !slices.Contains(g.Sources, s.Name) }), nil
}
