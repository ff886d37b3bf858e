package openai

import (
	"encoding/json"
	"strings"
	"testing"

	"assay/internal/model"
)

func TestOnlyModelsThatNeedABreakpointGetOne(t *testing.T) {
	for name, want := range map[string]bool{"gpt-5.4-mini": false, "gpt-4o": false, "o3": false, "gpt-5.6-sol": true, "gpt-6-luna": true} {
		for _, official := range []bool{false, true} {
			params, _ := (&provider{official: official}).params(model.Request{Model: name, System: "truth", CacheSystem: true})
			body, err := json.Marshal(params)
			if err != nil || strings.Contains(string(body), `"prompt_cache_breakpoint":{"mode":"explicit"}`) != (want && official) {
				t.Errorf("%s: %s, %v", name, body, err)
			}
		}
	}
}
