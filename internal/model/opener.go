package model

// An Opener connects to a model and returns its settings. A stage calls it only when it has something to ask.
type Opener func() (Model, Config, error)
