package model

import (
	"cmp"
	"encoding/base64"
	"errors"
	"net/url"
	"slices"
	"strings"
)

const (
	hidden = "[redacted]"

	// versionParameter is the one part of a URL's query that is known to be no secret.
	versionParameter = "api-version"

	// Anything shorter is a stand-in such as "none", and hiding it would mangle ordinary words.
	shortestSecret = 7
)

// requestPaths are what each provider's client appends, and users often paste in too.
var requestPaths = map[string][]string{
	OpenAI:    {"/chat/completions"},
	Anthropic: {"/messages", "/v1"},
	Gemini:    {"/v1beta", "/v1"},
	Ollama:    {"/chat", "/api", "/v1"},
}

// address returns the base URL in one spelling, secrets included.
func (c Config) address() (*url.URL, error) {
	u, err := url.Parse(cmp.Or(strings.TrimSpace(c.URL), providers[c.Provider].url))
	if err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Hostname() == "" {
		// The text may hold a key, so it is not quoted.
		return nil, errors.New("expected a URL that starts with http:// or https://")
	}
	u.Host, u.Fragment, u.RawPath = strings.ToLower(u.Host), "", ""
	u.Path = strings.TrimRight(u.Path, "/")
	for _, suffix := range requestPaths[c.Provider] {
		u.Path = strings.TrimSuffix(u.Path, suffix)
	}
	return u, nil
}

// BaseURL is what a provider's client is given. The HTTP client adds the query and the login.
func (c Config) BaseURL() string {
	u, err := c.address()
	if err != nil {
		return ""
	}
	return (&url.URL{Scheme: u.Scheme, Host: u.Host, Path: u.Path}).String()
}

// Endpoint returns the server's address with nothing secret in it.
func (c Config) Endpoint() string {
	u, err := c.address()
	if err != nil {
		return ""
	}
	public := url.URL{Scheme: u.Scheme, Host: u.Host, Path: u.Path}
	if len(c.Key) >= shortestSecret {
		public.Path = strings.ReplaceAll(u.Path, c.Key, "KEY")
	}
	if version := u.Query().Get(versionParameter); version != "" {
		public.RawQuery = url.Values{versionParameter: {version}}.Encode()
	}
	return public.String()
}

// redactor hides the key and the URL's secrets, in the spellings that a server might echo.
func (c Config) redactor(u *url.URL) *strings.Replacer {
	secrets := []string{c.Key}
	if u.User != nil {
		password, _ := u.User.Password()
		login := base64.StdEncoding.EncodeToString([]byte(u.User.Username() + ":" + password))
		secrets = append(secrets, cmp.Or(password, u.User.Username()), login)
	}
	for name, values := range u.Query() {
		if name != versionParameter {
			secrets = append(secrets, values...)
		}
	}
	// Longest first, in case one secret starts with another.
	slices.SortFunc(secrets, func(a, b string) int { return len(b) - len(a) })
	var pairs []string
	for _, secret := range secrets {
		if len(secret) >= shortestSecret {
			pairs = append(pairs, secret, hidden, url.QueryEscape(secret), hidden, strings.ReplaceAll(secret, "/", `\/`), hidden)
		}
	}
	return strings.NewReplacer(pairs...)
}
