package modelflags

import (
	"maps"
	"slices"
	"sync"

	"assay/internal/cli"
	"assay/internal/model"
	"assay/internal/render/markup"
	"assay/internal/scoring/judge/llm"
	"assay/internal/sys/progress"
)

// console is the llm.Watcher that writes to standard error.
type console struct {
	app    *cli.App
	budget model.Budget
	prices *model.Prices
	bar    progress.Bar

	mu       sync.Mutex
	failures map[string]int // how many questions, by cause
}

// Expect implements llm.Watcher.
func (c *console) Expect(e llm.Estimate) {
	c.app.Note("asking %v", e)
	c.bar.Expect(e.Requests)
}

// Sending implements llm.Watcher.
func (c *console) Sending() { c.bar.Show() }

// Done implements llm.Watcher.
func (c *console) Done(failure string) {
	c.bar.Done()
	c.mu.Lock()
	defer c.mu.Unlock()
	if failure != "" {
		c.failures[failure]++
	}
}

// Warn implements llm.Watcher.
func (c *console) Warn(text string) { c.app.Warn("%s", text) }

// close says why questions went unanswered, the most common causes first, and what was spent.
func (c *console) close() {
	const shown = 3
	c.bar.Close()
	causes := slices.Sorted(maps.Keys(c.failures))
	slices.SortStableFunc(causes, func(a, b string) int { return c.failures[b] - c.failures[a] })
	for _, cause := range causes[:min(len(causes), shown)] {
		c.app.Warn("%s got no answer: %s", markup.Plural(c.failures[cause], "question"), cause)
	}
	spent := c.budget.Spent()
	spent.Filtered = 0 // they are among the causes
	Spent(c.app, spent, c.prices)
}

// Spent tells the user what a command has used, if anything, and how the replies differ from what was asked for.
func Spent(app *cli.App, spent model.Spent, prices *model.Prices) {
	for _, warning := range spent.Warnings {
		app.Warn("%s", warning)
	}
	if spent.Filtered > 0 {
		app.Warn("the provider's content filter refused %s, which the model never saw", markup.Plural(spent.Filtered, "request"))
	}
	if spent.Total() > 0 {
		app.Note("sent %s: %s", markup.Plural(spent.Requests, "request"), llm.Spending(spent.Usage, prices.Cost(spent.Usage)))
	}
}
