package model

import (
	"context"
	"time"

	"assay/internal/sys/digest"
)

// headStart is the longest that requests wait for the first one with their prefix.
const headStart = 20 * time.Second

// awaitPrefix lets one request with each prefix go first, where a provider charges for writing to
// its cache: a prefix can be read only once a reply to it has begun. The caller calls done at its end.
func (c *Client) awaitPrefix(ctx context.Context, req Request) (done func()) {
	if !req.CacheSystem || !c.chargesForCache {
		return func() {}
	}
	prefix := []string{req.Model, req.System}
	for _, tool := range req.Tools {
		prefix = append(prefix, tool.Name)
	}
	mine := make(chan struct{})
	first, taken := c.prefixes.LoadOrStore(digest.OfStrings(prefix...), mine)
	if !taken {
		return func() { close(mine) }
	}
	select {
	case <-first.(chan struct{}):
	case <-time.After(headStart):
	case <-ctx.Done():
	}
	return func() {}
}
