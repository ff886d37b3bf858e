package model

import (
	"context"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"
)

func TestSilentServerIsToldFromSlowModel(t *testing.T) {
	const wait = 300 * time.Millisecond
	slow := func(Config, *http.Client) (Model, error) {
		return Func(func(ctx context.Context, _ Request) (Reply, error) {
			sleep(ctx, 3*wait)
			return Reply{}, ctx.Err()
		}), nil
	}
	for name, handler := range map[string]http.HandlerFunc{
		"slow":   http.NotFound,
		"silent": func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			server := httptest.NewServer(handler)
			defer server.Close()
			client, err := NewClient(Config{Provider: OpenAI, URL: server.URL}, slow)
			if err != nil {
				t.Fatal(err)
			}
			client.patience = wait
			_, err = client.Complete(t.Context(), Request{})
			if name == "slow" && err != nil || name == "silent" && (!IsFatal(err) || !strings.Contains(err.Error(), "silent")) {
				t.Error(err)
			}
		})
	}
}
