package llm

import (
	"context"
	"slices"
	"sync"
)

type rankKey struct{}

// WithRank returns a context whose requests wait for those of lower ranks. A batch ranks its
// experiments, so that the first are scored and published while the others are still being judged.
func WithRank(ctx context.Context, rank int) context.Context {
	return context.WithValue(ctx, rankKey{}, rank)
}

// queue hands out a fixed number of places, by rank and then in turn.
type queue struct {
	mu      sync.Mutex
	free    int
	waiting []waiter
}

type waiter struct {
	rank int
	turn chan struct{}
}

// enter waits for a place. It does not watch for the end of ctx: the requests that hold the places do.
func (q *queue) enter(ctx context.Context) {
	q.mu.Lock()
	if q.free > 0 {
		q.free--
		q.mu.Unlock()
		return
	}
	rank, _ := ctx.Value(rankKey{}).(int)
	w := waiter{rank, make(chan struct{})}
	at, _ := slices.BinarySearchFunc(q.waiting, rank+1, func(w waiter, rank int) int { return w.rank - rank })
	q.waiting = slices.Insert(q.waiting, at, w)
	q.mu.Unlock()
	<-w.turn
}

func (q *queue) leave() {
	q.mu.Lock()
	defer q.mu.Unlock()
	if len(q.waiting) == 0 {
		q.free++
		return
	}
	close(q.waiting[0].turn)
	q.waiting = q.waiting[1:]
}
