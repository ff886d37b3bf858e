package findings

import (
	"cmp"
	"fmt"
	"strings"

	"assay/internal/input"
)

// sarifInvocation is one start of the tool, with all the ways in which it can say that it went wrong.
type sarifInvocation struct {
	ExecutionSuccessful        *bool
	ExitCode, ExitSignalNumber int64
	ExitCodeDescription        string
	ExitSignalName             string
	ProcessStartFailureMessage string
	RuleConfigurationOverrides []struct {
		Descriptor    sarifReference
		Configuration struct{ Level string }
	}

	line          int
	notifications []sarifNotification
}

type sarifNotification struct {
	Level      string
	Descriptor sarifReference
	Message    sarifMessage
	Exception  *struct{ Kind, Message string }
	Locations  []struct{}
}

// readSarifInvocations takes the notifications one by one, since there can be one for each file.
func readSarifInvocations(stream *input.Stream) (invocations []sarifInvocation, err error) {
	for line := range stream.Elements() {
		invocation := sarifInvocation{line: line}
		var others []input.Field
		for key := range stream.Members() {
			if !strings.HasSuffix(strings.ToLower(key), "notifications") {
				others = append(others, input.Field{Key: key, Value: stream.Value()})
				continue
			}
			for range stream.Elements() {
				var notification sarifNotification
				if err := stream.Decode(&notification); err != nil && !input.Skippable(err) {
					return nil, err
				}
				if notification.Level != "none" && notification.Level != "note" && len(invocation.notifications) < input.MaxValues {
					invocation.notifications = append(invocation.notifications, notification)
				}
			}
		}
		if err := input.Object(others...).Decode(stream.Name(), line, &invocation); err != nil {
			return nil, err
		}
		invocations = append(invocations, invocation)
	}
	return invocations, nil
}

// check tells the report what went wrong in an invocation.
func (run *sarifRun) check(r *report, invocation sarifInvocation, hasResults bool) {
	line, firstError := invocation.line, ""
	for _, notification := range invocation.notifications {
		level, why := notification.Level, notification.Message.render()
		if descriptor := run.notification(notification.Descriptor); descriptor != nil {
			level = cmp.Or(level, descriptor.DefaultConfiguration.Level)
			why = notification.Message.render(descriptor.MessageStrings)
		}
		if exception := notification.Exception; exception != nil {
			level, why = cmp.Or(level, "error"), cmp.Or(why, exception.Message, exception.Kind)
		}
		level = strings.ToLower(level)
		switch {
		case level == "none" || level == "note":
		case level == "error" && len(notification.Locations) == 0:
			firstError = cmp.Or(firstError, why)
			r.brokeDown(line, "the tool met an error", why)
		default:
			r.leftOut(line, "the tool had trouble", why)
		}
	}
	exit := fmt.Sprintf("the tool ended with exit code %d", invocation.ExitCode)
	succeeded := invocation.ExecutionSuccessful
	// SpotBugs puts words for its exit code in the signal's name, such as SUCCESS.
	namesSignal := strings.HasPrefix(invocation.ExitSignalName, "SIG") || invocation.ExitSignalName != "" && succeeded == nil
	switch {
	case succeeded != nil && !*succeeded:
		r.failed(line, cmp.Or(firstError, invocation.ProcessStartFailureMessage, invocation.ExitCodeDescription, invocation.ExitSignalName))
	case invocation.ProcessStartFailureMessage != "":
		r.brokeDown(line, "the tool did not start", invocation.ProcessStartFailureMessage)
	case invocation.ExitSignalNumber != 0 || namesSignal:
		r.brokeDown(line, "a signal ended the tool", invocation.ExitSignalName)
	case invocation.ExitCode == 0 || hasResults && (succeeded != nil || invocation.ExitCode == 1):
		// Many tools tell by their exit code that they found something.
	case succeeded != nil:
		r.leftOut(line, exit, invocation.ExitCodeDescription)
	default:
		r.brokeDown(line, exit, invocation.ExitCodeDescription)
	}
}

// checkSarifCoverage reads a run's properties, where Snyk Code lists the files that it could not parse, and Bandit counts lines.
func checkSarifCoverage(r *report, stream *input.Stream) {
	if stream.Kind() != '{' {
		return
	}
	for key := range stream.Members() {
		switch line := stream.Line(); {
		case key == "coverage" && stream.Kind() == '[':
			parts, scanned := stream.Value().List(), false
			for _, part := range parts {
				scanned = scanned || part.Get("isSupported") != "false"
				if part.Get("type").Word() == "FAILED_PARSING" {
					r.leftOut(line, "files could not be parsed", part.Get("lang").Word())
				}
			}
			if !scanned {
				r.scannedNothing(line, "its coverage has no supported file")
			}
		case key == "metrics" && stream.Kind() == '{':
			for key := range stream.Members() {
				if key == "_totals" && stream.Value().Get("loc") == "0" {
					r.scannedNothing(line, "it counts no line of code")
				}
			}
		}
	}
}

// notification returns the descriptor that is meant, or nil.
func (run *sarifRun) notification(reference sarifReference) *sarifRule {
	if home := cmp.Or(reference.component(run.extensions), &run.driver); home.notifications != nil {
		return home.notifications.find(reference)
	}
	return nil
}

func (run *sarifRun) applyOverrides(invocations []sarifInvocation) {
	run.levels = map[*sarifRule]string{}
	for _, invocation := range invocations {
		for _, override := range invocation.RuleConfigurationOverrides {
			if rule, _ := run.rule(override.Descriptor); rule != nil {
				run.levels[rule] = override.Configuration.Level
			}
		}
	}
}
