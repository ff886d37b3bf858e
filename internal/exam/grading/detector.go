package grading

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"assay/internal/engine/stage"
	"assay/internal/render/markup"
	"assay/schema"
)

// DetectorParam names the program behind the findings, for the results to say.
var DetectorParam = stage.Param{Name: "detector", Type: stage.String, Help: "the outside detector's command line, to be named in the results"}

// Failures is why a detector could not run on a case, by family. The key "" stands for the whole answer.
type Failures map[string]string

// FailuresByCase groups a table of errors.
func FailuresByCase(rows []schema.DetectorError) map[int64]Failures {
	cases := map[int64]Failures{}
	for _, row := range rows {
		if cases[row.Case] == nil {
			cases[row.Case] = Failures{}
		}
		cases[row.Case][row.Family] = row.Error
	}
	return cases
}

// Among returns those of the families that did not run, sorted. The label "any" stands for all.
func (f Failures) Among(families []string) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(f)), func(family string) bool {
		return family == "" || !slices.Contains(families, family) && !slices.Contains(families, schema.AnyFamily)
	})
}

// Explain returns the error of a scenario whose result depends on these families, or "".
func (f Failures) Explain(families []string) string {
	notRun := f.Among(families)
	switch {
	case f[""] != "" || len(notRun) == 0:
		return f[""]
	case len(notRun) > 1:
		return fmt.Sprintf("detector: %s and %d more could not run: %.200s", notRun[0], len(notRun)-1, f[notRun[0]])
	}
	return fmt.Sprintf("detector: %s could not run: %.200s", notRun[0], f[notRun[0]])
}

// WarnOfDetector warns of families that did not run, and of findings that cite events which are not there.
func WarnOfDetector(job *stage.Job, labels []schema.Label, findings []schema.CaseFinding, errors []schema.DetectorError) {
	notRun := Failures{}
	for _, row := range errors {
		if row.Family != "" {
			notRun[row.Family] = row.Error
		}
	}
	if names := slices.Sorted(maps.Keys(notRun)); len(names) > 0 {
		job.Warn("", 0, "the detector could not run %s on some scenario, such as %s: %.200s", markup.Plural(len(names), "rule"), names[0], notRun[names[0]])
	}
	miscited := slices.DeleteFunc(slices.Clone(findings), func(f schema.CaseFinding) bool { return f.UnknownEventIDs == "" })
	if len(miscited) == 0 {
		return
	}
	if i := slices.IndexFunc(labels, func(l schema.Label) bool { return l.Case == miscited[0].Case }); i >= 0 {
		job.Warn("", 0, "%s cited events that are not in the scenario, such as %.200s by %s in %s", markup.Plural(len(miscited), "finding"),
			strings.Join(miscited[0].UnknownEventIDs.Items(), ", "), miscited[0].Family, labels[i].ScenarioID)
	}
}

// Benign reports whether any alert on a scenario wastes somebody's time.
func Benign(label schema.Label) bool {
	return label.ChainAction == schema.Resolved || label.ChainAction == "" && len(label.MustFire.Items()) == 0
}

// Outcome is what a family did on a scenario.
type Outcome string

// The outcomes.
const (
	TruePositive  Outcome = "true positive"
	FalsePositive Outcome = "false positive"
	FalseNegative Outcome = "false negative"
	TrueNegative  Outcome = "true negative"
	Unlabelled    Outcome = "fired with no label"
	NotRun        Outcome = "could not run"
)

// onFiring gives the outcome of a family that fired, by the one that its silence would have had.
var onFiring = map[Outcome]Outcome{FalseNegative: TruePositive, TrueNegative: FalsePositive, "": Unlabelled}

// FamilyOutcomes judges each family that is named in the labels, fired or could not run.
// The silence of all others is right where nothing may fire, and else says nothing.
func FamilyOutcomes(label schema.Label, emitted []string, failures Failures) map[string]Outcome {
	outcomes := map[string]Outcome{}
	for _, family := range label.MustFire.Items() {
		outcomes[family] = FalseNegative
	}
	for _, family := range label.MustNotFire.Items() {
		outcomes[family] = TrueNegative
	}
	ofAny := outcomes[schema.AnyFamily]
	delete(outcomes, schema.AnyFamily)
	for _, family := range emitted {
		outcomes[family] = onFiring[cmp.Or(outcomes[family], ofAny)]
	}
	for family := range failures {
		if !slices.Contains(emitted, family) {
			outcomes[family] = NotRun
		}
	}
	if failures[""] != "" {
		delete(outcomes, "")
		for family := range outcomes {
			outcomes[family] = NotRun
		}
	}
	return outcomes
}

// Expectation words a scenario's detection labels, the same whatever their order.
func Expectation(mustFire, mustNotFire schema.List) string {
	var parts []string
	add := func(label string, list schema.List) {
		if families := slices.Compact(slices.Sorted(slices.Values(list.Items()))); len(families) > 0 {
			parts = append(parts, label+strings.Join(families, ", "))
		}
	}
	add("must fire: ", mustFire)
	add("must not fire: ", mustNotFire)
	return strings.Join(parts, "; ")
}
