package model

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
	"time"
	"unicode"
)

// Provider makes one attempt at a request, in its vendor's wire format and through web alone.
// It reads nothing from the environment.
type Provider func(c Config, web *http.Client) (Model, error)

// Client is a provider with the policy that all of them share.
type Client struct {
	config    Config
	provider  Model
	transport *transport
	redactor  *strings.Replacer
	fallbacks fallbacks
	pacer     pacer

	chargesForCache bool
	prefixes        sync.Map // by digest, a channel that is closed when the first request with it has ended

	// alive ends with the first fatal error as its cause, and takes the requests in flight with it.
	alive context.Context
	end   context.CancelCauseFunc

	watching  sync.Once
	patience  time.Duration
	failures  atomic.Int64 // requests given up since the last success
	successes atomic.Int64
}

// NewClient returns a client for the settings. It sends nothing.
func NewClient(config Config, provider Provider) (*Client, error) {
	if err := config.Ready(); err != nil {
		return nil, err
	}
	address, err := config.address()
	if err != nil {
		return nil, err
	}
	if strings.ContainsFunc(config.Key, unicode.IsControl) {
		return nil, fmt.Errorf("%s holds a line break or another control character", config.KeyVariable)
	}
	if cap(config.Limit) == 0 {
		config.Limit = make(Limit, 1)
	}
	config.Budget = cmp.Or(config.Budget, &Budget{})
	c := &Client{
		config:    config,
		patience:  patience,
		transport: newTransport(address, cap(config.Limit)),
		redactor:  config.redactor(address),
		pacer:     pacer{turn: make(chan struct{}, 1)},

		chargesForCache: config.Provider == Anthropic || config.Provider == OpenAI && config.AtProvider(),
	}
	c.alive, c.end = context.WithCancelCause(context.Background())
	if c.provider, err = provider(config, &http.Client{Transport: c.transport}); err != nil {
		return nil, errors.New(c.describe(err))
	}
	return c, nil
}

// Complete implements Model. A request keeps its place under the limit while it waits to retry,
// so a struggling server gets less to do.
func (c *Client) Complete(ctx context.Context, req Request) (Reply, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	defer context.AfterFunc(c.alive, func() { cancel(context.Cause(c.alive)) })()
	req.Model = cmp.Or(req.Model, c.config.Model)
	defer c.awaitPrefix(ctx, req)()
	select {
	case c.config.Limit <- struct{}{}:
		defer func() { <-c.config.Limit }()
	case <-ctx.Done():
		return Reply{}, context.Cause(ctx)
	}
	reply, err := c.sendWithRetries(ctx, req)
	if IsFatal(err) {
		c.end(err)
	}
	if err != nil {
		return Reply{}, err
	}
	reply = c.tidy(reply)
	if !SameModel(req.Model, reply.ServedBy) {
		c.config.Budget.warn(fmt.Sprintf("%s was asked, and the server says that %s answered", req.Model, reply.ServedBy))
	}
	return reply, nil
}

// tidy makes a reply safe to store, and alike across providers.
func (c *Client) tidy(reply Reply) Reply {
	reply.Text, reply.ServedBy = c.redact(reply.Text), c.line(reply.ServedBy)
	for i := range reply.Calls {
		call := &reply.Calls[i]
		call.ID = cmp.Or(call.ID, fmt.Sprintf("call_%d", i+1))
		call.Name = c.redact(call.Name)
		arguments := strings.TrimSpace(c.redact(string(call.Arguments)))
		if arguments == "" || arguments == "null" {
			arguments = "{}"
		}
		var compact bytes.Buffer
		if json.Compact(&compact, []byte(arguments)) == nil {
			call.Arguments = compact.Bytes()
		} else {
			call.Arguments, _ = json.Marshal(arguments)
		}
	}
	if reply.Stop == StopDone && len(reply.Calls) > 0 {
		reply.Stop = StopTools
	}
	return reply
}

func (c *Client) redact(text string) string {
	return strings.ToValidUTF8(c.redactor.Replace(text), "\uFFFD")
}

// describe words an error as one short, printable line with no secret. Callers pass on only these
// words and never the error, which may hold the request.
func (c *Client) describe(err error) string {
	if r, ok := errors.AsType[*rejection](err); ok {
		err = r
	} else if failed, ok := errors.AsType[*url.Error](err); ok {
		err = failed.Err
	}
	return c.line(err.Error())
}

func (c *Client) line(text string) string {
	const longest = 300
	words := strings.FieldsFunc(c.redact(text), func(r rune) bool { return r == ' ' || !unicode.IsPrint(r) })
	line := []rune(strings.Join(words, " "))
	if len(line) > longest {
		return string(line[:longest]) + "..."
	}
	return string(line)
}
