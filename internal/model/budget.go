package model

import (
	"maps"
	"slices"
	"sync"
)

// typicalReply is the number of tokens set aside for a reply until its size is known.
const typicalReply = 200

// Spent is what a budget has been used for.
type Spent struct {
	Requests int64 // retries included
	Usage
	Filtered int64    // requests that a content filter refused
	Warnings []string // how the replies differ from what was asked for
}

// Budget counts what clients spend, and caps it. Requests in flight count at their guessed size, so that many at
// once cannot run far past the cap on tokens.
type Budget struct {
	MaxRequests int64 // retries included; 0 for no cap
	MaxTokens   int64 // input and output together; 0 for no cap

	mu       sync.Mutex
	spent    Spent
	reserved int64 // tokens used, or guessed for requests whose size is not known
	warnings map[string]bool
}

// open counts a request, or reports that it does not fit.
func (b *Budget) open(guess int64) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	outOfRequests := b.MaxRequests > 0 && b.spent.Requests >= b.MaxRequests
	outOfTokens := b.MaxTokens > 0 && b.reserved+guess > b.MaxTokens
	if outOfRequests || outOfTokens {
		return false
	}
	b.spent.Requests++
	b.reserved += guess
	return true
}

// settle replaces a guess by the fact. The guess stands for a reply that reports no usage.
func (b *Budget) settle(guess int64, used Usage, failed bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.spent.Usage = b.spent.Add(used)
	if failed || used.Total() > 0 {
		b.reserved += used.Total() - guess
	}
}

func (b *Budget) warn(text string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.warnings == nil {
		b.warnings = map[string]bool{}
	}
	b.warnings[text] = true
}

func (b *Budget) countFiltered() {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.spent.Filtered++
}

// Spent returns what has been used so far.
func (b *Budget) Spent() Spent {
	b.mu.Lock()
	defer b.mu.Unlock()
	spent := b.spent
	spent.Warnings = slices.Sorted(maps.Keys(b.warnings))
	return spent
}
