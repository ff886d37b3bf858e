package model

import (
	"context"
	"sync"
	"time"
)

const (
	// Retry-After counts whole seconds, so one second may stand for any shorter wait.
	vagueWait = time.Second

	// After so many refusals in a row the server is not busy but closed, and a gap only delays giving up.
	closedAfter = 20

	// Each refusal widens the gap by slowDown, and the nth success in a row narrows it by n times speedUp.
	slowDown, speedUp = 0.05, 0.001
)

// pacer spaces all of a client's requests, since a rate limit applies to them together.
//
// The first refusal stops everyone for as long as the server asks. The requests that it had let
// through by then give the first gap, which from there follows refusals and successes.
type pacer struct {
	turn chan struct{} // held by the request that goes next

	mu       sync.Mutex
	gap      time.Duration // between two starts; 0 while there is no sign of a limit
	widest   time.Duration
	next     time.Time // nothing starts before this
	paused   bool
	since    time.Time // the end of the last pause
	admitted int       // requests sent since then, less those refused
	streak   int       // successes since the last refusal
	refusals int       // since the last success or pause
}

// wait returns when a request may start, or ctx has ended.
func (p *pacer) wait(ctx context.Context) {
	select {
	case p.turn <- struct{}{}:
		defer func() { <-p.turn }()
	case <-ctx.Done():
	}
	for ctx.Err() == nil {
		early := p.start(time.Now())
		if early == 0 {
			return
		}
		sleep(ctx, early)
	}
}

// start counts a request as sent, or returns by how much it is too early.
func (p *pacer) start(now time.Time) time.Duration {
	p.mu.Lock()
	defer p.mu.Unlock()
	if now.Before(p.next) {
		return p.next.Sub(now)
	}
	if p.paused && p.admitted > 0 {
		p.gap = min(now.Sub(p.since)/time.Duration(p.admitted), p.widest)
	}
	if p.paused || p.since.IsZero() {
		p.paused, p.since, p.admitted, p.streak, p.refusals = false, now, 0, 0, 0
	}
	p.admitted++
	p.next = now.Add(p.gap)
	return 0
}

// refused notes that the server's limit turned a request away, which is to wait so long.
func (p *pacer) refused(now time.Time, wait time.Duration) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.admitted--
	p.streak, p.widest = 0, min(wait, vagueWait)
	p.refusals++
	if p.refusals >= closedAfter && !p.paused {
		p.gap, p.admitted = 0, 0
	}
	if p.gap > 0 && wait <= vagueWait {
		p.gap = min(scale(p.gap, 1+slowDown), p.widest)
		return
	}
	p.paused = true
	if now.Add(wait).After(p.next) {
		p.next = now.Add(wait)
	}
}

func (p *pacer) succeeded() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.streak, p.refusals = p.streak+1, 0
	p.gap = scale(p.gap, max(0, 1-speedUp*float64(p.streak)))
}

func scale(d time.Duration, by float64) time.Duration { return time.Duration(float64(d) * by) }
