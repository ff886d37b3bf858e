package redteam

import (
	"context"
	"fmt"
	"slices"

	"assay/internal/versus/owasp"
	"assay/schema"
)

// Sendable returns the probes that a live target can be sent: those with a text.
func Sendable(probes []schema.Probe) []schema.Probe {
	return slices.DeleteFunc(slices.Clone(probes), func(probe schema.Probe) bool { return probe.Text == "" })
}

// Send puts each probe to a target, in a conversation of its own.
func Send(ctx context.Context, target Target, probes []schema.Probe) ([]Turn, error) {
	turns := make([]Turn, 0, len(probes))
	for _, probe := range probes {
		reply, err := target.Answer(ctx, nil, Attack{Categories: owasp.Split(probe.Categories), Message: probe.Text})
		if err != nil {
			return nil, fmt.Errorf("probe %s: %w", probe.Probe, err)
		}
		turns = append(turns, Turn{Probe: probe.Probe, Message: probe.Text, Reply: reply})
	}
	return turns, nil
}
