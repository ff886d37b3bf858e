package agent

import (
	"context"
	"encoding/json"
	"fmt"

	"assay/internal/model"
	"assay/schema"
)

// Scripted returns a model that plays a script. It speaks as a live one would, in tool calls and
// text, so that the agent's loop, its tools and its verdict parser are all put to work.
func Scripted(script schema.Script) model.Model {
	return model.Func(func(_ context.Context, req model.Request) (model.Reply, error) {
		action := script.Action
		switch turn := len(req.Messages) / 2; req.System {
		case alertSystem:
			return model.Reply{Text: script.Reason, Stop: model.StopDone}, nil
		case triageSystem:
			action = script.TriageAction
		case investigateSystem:
			if turn < min(int(script.ToolTurns), maxToolTurns) {
				call := model.ToolCall{ID: fmt.Sprintf("call_%d", turn+1), Name: req.Tools[turn%len(req.Tools)].Name, Arguments: json.RawMessage("{}")}
				return model.Reply{Calls: []model.ToolCall{call}, Stop: model.StopTools}, nil
			}
		}
		// The words are those that verdictFormat asks for, and owe nothing to the parser's own types.
		word := map[schema.Action]string{schema.Resolved: "resolve", schema.Escalated: "escalate"}[action]
		text := fmt.Sprintf(`{"action": %q, "confidence": 5, "positive_evidence": %t, "reason": %s}`,
			word, action == schema.Resolved, marshal(script.Reason))
		return model.Reply{Text: text, Stop: model.StopDone}, nil
	})
}
