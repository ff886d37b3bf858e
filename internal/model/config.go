package model

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"assay/internal/sys/settings"
)

// The providers.
const (
	OpenAI    = "openai"
	Anthropic = "anthropic"
	Gemini    = "gemini"
	Ollama    = "ollama"
)

const defaultTemperature = 0.3

type defaults struct {
	url, model, keyVariable string
	timeout                 time.Duration
}

var providers = map[string]defaults{
	OpenAI:    {"https://api.openai.com/v1", "gpt-5.4-mini", "OPENAI_API_KEY", 2 * time.Minute},
	Anthropic: {"https://api.anthropic.com", "claude-haiku-4-5", "ANTHROPIC_API_KEY", 2 * time.Minute},
	Gemini:    {"https://generativelanguage.googleapis.com", "gemini-2.5-flash", "GEMINI_API_KEY", 2 * time.Minute},
	// Ollama queues requests, and the wait counts.
	Ollama: {"http://localhost:11434", "llama3.1", "OLLAMA_API_KEY", 15 * time.Minute},
}

// Config says which model to ask and how. Provider, Model, Endpoint() and Temperature identify
// its answers and may be published. URL and Key are secret.
type Config struct {
	Provider    string
	Model       string
	Temperature float64 // for the caller to put in its requests
	URL         string  // empty for the provider's own
	Key         string
	KeyVariable string // where Key was looked for

	Limit      Limit   // shared by all copies of the Config
	Budget     *Budget // likewise; nil for no caps
	MaxRetries int
	Timeout    time.Duration // of one attempt; 0 for the provider's default, with an early check for signs of life
	Backoff    time.Duration // before the first retry; 0 for the default
}

// Limit holds a token for each request in flight.
type Limit chan struct{}

// Aliases are other programs' variables. They count after the ASSAY_ ones and before the ETHIBENCH_ ones.
type Aliases struct {
	Provider, Model, URL, Key string
	KeyVariable               string // holds the name of the variable that holds the key
	Speaks                    string // the provider that is meant when URL or Key is set
}

// Load reads the settings. A process calls it once, so that all its clients share one Limit.
// A missing key is no error here: see [Config.Ready].
func Load(env settings.Env, aliases Aliases) (Config, error) {
	r := reader{env: env}
	provider, source := env.Lookup("ASSAY_LLM_PROVIDER", aliases.Provider)
	if provider == "" && env.Get(aliases.URL, aliases.Key) != "" {
		provider = aliases.Speaks
	}
	if provider == "" {
		provider, source = env.Lookup("ETHIBENCH_LLM_PROVIDER")
	}
	c := Config{
		Provider:    cmp.Or(strings.ToLower(strings.TrimSpace(provider)), OpenAI),
		Temperature: r.number("TEMPERATURE", defaultTemperature, 0, 2),
		Limit:       make(Limit, r.whole("CONCURRENCY", 50, 1, 10000)),
		MaxRetries:  r.whole("MAX_RETRIES", 5, 0, 1000),
		Timeout:     r.seconds("TIMEOUT"),
		Backoff:     r.seconds("RETRY_DELAY"),
	}
	known, ok := providers[c.Provider]
	if !ok {
		return Config{}, fmt.Errorf("%s: %w", source, unknownProvider(provider))
	}
	c.Model = cmp.Or(strings.TrimSpace(env.Get("ASSAY_LLM_MODEL", aliases.Model, "ETHIBENCH_LLM_MODEL")), known.model)

	c.KeyVariable = known.keyVariable
	if name := env.Get(aliases.KeyVariable); name != "" {
		// The name goes into messages, so a key put here by mistake must not pass for one.
		if strings.Trim(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_") != "" && env.Get(name) == "" {
			return Config{}, fmt.Errorf("%s must hold the name of a variable that is set", aliases.KeyVariable)
		}
		c.KeyVariable = name
	} else if env.Get(aliases.Key) != "" {
		c.KeyVariable = aliases.Key
	}
	c.Key = strings.TrimSpace(env.Get(c.KeyVariable))

	c.URL, source = env.Lookup("ASSAY_API_URL", aliases.URL, "ETHIBENCH_API_URL")
	// An alias's endpoint is another program's, and gets only that program's key.
	if c.URL != "" && source == aliases.URL && aliases.Key != "" && env.Get(aliases.Key) == "" {
		c.Key, c.KeyVariable = "", aliases.Key
	}
	if _, err := c.address(); err != nil {
		return Config{}, fmt.Errorf("%s: %w", source, err)
	}
	return c, r.err
}

func unknownProvider(name string) error {
	return fmt.Errorf("unknown provider %q: use one of %s", name, strings.Join(slices.Sorted(maps.Keys(providers)), ", "))
}

// Ready returns nil if the settings name a model that can be asked, and else what to set.
// A server of the user's own may need no key.
func (c Config) Ready() error {
	if _, ok := providers[c.Provider]; !ok {
		return unknownProvider(c.Provider)
	}
	if c.Key == "" && c.Provider != Ollama && c.AtProvider() {
		return fmt.Errorf("no model is configured: set %s, or ASSAY_API_URL for a server of your own, or ASSAY_LLM_PROVIDER for another provider",
			cmp.Or(c.KeyVariable, providers[c.Provider].keyVariable))
	}
	return nil
}

// Unset reports whether there is no key, and all that identifies the model is as by default.
func (c Config) Unset() bool {
	return c.Provider == OpenAI && c.Model == providers[OpenAI].model && c.Temperature == defaultTemperature && c.URL == "" && c.Key == ""
}

// AtProvider reports whether requests go to the provider's own address.
func (c Config) AtProvider() bool { return c.Endpoint() == providers[c.Provider].url }

// WithProvider returns the settings for asking a provider at its own address, with its own key.
func (c Config) WithProvider(env settings.Env, provider string) Config {
	c.Provider, c.Model, c.URL, c.KeyVariable = provider, providers[provider].model, "", providers[provider].keyVariable
	c.Key = strings.TrimSpace(env.Get(c.KeyVariable))
	return c
}

// String leaves out the secrets, so that printing a Config is safe.
func (c Config) String() string {
	return fmt.Sprintf("%s/%s at %s", c.Provider, c.Model, c.Endpoint())
}

// reader reads numbers, and keeps the first mistake.
type reader struct {
	env settings.Env
	err error
}

func (r *reader) read(suffix, kind string, fallback, low, high float64, valid func(float64) bool) float64 {
	text, name := r.env.Lookup("ASSAY_"+suffix, "ETHIBENCH_"+suffix)
	if text == "" {
		return fallback
	}
	value, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	if err == nil && value >= low && value <= high && valid(value) {
		return value
	}
	r.err = cmp.Or(r.err, fmt.Errorf("%s is %q: expected %s from %v to %v", name, text, kind, low, high))
	return fallback
}

func (r *reader) number(suffix string, fallback, low, high float64) float64 {
	return r.read(suffix, "a number", fallback, low, high, func(float64) bool { return true })
}

func (r *reader) whole(suffix string, fallback, low, high float64) int {
	return int(r.read(suffix, "a whole number", fallback, low, high, func(v float64) bool { return v == math.Trunc(v) }))
}

func (r *reader) seconds(suffix string) time.Duration {
	return time.Duration(r.number(suffix, 0, 0.001, 86400) * float64(time.Second))
}
