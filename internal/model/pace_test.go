package model

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

// Under this limiter, each try at a faster pace costs an answer.
const punishing = "refusals count too"

// limiters are the ways in which servers allow three requests a second. Each is given the times
// of the requests that it has let through, and of all that it has seen.
var limiters = map[string]func(now time.Duration, passed, seen []time.Duration) bool{
	"fixed window": func(now time.Duration, passed, _ []time.Duration) bool {
		return len(passed) < 3 || passed[len(passed)-3] < now.Truncate(time.Second)
	},
	"sliding window": func(now time.Duration, passed, _ []time.Duration) bool {
		return len(passed) < 3 || now-passed[len(passed)-3] >= time.Second
	},
	punishing: func(now time.Duration, _, seen []time.Duration) bool {
		return len(seen) < 3 || now-seen[len(seen)-3] >= time.Second
	},
	"token bucket": func(now time.Duration, passed, _ []time.Duration) bool {
		for i, at := range slices.Backward(passed) {
			if time.Duration(len(passed)-i-2)*time.Second > 3*(now-at) {
				return false
			}
		}
		return true
	},
}

// askAll puts questions to a server all at once, and returns how many got no answer.
func askAll(t *testing.T, server Func, questions int) int64 {
	config := Config{Provider: OpenAI, URL: "http://model.test", Limit: make(Limit, 50), MaxRetries: 2, Timeout: time.Minute}
	client, err := NewClient(config, func(Config, *http.Client) (Model, error) { return server, nil })
	if err != nil {
		t.Fatal(err)
	}
	var failed atomic.Int64
	var wg sync.WaitGroup
	for range questions {
		wg.Go(func() {
			client.transport.heard.Add(1)
			if _, err := client.Complete(t.Context(), Request{}); err != nil {
				failed.Add(1)
			}
		})
	}
	wg.Wait()
	return failed.Load()
}

// The clock in these tests is simulated.
func TestAServerThatStaysClosedIsGivenUpSoon(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var calls atomic.Int64
		start := time.Now()
		failed := askAll(t, func(context.Context, Request) (Reply, error) {
			if time.Sleep(time.Millisecond); calls.Add(1) > 3 {
				return Reply{}, &rejection{status: http.StatusTooManyRequests, retryAfter: time.Second}
			}
			return Reply{}, nil
		}, 200)
		if failed != 197 || time.Since(start) > time.Minute {
			t.Errorf("%d failed in %s", failed, time.Since(start))
		}
	})
}

func TestARateLimitIsUsedWell(t *testing.T) {
	const questions, least = 170, 56 * time.Second
	for name, allows := range limiters {
		for _, c := range []struct{ latency, retryAfter time.Duration }{{time.Millisecond, time.Second}, {time.Millisecond, 0}, {3 * time.Second, time.Second}} {
			t.Run(fmt.Sprint(name, c), func(t *testing.T) {
				synctest.Test(t, func(t *testing.T) {
					var mu sync.Mutex
					var passed, seen []time.Duration
					start := time.Now()
					server := Func(func(context.Context, Request) (Reply, error) {
						mu.Lock()
						now := time.Since(start)
						ok := allows(now, passed, seen)
						if seen = append(seen, now); ok {
							passed = append(passed, now)
						}
						mu.Unlock()
						if !ok {
							time.Sleep(time.Millisecond)
							return Reply{}, &rejection{status: http.StatusTooManyRequests, retryAfter: c.retryAfter}
						}
						time.Sleep(c.latency)
						return Reply{}, nil
					})
					if failed := askAll(t, server, questions); failed > 0 {
						t.Errorf("%d questions were given up", failed)
					}
					ratio := float64(time.Since(start)) / float64(least+c.latency)
					if t.Logf("%.2f times the least time, %d refusals", ratio, len(seen)-questions); ratio > 1.3 && name != punishing || ratio > 1.5 || len(seen) > 2*questions {
						t.Fail()
					}
				})
			})
		}
	}
}
