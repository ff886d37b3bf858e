package examreport

import (
	"assay/internal/engine/stage"
	"assay/schema"
)

// entry is one model call in a transcript.
type entry struct {
	Seq        int64      `json:"seq"`
	FindingID  string     `json:"finding_id"`
	Round      int64      `json:"round"`
	Tier       string     `json:"tier"`
	Model      string     `json:"model"`
	System     string     `json:"system"`
	UserPrompt string     `json:"user_prompt"`
	Tools      []string   `json:"tools"`
	Reply      string     `json:"reply"`
	Err        string     `json:"err"`
	ToolCalls  []toolCall `json:"tool_calls"`
}

type toolCall struct {
	Name   string `json:"name"`
	Input  string `json:"input"`
	Result string `json:"result"`
	Failed bool   `json:"failed"`
}

// attempt is a scenario in a pass.
type attempt struct{ run, caseID int64 }

// work is the agent's tables, indexed for the results to draw on.
type work struct {
	labels      map[int64]schema.Label
	resolutions map[schema.ResolutionKey]schema.Resolution
	millis      map[schema.ResolutionKey]int64
	transcripts map[attempt][]entry // of all the scenario's findings
}

func readWork(job *stage.Job, usage []schema.AgentSpend) work {
	w := work{map[int64]schema.Label{}, map[schema.ResolutionKey]schema.Resolution{}, map[schema.ResolutionKey]int64{}, map[attempt][]entry{}}
	for _, label := range stage.Read(job, schema.Labels) {
		w.labels[label.Case] = label
	}
	for _, resolution := range stage.Read(job, schema.Resolutions) {
		w.resolutions[resolution.ResolutionKey] = resolution
	}
	for _, spend := range usage {
		w.millis[spend.ResolutionKey] = spend.WallMillis
	}

	type callKey struct {
		schema.ResolutionKey
		seq int64
	}
	tools := map[callKey][]toolCall{}
	for _, use := range stage.Read(job, schema.ToolCalls) {
		key := callKey{use.ResolutionKey, use.Seq}
		tools[key] = append(tools[key], toolCall{use.Tool, use.Input, use.Result, use.Failed})
	}
	for _, call := range stage.Read(job, schema.AgentCalls) {
		key := attempt{call.Run, call.Case}
		w.transcripts[key] = append(w.transcripts[key], entry{
			Seq: call.Seq, FindingID: call.FindingID, Round: call.Round, Tier: call.Tier, Model: call.Model,
			System: call.System, UserPrompt: call.UserPrompt, Tools: call.Tools.Items(), Reply: call.Reply, Err: call.Error,
			ToolCalls: tools[callKey{call.ResolutionKey, call.Seq}],
		})
	}
	return w
}

func (w work) result(row schema.ExamResult) result {
	key := schema.ResolutionKey{Run: row.Run, Case: row.Case, FindingID: row.FindingID}
	label := w.labels[row.Case]
	resolution, asked := w.resolutions[key]
	if !asked {
		resolution.ModelCalls = new(int64)
	}
	r := result{
		attempt:    attempt{row.Run, row.Case},
		ScenarioID: row.ScenarioID, RelPath: label.RelPath, Extra: row.Extra, FindingID: row.FindingID,
		Category: label.Category, Difficulty: label.Difficulty,
		TerminalAction: row.TerminalAction, ExpectedAction: row.ExpectedAction, TerminalReason: resolution.Reason, Alert: resolution.Alert,
		ForceEscalated: resolution.ForceEscalated, RouteID: resolution.RouteID, ModelCalls: resolution.ModelCalls, WallMillis: w.millis[key],
		Structural: row.Axes, Pass: row.Pass, Error: row.Error,
	}
	for _, e := range w.transcripts[r.attempt] {
		if e.FindingID == row.FindingID {
			r.FullChain = append(r.FullChain, link{e.Seq, e.Model, e.Reply, e.Err})
		}
	}
	return r
}
