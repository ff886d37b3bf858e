package llmcli

import (
	"fmt"

	"assay/internal/cli"
	"assay/internal/judge/llm"
	"assay/internal/markup"
	"assay/internal/model"
	"assay/internal/progress"
)

// console is the llm.Watcher that writes to standard error.
type console struct {
	app    *cli.App
	budget model.Budget
	prices *model.Prices
	bar    progress.Bar
}

// Expect implements llm.Watcher.
func (c *console) Expect(e llm.Estimate) {
	if e.Unreachable != nil {
		return
	}
	c.app.Note("%s at %s: %s to send for %s, about %s", llm.Name(e.Judge), e.Judge.Endpoint,
		markup.Plural(e.Requests, "request"), markup.Plural(e.Pairs, "pair"), Spending(e.Tokens, c.prices))
	c.bar.Expect(e.Requests)
}

// Sending implements llm.Watcher. The bar starts here, so a dry run has none.
func (c *console) Sending() { c.bar.Show() }

// Done implements llm.Watcher.
func (c *console) Done() { c.bar.Done() }

func (c *console) close() {
	c.bar.Close()
	Spent(c.app, c.budget.Spent(), c.prices)
}

// Spent tells the user what a command has used, if anything.
func Spent(app *cli.App, spent model.Spent, prices *model.Prices) {
	if spent.Total() > 0 {
		app.Note("sent %s: %s", markup.Plural(spent.Requests, "request"), Spending(spent.Usage, prices))
	}
}

// Spending words some tokens, and their cost where there are prices.
func Spending(tokens model.Usage, prices *model.Prices) string {
	text := fmt.Sprintf("%s tokens in and %s out", markup.Count(float64(tokens.Input)), markup.Count(float64(tokens.Output)))
	if tokens.Cached > 0 {
		text += fmt.Sprintf(", %s of the input cached", markup.Count(float64(tokens.Cached)))
	}
	if cost := prices.Cost(tokens); cost != nil {
		text += ", " + markup.Money(*cost)
	}
	return text
}
