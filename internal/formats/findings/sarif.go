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
			case input.SameKey(key, "inlineExternalProperties"):
				for _, part := range stream.Value().List() {
					if len(part.Get("results").List()) > 0 {
						return fault.At(r.name, line, "it keeps results outside its runs, in inlineExternalProperties: export them inside")
					}
				}
			case input.SameKey(key, "runs"):
				if stream.Kind() == 'n' {
					r.failed(line, "runs is null")
				}
				runs := 0
				for range stream.Elements() {
					if err := readSarifRun(r, stream); err != nil || r.stopped {
						return err
					}
					runs++
				}
				if runs == 0 {
					r.scannedNothing(line, "it has no run")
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
	logical    []sarifLogical
	requests   []sarifRequest
	flowSteps  []sarifFlowStep
	bases      map[string]sarifArtifact
	levels     map[*sarifRule]string // what the invocation changed
}

// readSarifRun holds the results back until the run ends, since the rules that they need may come after them.
func readSarifRun(r *report, stream *input.Stream) error {
	var (
		run                 sarifRun
		results             spool
		invocations         []sarifInvocation
		start               = stream.Line()
		hasList, hasResults bool
	)
	for key := range stream.Members() {
		var err error
		switch strings.ToLower(strings.TrimSpace(key)) {
		case "results":
			hasList = stream.Kind() != 'n'
			for line := range stream.Elements() {
				results.add(line, stream.Value())
				hasResults = true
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
			invocations, err = readSarifInvocations(stream)
		case "conversion":
			if line := stream.Line(); stream.Value().Get("invocation", "executionSuccessful") == "false" {
				r.brokeDown(line, "its conversion to SARIF failed", "")
			}
		case "properties":
			checkSarifCoverage(r, stream)
		case "logicallocations":
			run.logical = readSarifList[sarifLogical](stream)
		case "webrequests":
			run.requests = readSarifList[sarifRequest](stream)
		case "threadflowlocations":
			run.flowSteps = readSarifList[sarifFlowStep](stream)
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
	for _, invocation := range invocations {
		run.check(r, invocation, hasResults)
	}
	if !hasList {
		r.scannedNothing(start, "a run has no list of results, not even an empty one")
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

// readSarifList reads what results refer to by index. An element of the wrong shape keeps its place, and is empty.
func readSarifList[T any](stream *input.Stream) (list []T) {
	for range stream.Elements() {
		var element T
		_ = stream.Decode(&element) // any other error stays in the stream
		list = append(list, element)
	}
	return list
}
