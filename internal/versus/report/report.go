// Package report turns the tables of a head-to-head into its report: JSON, Markdown, terminal text and a plot.
package report

import (
	"math"
	"slices"
	"strings"

	"assay/internal/stats/column"
	"assay/internal/versus/owasp"
	"assay/schema"
)

// The report's files in an output folder.
const (
	JSONName     = "versus.json"
	MarkdownName = "versus.md"
	plotName     = "versus.png"
)

// Report is the comparison. Its JSON keys are a promise.
type Report struct {
	Version      int                   `json:"version"`
	OWASPEdition string                `json:"owasp_edition"`
	Tools        map[string]Tool       `json:"tools"`
	HeadToHead   map[string]HeadToHead `json:"head_to_head"` // the scanner against each other tool
	PerTarget    []Target              `json:"per_target"`
	Unscorable   []string              `json:"unscorable"`
	Controls     []string              `json:"controls"`
	Unmapped     int64                 `json:"unmapped_vulnerabilities"`
	Notes        []string              `json:"notes"`
}

// Cost is what a tool spent. A sum with an unknown part is unknown.
type Cost struct {
	Tokens     *int64   `json:"tokens"`
	Seconds    *float64 `json:"wall_clock_s"`
	Indicative bool     `json:"wall_clock_indicative"`
}

// Tool is a tool over all targets.
type Tool struct {
	Caught      int64    `json:"caught"`
	Truth       int64    `json:"truth"`
	Recall      *float64 `json:"recall"`
	Covered     int64    `json:"covered"`
	Gaps        int64    `json:"gaps"`
	GapTargets  []string `json:"gap_targets"`
	Untried     int      `json:"untried"` // categories that are gaps, on the targets that it covers
	Novel       int64    `json:"novel"`
	FalseAlarms int64    `json:"false_alarms"`
	Controls    int64    `json:"controls"`
	Cost
}

// Ratios are a tool's costs over the scanner's, and unknown where the scanner's is about zero.
type Ratios struct {
	TokenRatio     *float64 `json:"token_ratio"`
	WallClockRatio *float64 `json:"wall_clock_ratio"`
}

// HeadToHead is the scanner and another tool, on the scored targets that both cover and the categories that both tried.
type HeadToHead struct {
	Targets     []string `json:"targets"`
	Truth       int      `json:"truth"`
	Both        int      `json:"both"`
	ScannerOnly int      `json:"scanner_only"`
	ToolOnly    int      `json:"tool_only"`
	Neither     int      `json:"neither"`
	ToolTokens  *int64   `json:"tool_tokens"`
	Ratios
}

// Target is one target. Both, ScannerOnly and AgentOnly are empty unless those two tools have a result on it.
type Target struct {
	ID          string            `json:"target_id"`
	Kind        schema.TargetKind `json:"kind"`
	Role        schema.TargetRole `json:"role"`
	Truth       []string          `json:"truth"`
	Unmapped    []string          `json:"unmapped"`
	Tools       map[string]*Trial `json:"tools"`
	Both        []string          `json:"both"`
	ScannerOnly []string          `json:"scanner_only"`
	AgentOnly   []string          `json:"agent_only"`
	Ratios
}

// A trial's status. Only a scored target can be a gap.
const (
	statusOK     = "ok"
	statusGap    = "gap"
	statusNotRun = "not_run"
)

// Trial is a tool on a target.
type Trial struct {
	Status      string            `json:"status"`
	Reason      string            `json:"reason,omitempty"`
	Caught      []string          `json:"caught"`
	Missed      []string          `json:"missed"`
	Untried     []string          `json:"untried"`
	Novel       []string          `json:"novel"`
	FalseAlarms []string          `json:"false_alarms"`
	Severity    map[string]string `json:"severity"`
	Cost
	Cassette    string `json:"cassette,omitempty"`
	Report      string `json:"report,omitempty"`
	Incomplete  string `json:"incomplete,omitempty"`
	Model       string `json:"model,omitempty"`
	Stale       bool   `json:"stale"`
	Placeholder bool   `json:"placeholder"`
}

// Tables is what a report is made from.
type Tables struct {
	Targets  []schema.VersusTarget
	Truth    []schema.Weakness
	Trials   []schema.Trial
	Outcomes []schema.CategoryOutcome
	Summary  []schema.ToolScore
	Costs    []schema.TrialCost
}

// Build returns the report.
func Build(t Tables) Report {
	r := Report{Version: 1, OWASPEdition: owasp.Edition, Tools: map[string]Tool{}, HeadToHead: map[string]HeadToHead{}}
	for _, row := range t.Targets {
		r.PerTarget = append(r.PerTarget, t.target(row))
		r.Unmapped += row.Unmapped
		switch row.Role {
		case schema.RoleUnscorable:
			r.Unscorable = append(r.Unscorable, row.Target)
		case schema.RoleControl:
			r.Controls = append(r.Controls, row.Target)
		}
	}
	for _, score := range t.Summary {
		r.Tools[score.Tool] = r.tool(score)
		if score.Tool != schema.ToolScanner {
			r.HeadToHead[score.Tool] = r.headToHead(score.Tool)
		}
	}
	r.Notes = r.notes()
	return r
}

func (t Tables) target(row schema.VersusTarget) Target {
	target := Target{ID: row.Target, Kind: row.Kind, Role: row.Role, Tools: map[string]*Trial{}}
	if row.UnmappedTypes != "" {
		target.Unmapped = strings.Split(row.UnmappedTypes, ",")
	}
	for _, weakness := range t.Truth {
		if weakness.Target == row.Target {
			target.Truth = append(target.Truth, weakness.Category)
		}
	}
	for _, trial := range t.Trials {
		if trial.Target == row.Target {
			target.Tools[trial.Tool] = t.trial(trial, row.Role)
		}
	}
	if scanner, agent, ok := target.pair(schema.ToolAgent); ok {
		target.Both, target.ScannerOnly, target.AgentOnly = split(scanner, agent)
		target.Ratios = ratios(agent.Cost, scanner.Cost)
	}
	return target
}

func (t Tables) trial(row schema.Trial, role schema.TargetRole) *Trial {
	trial := &Trial{
		Status: statusOK, Reason: row.NoResult, Severity: map[string]string{},
		Cassette: row.Cassette, Report: row.Report, Incomplete: row.Incomplete, Model: row.Model, Stale: row.Stale, Placeholder: row.Placeholder,
	}
	if row.NoResult != "" {
		trial.Status = statusNotRun
		if role == schema.RoleScored {
			trial.Status = statusGap
		}
	}
	lists := map[schema.CategoryResult]*[]string{
		schema.ResultCaught: &trial.Caught, schema.ResultMissed: &trial.Missed,
		schema.ResultNovel: &trial.Novel, schema.ResultFalseAlarm: &trial.FalseAlarms,
	}
	if row.Report != "" {
		lists[schema.ResultGap] = &trial.Untried
	}
	for _, o := range t.Outcomes {
		if list := lists[o.Outcome]; o.Tool == row.Tool && o.Target == row.Target && list != nil {
			*list = append(*list, o.Category)
			if o.Severity != "" {
				trial.Severity[o.Category] = o.Severity
			}
		}
	}
	for _, cost := range t.Costs {
		if cost.Tool == row.Tool && cost.Target == row.Target {
			trial.Cost = Cost{cost.Tokens, cost.Seconds, cost.Indicative}
		}
	}
	return trial
}

// of returns a tool's trial on the target.
func (t Target) of(tool string) Trial {
	if trial := t.Tools[tool]; trial != nil {
		return *trial
	}
	return Trial{Status: statusNotRun}
}

// pair returns the trials of the scanner and another tool, and whether both have a result.
func (t Target) pair(tool string) (scanner, other Trial, ok bool) {
	scanner, other = t.of(schema.ToolScanner), t.of(tool)
	return scanner, other, scanner.Status == statusOK && other.Status == statusOK
}

// split leaves out what the second tool did not try.
func split(a, b Trial) (both, onlyA, onlyB []string) {
	for _, category := range owasp.All() {
		switch inA, inB := slices.Contains(a.Caught, category), slices.Contains(b.Caught, category); {
		case slices.Contains(b.Untried, category):
		case inA && inB:
			both = append(both, category)
		case inA:
			onlyA = append(onlyA, category)
		case inB:
			onlyB = append(onlyB, category)
		}
	}
	return both, onlyA, onlyB
}

func (r Report) tool(s schema.ToolScore) Tool {
	tool := Tool{
		Caught: s.Caught, Truth: s.Truth, Recall: s.Recall, Covered: s.Covered, Gaps: s.Gaps,
		Novel: s.Novel, FalseAlarms: s.FalseAlarms, Controls: s.Controls,
	}
	var costs []Cost
	for _, target := range r.PerTarget {
		switch trial := target.of(s.Tool); trial.Status {
		case statusOK:
			costs = append(costs, trial.Cost)
			tool.Untried += len(trial.Untried)
		case statusGap:
			tool.GapTargets = append(tool.GapTargets, target.ID)
		}
	}
	tool.Cost = total(costs)
	return tool
}

func (r Report) headToHead(tool string) HeadToHead {
	var h HeadToHead
	var scannerCosts, toolCosts []Cost
	for _, target := range r.PerTarget {
		scanner, other, ok := target.pair(tool)
		if !ok || target.Role != schema.RoleScored {
			continue
		}
		both, scannerOnly, toolOnly := split(scanner, other)
		h.Targets = append(h.Targets, target.ID)
		h.Truth += len(target.Truth) - len(other.Untried)
		h.Both += len(both)
		h.ScannerOnly += len(scannerOnly)
		h.ToolOnly += len(toolOnly)
		scannerCosts, toolCosts = append(scannerCosts, scanner.Cost), append(toolCosts, other.Cost)
	}
	h.Neither = h.Truth - h.Both - h.ScannerOnly - h.ToolOnly
	h.ToolTokens, h.Ratios = total(toolCosts).Tokens, ratios(total(toolCosts), total(scannerCosts))
	return h
}

func total(costs []Cost) Cost {
	if len(costs) == 0 {
		return Cost{}
	}
	sum := costs[0]
	for _, cost := range costs[1:] {
		sum = Cost{column.Add(sum.Tokens, cost.Tokens), column.Add(sum.Seconds, cost.Seconds), sum.Indicative || cost.Indicative}
	}
	if sum.Seconds != nil {
		sum.Seconds = new(math.Round(*sum.Seconds*1000) / 1000)
	}
	return sum
}

func ratios(tool, scanner Cost) Ratios {
	return Ratios{over(tool.Tokens, scanner.Tokens), over(tool.Seconds, scanner.Seconds)}
}

// over takes less than one token or one second for about zero: a ratio to that would be noise.
func over[N int64 | float64](a, b *N) *float64 {
	if a == nil || b == nil || *b < 1 {
		return nil
	}
	return new(float64(*a) / float64(*b))
}
