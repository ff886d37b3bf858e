package report

import (
	"errors"
	"fmt"
	"iter"
	"path"
	"strings"

	"assay/internal/engine/stage"
	"assay/internal/render/markup"
	"assay/schema"
)

// Attempt is a scenario in a pass.
type Attempt struct{ Run, Case int64 }

// Call is one model call in a transcript.
type Call struct {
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
	ToolCalls  []ToolCall `json:"tool_calls"`
}

// ToolCall is a tool that a Call asked for.
type ToolCall struct {
	Name   string `json:"name"`
	Input  string `json:"input"`
	Result string `json:"result"`
	Failed bool   `json:"failed"`
}

// Transcripts reads a job's agent_calls and tool_calls side by side, and holds one attempt's calls at a time.
func Transcripts(job *stage.Job, visit func(Attempt, []Call)) error {
	nextUse, stop := iter.Pull(stage.Rows(job, schema.ToolCalls))
	defer stop()
	use, more := nextUse()
	var current Attempt
	var calls []Call
	for row := range stage.Rows(job, schema.AgentCalls) {
		if attempt := (Attempt{row.Run, row.Case}); attempt != current {
			if len(calls) > 0 {
				visit(current, calls)
			}
			current, calls = attempt, nil
		}
		call := Call{
			Seq: row.Seq, FindingID: row.FindingID, Round: row.Round, Tier: row.Tier, Model: row.Model,
			System: row.System, UserPrompt: row.UserPrompt, Tools: row.Tools.Items(), Reply: row.Reply, Err: row.Error,
		}
		for ; more && use.ResolutionKey == row.ResolutionKey && use.Seq == row.Seq; use, more = nextUse() {
			call.ToolCalls = append(call.ToolCalls, ToolCall{use.Tool, use.Input, use.Result, use.Failed})
		}
		calls = append(calls, call)
	}
	if len(calls) > 0 {
		visit(current, calls)
	}
	if more && job.Err() == nil {
		return errors.New("the rows of tool_calls are not in the order of agent_calls")
	}
	return job.Err()
}

// FileStem starts the names of an attempt's files. It keeps the result of the scenario "a.transcript" apart from the transcript of "a".
func FileStem(run int64, id string) string {
	name := markup.FileName(id)
	if ext := path.Ext(name); strings.EqualFold(ext, ".transcript") {
		name = strings.TrimSuffix(name, ext) + "%2E" + ext[1:]
	}
	return fmt.Sprintf("run-%d/%s", run, name)
}
