package evaluate

import (
	"context"
	"maps"
	"runtime"
	"slices"
	"strconv"

	"assay/internal/cli"
	"assay/internal/engine/graph"
	"assay/internal/scoring/judge/llm"
	"assay/internal/scoring/judge/recorded"
	"assay/internal/sys/fault"
	"assay/schema"
)

// addModel puts a model judge into the request where one is called for, and sees to it that
// what a model has ever answered for the experiment is published again.
func (o *Outcome) addModel(ctx context.Context, s *cli.Session, opts Options) error {
	params, err := o.chooseModel(ctx, s, opts)
	if err != nil {
		return err
	}
	o.hasModel = params != nil
	if err := o.carryAnswers(s.App); err != nil {
		return err
	}
	if !o.hasModel {
		return nil
	}
	maps.Copy(o.settings, params)
	params["fill_gaps"], params["ask"] = strconv.FormatBool(o.settings["judge"] == recorded.Name), strconv.FormatBool(opts.Models != nil)
	maps.Copy(o.request.Params["match"], params)
	return nil
}

func (o *Outcome) chooseModel(ctx context.Context, s *cli.Session, opts Options) (map[string]string, error) {
	switch judge := o.settings["judge"]; {
	case judge == llm.Kind:
		params, err := o.modelFor(s.App, opts, llm.Listwise)
		if params == nil && err == nil {
			err = fault.At(o.Out, 0, "the manifest does not say which model judged; choose one with --judge llm")
		}
		return params, err
	case judge != recorded.Name || opts.Judge != Auto:
		return nil, nil
	}
	// A recording's gaps are filled pairwise, as the rest was judged. Without gaps no model comes
	// in, not even one that is wrongly configured, and so the verdicts stay cached.
	params, err := o.modelFor(s.App, opts, llm.Pairwise)
	if params == nil && err == nil {
		return nil, nil
	}
	result, runErr := s.Runner.Run(ctx, matchOnly(o.request))
	if runErr != nil {
		return nil, runErr
	}
	// An entry that a review added is a gap too, though without a model it leaves nothing undecided.
	overrides, runErr := graph.Rows(result, "truth", schema.Overrides)
	added := slices.ContainsFunc(overrides, func(o schema.Override) bool { return o.Decision == schema.OverrideNewEntry })
	if runErr != nil || !added && s.Guard.Incomplete(result.Files("match")) == nil {
		return nil, runErr
	}
	return params, err
}

func matchOnly(req graph.Request) graph.Request {
	req.Only, req.Rehearsal = []string{"match", guessMatch}, true
	return req
}

// survey counts what the whole batch will ask of models, before the first request.
func survey(ctx context.Context, s *cli.Session, batch []*Outcome, opts Options) []llm.Estimate {
	judged := slices.DeleteFunc(slices.Clone(batch), func(o *Outcome) bool { return !o.hasModel })
	if len(judged) == 0 {
		return nil
	}
	return opts.Models.Survey(func() {
		each(ctx, judged, runtime.GOMAXPROCS(0), func(o *Outcome) error {
			_, err := s.Runner.Run(ctx, matchOnly(o.request))
			return err
		})
	})
}

// Estimate does for one request of any graph with a match step what Evaluate does for a batch:
// it says what the model judge will spend, or why it cannot be asked.
func Estimate(ctx context.Context, s *cli.Session, req graph.Request, models *llm.Service) (err error) {
	estimates := models.Survey(func() { _, err = s.Rehearsal().Runner.Run(ctx, matchOnly(req)) })
	if err != nil {
		return err
	}
	return announce(s, estimates, Options{Judge: llm.Kind, Models: models})
}

// spending is an estimate as the plan of a dry run shows it.
type spending struct {
	Judge        string   `json:"judge"`
	Endpoint     string   `json:"endpoint"`
	Requests     int64    `json:"requests"`
	InputTokens  int64    `json:"input_tokens"`
	OutputTokens int64    `json:"output_tokens"`
	Cost         *float64 `json:"cost"`

	words string
}

func (s spending) String() string { return s.words }

// announce tells the user what will be spent, or notes it for the plan of a dry run. A model that
// cannot be asked is an error if the user called for one, and otherwise leaves pairs undecided.
func announce(s *cli.Session, estimates []llm.Estimate, opts Options) error {
	unreachable := llm.Unreachable(estimates)
	if s.Flags.DryRun {
		for _, e := range estimates {
			s.WouldSend(spending{
				Judge: llm.Name(e.Judge), Endpoint: e.Judge.Endpoint, Requests: e.Requests,
				InputTokens: e.Tokens.Input, OutputTokens: e.Tokens.Output, Cost: e.Cost, words: e.String(),
			})
		}
	} else if unreachable != nil && (opts.Judge == llm.Kind || estimates[0].Rejudging) {
		return unreachable
	} else if estimates != nil {
		opts.Models.Announce(estimates)
	}
	if unreachable != nil {
		s.Warn("%v", unreachable)
	}
	return nil
}
