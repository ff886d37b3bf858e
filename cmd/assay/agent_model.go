package main

import (
	"sync"

	"assay/internal/cli"
	"assay/internal/command/modelflags"
	"assay/internal/model"
	"assay/internal/model/connect"
)

// Beside assay's own settings, each agent reads those of the project whose files it takes.
var (
	examAliases   = model.Aliases{URL: "MALLCOP_INFERENCE_URL", Key: "MALLCOP_API_KEY", Model: "MALLCOP_MODEL", Speaks: model.Anthropic}
	versusAliases = model.Aliases{Provider: "ZIRAN_LLM_PROVIDER", Model: "ZIRAN_LLM_MODEL", KeyVariable: "ZIRAN_LLM_API_KEY_ENV"}
)

// agentConfig returns the settings of an agent's model, or why it cannot be asked.
func agentConfig(app *cli.App, aliases model.Aliases) (model.Config, error) {
	config, err := model.Load(app.Env, aliases)
	if err != nil {
		return config, err
	}
	return config, config.Ready()
}

// agentModel opens an agent's model once, when it is first needed, and reports what was spent when the command ends.
func agentModel(app *cli.App, aliases model.Aliases) model.Opener {
	var config model.Config
	open := sync.OnceValues(func() (client model.Model, err error) {
		if config, err = agentConfig(app, aliases); err != nil {
			return nil, err
		}
		config.Budget = new(model.Budget)
		app.Note("the agent asks %s", config)
		app.AtExit(func() { modelflags.Spent(app, config.Budget.Spent(), nil) })
		return connect.Open(config)
	})
	return func() (model.Model, model.Config, error) {
		client, err := open()
		return client, config, err
	}
}
