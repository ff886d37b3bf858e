package findings

import (
	"encoding/base64"
	"strings"

	"assay/internal/input"
)

// burp is the XML that Burp Suite's "Report selected issues" writes.
type burp struct{}

func (burp) name() string { return "Burp XML" }

// Android Lint and others have the same root, and do not name Burp.
func (burp) recognizes(s *sample) bool {
	head := string(s.head)
	return s.root == "issues" && (strings.Contains(head, "burpVersion") || strings.Contains(head, "<serialNumber>") || strings.Contains(head, "<host"))
}

func (burp) read(r *report) error {
	document := input.NewXML(r.name, r.text)
	for range document.Children() {
		for element := range document.Children() {
			if element.Name != "issue" {
				continue
			}
			if finding := readBurpIssue(document, element.Line); document.Err() != nil || !r.add(finding, nil) {
				return document.Err()
			}
		}
	}
	return document.Err()
}

// burpCWEs gives the weakness by an issue's type, as OWASP Benchmark's scorer does, for reports that name none.
var burpCWEs = map[string]string{
	"1048832": "CWE-78", "1049088": "CWE-89", "1049344": "CWE-22", "1051392": "CWE-22", "1049600": "CWE-611", "1049856": "CWE-90",
	"1050112": "CWE-643", "2097408": "CWE-79", "2097920": "CWE-79", "2097936": "CWE-79", "2098944": "CWE-352", "5243392": "CWE-614",
}

func readBurpIssue(document *input.XML, line int) Finding {
	parts, exchange := map[string]string{}, ""
	for element := range document.Children() {
		if element.Name == "requestresponse" && exchange == "" {
			exchange = readBurpExchange(document)
		} else if element.Name != "requestresponse" && len(parts) < input.MaxFields {
			parts[element.Name] = document.Text()
		}
	}
	severity := strings.ToLower(parts["severity"])
	if band, ok := input.ParseBand(severity); ok {
		severity = band.String()
	}
	cwes := input.FindCWEs(parts["vulnerabilityclassifications"])
	if cwes == nil {
		cwes = input.FindCWEs(parts["references"]) // where extensions and older versions put them
	}
	if cwe := burpCWEs[strings.TrimSpace(parts["type"])]; cwes == nil && cwe != "" {
		cwes = []string{cwe}
	}
	return Finding{
		Line:        line,
		Title:       parts["name"],
		Description: paragraphs(plainText(parts["issuedetail"]), plainText(parts["issuedetailitems"]), plainText(parts["issuebackground"])),
		Severity:    severity,
		CWEs:        cwes,
		Locations:   []Location{atURL(strings.TrimSuffix(parts["host"], "/") + parts["path"])},
	}.finish(text("evidence", exchange), metadata(
		text("tool", "Burp"),
		text("rule", parts["type"]),
		text("serial_number", parts["serialnumber"]),
		text("location", parts["location"]),
		text("confidence", strings.ToLower(parts["confidence"])),
		text("remediation", paragraphs(plainText(parts["remediationdetail"]), plainText(parts["remediationbackground"]))),
	))
}

// readBurpExchange returns the starts of a request and its response.
func readBurpExchange(document *input.XML) string {
	var request, response string
	for element := range document.Children() {
		body := document.Text()
		if element.Attr("base64") == "true" {
			// A shortened or redacted body still gives its start.
			if decoded, _ := base64.StdEncoding.DecodeString(strings.Join(strings.Fields(body), "")); len(decoded) > 0 {
				body = string(decoded)
			}
		}
		switch body = strings.ReplaceAll(excerpt(body), "\r\n", "\n"); element.Name {
		case "request":
			request = body
		case "response":
			response = body
		}
	}
	return paragraphs(request, response)
}
