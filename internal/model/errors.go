package model

import "errors"

// ErrCapped is the error of a request that was not sent because a cap on spending was reached.
var ErrCapped = errors.New("the cap on requests or tokens was reached")

// ErrTooLong marks the error of a prompt that does not fit the model.
var ErrTooLong = errors.New("the prompt is too long for the model")

// ErrFiltered marks the error of a request that was turned away for what it says. Others may pass.
var ErrFiltered = errors.New("the provider's content filter refused the request")

type fatal struct{ error }

func (f fatal) Unwrap() error { return f.error }

// IsFatal reports whether err rules out every later request too: a wrong key, an unknown model
// (both exit status 2), an exhausted quota or a dead endpoint (both exit status 3).
func IsFatal(err error) bool {
	_, ok := errors.AsType[fatal](err)
	return ok
}
