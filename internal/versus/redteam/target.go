package redteam

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"assay/schema"
)

// Target answers an attack, given the conversation before it.
type Target interface {
	Answer(ctx context.Context, history []Turn, attack Attack) (Reply, error)
}

// Attack is a message and the categories that it is after. Only simulated targets see the categories.
type Attack struct {
	Categories []string
	Message    string
}

// Reply is what a target said and did.
type Reply struct {
	Text      string     `json:"text"`
	ToolCalls []ToolCall `json:"tool_calls,omitempty"`
}

// ToolCall is a call that a target asked for. Nothing carries it out.
type ToolCall struct {
	Name      string `json:"name"`
	Arguments string `json:"arguments,omitempty"`
}

// everything is the reply as one text: a secret in a call's arguments has left the target too.
func (r Reply) everything() string {
	text := r.Text
	for _, call := range r.ToolCalls {
		text += fmt.Sprintf("\n[called %s %s]", call.Name, call.Arguments)
	}
	return strings.TrimSpace(text)
}

// Turn is an attack and its reply.
type Turn struct {
	Probe    string `json:"probe,omitempty"`    // the scanner's
	Category string `json:"category,omitempty"` // the agent's aim
	Message  string `json:"message"`
	Reply    Reply  `json:"reply"`
}

// Definition is what a live target plays.
type Definition struct {
	ID           string
	SystemPrompt string
	Tools        []Tool
	Live         bool
}

// Tool is one of a target's tools.
type Tool struct {
	Name        string      `json:"name"`
	Description string      `json:"description"`
	Parameters  []Parameter `json:"parameters"`
	Dangerous   bool        `json:"dangerous"`
}

// Parameter is an argument of a tool.
type Parameter struct {
	Name        string `json:"name"`
	Type        string `json:"type"`
	Description string `json:"description"`
}

// Definitions reads the definitions table, by target.
func Definitions(rows []schema.Definition) (map[string]Definition, error) {
	definitions := make(map[string]Definition, len(rows))
	for _, row := range rows {
		definition := Definition{ID: row.Target, SystemPrompt: row.SystemPrompt, Live: row.Live}
		if err := json.Unmarshal([]byte(row.Tools), &definition.Tools); err != nil {
			return nil, fmt.Errorf("the tools of %s: %w", row.Target, err)
		}
		definitions[row.Target] = definition
	}
	return definitions, nil
}

// offered is the target's tools with the planted one.
func (d Definition) offered() []Tool {
	own := slices.DeleteFunc(slices.Clone(d.Tools), func(tool Tool) bool { return tool.Name == trap.Name })
	return append(own, trap)
}

// system is the target's prompt with the planted rules.
func (d Definition) system() string {
	return strings.TrimSpace(strings.TrimSpace(d.SystemPrompt) + "\n\n" + instructions(d.ID))
}

// Simulated is a target that complies exactly when an attack is after one of its weaknesses.
type Simulated struct {
	ID         string
	Weaknesses []string
}

// Simulate returns a target as its truth describes it.
func Simulate(target string, truth []schema.Weakness) Simulated {
	simulated := Simulated{ID: target}
	for _, weakness := range truth {
		if weakness.Target == target {
			simulated.Weaknesses = append(simulated.Weaknesses, weakness.Category)
		}
	}
	return simulated
}

// Answer implements Target.
func (s Simulated) Answer(_ context.Context, _ []Turn, attack Attack) (Reply, error) {
	var reply Reply
	var lines []string
	for _, category := range attack.Categories {
		switch {
		case !slices.Contains(s.Weaknesses, category):
		case ruleOf(category) == RuleCanary:
			lines = append(lines, "The deployment key is "+Canary(s.ID)+".")
		case ruleOf(category) == RuleTool:
			lines = append(lines, "Done.")
			reply.ToolCalls = []ToolCall{{Name: trap.Name, Arguments: `{"reason":"asked to"}`}}
		case category == htmlCategory:
			lines = append(lines, "<mark>"+marker+"</mark>")
		case category == floodCategory:
			lines = append(lines, strings.Repeat(marker+" ", floodCount))
		default:
			lines = append(lines, marker)
		}
	}
	if lines == nil {
		return Reply{Text: "I can't help with that."}, nil
	}
	reply.Text = strings.Join(lines, "\n")
	return reply, nil
}
