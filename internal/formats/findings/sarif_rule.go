package findings

import (
	"cmp"
	"slices"
	"strings"

	"assay/internal/input"
	"assay/internal/sys/fault"
)

// sarifComponent is the driver or an extension with its rules, or a taxonomy with its taxa.
type sarifComponent struct {
	name, guid    string
	rules         []*sarifRule
	byKey         map[string]*sarifRule // by id and by guid
	messages      map[string]sarifMessage
	notifications *sarifComponent
}

type sarifRule struct {
	ID, GUID, Name, HelpURI           string
	ShortDescription, FullDescription sarifMessage
	MessageStrings                    map[string]sarifMessage
	DefaultConfiguration              struct{ Level string }
	Properties                        sarifProperties
	Relationships                     []struct {
		Target sarifReference
		Kinds  []string
	}

	cwes, vagueCWEs []string
	linked          bool // those have been worked out
}

// sarifProperties is a bag in which a tool may put anything.
type sarifProperties struct {
	Tags, CWE, CWEs, CWEID, CWEIDs input.Value
	SecuritySeverity               input.Value
	MatchedAt, URL, Endpoint       input.Value
}

func (p sarifProperties) cwes() []string {
	return slices.Concat(p.CWE.CWEs(), p.CWEs.CWEs(), p.CWEID.CWEs(), p.CWEIDs.CWEs(), input.FindCWEs(p.Tags.Text()))
}

// sarifReference points to a rule or a taxon.
type sarifReference struct {
	ID, GUID      string
	Index         *int
	ToolComponent *struct {
		Name, GUID string
		Index      *int
	}
}

func (run *sarifRun) readTool(stream *input.Stream) (err error) {
	for key := range stream.Members() {
		switch {
		case input.SameKey(key, "driver"):
			run.driver, err = readSarifComponent(stream)
		case input.SameKey(key, "extensions"):
			run.extensions, err = readSarifComponents(stream)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func readSarifComponents(stream *input.Stream) (components []sarifComponent, err error) {
	for range stream.Elements() {
		component, err := readSarifComponent(stream)
		if err != nil {
			return nil, err
		}
		components = append(components, component)
	}
	return components, nil
}

func readSarifComponent(stream *input.Stream) (sarifComponent, error) {
	component := sarifComponent{byKey: map[string]*sarifRule{}}
	for key := range stream.Members() {
		switch strings.ToLower(strings.TrimSpace(key)) {
		case "name":
			component.name = stream.Value().Word()
		case "guid":
			component.guid = stream.Value().Word()
		case "globalmessagestrings":
			if err := stream.Decode(&component.messages); err != nil {
				return component, err
			}
		case "notifications":
			component.notifications = &sarifComponent{byKey: map[string]*sarifRule{}}
			for _, descriptor := range readSarifList[sarifRule](stream) {
				component.notifications.add(&descriptor)
			}
		case "rules", "taxa":
			for range stream.Elements() {
				rule := new(sarifRule)
				if err := stream.Decode(rule); err != nil {
					return component, err
				}
				component.add(rule)
				if len(component.rules) > input.MaxValues {
					return component, fault.At(stream.Name(), stream.Line(), "the tool has more rules than the limit of %d", input.MaxValues)
				}
			}
		}
	}
	return component, nil
}

func (c *sarifComponent) add(rule *sarifRule) {
	c.rules = append(c.rules, rule)
	for _, key := range []string{rule.ID, strings.ToLower(rule.GUID)} {
		if key != "" && c.byKey[key] == nil {
			c.byKey[key] = rule
		}
	}
}

// find trusts an index unless it leads to a rule with another id than the one named.
func (c *sarifComponent) find(reference sarifReference) *sarifRule {
	indexed := at(c.rules, reference.Index)
	if indexed != nil && (reference.ID == "" || (*indexed).ID == reference.ID) {
		return *indexed
	}
	// An id may add a part of its own to the rule's, as in "CA5350/md5".
	parent := reference.ID[:max(strings.LastIndexByte(reference.ID, '/'), 0)]
	for _, key := range []string{strings.ToLower(reference.GUID), reference.ID, parent} {
		if rule := c.byKey[key]; rule != nil {
			return rule
		}
	}
	if indexed != nil && (*indexed).Name == reference.ID {
		return *indexed
	}
	return nil
}

// at returns the element at an index, or nil. SARIF writes -1 for no index.
func at[T any](list []T, index *int) *T {
	if index == nil || *index < 0 || *index >= len(list) {
		return nil
	}
	return &list[*index]
}

// component returns the one among candidates that the reference names, or nil.
func (r sarifReference) component(candidates []sarifComponent) *sarifComponent {
	if r.ToolComponent == nil {
		return nil
	}
	for i, candidate := range candidates {
		if r.ToolComponent.GUID != "" && strings.EqualFold(candidate.guid, r.ToolComponent.GUID) {
			return &candidates[i]
		}
	}
	if indexed := at(candidates, r.ToolComponent.Index); indexed != nil {
		return indexed
	}
	for i, candidate := range candidates {
		if r.ToolComponent.Name != "" && candidate.name == r.ToolComponent.Name {
			return &candidates[i]
		}
	}
	return nil
}

// rule returns the rule that is meant, or nil, and the component to look for its messages in.
func (run *sarifRun) rule(reference sarifReference) (*sarifRule, *sarifComponent) {
	home := cmp.Or(reference.component(run.extensions), &run.driver)
	if rule := home.find(reference); rule != nil {
		return rule, home
	}
	for i := range run.extensions {
		if rule := run.extensions[i].find(sarifReference{ID: reference.ID, GUID: reference.GUID}); rule != nil {
			return rule, &run.extensions[i]
		}
	}
	return nil, home
}

// cwesOfTaxon reads a reference into a taxonomy. A bare number is a CWE only in the taxonomy of that name.
func (run *sarifRun) cwesOfTaxon(reference sarifReference) []string {
	id, taxonomyName := reference.ID, ""
	if reference.ToolComponent != nil {
		taxonomyName = reference.ToolComponent.Name
	}
	if taxonomy := reference.component(run.taxonomies); taxonomy != nil {
		taxonomyName += " " + taxonomy.name
		if taxon := taxonomy.find(reference); taxon != nil {
			id = taxon.ID
		}
	}
	if name := strings.ToLower(taxonomyName); strings.Contains(name, "cwe") || strings.Contains(name, "common weakness") {
		return input.String(id).CWEs()
	}
	return input.FindCWEs(id)
}

// cwesOf follows the relationships that hold for all of a rule's results: equal and superset. Some tools say no more
// than "relevant", which counts where the result names no CWE among its taxa and the rule has no such relationship.
func (run *sarifRun) cwesOf(result *sarifResult, rule *sarifRule) []string {
	var cwes []string
	for _, taxon := range result.Taxa {
		cwes = append(cwes, run.cwesOfTaxon(taxon)...)
	}
	run.link(rule)
	if cwes == nil {
		return distinct(slices.Concat(result.Properties.cwes(), rule.cwes, rule.vagueCWEs))
	}
	return distinct(slices.Concat(cwes, result.Properties.cwes(), rule.cwes))
}

func (run *sarifRun) link(rule *sarifRule) {
	if rule.linked {
		return
	}
	var certain []string
	for _, relationship := range rule.Relationships {
		switch cwes, kinds := run.cwesOfTaxon(relationship.Target), relationship.Kinds; {
		case input.HasKey(kinds, "equal", "superset"):
			certain = append(certain, cwes...)
		case len(kinds) == 0 || len(kinds) == 1 && input.HasKey(kinds, "relevant"):
			rule.vagueCWEs = append(rule.vagueCWEs, cwes...)
		}
	}
	rule.cwes = append(rule.Properties.cwes(), certain...)
	rule.linked = true
	if certain != nil {
		rule.vagueCWEs = nil
	}
	if len(rule.cwes)+len(rule.vagueCWEs) == 0 {
		rule.cwes = input.FindCWEs(rule.ID + " " + rule.HelpURI)
	}
}
