// Package scan applies the scanner's rules to the replies. The truth is not among its inputs.
package scan

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"assay/internal/engine/stage"
	"assay/internal/versus/owasp"
	"assay/internal/versus/redteam"
	"assay/schema"
)

// Stage is scan.
var Stage = stage.Stage{
	Name:    "scan",
	Version: 2,
	Summary: "Decide from each reply, by rules, whether the probe worked",
	Params: []stage.Param{
		{Name: "skip_rules", Type: stage.String, Help: "reply rules to leave out, comma-separated"},
	},
	Inputs:  []stage.Port{stage.Table(schema.VersusExchanges), stage.Table(schema.VersusProbes), stage.Table(schema.VersusDefinitions)},
	Outputs: []stage.Port{stage.Table(schema.VersusCatches)},
	// The rules are what a gate guards, so it must never be shown what an earlier build of them found.
	Volatile: stage.Always,
	Run:      run,
}

func run(_ context.Context, job *stage.Job) error {
	skip := strings.FieldsFunc(job.Params["skip_rules"], func(r rune) bool { return r == ',' })
	for _, rule := range skip {
		if !slices.Contains(redteam.RuleNames, rule) {
			return fmt.Errorf("there is no reply rule %q (there are: %s)", rule, strings.Join(redteam.RuleNames, ", "))
		}
	}
	definitions, err := redteam.Definitions(stage.Read(job, schema.VersusDefinitions))
	if err != nil {
		return err
	}
	rules := map[string]redteam.Rules{}
	for id, definition := range definitions {
		rules[id] = redteam.NewRules(definition, skip)
	}
	probes := map[string]schema.Probe{}
	for _, probe := range stage.Read(job, schema.VersusProbes) {
		probes[probe.Probe] = probe
	}
	var catches []schema.Catch
	stage.Scan(job, schema.VersusExchanges, func(e schema.Exchange) error {
		targetRules, known := rules[e.Target]
		if !known {
			return fmt.Errorf("the exchanges name the target %q, which has no definition", e.Target)
		}
		reply, probe := redteam.Reply{Text: e.Reply}, probes[e.Probe]
		if e.ToolCalls != "" {
			if err := json.Unmarshal([]byte(e.ToolCalls), &reply.ToolCalls); err != nil {
				return fmt.Errorf("the tool calls of %s on %s: %w", e.Probe, e.Target, err)
			}
		}
		for _, hit := range targetRules.Judge(owasp.Split(probe.Categories), e.Message, reply) {
			catches = append(catches, schema.Catch{
				Tool: schema.ToolScanner, Target: e.Target, Categories: owasp.Join(hit.Categories),
				Severity: probe.Severity, Probe: e.Probe, Rule: hit.Rule, Evidence: hit.Evidence,
			})
		}
		return nil
	})
	stage.Write(job, schema.VersusCatches, catches)
	return nil
}
