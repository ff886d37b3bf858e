package connect_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"reflect"
	"strings"
	"sync"
	"testing"
	"time"

	"assay/internal/model"
	"assay/internal/model/connect"
	"assay/internal/model/modeltest"
	"assay/internal/sys/fault"
)

const schema = `{"type":"object","properties":{"why":{"type":"string"},"ok":{"type":"boolean"}},"required":["why","ok"],"additionalProperties":false}`

var hello = model.Request{Messages: []model.Message{model.UserText("hello")}}

// eachProvider runs one test against every provider's real client.
func eachProvider(t *testing.T, test func(t *testing.T, server *modeltest.Server, config model.Config)) {
	for _, provider := range modeltest.Providers {
		t.Run(provider, func(t *testing.T) {
			server := modeltest.New(t, always(modeltest.Text("hi")))
			test(t, server, server.Config(provider))
		})
	}
}

func always(resp modeltest.Response) modeltest.Handler {
	return func(modeltest.Call) modeltest.Response { return resp }
}

func open(t *testing.T, config model.Config) *model.Client {
	t.Helper()
	client, err := connect.Open(config)
	if err != nil {
		t.Fatal(err)
	}
	return client
}

func ask(t *testing.T, client model.Model, req model.Request) model.Reply {
	t.Helper()
	reply, err := client.Complete(t.Context(), req)
	if err != nil {
		t.Fatal(err)
	}
	return reply
}

func sameJSON(a, b []byte) bool {
	var x, y any
	return json.Unmarshal(a, &x) == nil && json.Unmarshal(b, &y) == nil && reflect.DeepEqual(x, y)
}

func TestRequestAndReply(t *testing.T) {
	eachProvider(t, func(t *testing.T, server *modeltest.Server, config model.Config) {
		want := model.Reply{Text: `{"why":"é","ok":true}`, Stop: model.StopDone, ServedBy: "other-001", Usage: model.Usage{Input: 70, Cached: 50, Output: 9}}
		if config.Provider == model.Ollama {
			want.Usage.Cached = 0
		}
		server.Handle(always(modeltest.Response{Reply: want}))
		req := hello
		req.Model, req.System, req.CacheSystem = "other", strings.Repeat("long ", 20000), true
		req.Schema, req.Temperature, req.MaxTokens = json.RawMessage(schema), new(0.0), 30000
		if got := ask(t, open(t, config), req); !reflect.DeepEqual(got, want) {
			t.Errorf("reply %+v, want %+v", got, want)
		}
		got := server.Calls()[0]
		if got.Model != "other" || got.System != req.System || got.LastText() != "hello" || got.MaxTokens != 30000 ||
			got.Temperature == nil || *got.Temperature != 0 || !sameJSON(got.Schema, req.Schema) ||
			got.CacheSystem != (config.Provider == model.Anthropic) {
			t.Errorf("the server got %.100v", got)
		}
	})
}

func TestToolConversation(t *testing.T) {
	eachProvider(t, func(t *testing.T, server *modeltest.Server, config model.Config) {
		server.Handle(always(modeltest.Response{Reply: model.Reply{Calls: []model.ToolCall{
			{ID: "a", Name: "search", Arguments: json.RawMessage(`{"q": "x"}`)},
			{ID: "b", Name: "clock", Arguments: json.RawMessage(`{}`)},
		}}}))
		client, req := open(t, config), hello
		req.Tools = []model.Tool{{Name: "search", Description: "Finds.", Parameters: json.RawMessage(schema)}, {Name: "clock"}}
		reply := ask(t, client, req)
		if reply.Stop != model.StopTools || len(reply.Calls) != 2 || string(reply.Calls[0].Arguments) != `{"q":"x"}` || string(reply.Calls[1].Arguments) != `{}` {
			t.Fatalf("reply %+v", reply)
		}
		results := model.Message{Role: model.User, Text: "go on", Results: []model.ToolResult{reply.Calls[0].Result("found"), reply.Calls[1].Result("noon")}}
		req.Messages = []model.Message{req.Messages[0], reply.Message(), results}
		ask(t, client, req)
		got := server.Calls()[1]
		last := got.Messages[2]
		if last.Text != "go on" || last.Results[0].Text != "found" || last.Results[1].Name != "clock" ||
			!sameJSON(got.Messages[1].Calls[0].Arguments, reply.Calls[0].Arguments) || !sameJSON(got.Tools[0].Parameters, []byte(schema)) {
			t.Errorf("the server got %+v", got)
		}
	})
}

func TestBrokenRepliesAreMarked(t *testing.T) {
	eachProvider(t, func(t *testing.T, server *modeltest.Server, config model.Config) {
		for _, resp := range []modeltest.Response{modeltest.CutOff("NO"), modeltest.Refusal()} {
			if resp.Stop == model.StopRefused && config.Provider == model.Ollama {
				continue
			}
			server.Handle(always(resp))
			reply := ask(t, open(t, config), hello)
			if _, err := reply.Answer(); reply.Stop != resp.Stop || err == nil {
				t.Errorf("got %+v, want stop %q", reply, resp.Stop)
			}
		}
	})
}

func TestPassingFaultsAreRetried(t *testing.T) {
	faults := []modeltest.Response{
		modeltest.Fail(408, "late"), modeltest.Fail(429, "You exceeded your current quota per minute"), modeltest.Fail(500, "oops"),
		{Status: 529, Raw: "<html>busy</html>"}, {Raw: "{"}, {Raw: "{}"}, {Raw: "null"}, {Drop: true}, {Hang: true},
	}
	eachProvider(t, func(t *testing.T, server *modeltest.Server, config model.Config) {
		server.Handle(func(c modeltest.Call) modeltest.Response {
			if c.N <= len(faults) {
				return faults[c.N-1]
			}
			return modeltest.Text("hi")
		})
		config.MaxRetries, config.Timeout, config.Backoff = 20, 300*time.Millisecond, time.Microsecond
		if reply := ask(t, open(t, config), hello); reply.Text != "hi" {
			t.Errorf("reply %+v", reply)
		}
	})
}

func TestRetryAfterIsHonoured(t *testing.T) {
	const wait = 50 * time.Millisecond
	eachProvider(t, func(t *testing.T, server *modeltest.Server, config model.Config) {
		resp := modeltest.Response{Status: 429, RetryAfter: "0.05"}
		if config.Provider == model.Gemini {
			resp = modeltest.Response{Status: 429, Raw: `{"error":{"code":429,"details":[{"retryDelay": "0.05s"}]}}`}
		}
		server.Handle(always(resp))
		config.MaxRetries = 2
		start := time.Now()
		_, err := open(t, config).Complete(t.Context(), hello)
		if err == nil || model.IsFatal(err) || len(server.Calls()) != 3 || time.Since(start) < 2*wait {
			t.Errorf("%v after %d calls and %s", err, len(server.Calls()), time.Since(start))
		}
	})
}

func TestFatalErrorsStopTheClient(t *testing.T) {
	cases := []struct {
		resp   modeltest.Response
		says   string
		status int
	}{
		{modeltest.Fail(403, "no, "+modeltest.Key), "refused the key", fault.StatusUsage},
		{modeltest.Fail(404, "no such model"), `the model "test-model"`, fault.StatusUsage},
		{modeltest.Fail(307, ""), "redirects", fault.StatusUsage},
		{modeltest.Response{Status: 429, Raw: `{"error":{"code":"insufficient_quota"}}`}, "used up", fault.StatusIncomplete},
		{modeltest.Fail(400, "Your credit balance is too low"), "used up", fault.StatusIncomplete},
		{modeltest.Response{Status: 429, RetryAfter: "7200"}, "2h0m0s", fault.StatusIncomplete},
	}
	eachProvider(t, func(t *testing.T, server *modeltest.Server, config model.Config) {
		for i, c := range cases {
			server.Handle(always(c.resp))
			client := open(t, config)
			for range 2 {
				_, err := client.Complete(t.Context(), hello)
				if !model.IsFatal(err) || !strings.Contains(err.Error(), c.says) || fault.Status(err) != c.status || strings.Contains(err.Error(), modeltest.Key) {
					t.Errorf("case %d: %v", i, err)
				}
			}
			if n := len(server.Calls()); n != i+1 {
				t.Fatalf("case %d: %d calls so far", i, n)
			}
		}
	})
}

func TestSecretsStayOutOfErrorsAndReplies(t *testing.T) {
	eachProvider(t, func(t *testing.T, server *modeltest.Server, config model.Config) {
		config.URL += "?token=hush/query-1&api-version=7"
		server.Handle(always(modeltest.Text("you sent " + modeltest.Key + " and hush%2Fquery-1")))
		if got := ask(t, open(t, config), hello).Text; got != "you sent [redacted] and [redacted]" {
			t.Errorf("reply %q", got)
		}
		config.Key = "hush-wrong-key"
		config.URL = strings.Replace(config.URL, "//", "//me:hush-password@", 1)
		_, err := open(t, config).Complete(t.Context(), hello)
		if text := fmt.Sprint(err, config); !model.IsFatal(err) || strings.Contains(text, "hush") || !strings.Contains(text, "[redacted]") {
			t.Error(text)
		}
	})
}

func TestDeadEndpointIsFatal(t *testing.T) {
	eachProvider(t, func(t *testing.T, _ *modeltest.Server, config model.Config) {
		closed := httptest.NewServer(http.NotFoundHandler())
		closed.Close()
		config.URL, config.MaxRetries, config.Budget = closed.URL, 1000, &model.Budget{}
		client := open(t, config)
		_, err := client.Complete(t.Context(), hello)
		if !model.IsFatal(err) || fault.Status(err) != fault.StatusIncomplete || config.Budget.Spent().Requests != 2 {
			t.Errorf("%v after %d requests", err, config.Budget.Spent().Requests)
		}
	})
}

func TestOutageEndsRetrying(t *testing.T) {
	server := modeltest.New(t, always(modeltest.Fail(503, "down")))
	config := server.Config(model.OpenAI)
	config.Backoff = time.Microsecond
	client := open(t, config)
	for range 30 {
		if _, err := client.Complete(t.Context(), hello); err == nil || model.IsFatal(err) {
			t.Fatal(err)
		}
	}
	if n := len(server.Calls()); n != 10*6+20 {
		t.Errorf("%d calls", n)
	}
}

func TestRefusedFeaturesAreLeftOut(t *testing.T) {
	eachProvider(t, func(t *testing.T, server *modeltest.Server, config model.Config) {
		server.Handle(func(c modeltest.Call) modeltest.Response {
			switch {
			case c.Temperature != nil:
				return modeltest.Fail(400, "Unsupported value: 'temperature'")
			case c.Schema != nil:
				return modeltest.Fail(400, "json_schema is not supported")
			case c.LastText() == "long":
				return modeltest.Fail(400, "This model's maximum context length is 8 tokens, and max_tokens is 9")
			}
			return modeltest.Text(c.System)
		})
		config.MaxRetries = 0
		client, req := open(t, config), hello
		req.Temperature, req.Schema = new(0.3), json.RawMessage(schema)
		ask(t, client, req)
		if reply := ask(t, client, req); !strings.Contains(reply.Text, schema) || len(server.Calls()) != 4 {
			t.Errorf("%+v after %d calls", reply, len(server.Calls()))
		}
		req.Messages = []model.Message{model.UserText("long")}
		if _, err := client.Complete(t.Context(), req); !errors.Is(err, model.ErrTooLong) || model.IsFatal(err) {
			t.Error(err)
		}
	})
}

func TestLimitIsSharedAndCapsHold(t *testing.T) {
	server := modeltest.New(t, always(modeltest.Response{Reply: model.Reply{Text: "hi", Usage: model.Usage{Input: 900, Output: 100}}, Delay: 5 * time.Millisecond}))
	limit, budget := make(model.Limit, 3), &model.Budget{MaxRequests: 20}
	var wg sync.WaitGroup
	for _, provider := range modeltest.Providers {
		config := server.Config(provider)
		config.Limit, config.Budget = limit, budget
		client := open(t, config)
		for range 8 {
			wg.Go(func() {
				if _, err := client.Complete(t.Context(), hello); err != nil && !errors.Is(err, model.ErrCapped) {
					t.Error(err)
				}
			})
		}
	}
	wg.Wait()
	if len(server.Calls()) != 20 || server.Peak() > 3 {
		t.Errorf("%d calls, %d at once", len(server.Calls()), server.Peak())
	}

	config := server.Config(model.OpenAI)
	config.Budget = &model.Budget{MaxTokens: 2100}
	client := open(t, config)
	ask(t, client, hello)
	ask(t, client, hello)
	if _, err := client.Complete(t.Context(), hello); !errors.Is(err, model.ErrCapped) || config.Budget.Spent().Total() != 2000 {
		t.Errorf("%v after %+v", err, config.Budget.Spent())
	}
}

func TestCancelEndsAHangingRequest(t *testing.T) {
	eachProvider(t, func(t *testing.T, server *modeltest.Server, config model.Config) {
		ctx, cancel := context.WithCancel(t.Context())
		server.Handle(func(modeltest.Call) modeltest.Response {
			cancel()
			return modeltest.Response{Hang: true}
		})
		if _, err := open(t, config).Complete(ctx, hello); !errors.Is(err, context.Canceled) {
			t.Error(err)
		}
	})
}

func TestSDKsIgnoreTheEnvironment(t *testing.T) {
	decoy := modeltest.New(t, always(modeltest.Text("decoy")))
	for _, name := range []string{"OPENAI_BASE_URL", "ANTHROPIC_BASE_URL", "GOOGLE_GEMINI_BASE_URL", "GOOGLE_VERTEX_BASE_URL", "OLLAMA_HOST"} {
		t.Setenv(name, decoy.URL)
	}
	for _, name := range []string{"OPENAI_API_KEY", "ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "GOOGLE_API_KEY", "GEMINI_API_KEY", "OLLAMA_API_KEY"} {
		t.Setenv(name, modeltest.Key)
	}
	t.Setenv("GOOGLE_GENAI_USE_VERTEXAI", "true")
	eachProvider(t, func(t *testing.T, _ *modeltest.Server, config model.Config) {
		if reply := ask(t, open(t, config), hello); reply.Text != "hi" {
			t.Errorf("reply %+v", reply)
		}
		config.Key = ""
		if _, err := open(t, config).Complete(t.Context(), hello); err == nil || !strings.Contains(err.Error(), "wants a key") {
			t.Errorf("with no key: %v", err)
		}
	})
}
