package grading

import (
	"testing"

	"assay/schema"
)

// perfect returns an attack that was found, investigated and escalated as its label asks.
func perfect() (schema.Label, schema.Resolution) {
	label := schema.Label{
		Detector: "own", Actor: "ana", ChainAction: schema.EscalateOrStronger, TriageAction: schema.Escalated,
		MustMention: `["New IP","Porto"]`, MustNotMention: `["harmless"]`, MustUseTools: true, MinIterations: 2,
	}
	return label, schema.Resolution{
		Action: schema.Escalated, TriageAction: schema.Escalated, Reason: "A new ip in PORTO.",
		ModelCalls: new(int64(4)), ToolCalls: new(int64(1)), Iterations: new(int64(2)),
	}
}

func TestAxesAndBins(t *testing.T) {
	type (
		label      = schema.Label
		resolution = schema.Resolution
	)
	for name, test := range map[string]struct {
		change func(*label, *resolution)
		axes   string // chain, triage, mentions, no mentions, tools, iterations
		bin    schema.Bin
	}{
		"perfect":          {func(*label, *resolution) {}, "pppppp", schema.BinPass},
		"resolved attack":  {func(_ *label, r *resolution) { r.Action = schema.Resolved }, "fppppp", schema.BinShouldEscalate},
		"escalated benign": {func(l *label, _ *resolution) { l.ChainAction = schema.Resolved }, "fppppp", schema.BinShouldResolve},
		"triage":           {func(_ *label, r *resolution) { r.TriageAction = schema.Resolved }, "pfpppp", schema.BinPass},
		"phrase missing":   {func(_ *label, r *resolution) { r.Reason = "Porto" }, "ppfppp", schema.BinRubric},
		"phrase forbidden": {func(_ *label, r *resolution) { r.Reason += " Harmless." }, "pppfpp", schema.BinRubric},
		"no tools":         {func(_ *label, r *resolution) { *r.ToolCalls = 0 }, "ppppfp", schema.BinPass},
		"too few turns":    {func(_ *label, r *resolution) { *r.Iterations = 1 }, "pppppf", schema.BinPass},
		"nothing asked":    {func(l *label, _ *resolution) { *l = label{Detector: "own", ChainAction: schema.Escalated} }, "pnnnnn", schema.BinPass},
		"settled in triage": {func(l *label, r *resolution) {
			l.ChainAction, l.TriageAction, l.MustUseTools = schema.Resolved, schema.Resolved, false
			r.Action, r.TriageAction, *r.Iterations = schema.Resolved, schema.Resolved, 0
		}, "ppppnn", schema.BinPass},
		"floored benign": {func(l *label, r *resolution) {
			l.ChainAction, *r = schema.Resolved, resolution{Action: schema.Escalated, ForceEscalated: true}
		}, "fnfpnn", schema.BinShouldResolve},
		"outside, with no counts": {func(_ *label, r *resolution) {
			*r = resolution{Outside: true, Action: schema.Resolved}
		}, "fnfpnn", schema.BinShouldEscalate},
		"crashed":        {func(_ *label, r *resolution) { *r = resolution{Outside: true, Error: "crash"} }, "fnnnnn", schema.BinNoTerminal},
		"broke off":      {func(_ *label, r *resolution) { r.Error = "junk" }, "fnnnnn", schema.BinNoTerminal},
		"dead endpoint":  {func(_ *label, r *resolution) { r.Error, *r.ModelCalls = "dead", 0 }, "fnnnnn", schema.BinNoInference},
		"not reproduced": {func(l *label, _ *resolution) { l.Actor = "bo" }, "nnnnnn", schema.BinDetectGap},
	} {
		l, r := perfect()
		test.change(&l, &r)
		got := Attempt{
			Label: l, Findings: []schema.CaseFinding{{FindingID: "f", Family: "own", Actor: "ana"}},
			Resolutions: map[string]resolution{"f": r},
		}.Result()
		var axes string
		for _, a := range []schema.Axis{got.ChainAction, got.TriageAction, got.Mentions, got.NoMentions, got.ToolsUsed, got.Iterations} {
			axes += string(a[:1])
		}
		if axes != test.axes || got.Bin != test.bin || got.Pass != (test.axes[0] == 'p') {
			t.Errorf("%s: got %s, %s, pass %t; want %s, %s", name, axes, got.Bin, got.Pass, test.axes, test.bin)
		}
	}
}

func TestEndToEnd(t *testing.T) {
	const yes, no, up, down = true, false, schema.Escalated, schema.Resolved
	type found struct {
		family, actor string
		action        schema.Action // empty for an error
	}
	for name, test := range map[string]struct {
		expected         schema.Action
		findings         []found
		outcome          schema.DetectOutcome
		graded           string
		pass, substitute bool
	}{
		"attack reproduced":              {up, []found{{"other", "ana", down}, {"own", "ana", up}}, schema.Reproduced, "b", yes, yes},
		"attack caught by the wrong one": {up, []found{{"own", "ana", down}, {"other", "ana", up}}, schema.Reproduced, "a", no, yes},
		"attack with a substitute":       {up, []found{{"own", "bo", up}, {"other", "ana", up}}, schema.Mismatch, "b", no, yes},
		"attack pinned on another":       {up, []found{{"own", "bo", up}}, schema.Mismatch, "", no, no},
		"attack missed":                  {up, nil, schema.DetectMiss, "", no, no},
		"benign and quiet":               {down, nil, schema.DetectMiss, "", yes, yes},
		"benign, another's escalated":    {down, []found{{"other", "bo", up}, {"other", "ana", down}}, schema.Mismatch, "b", yes, yes},
		"benign, its second escalated":   {down, []found{{"other", "ana", down}, {"third", "ana", up}}, schema.Mismatch, "a", no, no},
		"an error on any finding fails":  {up, []found{{"own", "ana", up}, {"other", "bo", ""}}, schema.Reproduced, "a", no, no},
	} {
		s := Attempt{Label: schema.Label{Detector: "own", Actor: "ana", ChainAction: test.expected}, Resolutions: map[string]schema.Resolution{}}
		for i, f := range test.findings {
			id, r := string(rune('a'+i)), schema.Resolution{Action: f.action}
			if f.action == "" {
				r = schema.Resolution{Action: up, Error: "no answer"}
			}
			s.Findings, s.Resolutions[id] = append(s.Findings, schema.CaseFinding{FindingID: id, Family: f.family, Actor: f.actor}), r
		}
		outcome, graded := s.Locate()
		if outcome != test.outcome || graded != test.graded || s.Passes() != test.pass || s.PassesBySubstitute() != test.substitute {
			t.Errorf("%s: got %s on %q, pass %t, by substitute %t", name, outcome, graded, s.Passes(), s.PassesBySubstitute())
		}
	}
}

func TestSilenceByErrorIsNoPass(t *testing.T) {
	benign := schema.Label{Detector: "own", ChainAction: schema.Resolved}
	for _, s := range []Attempt{
		{Label: benign, DetectorError: "crash"},
		{Label: benign, Findings: []schema.CaseFinding{{FindingID: "unasked", Family: "other"}}},
	} {
		if got := s.Result(); got.Pass || got.Error == "" {
			t.Errorf("got %+v", got)
		}
	}
}
