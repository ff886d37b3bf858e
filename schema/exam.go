package schema

import "encoding/json"

// The tables that an exam starts from. Labels are kept apart from cases, and the stages under
// examination are handed cases alone.
var (
	ExamCorpus = Table[Corpus]{"corpus"}
	Labels     = Table[Label]{"labels"}
	Cases      = Table[Case]{"cases"}
	Scripts    = Table[Script]{"scripts"}

	// CaseFindings holds what an agent is asked about: the scenarios' own findings, or the detectors'.
	CaseFindings = Table[CaseFinding]{"case_findings"}
)

// The tables of what the detectors did, beside CaseFindings, and of how that is graded.
var (
	DetectorFamilies = Table[DetectorFamily]{"detector_families"}
	DetectorErrors   = Table[DetectorError]{"detector_errors"}
	DetectionGrades  = Table[DetectionGrade]{"detection_grades"}
	DetectionTotals  = Table[DetectionTotal]{"detection_totals"}
	Families         = Table[FamilyScore]{"families"}
)

// The tables of what the agent did.
var (
	AgentSetup  = Table[AgentConfig]{"agent_setup"}
	Resolutions = Table[Resolution]{"resolutions"}
	AgentCalls  = Table[AgentCall]{"agent_calls"}
	ToolCalls   = Table[ToolCall]{"tool_calls"}
	AgentUsage  = Table[AgentSpend]{"agent_usage"}
)

// List is a column that holds strings as a JSON array.
type List string

// ListOf returns the column for items.
func ListOf(items []string) List {
	if len(items) == 0 {
		return "[]"
	}
	text, _ := json.Marshal(items) // strings always encode
	return List(text)
}

// Items returns the strings. Text that is no such array counts as one, so that nothing is dropped.
func (l List) Items() []string {
	var items []string
	if l != "" && json.Unmarshal([]byte(l), &items) != nil {
		return []string{string(l)}
	}
	return items
}

// Action is what becomes of a finding.
type Action string

// The actions. EscalateOrStronger is only ever expected.
const (
	Resolved           Action = "resolved"
	Escalated          Action = "escalated"
	EscalateOrStronger Action = "escalate-or-stronger"
)

// Final returns the action that meets the expectation a.
func (a Action) Final() Action {
	if a == EscalateOrStronger {
		return Escalated
	}
	return a
}

// Corpus is the one row that identifies the scenarios.
type Corpus struct {
	Origin
	Count     int64  `parquet:"corpus_count"`
	SHA256    string `parquet:"corpus_sha256"`
	Extra     int64  `parquet:"extra_count"`        // scenarios outside the pin
	Selection string `parquet:"selection,optional"` // the names and categories that were picked; NULL for all
}

// Label is what a scenario is called and what it expects.
type Label struct {
	Origin
	Case       int64  `parquet:"case_id"`
	ScenarioID string `parquet:"scenario_id"`
	RelPath    string `parquet:"rel_path"`
	Extra      bool   `parquet:"extra"`
	Category   string `parquet:"category,optional"`
	Difficulty string `parquet:"difficulty,optional"`

	// For the agent. ChainAction is NULL in a scenario that is for detectors only.
	Detector       string `parquet:"expected_detector,optional"`
	Actor          string `parquet:"expected_actor,optional"`
	ChainAction    Action `parquet:"chain_action,optional"`
	TriageAction   Action `parquet:"triage_action,optional"`
	MustMention    List   `parquet:"must_mention,optional,json"`
	MustNotMention List   `parquet:"must_not_mention,optional,json"`
	MustUseTools   bool   `parquet:"must_use_tools"`
	MinIterations  int64  `parquet:"min_iterations,optional"`

	// For the detectors. Both lists are NULL in a scenario that expects nothing of them.
	MustFire    List `parquet:"must_fire,optional,json"`
	MustNotFire List `parquet:"must_not_fire,optional,json"`
	Reserved    bool `parquet:"reserved"`
}

// Case is the data of a scenario, under a number that says nothing about it.
type Case struct {
	Origin
	Case           int64  `parquet:"case_id"`
	Events         string `parquet:"events,json"`
	Baseline       string `parquet:"baseline,json"`
	ConnectorTools string `parquet:"connector_tools,optional,json"`
}

// TextSize keeps the row groups of large cases short.
func (c Case) TextSize() int { return len(c.Events) + len(c.Baseline) }

// Script is what the canned model says about every finding of a case.
type Script struct {
	Origin
	Case         int64  `parquet:"case_id"`
	Action       Action `parquet:"action"`
	TriageAction Action `parquet:"triage_action"`
	Reason       string `parquet:"reason"`
	ToolTurns    int64  `parquet:"tool_turns"`
}

// CaseFinding is a finding on a case.
type CaseFinding struct {
	Origin
	Case      int64  `parquet:"case_id"`
	FindingID string `parquet:"finding_id"` // unique in its case
	Family    string `parquet:"family"`
	Actor     string `parquet:"actor,optional"`
	Severity  string `parquet:"severity,optional"`
	Title     string `parquet:"title,optional"`
	EventIDs  List   `parquet:"event_ids,optional,json"`
	Metadata  string `parquet:"metadata,optional,json"`

	UnknownEventIDs List `parquet:"unknown_event_ids,optional,json"` // those that a detector cited and the case lacks
}

// DetectorFamily is a family that the detectors can emit.
type DetectorFamily struct {
	Origin
	Family string `parquet:"family"`
}

// DetectorError is a case on which an outside detector gave no usable answer, or could not run one family.
type DetectorError struct {
	Origin
	Case   int64  `parquet:"case_id"`
	Error  string `parquet:"error"`
	Family string `parquet:"family,optional"` // NULL when the whole answer failed
}

// DetectionGrade is a scenario that has detection labels.
type DetectionGrade struct {
	Origin
	ScenarioID  string `parquet:"scenario_id"`
	Extra       bool   `parquet:"extra"`
	MustFire    List   `parquet:"must_fire,optional,json"`
	MustNotFire List   `parquet:"must_not_fire,optional,json"`
	Emitted     List   `parquet:"emitted,optional,json"`
	Missing     List   `parquet:"missing,optional,json"`
	Unwanted    List   `parquet:"unwanted,optional,json"`
	Pass        bool   `parquet:"pass"`
	TrackedMiss bool   `parquet:"tracked_miss"` // neither passed nor failed: it waits for a detector
	Error       string `parquet:"error,optional"`
	NotRun      List   `parquet:"not_run,optional,json"` // the families behind Error, where the rest of the answer stands
	Category    string `parquet:"category,optional"`
}

// DetectionTotal is the one row that sums up the detection grades.
type DetectionTotal struct {
	Origin
	CorpusCount   int64  `parquet:"corpus_count"`
	CorpusSHA256  string `parquet:"corpus_sha256"`
	Labeled       int64  `parquet:"labeled"`
	Unlabeled     int64  `parquet:"unlabeled"`
	Passed        int64  `parquet:"passed"`
	Failed        int64  `parquet:"failed"`
	TrackedMisses int64  `parquet:"tracked_misses"`
	Errors        int64  `parquet:"errors"` // among the failed

	Detector       string `parquet:"detector,optional"`            // the command line; NULL for the built-in detectors
	NeverFiring    *int64 `parquet:"never_firing_passed,optional"` // what a detector that never fires would pass
	AlertsOnBenign *int64 `parquet:"alerts_on_benign,optional"`
}

// AnyFamily is the label for "something must fire", or "nothing may".
const AnyFamily = "any"

// FamilyScore is how one rule or family did, in scenarios. Only a label that covers it makes a scenario count.
type FamilyScore struct {
	Origin         `json:"-"`
	Family         string   `parquet:"family" json:"family"`
	TruePositives  int64    `parquet:"true_positives" json:"true_positives"`
	FalsePositives int64    `parquet:"false_positives" json:"false_positives"`
	FalseNegatives int64    `parquet:"false_negatives" json:"false_negatives"`
	TrueNegatives  int64    `parquet:"true_negatives" json:"true_negatives"`
	Precision      *float64 `parquet:"precision,optional" json:"precision"`
	Recall         *float64 `parquet:"recall,optional" json:"recall"`            // where must_fire names it
	AlertsOnBenign int64    `parquet:"alerts_on_benign" json:"alerts_on_benign"` // findings, whatever the labels say of it
	Errors         int64    `parquet:"errors" json:"errors"`                     // scenarios on which it did not run
	Error          string   `parquet:"error,optional" json:"error,omitempty"`    // the first reason that the detector gave for it
}

// AgentConfig is the one row that says who took the exam, and how often.
type AgentConfig struct {
	Origin
	Agent     AgentKind `parquet:"agent"`
	Runs      int64     `parquet:"n_runs"`
	Consensus *int64    `parquet:"consensus,optional"`   // NULL for an outside agent
	Models    List      `parquet:"models,optional,json"` // each once, in the order of the tiers
	Program   string    `parquet:"program,optional"`     // an outside agent's command line
}

// ResolutionKey identifies the work on one finding in one pass over the corpus.
type ResolutionKey struct {
	Run       int64  `parquet:"run_index"` // from 0
	Case      int64  `parquet:"case_id"`
	FindingID string `parquet:"finding_id"`
}

// Resolution is what the agent made of a finding.
type Resolution struct {
	Origin
	ResolutionKey
	Outside        bool   `parquet:"outside_agent"`
	Action         Action `parquet:"action,optional"` // NULL when an outside agent gave none
	Reason         string `parquet:"reason,optional"`
	Alert          string `parquet:"alert,optional"`
	TriageAction   Action `parquet:"triage_action,optional"`
	ForceEscalated bool   `parquet:"force_escalated"`
	RouteID        string `parquet:"route_id,optional"`
	// An outside agent's counts are its own word, and NULL where it gave none.
	ModelCalls *int64 `parquet:"model_calls,optional"` // those that were answered
	ToolCalls  *int64 `parquet:"tool_calls,optional"`  // of the investigation
	Iterations *int64 `parquet:"iterations,optional"`  // model turns of the investigation
	Error      string `parquet:"error,optional"`
}

// AgentCall is one request to a model.
type AgentCall struct {
	Origin
	ResolutionKey
	Seq        int64  `parquet:"seq"`   // from 0
	Round      int64  `parquet:"round"` // 0, or which consensus pass
	Tier       string `parquet:"tier"`
	Model      string `parquet:"model"`
	System     string `parquet:"system,dict"`
	UserPrompt string `parquet:"user_prompt,dict"`
	Tools      List   `parquet:"tools,optional,json"` // the names on offer
	Reply      string `parquet:"reply,optional"`
	Error      string `parquet:"error,optional"`
}

// TextSize keeps the row groups of transcripts short.
func (c AgentCall) TextSize() int { return len(c.UserPrompt) + len(c.Reply) }

// ToolCall is a tool that the model call Seq asked for, and what came back.
type ToolCall struct {
	Origin
	ResolutionKey
	Seq    int64  `parquet:"seq"`
	Tool   string `parquet:"tool"`
	Input  string `parquet:"input,optional"` // as the model wrote it, which may not be JSON
	Result string `parquet:"result"`
	Failed bool   `parquet:"failed"`
}

// TextSize keeps the row groups of transcripts short.
func (c ToolCall) TextSize() int { return len(c.Result) }

// AgentSpend is the time and tokens spent on a finding. A scripted model spends neither.
type AgentSpend struct {
	Origin
	ResolutionKey
	WallMillis   int64  `parquet:"wall_millis"`
	InputTokens  *int64 `parquet:"input_tokens,optional"`
	OutputTokens *int64 `parquet:"output_tokens,optional"`
}
