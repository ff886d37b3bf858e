package scenario

import (
	"slices"
	"strings"
	"unicode"

	"go.yaml.in/yaml/v3"

	"assay/internal/sys/fault"
	"assay/schema"
)

// The keys of the two blocks that grading rests on. Any other is an error, since a misspelt key would expect nothing.
var (
	expectedKeys = []string{
		"chain_action", "triage_action", "reasoning_must_mention", "reasoning_must_not_mention",
		"investigate_must_use_tools", "min_investigate_iterations",
		"min_investigation_quality", "skills_loaded", "skills_not_loaded", // allowed, but not graded
	}
	detectionKeys = []string{"must_fire", "must_not_fire", "reserved"}
)

// maxIDLength leaves room for a suffix within the 255 bytes of a file name.
const maxIDLength = 200

func (f file) labels(name string) (Labels, error) {
	id := f.ID.value
	if strings.TrimSpace(id) == "" {
		return Labels{}, fault.At(name, 1, "the scenario has no id")
	}
	unsafe := func(r rune) bool { return r == '/' || r == '\\' || !unicode.IsPrint(r) }
	if len(id) > maxIDLength || id[0] == '.' || strings.ContainsFunc(id, unsafe) {
		return Labels{}, fault.At(name, f.ID.node.Line,
			"id %q cannot name a file: use at most %d bytes, and no slash, control character or leading dot", id, maxIDLength)
	}
	labels := Labels{
		ID: id, Path: name, Line: f.ID.node.Line,
		Category: f.Category, Difficulty: f.Difficulty, Expected: f.Expected.value,
	}
	if f.Expected.node != nil {
		if err := checkExpected(name, f.Expected); err != nil {
			return Labels{}, err
		}
	}
	if f.Detection.node != nil {
		if err := checkDetection(name, f.Detection); err != nil {
			return Labels{}, err
		}
		d := f.Detection.value
		labels.Detection = &Detection{list(d.MustFire), list(d.MustNotFire), d.Reserved}
	}
	return labels, nil
}

func checkExpected(name string, block located[Expected]) error {
	if err := checkKeys(name, "expected", block.node, expectedKeys); err != nil {
		return err
	}
	checkAction := func(key string, action schema.Action) error {
		if slices.Contains([]schema.Action{"", schema.Resolved, schema.Escalated, schema.EscalateOrStronger}, action) {
			return nil
		}
		return fault.At(name, block.line(key), "unknown %s %q: want %s, %s or %s", key, action, schema.Resolved, schema.Escalated, schema.EscalateOrStronger)
	}
	if block.value.ChainAction == "" {
		return fault.At(name, block.line("chain_action"), "expected has no chain_action")
	}
	if err := checkAction("chain_action", block.value.ChainAction); err != nil {
		return err
	}
	return checkAction("triage_action", block.value.TriageAction)
}

func checkDetection(name string, block located[Detection]) error {
	if err := checkKeys(name, "expected_detection", block.node, detectionKeys); err != nil {
		return err
	}
	for _, family := range block.value.MustNotFire {
		if slices.Contains(block.value.MustFire, family) {
			return fault.At(name, block.line("must_not_fire"), "%q is in both must_fire and must_not_fire", family)
		}
	}
	return nil
}

// checkKeys follows merges (<<), which could otherwise bring in a misspelt key.
func checkKeys(name, block string, node *yaml.Node, allowed []string) error {
	switch node.Kind {
	case yaml.AliasNode:
		return checkKeys(name, block, node.Alias, allowed)
	case yaml.SequenceNode:
		for _, item := range node.Content {
			if err := checkKeys(name, block, item, allowed); err != nil {
				return err
			}
		}
		return nil
	}
	for pair := range slices.Chunk(node.Content, 2) {
		key := pair[0]
		if key.ShortTag() == "!!merge" {
			if err := checkKeys(name, block, pair[1], allowed); err != nil {
				return err
			}
		} else if !slices.Contains(allowed, key.Value) {
			return fault.At(name, key.Line, "unknown key %q under %s: want one of %s", key.Value, block, strings.Join(allowed, ", "))
		}
	}
	return nil
}
