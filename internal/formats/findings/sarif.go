package findings

import (
	"strings"

	"assay/internal/input"
	"assay/internal/sys/fault"
)

// sarif is the Static Analysis Results Interchange Format, version 2.1.0.
type sarif struct{}

func (sarif) name() string { return "SARIF" }

func (sarif) recognizes(s *sample) bool {
	first := s.inner["runs"]
	return input.HasKey(first, "tool", "results", "invocations", "artifacts") ||
		s.has("runs") && (s.has("$schema") || s.has("version") && len(first) == 0)
}

func (sarif) read(r *report) error {
	stream := input.NewStream(r.name, r.text)
	for stream.More() {
		for key := range stream.Members() {
			switch line := stream.Line(); {
			case input.SameKey(key, "version"):
				if version := stream.Value().Word(); stream.Err() == nil && !strings.HasPrefix(version, "2.") {
					return fault.At(r.name, line, "SARIF version %s cannot be read: export version 2.1.0", input.Quote(version))
				}
			case input.SameKey(key, "runs"):
				if stream.Kind() == 'n' {
					r.failed(line, "runs is null")
				}
				for range stream.Elements() {
					if err := readSarifRun(r, stream); err != nil || r.stopped {
						return err
					}
				}
			}
		}
	}
	return stream.Err()
}

// sarifRun is what a run's results refer to.
type sarifRun struct {
	driver     sarifComponent
	extensions []sarifComponent
	taxonomies []sarifComponent
	artifacts  []sarifArtifact
	bases      map[string]sarifArtifact
	levels     map[*sarifRule]string // what the invocation changed
}

type sarifInvocation struct {
	ExecutionSuccessful        *bool
	RuleConfigurationOverrides []struct {
		Descriptor    sarifReference
		Configuration struct{ Level string }
	}
}

// readSarifRun holds the results back until the run ends, since the rules that they need may come after them.
func readSarifRun(r *report, stream *input.Stream) error {
	var (
		run         sarifRun
		results     spool
		invocations []sarifInvocation
	)
	for key := range stream.Members() {
		var err error
		switch strings.ToLower(strings.TrimSpace(key)) {
		case "results":
			if stream.Kind() == 'n' {
				r.doubt(stream.Line(), "a run's results are null, which in SARIF means that the tool did not get to scan")
			}
			for line := range stream.Elements() {
				results.add(line, stream.Value())
			}
		case "tool":
			err = run.readTool(stream)
		case "taxonomies":
			run.taxonomies, err = readSarifComponents(stream)
		case "artifacts":
			run.artifacts, err = readSarifArtifacts(stream)
		case "originaluribaseids":
			err = stream.Decode(&run.bases)
		case "invocations":
			invocations, err = readSarifInvocations(r, stream)
		case "externalpropertyfilereferences":
			if line := stream.Line(); len(stream.Value().Get("results").List()) > 0 {
				err = fault.At(r.name, line, "the run keeps its results in other files: export it as one file")
			}
		}
		if err != nil {
			return input.Fatal(err)
		}
	}
	if stream.Err() != nil {
		return stream.Err()
	}
	run.applyOverrides(invocations)
	for line, value := range results.all() {
		var result sarifResult
		if err := value.Decode(r.name, line, &result); err != nil {
			r.add(Finding{}, err)
		} else if result.isFinding() {
			r.add(run.finding(&result, line), nil)
		}
		if r.stopped {
			break
		}
	}
	return nil
}

func readSarifInvocations(r *report, stream *input.Stream) (invocations []sarifInvocation, err error) {
	for line := range stream.Elements() {
		var invocation sarifInvocation
		why := ""
		for key := range stream.Members() {
			switch strings.ToLower(key) {
			case "executionsuccessful":
				err = stream.Decode(&invocation.ExecutionSuccessful)
			case "ruleconfigurationoverrides":
				err = stream.Decode(&invocation.RuleConfigurationOverrides)
			case "toolexecutionnotifications", "toolconfigurationnotifications":
				for range stream.Elements() {
					if notification := stream.Value(); why == "" && notification.Get("level").Word() == "error" {
						why = notification.Get("message", "text").Text()
					}
				}
			}
			if err != nil {
				return nil, err
			}
		}
		if invocation.ExecutionSuccessful != nil && !*invocation.ExecutionSuccessful {
			r.failed(line, why)
		}
		invocations = append(invocations, invocation)
	}
	return invocations, nil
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
