package llm

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"

	"assay/internal/engine/stage"
	"assay/internal/model"
	"assay/schema"
)

// Params are the parameters by which a stage is told which model judge to use. One that is left
// empty comes from the settings. They are also how a manifest remembers the judge.
var Params = []stage.Param{
	{Name: "strategy", Type: stage.String, Default: Listwise, Choices: []string{Listwise, Pairwise}, Help: "ask a model once per finding, or once per pair"},
	{Name: "provider", Type: stage.String, Help: "the model's provider; empty for ASSAY_LLM_PROVIDER"},
	{Name: "endpoint", Type: stage.String, Help: "the address that answers come from; requests go only to ASSAY_API_URL or the provider"},
	{Name: "model", Type: stage.String, Help: "the model; empty for ASSAY_LLM_MODEL"},
	{Name: "temperature", Type: stage.String, Help: "the model's temperature; empty for ASSAY_TEMPERATURE"},
	{Name: "prompt_version", Type: stage.Int, Default: strconv.Itoa(PromptVersion), Help: "1 shows the model no places or CWEs; answers to an unknown version can be read, and not asked for"},
}

// ParamsOf returns the values of Params that name a judge.
func ParamsOf(id schema.ModelJudge) stage.Params {
	return stage.Params{
		"strategy": id.Strategy, "provider": id.Provider, "endpoint": id.Endpoint, "model": id.Model,
		"temperature":    strconv.FormatFloat(id.Temperature, 'g', -1, 64),
		"prompt_version": strconv.FormatInt(id.PromptVersion, 10),
	}
}

// ParamsIn returns the values of Params among a manifest's settings, or nil if they name no model.
func ParamsIn(settings map[string]string) stage.Params {
	if settings["model"] == "" {
		return nil
	}
	params := stage.Params{}
	for _, param := range Params {
		params[param.Name] = cmp.Or(settings[param.Name], param.Default)
	}
	return params
}

// SameButForPrompt reports whether two values of Params differ in the prompt's version at most.
func SameButForPrompt(a, b stage.Params) bool {
	return !slices.ContainsFunc(Params, func(p stage.Param) bool { return p.Name != "prompt_version" && a[p.Name] != b[p.Name] })
}

// Identify returns the judge that params name, with what they leave open taken from the settings.
func (s *Service) Identify(params stage.Params) (schema.ModelJudge, error) {
	settings, err := s.settings()
	if err != nil {
		return schema.ModelJudge{}, err
	}
	config := settings.Model
	if provider := params["provider"]; provider != "" && provider != config.Provider {
		config = config.WithProvider(settings.Env, provider)
	}
	if endpoint := params["endpoint"]; endpoint != "" {
		config.URL = endpoint
	}
	id := schema.ModelJudge{
		Provider: config.Provider, Endpoint: config.Endpoint(), Model: cmp.Or(params["model"], config.Model),
		Temperature: config.Temperature, Strategy: cmp.Or(params["strategy"], Listwise),
		PromptVersion: int64(cmp.Or(params.Int("prompt_version"), PromptVersion)),
	}
	if text := params["temperature"]; text != "" {
		if id.Temperature, err = strconv.ParseFloat(text, 64); err != nil || id.Temperature < 0 || id.Temperature > 2 || math.IsNaN(id.Temperature) {
			return id, fmt.Errorf("temperature %q is not a number from 0 to 2", text)
		}
	}
	if _, ok := strategies[id.Strategy]; !ok {
		return id, fmt.Errorf("unknown strategy %q: use %s or %s", id.Strategy, Listwise, Pairwise)
	}
	if id.Endpoint == "" {
		return id, cmp.Or(config.Ready(), errors.New("the endpoint is not a URL that starts with http:// or https://"))
	}
	return id, nil
}

// Name is what tables and reports call a model judge.
func Name(id schema.ModelJudge) string {
	return fmt.Sprintf("%s:%s/%s:%s", Kind, id.Provider, id.Model, id.Strategy)
}

// Identity is Name with all else that makes the judge's answers its own.
func Identity(id schema.ModelJudge) string {
	return fmt.Sprintf("%s at %s (temperature %g, prompt %d)", Name(id), id.Endpoint, id.Temperature, id.PromptVersion)
}

// reach returns the settings with which a judge can be asked, or why it cannot.
//
// An identity may come from someone else's manifest. So a key goes only to the address that
// the user has set, or to its own provider.
func (s Settings) reach(id schema.ModelJudge) (model.Config, error) {
	config := s.Model
	if config.Provider != id.Provider || config.Endpoint() != id.Endpoint {
		config = config.WithProvider(s.Env, id.Provider)
	}
	config.Model = id.Model
	switch {
	case id.PromptVersion != PromptVersion && id.PromptVersion != firstPrompt:
		return config, errors.New("the earlier answers are to a prompt that this assay does not have: --rejudge starts anew with its own")
	case config.Endpoint() != id.Endpoint:
		return config, fmt.Errorf("the judge is at %s: set ASSAY_API_URL to that and ASSAY_LLM_PROVIDER to %s to ask it", id.Endpoint, id.Provider)
	}
	return config, config.Ready()
}
