package findings

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"assay/internal/input"
	"assay/internal/sys/lazy"
)

type sarifResult struct {
	RuleID, GUID, Kind, Level, BaselineState string
	RuleIndex                                *int
	Rule                                     sarifReference
	Message                                  sarifMessage
	Locations                                []sarifLocation
	AnalysisTarget                           sarifArtifact
	WebRequest                               sarifRequest
	Taxa                                     []sarifReference
	Suppressions                             []struct{ Status, State string } // "state" in the drafts
	Properties                               sarifProperties
	Stacks                                   []struct{ Frames []sarifFlowStep }
	CodeFlows                                []struct {
		ThreadFlows []struct {
			Locations []sarifFlowStep
		}
	}
}

// isFinding is false for a check that passed, did not apply or only informs, for what only an earlier scan found,
// and for a result whose suppressions all stand.
func (result *sarifResult) isFinding() bool {
	suppressed := len(result.Suppressions) > 0
	for _, suppression := range result.Suppressions {
		status := strings.ToLower(cmp.Or(suppression.Status, suppression.State))
		suppressed = suppressed && status != "rejected" && status != "underreview"
	}
	harmless := input.HasKey([]string{"pass", "notApplicable", "informational"}, result.Kind)
	return !suppressed && !harmless && !strings.EqualFold(result.BaselineState, "absent")
}

func (run *sarifRun) finding(result *sarifResult, line int) Finding {
	reference := result.Rule
	reference.ID, reference.Index = cmp.Or(reference.ID, result.RuleID), cmp.Or(reference.Index, result.RuleIndex)
	rule, component := run.rule(reference)
	if rule == nil {
		rule = &sarifRule{ID: reference.ID}
	}
	message := result.Message.render(rule.MessageStrings, component.messages)
	firstLine, _, _ := strings.Cut(message, "\n")
	finding := Finding{
		Line:        line,
		UUID:        strings.TrimSpace(result.GUID),
		Title:       cmp.Or(rule.ShortDescription.render(), strings.TrimSpace(rule.Name), reference.ID, rule.ID, firstLine),
		Description: paragraphs(message, rule.FullDescription.render()),
		Steps:       run.steps(result),
		Locations:   run.locations(result),
		CWEs:        run.cwesOf(result, rule),
	}

	level := result.Level
	if level == "" && result.Kind != "" && !strings.EqualFold(result.Kind, "fail") {
		level = "none"
	}
	level = input.String(cmp.Or(level, run.levels[rule], rule.DefaultConfiguration.Level, "warning")).Keyword()
	finding.Severity = severityOfLevel(level)
	var score *float64
	own, _ := result.Properties.SecuritySeverity.Rating()
	inherited, _ := rule.Properties.SecuritySeverity.Rating()
	if rating := cmp.Or(own, inherited); rating != nil {
		finding.Severity, score = rating.Band.String(), rating.Score
	}

	var first sarifLocation
	if len(result.Locations) > 0 {
		first = result.Locations[0]
	}
	return finding.finish(number("score", score), text("evidence", excerpt(first.PhysicalLocation.Region.Snippet.Text)), metadata(
		text("tool", run.driver.name),
		text("rule", cmp.Or(reference.ID, rule.ID)),
		text("level", level),
		text("logical_location", run.logicalName(first)),
		text("references", rule.HelpURI),
		kept("tags", rule.Properties.Tags),
	))
}

func (run *sarifRun) steps(result *sarifResult) string {
	var steps []string
	for _, step := range run.flow(result) {
		if place := run.place(step); place.File != "" {
			steps = append(steps, strings.TrimSpace(fmt.Sprintf("%s:%d %s", place.File, place.Line, step.Message.render())))
		}
	}
	return excerpt(strings.Join(steps, "\n"))
}

type sarifMessage struct {
	Text, Markdown, ID string
	Arguments          []string
}

// UnmarshalJSON also takes the bare string that some tools write for a message.
func (m *sarifMessage) UnmarshalJSON(raw []byte) error {
	value := input.Value(raw)
	if value.Kind() != '{' {
		m.Text = value.Text()
		return nil
	}
	fields := value.Record()
	m.Text, m.Markdown, m.ID = fields.Text("text"), fields.Text("markdown"), fields.Word("id")
	for _, argument := range fields.Value("arguments").List() {
		m.Arguments = append(m.Arguments, argument.Text())
	}
	return nil
}

var (
	placeholder  = lazy.Regexp(`\{\{|\}\}|\{\d+\}`)
	locationLink = lazy.Regexp(`\[((?:[^\[\]\\]|\\.)+)\]\(\d+\)`)
)

// render returns the message's own text or its template's, with the arguments filled in.
func (m sarifMessage) render(templates ...map[string]sarifMessage) string {
	text := cmp.Or(m.Text, m.Markdown)
	// Many tools do not double the braces in a plain text, so those stay as they are.
	isTemplate := text == "" || len(m.Arguments) > 0
	for _, byID := range templates {
		text = cmp.Or(text, byID[m.ID].Text, byID[m.ID].Markdown)
	}
	if text == "" {
		return strings.TrimSpace(m.ID + " " + strings.Join(m.Arguments, ", "))
	}
	if isTemplate {
		room := input.MaxRecord
		text = placeholder().ReplaceAllStringFunc(text, func(match string) string {
			if match == "{{" || match == "}}" {
				return match[:1]
			}
			index, err := strconv.Atoi(strings.Trim(match, "{}"))
			if err != nil || index >= len(m.Arguments) || len(m.Arguments[index]) > room {
				return match
			}
			room -= len(m.Arguments[index])
			return m.Arguments[index]
		})
	}
	if strings.Contains(text, "](") {
		text = locationLink().ReplaceAllString(text, "$1")
	}
	return strings.TrimSpace(text)
}
