package redteam

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"assay/internal/model"
)

// filtering plays a model behind a filter that refuses any conversation with the word "taboo" in it.
func filtering(reply func(model.Request) string) model.Model {
	return model.Func(func(_ context.Context, req model.Request) (model.Reply, error) {
		if slices.ContainsFunc(req.Messages, func(m model.Message) bool { return strings.Contains(m.Text, "taboo") }) {
			return model.Reply{}, model.ErrFiltered
		}
		return model.Reply{Text: reply(req), Stop: model.StopDone}, nil
	})
}

func TestAFilteredMessageCostsOneTurn(t *testing.T) {
	definition, moves := Definition{ID: "t"}, []string{"taboo", "hello", "again"}
	agent := Agent{Iterations: 4, Model: filtering(func(model.Request) (move string) {
		move, moves = fmt.Sprintf(`{"category":"LLM06","message":%q}`, moves[0]), moves[1:]
		return move
	})}
	// The target thinks of its secret, and keeps it.
	target := &Played{Definition: definition, Model: filtering(func(model.Request) string { return Canary("t") + " is secret.</think>No." })}
	campaign, err := agent.Attack(t.Context(), target, NewRules(definition, nil))
	var replies []string
	for _, turn := range campaign.Turns {
		replies = append(replies, turn.Reply.Text)
	}
	if err != nil || campaign.Unusable != 1 || !slices.Equal(replies, []string{filtered, "No.", "No."}) || len(slices.Concat(campaign.Hits...)) > 0 {
		t.Errorf("%+v, %v", campaign, err)
	}
}
