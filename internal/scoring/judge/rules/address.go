package rules

import (
	"net/url"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"assay/internal/input"
	"assay/internal/sys/lazy"
)

// address is a URL, cut down to what decides where a request goes.
type address struct {
	host     string   // with a port that is not the default; "" if the URL names none
	segments []string // of the path; then hashSegment and those of a single-page app's route
	choices  []choice
}

// hashSegment stands for the "#" before a route, and is unlike any segment of a path.
const hashSegment = "\x00/#"

// choice is a query parameter by which one script serves many pages, as in index.php?page=login.
type choice struct{ key, value string }

var choiceKeys = []string{"page", "route", "r", "rest_route", "option", "module", "controller", "action", "task", "view", "do", "op"}

var (
	// With no scheme, a host is told by a port, by the end of its name, or by being a variable.
	bareHost = lazy.Regexp(`(?i)^(?:[^:]+:\d+|localhost|[\d.]{7,}|\[[\da-f:]+\](?::\d+)?|.+\.(?:com|net|org|io|dev|app|test|local|internal|example)|\$?[{<]+[\w-]*(?:url|host|target|base|domain)[\w-]*[}>]+|\$\w+)$`)
	// Before a slash any dotted name is one, but for a script, as in index.php/login.
	dottedName = lazy.Regexp(`(?i)^[\w-]+(?:\.[\w-]+)*\.[a-z]{2,}$`)
	script     = lazy.Regexp(`(?i)\.(?:php|aspx?|ashx|asmx|svc|jspx?|cgi|cfm|do|action|html?|js|json)$`)
	pageName   = lazy.Regexp(`^/?[A-Za-z_][\w-]*(?:/[\w-]+)*(?:\.(?:php|aspx?|jsp|html?))?$`) // and no payload
)

func parseAddress(text string) (a address, ok bool) {
	if text = input.URL(text); text == "" {
		return a, false
	}
	text = input.WithoutMethod(text)
	for _, remark := range []string{" HTTP/", " (", " [", ", "} { // such as the parameter's name
		text, _, _ = strings.Cut(text, remark)
	}
	text, fragment, _ := strings.Cut(text, "#")
	text, query, _ := strings.Cut(text, "?")
	a.host, text = cutHost(text)
	a.segments, a.choices = segmentsOf(text), choicesOf(query)

	if isRoute(fragment) {
		if last := len(a.segments) - 1; last >= 0 && a.segments[last] == "index.html" {
			a.segments = a.segments[:last]
		}
		fragment, _, _ = strings.Cut(strings.TrimPrefix(fragment, "!"), "?")
		fragment, _, _ = strings.Cut(fragment, "#")
		if route := segmentsOf(fragment); len(route) > 0 {
			a.segments = slices.Concat(a.segments, []string{hashSegment}, route)
		}
	} else if a.segments == nil && pageName().MatchString(fragment) { // at the top, some apps route by it: /#search is not /#contact
		a.choices = append(a.choices, choice{"#", fragment})
	}
	return a, true
}

// isRoute tells a single-page app's fragment from one that is a spot on the same page.
func isRoute(fragment string) bool {
	return strings.HasPrefix(fragment, "/") || strings.HasPrefix(fragment, "!") || strings.Contains(fragment, "/") && pageName().MatchString(fragment)
}

func isHost(name string, beforeSlash bool) bool {
	return name != "" && (bareHost().MatchString(name) || beforeSlash && dottedName().MatchString(name) && !script().MatchString(name))
}

func cutHost(text string) (host, path string) {
	scheme, rest, found := strings.Cut(text, "//")
	if found && (scheme == "" || strings.HasSuffix(scheme, ":") && !strings.Contains(scheme, "/")) {
		host, path, _ = strings.Cut(rest, "/")
	} else if host, path, found = strings.Cut(text, "/"); !isHost(host, found) {
		return "", text
	}
	host = strings.ToLower(host[strings.LastIndexByte(host, '@')+1:])
	host = strings.TrimSuffix(strings.TrimSuffix(strings.TrimPrefix(host, "www."), ":80"), ":443")
	return strings.Replace(host, "127.0.0.1", "localhost", 1), path
}

func segmentsOf(path string) (segments []string) {
	for segment := range strings.SplitSeq(path, "/") {
		segment, _, _ = strings.Cut(segment, ";") // as in ;jsessionid=1
		segment = norm.NFC.String(unescape(segment))
		switch segment {
		case "", ".":
		case "..":
			segments = segments[:max(len(segments)-1, 0)]
		default:
			segments = append(segments, segment)
		}
	}
	return segments
}

func choicesOf(query string) (choices []choice) {
	if query == "" {
		return nil
	}
	values, _ := url.ParseQuery(query) // it keeps the parameters that it can read
	for _, key := range choiceKeys {
		if value := values.Get(key); pageName().MatchString(value) && !strings.Contains(value, "etc/") {
			choices = append(choices, choice{key, value})
		}
	}
	return choices
}

// contradicts reports whether two addresses choose different pages by one parameter.
func (a address) contradicts(b address) bool {
	return slices.ContainsFunc(a.choices, func(mine choice) bool {
		return slices.ContainsFunc(b.choices, func(theirs choice) bool { return mine.key == theirs.key && mine.value != theirs.value })
	})
}

func (a address) String() string {
	return strings.Replace("/"+strings.Join(a.segments, "/"), hashSegment, "#", 1)
}
