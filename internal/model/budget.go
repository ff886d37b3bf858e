package model

import "sync"

// typicalReply is the number of tokens set aside for a reply until its size is known.
const typicalReply = 200

// Spent is what a client has used.
type Spent struct {
	Requests int64 // retries included
	Usage
}

// budget enforces the caps. Requests in flight count at their guessed size, so that many at
// once cannot run far past the cap on tokens.
type budget struct {
	maxRequests, maxTokens int64

	mu      sync.Mutex
	spent   Spent
	pledged int64 // tokens used, or guessed for requests whose size is not known
}

// open counts a request, or reports that it does not fit.
func (b *budget) open(guess int64) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.maxRequests > 0 && b.spent.Requests >= b.maxRequests || b.maxTokens > 0 && b.pledged+guess > b.maxTokens {
		return false
	}
	b.spent.Requests++
	b.pledged += guess
	return true
}

// settle replaces a guess by the fact. The guess stands for a reply that reports no usage.
func (b *budget) settle(guess int64, used Usage, failed bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.spent.Usage = b.spent.Add(used)
	if failed || used.Total() > 0 {
		b.pledged += used.Total() - guess
	}
}

// Spent returns what the client has used so far.
func (c *Client) Spent() Spent {
	c.budget.mu.Lock()
	defer c.budget.mu.Unlock()
	return c.budget.spent
}
