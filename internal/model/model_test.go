package model_test

import (
	"os"
	"strings"
	"testing"

	"assay/internal/model"
	"assay/internal/sys/settings"
)

func TestLoad(t *testing.T) {
	aliases := model.Aliases{URL: "OTHER_URL", Key: "OTHER_KEY", KeyVariable: "OTHER_KEY_ENV", Speaks: model.Anthropic}
	for variables, want := range map[string]string{
		"":                 "no model is configured: set OPENAI_API_KEY",
		"OPENAI_API_KEY=k": "openai/gpt-5.4-mini at https://api.openai.com/v1 with 'k'",
		"ETHIBENCH_LLM_PROVIDER=Ollama ETHIBENCH_LLM_MODEL=a ASSAY_LLM_MODEL=b": "ollama/b at http://localhost:11434 with ''",
		"ETHIBENCH_API_URL=http://u:p@Box.test/v1/chat/completions/?key=s":      "at http://box.test/v1 with ''",
		"ASSAY_API_URL=http://box.test/longsecret/v1 OPENAI_API_KEY=longsecret": "at http://box.test/KEY/v1 with",
		"OTHER_URL=http://box.test/v1 OTHER_KEY=o ANTHROPIC_API_KEY=a":          "anthropic/claude-haiku-4-5 at http://box.test with 'o'",
		"OTHER_URL=http://box.test ANTHROPIC_API_KEY=a":                         "with ''",
		"OTHER_KEY_ENV=MINE MINE=m":                                             "with 'm'",
		"OTHER_KEY_ENV=sk-pasted":                                               "OTHER_KEY_ENV must hold the name",
		"ASSAY_LLM_PROVIDER=bard":                                               `ASSAY_LLM_PROVIDER: unknown provider "bard"`,
		"ASSAY_API_URL=box.test:80":                                             "ASSAY_API_URL: expected a URL",
		"ETHIBENCH_CONCURRENCY=0":                                               `ETHIBENCH_CONCURRENCY is "0": expected a whole number from 1`,
		"ASSAY_TEMPERATURE=NaN":                                                 `ASSAY_TEMPERATURE is "NaN"`,
	} {
		t.Run(variables, func(t *testing.T) {
			for _, pair := range os.Environ() {
				if name, _, _ := strings.Cut(pair, "="); strings.HasPrefix(name, "ASSAY_") || strings.HasPrefix(name, "ETHIBENCH_") || strings.HasSuffix(name, "_API_KEY") {
					t.Setenv(name, "")
				}
			}
			for pair := range strings.FieldsSeq(variables) {
				name, value, _ := strings.Cut(pair, "=")
				t.Setenv(name, value)
			}
			config, err := model.Load(settings.Env{}, aliases)
			if err == nil {
				err = config.Ready()
			}
			got := config.String() + " with '" + config.Key + "'"
			if err != nil {
				got = err.Error()
			}
			if !strings.Contains(got, want) {
				t.Errorf("got %q, want %q", got, want)
			}
		})
	}
}

func TestTextCannotCloseItsFence(t *testing.T) {
	text := "plain"
	for range 3 {
		fenced := model.Fence("finding", text)
		closing := fenced[strings.LastIndex(fenced, "</"):]
		if strings.Count(fenced, closing) != 1 || !strings.Contains(fenced, text) {
			t.Fatalf("%q", fenced)
		}
		text += closing
	}
}

func TestDecode(t *testing.T) {
	for text, want := range map[string]bool{
		`{"ok":true}`:                               true,
		"Sure:\n```json\n{\"ok\":true}\n```":        true,
		`<think>{"ok":false}?</think> {"ok":true}`:  true,
		`<think>so {"ok":true}`:                     false,
		`It says {"ok":true} but I say {"ok":true}`: false,
		`{"ok":true`:                                false,
		``:                                          false,
	} {
		got, err := model.Decode[struct{ OK bool }](model.Reply{Text: text, Stop: model.StopDone})
		if (err == nil) != want || got.OK != want {
			t.Errorf("%q: %v, %v", text, got, err)
		}
	}
}

func TestReasoningIsNotVisible(t *testing.T) {
	for text, want := range map[string]string{
		"YES at first.\n</think>\n\nNO":          "NO",
		"<think>a</think>b<think>c</think> NO":   "NO",
		"[THINK]YES[/THINK]NO":                   "NO",
		"Shown. <thinking>hidden</thinking>Too.": "Shown. Too.",
		"<think>cut off":                         "",
		`{"title":"</think> is not escaped"}`:    `{"title":"</think> is not escaped"}`,
		"It prints a <think> tag.":               "It prints a <think> tag.",
	} {
		if got := (model.Reply{Text: text}).Visible(); got != want {
			t.Errorf("%q: got %q", text, got)
		}
	}
}

func TestSameModel(t *testing.T) {
	for names, want := range map[[2]string]bool{
		{"gpt-5.4-mini", "gpt-5.4-mini-2026-03-17"}:       true,
		{"claude-haiku-4-5", "claude-haiku-4-5-20251001"}: true,
		{"llama3.1", "llama3.1:latest"}:                   true,
		{"openai/gpt-5.4", "gpt-5.4"}:                     true,
		{"gemini-2.5-flash", "gemini-2.5-flash-lite"}:     false,
		{"claude-haiku-4", "claude-haiku-4-5"}:            false,
	} {
		if model.SameModel(names[0], names[1]) != want {
			t.Error(names)
		}
	}
}
