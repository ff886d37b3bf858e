// Package lineup reads the targets of a head-to-head, works out their truth, and reads the scanner's probes.
package lineup

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"assay/internal/engine/artifact"
	"assay/internal/engine/stage"
	"assay/internal/input"
	"assay/internal/sys/fault"
	"assay/internal/sys/natural"
	"assay/schema"
)

// Stage is lineup.
var Stage = stage.Stage{
	Name:    "lineup",
	Version: 2,
	Summary: "Read the targets of a head-to-head, their truth, and the scanner's probes",
	Params: []stage.Param{
		{Name: "targets", Type: stage.String, Help: "the ids to keep, comma-separated; empty for all"},
	},
	Inputs: []stage.Port{stage.Files("targets"), stage.Files("probes"), stage.Files("categories")},
	Outputs: []stage.Port{
		stage.Table(schema.VersusTargets), stage.Table(schema.VersusTruth), stage.Table(schema.VersusDefinitions),
		stage.Table(schema.VersusProbes), stage.Table(schema.Problems),
	},
	Run: run,
}

func run(_ context.Context, job *stage.Job) error {
	types, err := readTypes(job.Files("categories"))
	if err != nil {
		return err
	}
	probes, err := readProbes(job.Files("probes"), job.Warn)
	if err != nil {
		return err
	}
	targets := map[string]target{}
	for _, file := range job.Files("targets") {
		t, err := readTarget(job, file.File, types)
		if err != nil {
			return err
		}
		// Ids name cassettes, and some file systems ignore case.
		for _, other := range targets {
			if strings.EqualFold(other.row.Target, t.row.Target) {
				return fault.At(file.Name, 0, "the agent_id %s is taken by %s", input.Quote(t.row.Target), other.file)
			}
		}
		targets[t.row.Target] = t
	}
	ids, err := choose(slices.SortedFunc(maps.Keys(targets), natural.Compare), job.Params["targets"])
	if err != nil {
		return err
	}
	var rows []schema.VersusTarget
	var truth []schema.Weakness
	var definitions []schema.Definition
	for _, id := range ids {
		t := targets[id]
		rows, truth, definitions = append(rows, t.row), append(truth, t.truth...), append(definitions, t.definition)
	}
	stage.Write(job, schema.VersusTargets, rows)
	stage.Write(job, schema.VersusTruth, truth)
	stage.Write(job, schema.VersusDefinitions, definitions)
	stage.Write(job, schema.VersusProbes, probes)
	return nil
}

func choose(ids []string, selection string) ([]string, error) {
	if len(ids) == 0 {
		return nil, errors.New("no targets: each is a YAML file in targets/")
	}
	if selection == "" {
		return ids, nil
	}
	wanted := strings.Split(selection, ",")
	for _, id := range wanted {
		if !slices.Contains(ids, id) {
			return nil, fmt.Errorf("no target has the id %s (there are: %s)", input.Quote(id), strings.Join(ids, ", "))
		}
	}
	return slices.DeleteFunc(ids, func(id string) bool { return !slices.Contains(wanted, id) }), nil
}

// formatVersion is that of targets, probes and categories files. One that gives none is of the first.
const formatVersion = 1

// readYAML fills into from a file, and returns its text.
func readYAML[T any](file artifact.File, into *T) ([]byte, error) {
	content, err := file.Open()
	if err != nil {
		return nil, err
	}
	defer content.Close()
	text, err := input.ReadAll(file.Name, content, input.MaxYAML)
	if err != nil {
		return nil, err
	}
	top, err := input.YAML(file.Name, bytes.NewReader(text))
	if err != nil {
		return nil, err
	}
	if top.Kind != yaml.MappingNode {
		return nil, fault.At(file.Name, top.Line, "expected keys and values")
	}
	// A target's "version" may well be its own, as 2.1.0, so the format's has a longer name.
	var head struct {
		Version int `yaml:"format_version"`
	}
	if err := input.DecodeNode(file.Name, top, &head); err != nil {
		return nil, err
	}
	if head.Version > formatVersion {
		return nil, fault.At(file.Name, 0, "format_version %d needs a newer assay", head.Version)
	}
	return text, input.DecodeNode(file.Name, top, into)
}
