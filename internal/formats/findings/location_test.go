package findings

import (
	"fmt"
	"strings"
	"testing"
)

// placesOf returns the places of a report's findings, with " | " between instances.
func placesOf(t *testing.T, report string) string {
	var instances []string
	for finding, err := range Read("f", strings.NewReader(report), nil) {
		if err != nil {
			t.Fatalf("%s: %v", report, err)
		}
		checkRoundTrip(t, finding)
		for _, instance := range finding.PerLocation() {
			var places []string
			for _, at := range instance.Locations {
				if at.File != "" {
					places = append(places, fmt.Sprintf("%s%s@%d", at.Root, at.File, at.Line))
				}
				if at.URL != "" {
					places = append(places, "<"+at.URL+">")
				}
			}
			instances = append(instances, strings.Join(places, " "))
		}
	}
	return strings.Join(instances, " | ")
}

func TestSpellingsOfALocation(t *testing.T) {
	for want, spellings := range map[string][]string{
		"a/b.py@12": {
			"a/b.py:12", "a/b.py:12:5", "a/b.py:12-15", "a/b.py:L12", "a/b.py: 12", "a/b.py#L12-L15", "a/b.py (line 12)", "a/b.py, lines 12-15",
			"a/b.py at line 12", "a/b.py(12,5)", "`a/b.py`:12", "**`a/b.py:12`**", "[a/b.py:12](https://host.test/x)", "line 12 of a/b.py",
			"a/b.py:12 (find)", "a/b.py:12:5: in find",
		},
		"a/b.py@0":            {"a/b.py", "a/b.py::find", "a/b.py in find()"},
		"a/b.py@12 a/b.py@40": {"a/b.py:12,40", "a/b.py (lines 12, 40)", "a/b.py:12; a/b.py:40", "['a/b.py:12' 'a/b.py:40']", "[{'file': a/b.py, 'line': 12}, {'file': a/b.py, 'line': 40}]"},
		"C:/my app/b.cs@12":   {"file:///C%3A/my%20app/b.cs#L12", "C:/my app/b.cs:12"},
		"Dockerfile@3":        {"Dockerfile:3"},
		"</find?q=a.b>":       {"/find?q=a.b", "`/find?q=a.b`"},
		"<POST /a.php>":       {"POST /a.php"},
		"<10.0.0.5:8080>":     {"10.0.0.5:8080"},
		"</a> | </b>":         {"/a, /b", "[/a, /b]"},
		"":                    {"N/A", "the login page", "Line: 12", "multiple files", "e.g.", "1.2.3", "...", "See above.", "find(), line 12", "init(bytes) function, approx. line 24"},
	} {
		for _, spelling := range spellings {
			if got := placesOf(t, fmt.Sprintf(`{"title":"t","location":%q}`, spelling)); got != want {
				t.Errorf("%s gives %q, want %q", spelling, got, want)
			}
		}
	}
}

func TestFieldsThatHoldPlaces(t *testing.T) {
	for fields, want := range map[string]string{
		`"file":"a.py:12"`:                                       "a.py@12",
		`"path":"a","line":"12, 14"`:                             "a@12 a@14",
		`"file":"a.py","line":"1,234"`:                           "a.py@1234",
		`"file":"a.py","location":"line 12"`:                     "a.py@12",
		`"location":{"path":"a.py","lines":{"begin":3}}`:         "a.py@3",
		`"finding_id":"1","extra":"{\"file\":\"a.py\"}"`:         "a.py@0",
		`"file":"unknown","line":1,"url":"all pages"`:            "",
		`"url":"http://h/a","location":"/a"`:                     "<http://h/a>",
		`"locations":["in.py:1","out.py:2"],"url":"/a"`:          "</a> in.py@1 out.py@2",
		`"file":"a.py","endpoints":["/a","/b"]`:                  "</a> a.py@0 | </b> a.py@0",
		`"instances":[{"file":"a.py","line":1},{"file":"b.py"}]`: "a.py@1 | b.py@0",
	} {
		if got := placesOf(t, `{"title":"t",`+fields+`}`); got != want {
			t.Errorf("%s gives %q, want %q", fields, got, want)
		}
	}
}

func TestWaysOfSARIFToGiveAPlace(t *testing.T) {
	const run = `"artifacts":[{"location":{"uri":"a%20b.py","uriBaseId":"SRC"}}],"webRequests":[{"target":"http://h/a"}],
		"originalUriBaseIds":{"SRC":{"uri":"src","uriBaseId":"TOP"},"TOP":{"uri":"file:///c:/ci/"}},
		"threadFlowLocations":[{"location":{"physicalLocation":{"artifactLocation":{"uri":"sink.py"},"region":{"startLine":4}}}}]`
	for result, want := range map[string]string{
		`"locations":[{"physicalLocation":{"artifactLocation":{"index":0}}}]`:                  "c:/ci/src/a b.py@0",
		`"locations":[{"physicalLocation":{"artifactLocation":{"index":0,"uri":"a%20b.py"}}}]`: "c:/ci/src/a b.py@0",
		`"analysisTarget":{"index":0}`:                                "c:/ci/src/a b.py@0",
		`"webRequest":{"index":0}`:                                    "<http://h/a>",
		`"codeFlows":[{"threadFlows":[{"locations":[{"index":0}]}]}]`: "sink.py@4",
		`"locations":[{"physicalLocation":{"artifactLocation":{"uri":"."}},"message":{"text":"http://h/b"}}]`:              "<http://h/b>",
		`"locations":[{"physicalLocation":{"artifactLocation":{"uri":"t.yaml"}}}],"properties":{"matched-at":"h.test:22"}`: "<h.test:22>",
	} {
		if got := placesOf(t, `{"runs":[{"results":[{"ruleId":"r",`+result+`}],`+run+`}]}`); got != want {
			t.Errorf("%s gives %q, want %q", result, got, want)
		}
	}
}
