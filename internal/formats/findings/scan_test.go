package findings

import (
	"strings"
	"testing"

	"assay/internal/sys/fault"
)

func TestWhatAReportSaysOfItsScan(t *testing.T) {
	invoked := func(invocation string) string {
		return `{"runs":[{"tool":{"driver":{"notifications":[{"id":"bad","defaultConfiguration":{"level":"error"}}]}},"results":[],"invocations":[{` + invocation + `}]}]}`
	}
	noting := func(notification string) string {
		return invoked(`"executionSuccessful":true,"toolExecutionNotifications":[{` + notification + `}]`)
	}
	for want, reports := range map[string][]string{
		"failed": {
			invoked(`"executionSuccessful":false`), invoked(`"exitCode":2`), invoked(`"exitSignalName":"SIGKILL"`),
			invoked(`"processStartFailureMessage":"not found"`), invoked(`"toolConfigurationNotifications":[{"level":"error"}]`),
			noting(`"level":"error"`), noting(`"descriptor":{"id":"bad"}`), noting(`"exception":{"kind":"OutOfMemory"}`),
			`{"version":"2.1.0","runs":[]}`, `{"runs":[{"tool":{},"results":null}]}`, `{"runs":[{"tool":{}}]}`,
			`{"results":[],"errors":[],"paths":{"scanned":[]}}`, `{"results":null,"errors":[]}`, `{"results":[],"errors":["no rules"]}`,
			`{"results":[],"errors":[{"level":"warn","type":"Syntax error","path":"a.py"}],"paths":{"scanned":["a.py"]}}`,
			`{"@version":"2","site":[]}`, `<OWASPZAPReport version="2"/>`, `{"@version":"2","site":[{"alerts":[]}],"afPlanErrors":["refused"]}`,
			`{"template-id":"a","host":"h","matcher-status":false,"error":"refused"}`,
			`{"findings":[],"status":"timed_out"}`, `{"error":"no key","findings":[]}`, `{"success":false,"findings":null}`,
			`{"scan":{"state":"FAILED_TO_START"},"findings":[]}`, `{"findings":[],"summary":{"files_scanned":0}}`, `{"findings":[],"timed_out":true}`,
			`{"results":[],"errors":[],"status":"failed"}`, `{"issues":[],"errors":["no key"]}`, `{"results":[],"ok":false}`, `null`,
			`{"runs":[{"results":[],"properties":{"coverage":[{"isSupported":false}]}}]}`, `{"runs":[{"results":[],"properties":{"metrics":{"_totals":{"loc":0}}}}]}`,
			`{"errors":[{"filename":"a.py"}],"generated_at":"x","metrics":{"./a.py":{},"_totals":{"loc":3}},"results":[]}`,
			`{"scan_info":{"checks_performed":[]},"warnings":[]}`,
		},
		"warned": {
			invoked(`"executionSuccessful":true,"exitCode":2`), noting(`"level":"warning"`), noting(`"level":"error","locations":[{}]`),
			`{"runs":[{"results":[{"ruleId":"a"}]},{"tool":{},"results":null}]}`,
			`{"results":[],"errors":[{"level":"error","path":"a.py"}],"paths":{"scanned":["a.py","b.py"]}}`,
			`{"results":[],"paths":{"scanned":["a.py"],"skipped":[{"path":"b.py","reason":"exceeded_size_limit"}]}}`,
			`{"results":[],"errors":[],"skipped_rules":[{"rule_id":"a"}]}`,
			`{"@version":"2","site":[{"alerts":[{"name":"a","count":"2","instances":[{"uri":"/a"}]}]}]}`,
			`{"@version":"2","site":[{"alerts":[{"name":"a","count":"1","systemic":true,"instances":[{"uri":"/a"}]}]}]}`,
			`{"template-id":"a","host":"h","error":"refused"}` + "\n" + `{"template-id":"b","host":"h","matcher-status":false}`,
			`{"findings":[{"title":"a"}],"status":"partial"}`,
			`{"runs":[{"results":[],"properties":{"coverage":[{"isSupported":true},{"isSupported":false,"type":"FAILED_PARSING"}]}}]}`,
			"## [H-01] A\n## Second flaw\n## [H-03] C\n",
			"title,cwe\n\xcf\xf0\xe8\xec\xe5\xf0,79\n", "title,cwe\na,79\n# b\n", "title,cwe\nHigh risks,\na,79\n",
		},
		"clean": {
			invoked(`"executionSuccessful":true,"exitCode":0`), noting(`"level":"note"`),
			`{"runs":[{"results":[{"ruleId":"a"}],"invocations":[{"exitCode":1}]}]}`,
			invoked(`"executionSuccessful":true,"exitCode":0,"exitSignalName":"SUCCESS"`),
			`{"issues":[],"errors":[],"summary":{"files_scanned":2}}`, `{"version":"2.0","vulnerabilities":[],"dependency_files":[]}`,
			`{"vulnerabilities":[],"dependencyCount":0,"ok":true,"infrastructureAsCodeIssues":[]}`, `[{"Target":"shop (alpine 3)"}]`,
			`{"scan_info":{"checks_performed":["SQL"],"number_of_controllers":1},"warnings":[],"ignored_warnings":[{}],"errors":[]}`,
			`{"results":[]}`, `{"results":[],"paths":{"scanned":["a.py"],"skipped":[{"path":"a.png","reason":"binary"}]}}`,
			`{"@version":"2","site":[{"alerts":[{"name":"a","count":"2","instances":[{"uri":"/a"},{"uri":"/a"}]}]}]}`,
			`<OWASPZAPReport><site name="h"><alerts/></site></OWASPZAPReport>`,
			`{"template-id":"b","host":"h","matcher-status":false}`, `{"findings":[],"status":"completed","errors":[]}`,
			`{"title":"a","status":"failed","error":"syntax"}`, "title,cwe\n\nПример,79\n---,---\ntitle,cwe\n",
		},
	} {
		for _, report := range reports {
			got := "clean"
			for _, err := range Read("f", strings.NewReader(report), func(*fault.Input) { got = "warned" }) {
				if ScanFailed(err) {
					got = "failed"
				} else if err != nil {
					got = err.Error()
				}
			}
			if got != want {
				t.Errorf("%s: %s, want %s", report, got, want)
			}
		}
	}
}
