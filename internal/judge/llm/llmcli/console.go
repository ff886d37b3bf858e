package llmcli

import (
	"fmt"
	"os"
	"sync"

	"github.com/vbauerster/mpb/v8"
	"github.com/vbauerster/mpb/v8/decor"
	"golang.org/x/term"

	"assay/internal/cli"
	"assay/internal/judge/llm"
	"assay/internal/markup"
	"assay/internal/model"
)

// console is the llm.Watcher that writes to standard error.
type console struct {
	app    *cli.App
	budget model.Budget
	prices *model.Prices

	mu          sync.Mutex
	total, done int64
	progress    *mpb.Progress
	bar         *mpb.Bar
}

// Expect implements llm.Watcher.
func (c *console) Expect(e llm.Estimate) {
	if e.Unreachable != nil {
		return
	}
	c.app.Note("%s at %s: %s to send for %s, about %s", llm.Name(e.Judge), e.Judge.Endpoint,
		markup.Plural(e.Requests, "request"), markup.Plural(e.Pairs, "pair"), Spending(e.Tokens, c.prices))
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.total += e.Requests; c.bar != nil {
		c.bar.SetTotal(c.total, false)
	}
}

// Sending implements llm.Watcher. The bar starts here, so a dry run has none.
func (c *console) Sending() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if file, ok := c.app.Stderr.(*os.File); c.bar != nil || !ok || c.done >= c.total || !term.IsTerminal(int(file.Fd())) {
		return
	}
	c.progress = mpb.New(mpb.WithOutput(c.app.Stderr), mpb.WithWidth(40))
	c.bar = c.progress.AddBar(0,
		mpb.PrependDecorators(decor.CountersNoUnit("judging %d/%d")),
		mpb.AppendDecorators(decor.AverageETA(decor.ET_STYLE_GO), decor.Name(" left")))
	c.bar.SetTotal(c.total, false)
	c.bar.SetCurrent(c.done)
}

// Done implements llm.Watcher.
func (c *console) Done() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.done++; c.bar != nil {
		c.bar.Increment()
	}
	if c.done == c.total {
		c.removeBar()
	}
}

func (c *console) removeBar() {
	if c.bar != nil {
		c.bar.Abort(true)
		c.progress.Wait()
		c.bar = nil
	}
}

func (c *console) close() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.removeBar()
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
