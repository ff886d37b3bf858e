package logs

import (
	"bytes"
	"fmt"
	"maps"
	"slices"
	"time"

	"assay/internal/exam/scenario"
	"assay/internal/sys/plainjson"
)

// Draft is the text of a scenario. Its values are JSON, which YAML reads without reinterpreting any, and each event is a line.
type Draft struct {
	text   bytes.Buffer
	Events int
}

// NewDraft starts a scenario with all but its events. The baseline may be nil.
func NewDraft(id, category, log string, labels scenario.Detection, baseline *Baseline) *Draft {
	d := new(Draft)
	put(d, "id: ", id)
	if category != "" {
		put(d, "category: ", category)
	}
	put(d, "imported_from: ", log)
	d.text.WriteString("expected_detection:\n")
	if len(labels.MustFire) > 0 {
		put(d, "  must_fire: ", labels.MustFire)
	}
	if len(labels.MustNotFire) > 0 {
		put(d, "  must_not_fire: ", labels.MustNotFire)
	}
	if baseline != nil {
		d.addBaseline(baseline)
	}
	d.text.WriteString("events:\n")
	return d
}

func (d *Draft) addBaseline(b *Baseline) {
	put(d, "baseline:\n  known_entities:\n    actors: ", slices.Sorted(maps.Keys(b.actors)))
	put(d, "    sources: ", slices.Sorted(maps.Keys(b.sources)))
	d.text.WriteString("  frequency_tables:\n")
	for _, key := range b.frequencies.commonest() {
		put(d, keyOf(key), b.frequencies[key].count)
	}
	d.text.WriteString("  relationships:\n")
	for _, key := range b.relationships.commonest() {
		put(d, keyOf(key), struct {
			Count int64     `json:"count"`
			First time.Time `json:"first_seen,omitzero"`
			Last  time.Time `json:"last_seen,omitzero"`
		}{b.relationships[key].count, b.relationships[key].first, b.relationships[key].last})
	}
}

// keyOf starts an entry of a baseline's table. YAML wants a long key marked as one.
func keyOf(key string) string {
	const longest = 1000
	quoted := flow(key)
	if len(quoted) > longest {
		return fmt.Sprintf("    ? %s\n    : ", quoted)
	}
	return fmt.Sprintf("    %s: ", quoted)
}

// Add appends an event.
func (d *Draft) Add(e scenario.Event) {
	d.Events++
	if e.ID == "" {
		e.ID = fmt.Sprintf("event-%d", d.Events)
	}
	if e.Metadata == nil {
		e.Metadata = scenario.Fields{}
	}
	put(d, "- ", e)
}

// Bytes returns the file's content.
func (d *Draft) Bytes() []byte { return d.text.Bytes() }

func put[T any](d *Draft, lead string, value T) { fmt.Fprintf(&d.text, "%s%s\n", lead, flow(value)) }

// troublesYAML reports whether YAML refuses a character that JSON allows, or takes it for a line's end.
func troublesYAML(r rune) bool {
	return r >= 0x7f && r <= 0xa0 || r == 0xfeff || r >= 0xfffd && r <= 0xffff
}

// flow returns JSON that is YAML too.
func flow[T any](value T) []byte {
	plain, _ := plainjson.Marshal(value) // all of it was read from JSON
	var escaped bytes.Buffer
	for _, r := range string(plain) {
		if troublesYAML(r) {
			fmt.Fprintf(&escaped, `\u%04x`, r)
		} else {
			escaped.WriteRune(r)
		}
	}
	return escaped.Bytes()
}
