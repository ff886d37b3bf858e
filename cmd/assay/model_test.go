package main

import (
	"fmt"
	"net/http/httptest"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"assay/internal/engine/artifact"
	"assay/internal/model/modeltest"
	"assay/internal/scoring/judge/llm/llmtest"
)

// TestModelScripts runs testdata/model/*.txtar, in which the real binary talks to a loopback model.
func TestModelScripts(t *testing.T) { testscript.Run(t, withModel(t, scriptParams("testdata/model"))) }

// scriptModel is a script's loopback model.
type scriptModel struct {
	*modeltest.Server
	healthy modeltest.Handler
	counted int
}

// withModel adds these commands to scripts:
//
//	model start PROVIDER   set the variables that lead to the model; it matches a finding that holds an entry's name
//	model forget           unset them
//	model dead             make them lead to a closed port
//	model headings         from now on it reads reports, and each "## " heading is a finding
//	model fault KIND TEXT  it fails in that way on every message that holds TEXT, and on no other
//	model healthy          it fails no more
//	model requests N       it got N requests since the last such check
//	nokey DIR...           the model's key is in no file there
func withModel(t *testing.T, params testscript.Params) testscript.Params {
	setup := params.Setup
	params.Setup = func(env *testscript.Env) error {
		m := &scriptModel{healthy: llmtest.ByName()}
		m.Server = modeltest.New(t, m.healthy)
		env.Values["model"] = m
		return setup(env)
	}
	params.Cmds["model"] = func(ts *testscript.TestScript, _ bool, args []string) {
		ts.Value("model").(*scriptModel).do(ts, args)
	}
	params.Cmds["nokey"] = cmdNoKey
	return params
}

var scriptFaults = map[string]modeltest.Response{
	"429":        {Status: 429, RetryAfter: "0.001"},
	"500":        modeltest.Fail(500, "the server broke on "+modeltest.Key),
	"quota":      {Status: 429, Raw: `{"error":{"code":"insufficient_quota"}}`},
	"moderation": modeltest.Fail(403, "flagged for "+modeltest.Key),
	"hang":       {Hang: true},
	"refusal":    modeltest.Refusal(),
	"cutoff":     modeltest.CutOff(`{"matches":[]}`),
	"junk":       modeltest.Text("No, I would rather not say."),
}

func (m *scriptModel) do(ts *testscript.TestScript, args []string) {
	switch args[0] {
	case "start":
		for _, variable := range m.Env(args[1]) {
			name, value, _ := strings.Cut(variable, "=")
			ts.Setenv(name, value)
		}
	case "forget":
		for _, provider := range modeltest.Providers {
			for _, variable := range m.Env(provider) {
				name, _, _ := strings.Cut(variable, "=")
				ts.Setenv(name, "")
			}
		}
	case "dead":
		closed := httptest.NewServer(nil)
		closed.Close()
		ts.Setenv("ASSAY_API_URL", closed.URL)
	case "headings":
		m.healthy = readHeadings
		m.Handle(m.healthy)
	case "healthy":
		m.Handle(m.healthy)
	case "fault":
		fault, ok := scriptFaults[args[1]]
		if !ok {
			ts.Fatalf("unknown fault %s", args[1])
		}
		healthy := m.healthy
		m.Handle(func(call modeltest.Call) modeltest.Response {
			if strings.Contains(call.LastText(), args[2]) {
				return fault
			}
			return healthy(call)
		})
	case "requests":
		got := len(m.Calls()) - m.counted
		if m.counted += got; strconv.Itoa(got) != args[1] {
			ts.Fatalf("the model got %d requests, want %s", got, args[1])
		}
	default:
		ts.Fatalf("unknown command: model %s", args[0])
	}
}

// readHeadings has room in its reply for three findings.
func readHeadings(call modeltest.Call) modeltest.Response {
	var findings []string
	for line := range strings.Lines(call.LastText()) {
		if title, ok := strings.CutPrefix(strings.TrimSpace(line), "## "); ok {
			findings = append(findings, fmt.Sprintf(`{"title":%q,"url":"/a","description":"d","cwe":"cwe-079: XSS","severity":"High","steps":["one","two"]}`, title))
		}
	}
	text := `{"findings":[` + strings.Join(findings, ",") + `]}`
	if len(findings) > 3 {
		return modeltest.CutOff(text[:100])
	}
	return modeltest.Text(text)
}

func cmdNoKey(ts *testscript.TestScript, _ bool, dirs []string) {
	for _, dir := range dirs {
		files, err := artifact.FromDir(ts.MkAbs(dir), func(string) bool { return true })
		ts.Check(err)
		for _, file := range files {
			if strings.Contains(ts.ReadFile(file.Path), modeltest.Key) {
				ts.Fatalf("%s holds the key", file.Path)
			}
		}
	}
}
