package corpus

import (
	"cmp"
	"strings"

	"assay/internal/exam/scenario"
	"assay/internal/exam/scenario/casetable"
	"assay/schema"
)

type tables struct {
	labels   []schema.Label
	findings []schema.CaseFinding
	scripts  []schema.Script
}

func (t *tables) add(s parsed, id int64, extra bool, examined string, addCase func(schema.Case)) error {
	label := labelOf(s.Scenario)
	label.Case, label.Extra = id, extra
	t.labels = append(t.labels, label)
	// Alerts on a benign scenario count, whether or not it has labels for detectors.
	if examined == forAgent && label.ChainAction == "" || examined == forDetectors && label.MustFire == "" && label.ChainAction != schema.Resolved {
		return nil
	}

	s.row.Case = id
	if addCase(s.row); examined == forDetectors {
		return nil
	}
	finding, err := casetable.FindingRow(id, s.Case.Finding)
	finding.FindingID = cmp.Or(finding.FindingID, "finding-1")
	t.findings, t.scripts = append(t.findings, finding), append(t.scripts, scriptOf(label))
	return err
}

func labelOf(s scenario.Scenario) schema.Label {
	label := schema.Label{
		ScenarioID: s.Labels.ID, RelPath: strings.ToValidUTF8(s.Labels.Path, "\uFFFD"),
		Category: s.Labels.Category, Difficulty: s.Labels.Difficulty,
	}
	if expected := s.Labels.Expected; s.CheckRunnable() == nil {
		label.Detector, label.Actor = s.Case.Finding.Detector, s.Case.Finding.Actor()
		label.ChainAction, label.TriageAction = expected.ChainAction, expected.TriageAction
		label.MustMention, label.MustNotMention = schema.ListOf(expected.MustMention), schema.ListOf(expected.MustNotMention)
		label.MustUseTools, label.MinIterations = expected.MustUseTools, int64(expected.MinIterations)
	}
	if d := s.Labels.Detection; d != nil && len(d.MustFire)+len(d.MustNotFire) > 0 {
		label.MustFire, label.MustNotFire, label.Reserved = schema.ListOf(d.MustFire), schema.ListOf(d.MustNotFire), d.Reserved
	}
	return label
}

// scriptOf returns the script that meets as many of a label's expectations as can be met together.
func scriptOf(label schema.Label) schema.Script {
	script := schema.Script{
		Case: label.Case, Action: label.ChainAction.Final(), TriageAction: schema.Escalated,
		Reason: "A scripted verdict.", ToolTurns: max(1, label.MinIterations-1),
	}
	triageSettles := label.TriageAction == schema.Resolved || label.TriageAction == "" && !label.MustUseTools
	if script.Action == schema.Resolved && triageSettles {
		script.TriageAction = schema.Resolved
	}
	if phrases := label.MustMention.Items(); len(phrases) > 0 {
		script.Reason = "A scripted verdict: " + strings.Join(phrases, "; ") + "."
	}
	return script
}
