package findings

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"assay/internal/input"
)

// zapJSON is ZAP's traditional JSON report, with or without requests and responses, or the alerts view of its API.
type zapJSON struct{}

func (zapJSON) name() string { return "ZAP JSON" }

func (zapJSON) recognizes(s *sample) bool {
	return s.has("site") && (s.has("@version", "@programName", "@generated") || input.HasKey(s.inner["site"], "alerts", "@name")) ||
		input.HasKey(s.inner["alerts"], "pluginid") ||
		s.holds("alerts") && len(s.keys) == 1 && len(s.inner["alerts"]) == 0 && !s.unfinished
}

func (z zapJSON) read(r *report) error {
	stream := input.NewStream(r.name, r.text)
	for !r.stopped && stream.More() {
		z.readLevel(r, stream)
	}
	return stream.Err()
}

// readLevel reads the report, or one of its sites.
func (z zapJSON) readLevel(r *report, stream *input.Stream) {
	site := ""
	for key := range stream.Members() {
		switch {
		case key == "@name":
			site = stream.Value().Word()
		case input.SameKey(key, "site"):
			line, sites := stream.Line(), 0
			for range stream.Elements() {
				z.readLevel(r, stream)
				if r.stopped {
					return
				}
				sites++
			}
			if sites == 0 {
				r.scannedNothing(line, "it has no site")
			}
		case input.SameKey(key, "afPlanErrors"):
			for line := range stream.Elements() {
				r.brokeDown(line, "its automation plan met an error", stream.Value().Text())
			}
		case input.SameKey(key, "stoppingInsight"):
			if line, insight := stream.Line(), stream.Value(); len(insight.Fields()) > 0 {
				r.brokeDown(line, "ZAP stopped the scan", cmp.Or(insight.Get("description"), insight.Get("reason")).Text())
			}
		case input.SameKey(key, "alerts"):
			for line := range stream.Elements() {
				if alert := z.readAlert(stream); stream.Err() != nil || !alert.addTo(r, line, site) {
					return
				}
			}
		}
	}
}

func (zapJSON) readAlert(stream *input.Stream) *zapAlert {
	alert := new(zapAlert)
	for key := range stream.Members() {
		if !input.SameKey(key, "instances") {
			alert.set(key, stream.Value())
			continue
		}
		for instance, err := range stream.Records() {
			if err == nil {
				alert.addInstance(instance)
			}
		}
	}
	return alert
}

// zapXML is ZAP's traditional XML report, with or without requests and responses.
type zapXML struct{}

func (zapXML) name() string { return "ZAP XML" }

func (zapXML) recognizes(s *sample) bool { return s.root == "owaspzapreport" }

func (z zapXML) read(r *report) error {
	document := input.NewXML(r.name, r.text)
	if sites := z.readLevel(r, document, ""); sites == 0 && r.found == 0 {
		r.scannedNothing(0, "it has no site")
	}
	return document.Err()
}

func (z zapXML) readLevel(r *report, document *input.XML, site string) (sites int) {
	for element := range document.Children() {
		if element.Name == "site" {
			sites++
		}
		if element.Name != "alertitem" {
			sites += z.readLevel(r, document, cmp.Or(element.Attr("name"), site))
		} else if alert := z.readAlert(document); document.Err() == nil {
			alert.addTo(r, element.Line, site)
		}
		if r.stopped {
			break
		}
	}
	return sites
}

func (zapXML) readAlert(document *input.XML) *zapAlert {
	alert := new(zapAlert)
	for element := range document.Children() {
		if element.Name != "instances" {
			alert.set(element.Name, input.String(document.Text()))
			continue
		}
		for range document.Children() {
			var instance input.Record
			for part := range document.Children() {
				if slices.Contains(zapInstanceKeys, part.Name) && !instance.Has(part.Name) {
					instance.Fields = append(instance.Fields, text(part.Name, document.Text()))
				}
			}
			alert.addInstance(&instance)
		}
	}
	return alert
}

var zapInstanceKeys = []string{"uri", "method", "param", "attack", "evidence"}

// zapAlert gathers an alert. Of its instances it keeps every URL, and the details of the first few.
type zapAlert struct {
	input.Record
	locations       []Location
	steps, evidence []string
}

func (a *zapAlert) set(key string, value input.Value) {
	const most = 100
	if input.SameKey(key, "uri") || input.SameKey(key, "url") {
		a.locations = append(a.locations, atURL(value.Word())) // old reports list them in the alert itself
	}
	if len(a.Fields) < most || !input.HasKey(zapInstanceKeys, key) && len(a.Fields) < 2*most {
		a.Fields = append(a.Fields, input.Field{Key: key, Value: value})
	}
}

func (a *zapAlert) addInstance(instance *input.Record) {
	const detailed = 5
	url := instance.Word("uri", "url")
	a.locations = append(a.locations, atURL(url))
	if len(a.steps) == detailed || url == "" {
		return
	}
	step := strings.TrimSpace(instance.Word("method") + " " + url)
	if param := instance.Word("param"); param != "" {
		step += ", parameter " + param
	}
	if attack := instance.Word("attack"); attack != "" {
		step += ", attack " + attack
	}
	a.steps, a.evidence = append(a.steps, excerpt(step)), append(a.evidence, excerpt(instance.Word("evidence")))
}

// addTo reports whether to go on. ZAP cuts a long list of instances, and then only says so by its count or a flag.
func (a *zapAlert) addTo(r *report, line int, site string) bool {
	name, listed := input.Quote(a.Word("name", "alert")), len(a.locations)
	count, _ := a.Value("count").Count()
	if systemic, _ := a.Value("systemic").Bool(); count != nil && *count > float64(listed) {
		r.leftOut(line, fmt.Sprintf("%.0f of %.0f places of %s are left out", *count-float64(listed), *count, name), "")
	} else if systemic != nil && *systemic {
		r.leftOut(line, name+" is systemic, with only some of its places listed", "")
	}
	return r.add(a.finding(line, site), nil)
}

func (a *zapAlert) finding(line int, site string) Finding {
	if len(a.steps) == 0 {
		a.addInstance(&a.Record)
	}
	if a.locations = distinct(a.locations); a.locations == nil {
		a.locations = []Location{atURL(site)}
	}
	risk, _, _ := strings.Cut(a.Word("riskdesc", "risk"), " ")
	if band, ok := input.ParseBand(risk); ok {
		risk = band.String()
	}
	return Finding{
		Line:        line,
		Title:       a.Word("name", "alert"),
		Description: paragraphs(plainText(a.Text("desc", "description")), plainText(a.Text("otherinfo", "other"))),
		Steps:       strings.Join(distinct(a.steps), "\n"),
		Severity:    zapScale(a.Word("riskcode"), risk, "info", "low", "medium", "high"),
		CWEs:        a.Value("cweid").CWEs(),
		Locations:   a.locations,
	}.finish(text("evidence", strings.Join(distinct(a.evidence), "\n")), metadata(
		text("tool", "ZAP"),
		text("rule", a.Word("alertRef", "pluginid")),
		text("confidence", zapScale(a.Word("confidence"), a.Word("confidence"), "false positive", "low", "medium", "high", "confirmed")),
		text("remediation", plainText(a.Text("solution"))),
		text("references", plainText(a.Text("reference"))),
	))
}

// zapScale prefers a code to its word, which is in the language of the user's ZAP.
func zapScale(code, word string, scale ...string) string {
	if len(code) == 1 && int(code[0]-'0') < len(scale) {
		return scale[code[0]-'0']
	}
	return strings.ToLower(word)
}
