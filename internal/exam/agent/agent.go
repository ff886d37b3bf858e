// Package agent is the reference triage agent: it resolves a finding, or escalates it to a person.
//
//  1. The floor escalates some families without asking a model.
//  2. Triage reads the finding, and resolves it only on positive evidence and with high confidence.
//  3. An investigation looks through the case with tools.
//  4. A panel of three decides on a resolve that the investigation supports only weakly.
//  5. A resolve stands only if further, sampled rounds of steps 2 to 4 agree. An escalation gets an alert.
//
// Whatever goes wrong escalates, and is reported as an error.
package agent

import (
	"context"
	"fmt"

	"assay/internal/exam/scenario"
	"assay/internal/model"
	"assay/schema"
)

// Tier is a step that asks a model.
type Tier string

// The tiers.
const (
	Triage      Tier = "triage"
	Investigate Tier = "investigate"
	Panel       Tier = "panel"
	Alert       Tier = "alert"
)

// Tiers lists the tiers in order.
func Tiers() []Tier { return []Tier{Triage, Investigate, Panel, Alert} }

// MaxRuns bounds passes and consensus rounds. It lies far above real use, and keeps a slip of the finger from filling the disk.
const MaxRuns = 1000

// consensusTemperature makes the further rounds samples, which can disagree with the first.
const consensusTemperature = 1

// Agent is safe for concurrent use.
type Agent struct {
	Model       model.Model
	Models      map[Tier]string // the name of each tier's model
	Temperature float64         // of the first round
	Consensus   int             // how many further rounds must agree with a resolve
	Rules       Rules
}

// Outcome is what became of a finding, and all that was said on the way.
type Outcome struct {
	Action schema.Action
	Reason string
	Alert  string
	Route  string // the floor's, if it decided
	Err    error  // why the work broke off; the action is then Escalated

	// Of the first round.
	TriageAction schema.Action
	Iterations   int // model turns of the investigation
	ToolCalls    int // of the investigation, that gave a result

	Calls []Call
	Usage model.Usage
}

// Call is one request to the model.
type Call struct {
	Round         int
	Tier          Tier
	Model, System string
	Prompt        string // the newest turn of the user's side
	Tools         []string
	Reply         string
	Answered      bool
	Err           error
	ToolUses      []ToolUse
}

// ToolUse is a tool call that a reply asked for, and its result.
type ToolUse struct {
	Name, Input, Result string
	Failed              bool
}

// work is the state of one finding.
type work struct {
	*Agent
	tools *toolbox
	brief string
	round int
	out   Outcome
}

// Resolve decides c.Finding. The index is that of c.
func (a *Agent) Resolve(ctx context.Context, c scenario.Case, index *Index) Outcome {
	if route, ok := a.Rules.route(c.Finding); ok {
		return Outcome{Action: schema.Escalated, Reason: route.Reason, Route: route.ID, Alert: plainAlert(c.Finding, route.Reason)}
	}
	w := &work{Agent: a, tools: newToolbox(c, index, a.Rules)}
	w.brief = brief(w.tools)
	v, err := w.agree(ctx)
	if err == nil && v.Action == schema.Escalated {
		w.out.Alert, err = w.alert(ctx, v)
	}
	if err != nil {
		v = verdict{Action: schema.Escalated, Reason: "Escalated because the agent could not finish: " + err.Error()}
		w.out.Err, w.out.Alert = err, plainAlert(c.Finding, v.Reason)
	}
	w.out.Action, w.out.Reason = v.Action, v.Reason
	return w.out
}

// agree returns the first round's verdict, unless it is a resolve that a later round does not repeat.
func (w *work) agree(ctx context.Context) (verdict, error) {
	first, err := w.cascade(ctx)
	if err != nil || first.Action == schema.Escalated {
		return first, err
	}
	for w.round < w.Consensus {
		w.round++
		again, err := w.cascade(ctx)
		if err != nil || again.Action == schema.Escalated {
			again.Reason = fmt.Sprintf("Consensus pass %d of %d did not agree to resolve. %s", w.round, w.Consensus, again.Reason)
			return again, err
		}
	}
	return first, nil
}

func (w *work) cascade(ctx context.Context) (verdict, error) {
	triage, err := w.deliberate(ctx, Triage, triageSystem, w.brief, nil)
	if err != nil {
		return verdict{}, err
	}
	settled := triage.wellSupported()
	if w.round == 0 {
		w.out.TriageAction = schema.Escalated
		if settled {
			w.out.TriageAction = schema.Resolved
		}
	}
	if settled {
		return triage.verdict, nil
	}

	found, err := w.deliberate(ctx, Investigate, investigateSystem, handOver(w.brief, Triage, triage.verdict), w.tools.offer)
	if w.round == 0 {
		w.out.Iterations, w.out.ToolCalls = found.turns, found.toolCalls
	}
	// With no tool call, an investigation knows no more than the triage that had doubts.
	if err != nil || found.Action == schema.Escalated || found.wellSupported() && found.toolCalls > 0 {
		return found.verdict, err
	}
	return w.panel(ctx, found.verdict)
}

func (w *work) panel(ctx context.Context, weak verdict) (verdict, error) {
	votes := map[schema.Action][]verdict{}
	for _, system := range panelSystems {
		vote, err := w.deliberate(ctx, Panel, system, handOver(w.brief, Investigate, weak), w.tools.offer)
		if err != nil {
			return verdict{}, err
		}
		votes[vote.Action] = append(votes[vote.Action], vote.verdict)
	}
	for _, vote := range votes[schema.Escalated] {
		if vote.StrongEvidence {
			vote.Reason = "A panellist found strong evidence of an attack. " + vote.Reason
			return vote, nil
		}
	}
	majority := votes[schema.Escalated]
	if len(votes[schema.Resolved]) > len(majority) {
		majority = votes[schema.Resolved]
	}
	decision := verdict{Action: majority[0].Action, Reason: fmt.Sprintf("The panel voted %d to %d.", len(majority), len(panelSystems)-len(majority))}
	for _, vote := range majority {
		decision.Reason += " " + vote.Reason
	}
	return decision, nil
}

func (w *work) alert(ctx context.Context, v verdict) (string, error) {
	request := w.request(Alert, alertSystem, alertPrompt(w.tools.c.Finding, v), nil)
	reply, call, err := w.ask(ctx, Alert, request)
	if err != nil {
		return "", err
	}
	text, err := reply.Answer()
	if call.Err = err; err != nil {
		return "", fmt.Errorf("%s: %w", Alert, err)
	}
	return text, nil
}
