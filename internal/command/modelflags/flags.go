// Package modelflags is the LLM judge's side of a command: its flags, its settings, and what the
// user is told before, while and after it spends.
package modelflags

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"assay/internal/cli"
	"assay/internal/model"
	"assay/internal/model/connect"
	"assay/internal/scoring/judge/llm"
	"assay/internal/sys/progress"
)

// Flags are those of a command that may ask a model to judge.
type Flags struct {
	Strategy               string // empty when not given
	Rejudge                bool
	MaxRequests, MaxTokens int64
}

// Bind adds the flags to a command.
func (f *Flags) Bind(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.Strategy, "strategy", "", "`how` to ask a model: listwise, once per finding (the default), or pairwise")
	f.BindSpending(cmd)
}

// BindSpending adds the flags that are no part of the judge's identity.
func (f *Flags) BindSpending(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.BoolVar(&f.Rejudge, "rejudge", false, "ask the model every question again, with the newest prompt; if that is stopped, the next run finishes it")
	flags.Int64Var(&f.MaxRequests, "max-requests", 0, "send at most `N` requests to the model, retries included")
	flags.Int64Var(&f.MaxTokens, "max-tokens", 0, "stop asking the model at about `N` tokens")
	// A cap of 0 must not mean that there is none.
	cmd.PreRunE = func(*cobra.Command, []string) error {
		if flags.Changed("max-requests") && f.MaxRequests < 1 || flags.Changed("max-tokens") && f.MaxTokens < 1 {
			return errors.New("--max-requests and --max-tokens must be at least 1; --dry-run spends nothing")
		}
		if !slices.Contains([]string{"", llm.Listwise, llm.Pairwise}, f.Strategy) {
			return fmt.Errorf("--strategy is %s or %s, not %q", llm.Listwise, llm.Pairwise, f.Strategy)
		}
		return nil
	}
}

// Service returns the process's service, which is closed when the app ends.
// It reads the flags and the settings only when a model judge is first needed.
func Service(app *cli.App, flags *Flags) *llm.Service {
	c := &console{app: app, failures: map[string]int{}, bar: progress.Bar{Out: app.Stderr, Label: "judging"}}
	service := llm.NewService(func() (llm.Settings, error) {
		config, err := model.Load(app.Env, model.Aliases{})
		if err != nil {
			return llm.Settings{}, err
		}
		c.budget.MaxRequests, c.budget.MaxTokens, config.Budget = flags.MaxRequests, flags.MaxTokens, &c.budget
		c.prices, err = model.LoadPrices(app.Env)
		return llm.Settings{
			Env: app.Env, Model: config, Store: app.Env.Get("ASSAY_VERDICTS"), Prices: c.prices,
			Rejudge: flags.Rejudge, Open: connect.Open,
		}, err
	}, c)
	app.AtExit(func() {
		if !service.Used() && (flags.Rejudge || flags.Strategy != "") {
			app.Warn("no model judged, so --strategy and --rejudge did nothing; see --judge llm")
		}
		c.close()
		_ = service.Close() // every answer is on disk already
	})
	return service
}
