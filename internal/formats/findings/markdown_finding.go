package findings

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"assay/internal/input"
	"assay/internal/sys/lazy"
)

// writtenFinding is what a section of Markdown says.
type writtenFinding struct {
	line                                   int
	id, title, severity                    string
	description, steps, remediation, score string
	cwes                                   []string
	timestamp                              *time.Time
	places                                 []Location
}

// finding reads the lines from one to another.
func (d *document) finding(title heading, from, to int) writtenFinding {
	f := writtenFinding{line: title.line + 1, id: title.id, title: title.title}
	if title.id == "" {
		f.title = title.text
	}
	var prose []string // what is no code
	parts := map[labelKind][]string{}
	part, partLevel := descriptionLabel, 0
	var places placeReader
	for i := from; i < to; i++ {
		line := d.lines[i]
		isRule := !line.isCode && line.text != "" && strings.Trim(line.text, "-=") == ""
		if isRule || title.level > 0 && i == title.line {
			continue
		}
		if line.heading > 0 && (partLevel == 0 || line.heading <= partLevel) {
			part, partLevel = descriptionLabel, 0
		}
		isText := true
		for _, label := range line.labels {
			if label.kind.isSection() {
				if partLevel == 0 || part == descriptionLabel {
					part, partLevel = label.kind, line.heading
				}
				isText = label.value != "" || label.kind == descriptionLabel
				continue
			}
			if label.value == "" {
				label.value = d.valueBelow(i, to)
			}
			if label.kind.isAttribute() || part == descriptionLabel || partLevel == 0 { // sections of steps and advice name other places too
				f.set(label, &places)
			}
			// A bare id, rating or time has its own field, and says nothing of the flaw.
			isBare := label.kind.isAttribute() && label.kind != cweLabel && strings.Count(label.value, " ") < 3
			isText = isText && (!isBare || len(line.labels) > 1 || line.heading > 0)
		}
		if isText {
			parts[part] = append(parts[part], line.text)
		}
		if !line.isCode && part == descriptionLabel {
			prose = append(prose, line.text)
		}
	}
	joined := func(kind labelKind) string { return strings.TrimSpace(strings.Join(parts[kind], "\n")) }
	f.description, f.steps, f.remediation = joined(descriptionLabel), joined(stepsLabel), joined(remediationLabel)

	// What no label gives, the title or the text may mention.
	mentions := title.text + "\n" + strings.Join(prose, "\n")
	if cwes := input.FindCWEs(mentions); f.cwes == nil && cwes != nil {
		f.cwes = cwes[:1]
	}
	if f.places = places.all(); f.places == nil {
		f.places = codePlacesIn(mentions)
	}
	f.title = cmp.Or(f.title, title.text)
	f.severity = cmp.Or(f.severity, bandIn(bracketed().FindString(title.text)), bandOfID(f.id))
	return f
}

// valueBelow returns the paragraph or list that follows a label with no value.
func (d *document) valueBelow(label, end int) string {
	var value []string
	for _, line := range d.lines[label+1 : end] {
		blank := strings.TrimSpace(line.text) == ""
		if line.heading > 0 || line.labels != nil || strings.HasPrefix(line.text, "```") || blank && value != nil {
			break
		}
		if !blank {
			value = append(value, line.text)
		}
	}
	return strings.Join(value, "\n")
}

func (f *writtenFinding) set(l label, places *placeReader) {
	plain := strings.Trim(inlineMarks().ReplaceAllString(l.value, ""), ` "`)
	switch l.kind {
	case idLabel:
		f.id = cmp.Or(f.id, plain)
	case titleLabel:
		f.title = cmp.Or(f.title, plain)
	case severityLabel:
		f.severity = cmp.Or(f.severity, bandIn(plain), bandIn(bracketed().FindString(plain)))
	case scoreLabel:
		f.score = cmp.Or(f.score, strings.TrimSpace(leadingScore().FindString(plain+" ")))
	case cweLabel:
		f.cwes = append(f.cwes, input.String(plain).CWEs()...)
	case timeLabel:
		moment, _ := input.String(plain).Time() // "Found" may be followed by prose
		f.timestamp = cmp.Or(f.timestamp, moment)
	default:
		places.add(l)
	}
}

var (
	bandWord     = lazy.Regexp(`(?i)^[^\pL]*(?:severity\W+)?(critical|high|medium|moderate|low|informational|info)(?:$|[^\pL-]|-(?:risk|severity))`)
	bracketed    = lazy.Regexp(`(?i)[\[(](critical|high|medium|low|informational|info)[\])]`)
	severityInID = lazy.Regexp(`(?:^|\s)([CHMLI])-?\d+$`)
	leadingScore = lazy.Regexp(`^(10(\.0)?|\d(\.\d)?)\s`)
)

// bandIn returns the severity that a text starts with.
func bandIn(text string) string {
	if match := bandWord().FindStringSubmatch(text); match != nil {
		band, _ := input.ParseBand(match[1])
		return band.String()
	}
	return ""
}

// bandOfID reads the letter of an audit's id, such as H-01.
func bandOfID(id string) string {
	if match := severityInID().FindStringSubmatch(id); match != nil {
		return input.Band(strings.Index("ILMHC", match[1])).String()
	}
	return ""
}

// identity tells whether two files give the same finding. An id such as INJ-VULN-01 does that alone; a number starts anew in each file.
func (f writtenFinding) identity() string {
	if strings.Count(f.id, "-") > 1 {
		return f.id
	}
	return f.id + " " + f.title
}

func (f writtenFinding) record(name string, line int) *input.Record {
	fields := []input.Field{
		{Key: "title", Value: input.String(f.title)}, text("description", f.description), text("steps", f.steps), text("severity", f.severity),
		{Key: "cwe", Value: oneOrList(distinct(f.cwes))}, {Key: "timestamp", Value: timeValue(f.timestamp)}, text("score", f.score),
		metadata(text("id", f.id), text("remediation", f.remediation)),
	}
	fields = append(fields, locationFields(f.places)...)
	fields = slices.DeleteFunc(fields, func(field input.Field) bool { return field.Value == "" })
	return &input.Record{File: name, Line: line, Fields: fields}
}
