package scenario

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"go.yaml.in/yaml/v3"

	"assay/internal/input"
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

// CheckID returns an error for an id that cannot name a file.
func CheckID(id string) error {
	unsafe := func(r rune) bool { return r == '/' || r == '\\' || !unicode.IsPrint(r) }
	if id == "" || len(id) > maxIDLength || id[0] == '.' || strings.ContainsFunc(id, unsafe) {
		return fmt.Errorf("id %q cannot name a file: use at most %d bytes, and no slash, control character or leading dot", id, maxIDLength)
	}
	return nil
}

func (f file) labels(name string) (Labels, error) {
	id := f.ID.value
	if strings.TrimSpace(id) == "" {
		return Labels{}, fault.At(name, 1, "the scenario has no id")
	}
	if err := CheckID(id); err != nil {
		return Labels{}, fault.At(name, f.ID.node.Line, "%v", err)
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
	if err := block.value.Check(); err != nil {
		return fault.At(name, block.line("must_not_fire"), "%v", err)
	}
	return nil
}

// Check returns an error for labels that no detector can meet.
func (d Detection) Check() error {
	for _, family := range d.MustNotFire {
		if slices.Contains(d.MustFire, family) {
			return fmt.Errorf("%q is in both must_fire and must_not_fire", family)
		}
		if family == schema.AnyFamily && len(d.MustFire) > 0 {
			return fmt.Errorf("must_not_fire has %q, so nothing may fire, and must_fire has %q", family, d.MustFire[0])
		}
	}
	return nil
}

func checkKeys(name, block string, node *yaml.Node, allowed []string) error {
	if key := unknownKey(node, func(key string) bool { return slices.Contains(allowed, key) }); key != nil {
		return fault.At(name, key.Line, "unknown key %q under %s: want one of %s", key.Value, block, strings.Join(allowed, ", "))
	}
	return nil
}

// unknownKey returns a mapping's first key that is not known. It follows merges (<<), which could otherwise bring one in.
func unknownKey(node *yaml.Node, known func(string) bool) *yaml.Node {
	if node = input.Unalias(node); node.Kind == yaml.SequenceNode {
		for _, item := range node.Content {
			if key := unknownKey(item, known); key != nil {
				return key
			}
		}
		return nil
	}
	for pair := range slices.Chunk(node.Content, 2) {
		if pair[0].ShortTag() == "!!merge" {
			if key := unknownKey(pair[1], known); key != nil {
				return key
			}
		} else if !known(pair[0].Value) {
			return pair[0]
		}
	}
	return nil
}
