package dataset

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"assay/internal/input"
	"assay/internal/sys/fault"
)

func has(mapping map[string]yaml.Node, names ...string) bool {
	return input.HasKey(slices.Collect(maps.Keys(mapping)), names...)
}

// unread warns of the keys of a mapping that nothing reads, and names those that are read.
// It refuses a slip in one of the vital keys, which would change the scores.
func (p *parser) unread(others map[string]yaml.Node, read []string, vital ...string) error {
	for _, key := range slices.Sorted(maps.Keys(others)) {
		if input.HasKey(read, key) || others[key].Anchor != "" { // an anchor is read where it is used
			continue
		}
		for _, known := range vital {
			if oneSlipApart(strings.ToLower(key), known) {
				return fault.At(p.name, others[key].Line, "unknown key %s: did you mean %s?", input.Quote(key), known)
			}
		}
		p.warnings = append(p.warnings, fault.At(p.name, others[key].Line,
			"nothing reads the key %s; the keys that are read there are %s", input.Quote(key), strings.Join(read, ", ")))
	}
	return nil
}

// orNote reads a key that changes no score. A value of another shape is the user's own note, and gets a warning.
func orNote[T any](p *parser, key string, node *yaml.Node) (none T, doubt error) {
	if node.IsZero() {
		return none, nil
	}
	var value T
	if wrong, ok := errors.AsType[*fault.Input](input.DecodeNode(p.name, node, &value)); ok {
		warning := fault.At(p.name, wrong.Line, "%s is not read: %s", key, wrong.Cause)
		p.warnings = append(p.warnings, warning)
		return none, warning
	}
	return value, nil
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

// QuoteKeys lists the first few of a file's keys, for a message.
func QuoteKeys(keys []string) string {
	const most = 8
	quoted := make([]string, min(most, len(keys)))
	for i := range quoted {
		quoted[i] = input.Quote(keys[i])
	}
	if len(keys) > most {
		quoted = append(quoted, "...")
	}
	return strings.Join(quoted, ", ")
}
