package connect_test

import (
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"assay/internal/model"
	"assay/internal/model/modeltest"
)

// once fails in the given way at the first call, and then says hi.
func once(resp modeltest.Response) modeltest.Handler {
	return func(c modeltest.Call) modeltest.Response {
		if c.N == 1 {
			return resp
		}
		return modeltest.Text("hi")
	}
}

func TestContentInParts(t *testing.T) {
	server := modeltest.New(t, always(modeltest.Response{Raw: `{"choices":[{"finish_reason":"stop","message":{"content":[
		{"type":"thinking","thinking":[{"type":"text","text":"NO"}]},{"type":"text","text":"Y"},{"type":"text","text":"ES"}]}}]}`}))
	if reply := ask(t, open(t, server.Config(model.OpenAI)), hello); reply.Text != "YES" {
		t.Errorf("%+v", reply)
	}
}

// Each of these ends one request, with the server's words, and changes nothing for the next.
func TestRejectionsOfOneRequest(t *testing.T) {
	for _, c := range []struct {
		status int
		body   string
		is     error
	}{
		{403, `{"error":{"code":403,"message":"Sorry.","metadata":{"reasons":["x"],"flagged_input":"credit balance"}}}`, model.ErrFiltered},
		{403, `{"error":{"message":"Sorry, moderation says no."}}`, model.ErrFiltered},
		{400, `{"error":{"code":"content_filter","param":"prompt","message":"Sorry."}}`, model.ErrFiltered},
		{200, `{"error":{"code":403,"message":"Sorry, flagged."}}`, model.ErrFiltered},
		{200, `{"error":{"code":400,"message":"Sorry, over the context length."}}`, model.ErrTooLong},
		{200, `{"choices":[{"error":{"code":400,"message":"Sorry."},"message":{"content":"YES"}}]}`, nil},
		{200, `{"error":"Sorry."}`, nil},
		{400, `[{"error":{"message":"Sorry. See the page for more information on the date format."}}]`, nil},
		{400, `{"error":{"param":"messages[0]","message":"Sorry, no schema or temperature is valid text."}}`, nil},
	} {
		eachProvider(t, func(t *testing.T, server *modeltest.Server, config model.Config) {
			server.Handle(once(modeltest.Response{Status: c.status, Raw: c.body}))
			client, req := open(t, config), hello
			req.Schema, req.Temperature = json.RawMessage(schema), new(0.3)
			_, err := client.Complete(t.Context(), req)
			if err == nil || model.IsFatal(err) || !strings.Contains(err.Error(), "Sorry") || c.is != nil && !errors.Is(err, c.is) {
				t.Fatalf("%s: %v", c.body, err)
			}
			ask(t, client, req)
			if calls := server.Calls(); len(calls) != 2 || calls[1].Schema == nil || calls[1].Temperature == nil {
				t.Errorf("%s: %+v", c.body, calls)
			}
		})
	}
}

func TestAKeyThatHasWorkedIsNotBlamed(t *testing.T) {
	server := modeltest.New(t, always(modeltest.Text("hi")))
	client := open(t, server.Config(model.OpenAI))
	ask(t, client, hello)
	server.Handle(always(modeltest.Response{Status: 403, Raw: "<h1>Request blocked</h1>"}))
	if _, err := client.Complete(t.Context(), hello); err == nil || model.IsFatal(err) {
		t.Error(err)
	}
}

func TestPassingErrorUnderStatus200IsRetried(t *testing.T) {
	server := modeltest.New(t, once(modeltest.Response{Raw: `{"error":{"code":502,"message":"upstream"}}`}))
	ask(t, open(t, server.Config(model.OpenAI)), hello)
}

func TestWhatWasReallyUsedIsTold(t *testing.T) {
	server := modeltest.New(t, func(c modeltest.Call) modeltest.Response {
		switch {
		case c.Temperature != nil:
			return modeltest.Fail(400, "This model takes no temperature.")
		case !c.NoReasoning:
			return modeltest.Response{Status: 400, Raw: `{"error":{"param":"reasoning_effort","message":"Not with tools."}}`}
		}
		return modeltest.Response{Reply: model.Reply{Text: "hi", ServedBy: "successor " + modeltest.Key}}
	})
	config, req := server.Config(model.OpenAI), hello
	config.Budget, req.Temperature, req.Tools = &model.Budget{}, new(0.3), []model.Tool{{Name: "clock"}}
	client := open(t, config)
	for range 2 {
		if reply := ask(t, client, req); !reply.TemperatureRefused || reply.ServedBy != "successor [redacted]" {
			t.Errorf("%+v", reply)
		}
	}
	if spent := config.Budget.Spent(); spent.Requests != 4 || len(spent.Warnings) != 3 {
		t.Errorf("%+v", spent)
	}
}

func TestOneRequestWritesEachPrefix(t *testing.T) {
	var cached sync.Map
	server := modeltest.New(t, func(c modeltest.Call) modeltest.Response {
		usage := model.Usage{Input: 1e6, Cached: 1e6}
		if _, hit := cached.Load(c.System); !hit {
			time.Sleep(30 * time.Millisecond)
			cached.Store(c.System, true)
			usage = model.Usage{Input: 1e6, Written: 1e6}
		}
		return modeltest.Response{Reply: model.Reply{Text: "hi", Usage: usage}}
	})
	config := server.Config(model.Anthropic)
	config.Budget = &model.Budget{}
	client := open(t, config)
	var wg sync.WaitGroup
	for _, system := range slices.Repeat([]string{"a", "b"}, 4) {
		wg.Go(func() {
			if _, err := client.Complete(t.Context(), model.Request{System: system, CacheSystem: true, Messages: hello.Messages}); err != nil {
				t.Error(err)
			}
		})
	}
	wg.Wait()
	prices := model.Prices{Input: 100, Cached: 1, Written: 125}
	if cost := *prices.Cost(config.Budget.Spent().Usage); cost != 2*125+6 {
		t.Errorf("cost %v", cost)
	}
}

func TestARateLimitUsesUpNoRetryWhileOthersAreAnswered(t *testing.T) {
	var allowed atomic.Int64
	start := time.Now()
	server := modeltest.New(t, func(modeltest.Call) modeltest.Response {
		if allowed.Add(1) > 1+int64(time.Since(start)/(10*time.Millisecond)) {
			allowed.Add(-1)
			return modeltest.Response{Status: 429, RetryAfter: "0.05"}
		}
		return modeltest.Text("hi")
	})
	config := server.Config(model.OpenAI)
	config.MaxRetries = 3
	client := open(t, config)
	var wg sync.WaitGroup
	for range 60 {
		wg.Go(func() {
			if _, err := client.Complete(t.Context(), hello); err != nil {
				t.Error(err)
			}
		})
	}
	wg.Wait()
}
