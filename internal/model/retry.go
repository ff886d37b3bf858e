package model

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"math/rand/v2"
	"net"
	"net/http"
	"time"

	"assay/internal/sys/fault"
)

const (
	firstBackoff   = 500 * time.Millisecond
	longestBackoff = 30 * time.Second
	longestWait    = 5 * time.Minute // a longer Retry-After is a quota, not a rate limit

	// After so many requests in a row were given up, the server counts as down.
	outage = 10

	// How long a server that has said nothing yet is given, first for a reply and then for any sign of life.
	patience = 4 * time.Second
)

// sendWithRetries sends req until it is answered or not worth sending again.
func (c *Client) sendWithRetries(ctx context.Context, req Request) (Reply, error) {
	heardBefore, successes := c.transport.heard.Load(), c.successes.Load()
	var onTrial []*feature
	for retries := 0; ; {
		c.pacer.wait(ctx)
		if err := cmp.Or(context.Cause(c.alive), context.Cause(ctx)); err != nil {
			return Reply{}, err
		}
		sent := c.fallbacks.apply(req, onTrial)
		reply, err := c.attempt(ctx, sent)
		switch {
		case err == nil:
			c.succeeded(req.Model, onTrial)
			reply.TemperatureRefused = req.Temperature != nil && sent.Temperature == nil
			return reply, nil
		case ctx.Err() != nil:
			return Reply{}, context.Cause(ctx)
		case errors.Is(err, ErrCapped), errors.Is(err, ErrTooLong):
			return Reply{}, err
		}

		var asked time.Duration
		r, rejected := errors.AsType[*rejection](err)
		if rejected {
			if final := c.final(req.Model, r); final != nil {
				return Reply{}, final
			}
			if f := objection(sent, r); f != nil {
				onTrial = append(onTrial, f)
				continue
			}
			if !r.transient() {
				return Reply{}, errors.New(c.describe(r))
			}
			asked = r.retryAfter
		}

		wait := asked + c.backoff(retries, asked)
		if rejected && r.status == http.StatusTooManyRequests {
			c.pacer.refused(time.Now(), cmp.Or(asked, c.config.Backoff, firstBackoff))
			sleep(ctx, wait)
			// While others are answered, this one has only to wait for its turn.
			if now := c.successes.Load(); now > successes {
				successes = now
				continue
			}
			wait = 0
		}

		// In an outage each request is tried once, or thousands of them would each sit out every backoff.
		last := retries >= c.config.MaxRetries || c.failures.Load() >= outage && asked == 0
		heard := c.transport.heard.Load()
		neverHeard, silent := heard == 0, heard == heardBefore
		if unreachable(err) && (neverHeard && retries >= 1 || silent && last) {
			return Reply{}, c.dead(c.describe(err))
		}
		if last {
			if failures := c.failures.Add(1); neverHeard || silent && failures > outage {
				return Reply{}, c.dead(c.describe(err))
			}
			return Reply{}, errors.New(c.describe(err))
		}
		sleep(ctx, wait)
		retries++
	}
}

// succeeded notes a reply, which came once the features on trial were left out.
func (c *Client) succeeded(model string, onTrial []*feature) {
	c.failures.Store(0)
	c.successes.Add(1)
	c.pacer.succeeded()
	for _, f := range onTrial {
		c.fallbacks.learn(model, f)
		if f.warning != "" {
			c.config.Budget.warn(model + " " + f.warning)
		}
	}
}

// final returns the error of a rejection that neither a retry nor a fallback can mend, or nil.
func (c *Client) final(model string, r *rejection) error {
	// This comes first, because such an error may quote the prompt, with any words in it.
	if r.filtered() {
		c.config.Budget.countFiltered()
		return fmt.Errorf("%w (%s)", ErrFiltered, c.describe(r))
	}
	config := c.config
	config.Model = model
	if err := r.fatalError(config, c.describe(r), c.successes.Load() > 0); err != nil {
		return fatal{err}
	}
	if r.tooLong() {
		return fmt.Errorf("%w (%s)", ErrTooLong, c.describe(r))
	}
	if r.transient() && r.retryAfter > longestWait {
		return fatal{fault.Incomplete("%s takes no requests for the next %s (%s)", config, r.retryAfter.Round(time.Second), c.describe(r))}
	}
	return nil
}

func (c *Client) attempt(ctx context.Context, req Request) (Reply, error) {
	guess := Tokens(req.Bytes()) + typicalReply
	if !c.config.Budget.open(guess) {
		return Reply{}, ErrCapped
	}
	if c.config.Timeout == 0 {
		c.watching.Do(func() { time.AfterFunc(c.patience, c.checkAlive) })
	}
	timeout := cmp.Or(c.config.Timeout, providers[c.config.Provider].timeout)
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	reply, err := c.provider.Complete(ctx, req)
	c.config.Budget.settle(guess, reply.Usage, err != nil)
	if err != nil && errors.Is(ctx.Err(), context.DeadlineExceeded) {
		err = fmt.Errorf("no reply within %s (ASSAY_TIMEOUT)", timeout)
	}
	return reply, err
}

// checkAlive tells a slow model from a server that accepts connections and says nothing:
// the first still answers a plain GET, if only with an error.
func (c *Client) checkAlive() {
	if c.transport.heard.Load() > 0 {
		return
	}
	ctx, cancel := context.WithTimeout(c.alive, c.patience)
	defer cancel()
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, c.config.BaseURL()+"/", nil)
	if err != nil {
		return
	}
	if resp, err := c.transport.base.RoundTrip(req); err == nil {
		_ = resp.Body.Close()
	} else if ctx.Err() != nil && c.transport.heard.Load() == 0 {
		c.end(c.dead(fmt.Sprintf("silent for %s; if it is only slow, set ASSAY_TIMEOUT", 2*c.patience)))
	}
}

func (c *Client) dead(why string) error {
	return fatal{fault.Incomplete("%s does not answer: check ASSAY_API_URL and the server (%s)", c.config.Endpoint(), why)}
}

// unreachable reports whether no connection could be made.
func unreachable(err error) bool {
	if op, ok := errors.AsType[*net.OpError](err); ok && (op.Op == "dial" || op.Op == "proxyconnect") {
		return true
	}
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	_, notTLS := errors.AsType[tls.RecordHeaderError](err)
	return untrusted || notTLS || errors.Is(err, http.ErrSchemeMismatch)
}

// backoff doubles with each retry, and is random so that requests which failed together do not
// return together. On top of a wait that the server asked for, only the random part is needed.
func (c *Client) backoff(retries int, asked time.Duration) time.Duration {
	half := min(cmp.Or(c.config.Backoff, firstBackoff)<<min(retries, 16), longestBackoff) / 2
	if asked > 0 {
		return rand.N(half + 1)
	}
	return half + rand.N(half+1)
}

func sleep(ctx context.Context, d time.Duration) {
	select {
	case <-time.After(d):
	case <-ctx.Done():
	}
}
