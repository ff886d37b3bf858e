// Package connect opens the model that the settings name. It is the only package that links the
// vendors' SDKs, so only programs that ask a model should import it.
package connect

import (
	"assay/internal/model"
	"assay/internal/model/anthropic"
	"assay/internal/model/gemini"
	"assay/internal/model/ollama"
	"assay/internal/model/openai"
)

var providers = map[string]model.Provider{
	model.OpenAI:    openai.New,
	model.Anthropic: anthropic.New,
	model.Gemini:    gemini.New,
	model.Ollama:    ollama.New,
}

// Open returns a client, or says which setting is missing. It sends nothing.
func Open(config model.Config) (*model.Client, error) {
	return model.NewClient(config, providers[config.Provider])
}
