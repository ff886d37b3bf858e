package model

import (
	"bytes"
	"errors"
	"io"
	"net"
	"net/http"
	"net/url"
	"regexp"
	"strconv"
	"sync/atomic"
	"time"
)

const (
	connectTimeout = 4 * time.Second
	maxReplyBytes  = 16 << 20
)

// transport lies under every SDK. It turns each failed response into a rejection before the SDK
// can retry it, follow it or word it in its own way.
type transport struct {
	base    *http.Transport
	address *url.URL
	heard   atomic.Int64 // responses of any kind
}

func newTransport(address *url.URL, connections int) *transport {
	return &transport{address: address, base: &http.Transport{
		Proxy:               http.ProxyFromEnvironment,
		DialContext:         (&net.Dialer{Timeout: connectTimeout}).DialContext,
		TLSHandshakeTimeout: 2 * connectTimeout,
		ForceAttemptHTTP2:   true,
		MaxIdleConnsPerHost: connections,
		IdleConnTimeout:     time.Minute,
	}}
}

func (t *transport) RoundTrip(req *http.Request) (*http.Response, error) {
	req = req.Clone(req.Context())
	if t.address.RawQuery != "" {
		req.URL.RawQuery = t.address.RawQuery
	}
	if login := t.address.User; login != nil {
		password, _ := login.Password()
		req.SetBasicAuth(login.Username(), password)
	}
	resp, err := t.base.RoundTrip(req)
	if err != nil {
		return nil, err
	}
	defer resp.Body.Close()
	t.heard.Add(1)
	body, err := io.ReadAll(io.LimitReader(resp.Body, maxReplyBytes+1))
	switch rejected := rejectionOf(resp, body); {
	case rejected != nil:
		return nil, rejected
	case err != nil:
		return nil, err
	case len(body) > maxReplyBytes:
		return nil, errors.New("the reply is larger than 16 MiB")
	}
	// Some small servers leave the type out, and the SDKs then refuse to parse.
	resp.Header.Set("Content-Type", "application/json")
	resp.Body = io.NopCloser(bytes.NewReader(body))
	return resp, nil
}

// retryAfter returns how long the server asks us to wait, or 0. Gemini says so in the body.
func retryAfter(header http.Header, body []byte) time.Duration {
	if ms, err := strconv.ParseFloat(header.Get("Retry-After-Ms"), 64); err == nil {
		return seconds(ms / 1000)
	}
	value := header.Get("Retry-After")
	if at, err := http.ParseTime(value); err == nil {
		return max(0, time.Until(at))
	}
	if found := regexp.MustCompile(`"retryDelay":\s*"([0-9.]+)s"`).FindSubmatch(body); found != nil && value == "" {
		value = string(found[1])
	}
	n, _ := strconv.ParseFloat(value, 64)
	return seconds(n)
}

func seconds(n float64) time.Duration {
	if !(n > 0) {
		return 0
	}
	return time.Duration(min(n, 1e6) * float64(time.Second))
}
