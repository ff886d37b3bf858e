package model

import (
	"errors"

	"assay/internal/sys/settings"
)

// Prices are per million tokens, in the user's currency.
type Prices struct{ Input, Cached, Written, Output float64 }

// writeMarkup is what Anthropic charges for a write to its cache, as a multiple of the input price.
const writeMarkup = 1.25

// LoadPrices returns nil when the user gives none.
func LoadPrices(env settings.Env) (*Prices, error) {
	const unset, highest = -1, 1e6
	r := reader{env: env}
	p := Prices{Input: r.number("PRICE_INPUT", unset, 0, highest), Output: r.number("PRICE_OUTPUT", unset, 0, highest)}
	p.Cached = r.number("PRICE_CACHED", p.Input, 0, highest)
	p.Written = r.number("PRICE_CACHE_WRITE", writeMarkup*p.Input, 0, highest)
	switch {
	case r.err != nil || max(p.Input, p.Cached, p.Written, p.Output) < 0:
		return nil, r.err
	case p.Input == unset || p.Output == unset:
		return nil, errors.New("a cost needs both ASSAY_PRICE_INPUT and ASSAY_PRICE_OUTPUT")
	}
	return &p, nil
}

// Cost returns the cost of some tokens, or nil without prices.
func (p *Prices) Cost(u Usage) *float64 {
	if p == nil {
		return nil
	}
	plain := u.Input - u.Cached - u.Written
	return new((float64(plain)*p.Input + float64(u.Cached)*p.Cached + float64(u.Written)*p.Written + float64(u.Output)*p.Output) / 1e6)
}
