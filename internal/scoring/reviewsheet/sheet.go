// Package reviewsheet is the file in which a person reviews findings: its format, and how it is read and saved.
package reviewsheet

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"assay/internal/input"
	"assay/internal/sys/digest"
	"assay/internal/sys/fault"
)

// Format is the version of the review file.
const Format = 1

// The decisions on a group.
const (
	New           = "new"
	Match         = "match"
	FalsePositive = "false_positive"
)

// Sheet is a review file. It holds only the groups that have a decision.
type Sheet struct {
	Path string
	Origin
	Groups  []Group
	Strikes []Strike
}

// Group is some findings that share a decision.
type Group struct {
	Decision, Target, Note string
	Match                  string
	Entry                  Entry
	Members                []Member
	Line, EntryLine        int // the second is that of Match, for a match
}

// Member is a finding of a group. Text is the digest of its words.
type Member struct {
	Title, Text string
	Places      []string
	Line        int
}

// Strike takes back a judge's match of a finding and an entry.
type Strike struct {
	Finding, Entry, Note string
	Line                 int
}

// Entry is a truth entry that a group would add.
type Entry struct {
	ID, Name, Category, Description, CWE string
	CVSS                                 *float64
	File, URL                            string
	Line                                 int64
}

// Quote returns text as a YAML string on one line. YAML has all the escapes that Go uses.
func Quote(text string) string { return strconv.Quote(strings.ToValidUTF8(text, "\uFFFD")) }

// Read reads a review file, and returns all the mistakes in its form.
func Read(path string) (*Sheet, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, fault.Path(path, err)
	}
	root, err := input.YAML(path, bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	p := &parser{Mistakes{File: path}}
	top := p.fields(root, "format", "dataset", "gt_dir", "experiments", "groups", "strike")
	switch version := p.text(top["format"]); version {
	case strconv.Itoa(Format):
	case "":
		return nil, fault.At(path, 0, "is no file that `assay review` wrote: it has no format")
	default:
		return nil, fault.At(path, top["format"].Line, "format %s is unknown to this version of assay", input.Quote(version))
	}
	s := &Sheet{Path: path, Origin: Origin{Dataset: p.text(top["dataset"]), TruthDir: p.text(top["gt_dir"]), Experiments: p.texts(top["experiments"])}}
	s.Origin = s.convert(func(name string) string {
		name = filepath.FromSlash(name)
		if filepath.IsAbs(name) {
			return name
		}
		return filepath.Join(realDir(path), name)
	})
	for _, node := range p.list(top["groups"]) {
		if g := p.group(node); g.Decision != "" {
			s.Groups = append(s.Groups, g)
		}
	}
	for _, node := range p.list(top["strike"]) {
		fields := p.fields(node, "finding", "entry", "note")
		k := Strike{p.text(fields["finding"]), p.text(fields["entry"]), p.text(fields["note"]), node.Line}
		if k.Finding == "" || k.Entry == "" {
			p.Add(node.Line, "a strike needs a finding and an entry")
		}
		s.Strikes = append(s.Strikes, k)
	}
	return s, p.Err()
}

// Mistakes collects what is wrong with a file, so that one try shows all of it.
type Mistakes struct {
	File  string
	found []*fault.Input
}

// Add notes a mistake.
func (m *Mistakes) Add(line int, format string, args ...any) {
	m.found = append(m.found, fault.At(m.File, line, format, args...))
}

// Err returns the first mistakes, by line, or nil.
func (m *Mistakes) Err() error {
	slices.SortStableFunc(m.found, func(a, b *fault.Input) int { return a.Line - b.Line })
	var errs []error
	for _, mistake := range m.found[:min(len(m.found), 20)] {
		errs = append(errs, mistake)
	}
	return errors.Join(errs...)
}

// parser is strict about keys: a misspelt one would silently lose a decision.
type parser struct{ Mistakes }

func (p *parser) group(node *yaml.Node) Group {
	fields := p.fields(node, "decision", "note", "target", "match", "entry", "findings")
	lineOf := func(key string) int {
		if fields[key] == nil {
			return node.Line
		}
		return fields[key].Line
	}
	g := Group{Target: p.text(fields["target"]), Note: p.text(fields["note"]), Line: lineOf("decision")}
	switch word := p.text(fields["decision"]); {
	case word == "":
		return g
	case input.SameKey(word, New):
		g.Decision, g.Entry, g.EntryLine = New, p.entry(fields["entry"], lineOf("entry")), lineOf("entry")
	case input.SameKey(word, Match):
		g.Decision, g.Match, g.EntryLine = Match, p.text(fields["match"]), lineOf("match")
	case input.SameKey(word, FalsePositive):
		g.Decision = FalsePositive
	default:
		p.Add(g.Line, "the decision is new, match or false_positive, not %s", input.Quote(word))
	}
	for _, item := range p.list(fields["findings"]) {
		parts := p.fields(item, "title", "at", "by", "text")
		var text digest.Digest
		if text.UnmarshalText([]byte(p.text(parts["text"]))) != nil {
			p.Add(item.Line, "the finding's text is not the digest that `assay review` wrote")
		}
		m := Member{p.text(parts["title"]), text.String(), p.texts(parts["at"]), item.Line}
		if m.Places == nil {
			m.Places = []string{""}
		}
		g.Members = append(g.Members, m)
	}
	if g.Members == nil {
		p.Add(g.Line, "the group has a decision and no findings")
	}
	return g
}

func (p *parser) entry(node *yaml.Node, line int) Entry {
	fields := p.fields(node, "id", "name", "category", "description", "cwe", "cvss", "file", "line", "url")
	text := func(key string) string { return p.text(fields[key]) }
	e := Entry{ID: text("id"), Name: text("name"), Category: text("category"), Description: text("description"), File: text("file"), URL: text("url")}
	if e.ID == "" || e.Name == "" {
		p.Add(line, "a new entry needs an id and a name")
	}
	if cwes := input.String(text("cwe")).CWEs(); len(cwes) == 1 {
		e.CWE = cwes[0]
	} else if text("cwe") != "" {
		p.Add(fields["cwe"].Line, "cwe: %s is not one CWE, such as CWE-89", input.Quote(text("cwe")))
	}
	if rating, err := input.String(text("cvss")).Rating(); err != nil || rating != nil && rating.Score == nil {
		p.Add(fields["cvss"].Line, "cvss: %s is not a score from 0 to 10", input.Quote(text("cvss")))
	} else if rating != nil {
		e.CVSS = rating.Score
	}
	if word := text("line"); word != "" {
		e.Line, _ = strconv.ParseInt(word, 10, 32)
		if e.Line < 1 {
			p.Add(fields["line"].Line, "line: %s is not a line number", input.Quote(word))
		}
	}
	return e
}

// present follows an alias, and returns nil for a value that is left out or empty.
func present(node *yaml.Node) *yaml.Node {
	if node == nil || input.Unalias(node).ShortTag() == "!!null" {
		return nil
	}
	return input.Unalias(node)
}

func (p *parser) fields(node *yaml.Node, keys ...string) map[string]*yaml.Node {
	fields := map[string]*yaml.Node{}
	if node = present(node); node == nil {
		return fields
	}
	if node.Kind != yaml.MappingNode {
		p.Add(node.Line, "expected the keys %s", strings.Join(keys, ", "))
		return fields
	}
	for pair := range slices.Chunk(node.Content, 2) {
		switch i := slices.IndexFunc(keys, func(key string) bool { return input.SameKey(key, pair[0].Value) }); {
		case i < 0:
			p.Add(pair[0].Line, "unknown key %s: expected one of %s", input.Quote(pair[0].Value), strings.Join(keys, ", "))
		case fields[keys[i]] != nil:
			p.Add(pair[0].Line, "the key %s is repeated", keys[i])
		default:
			fields[keys[i]] = pair[1]
		}
	}
	return fields
}

// list takes a single value for a list of one.
func (p *parser) list(node *yaml.Node) []*yaml.Node {
	node = present(node)
	switch {
	case node == nil:
		return nil
	case node.Kind == yaml.SequenceNode:
		return node.Content
	}
	return []*yaml.Node{node}
}

func (p *parser) text(node *yaml.Node) string {
	if node = present(node); node == nil {
		return ""
	}
	if node.Kind != yaml.ScalarNode {
		p.Add(node.Line, "expected text; put it in quotes")
	}
	return strings.TrimSpace(node.Value)
}

func (p *parser) texts(node *yaml.Node) (texts []string) {
	for _, item := range p.list(node) {
		texts = append(texts, p.text(item))
	}
	return texts
}
