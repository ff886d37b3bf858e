package agent

import (
	"fmt"
	"strings"
	"time"

	"assay/internal/exam/scenario"
)

// eventPage is as many events as fit one result. The events come last, so that a cut can cost nothing else.
type eventPage struct {
	Total        int              `json:"total"`
	NextOffset   int              `json:"next_offset,omitempty"`
	MatchedRules []matchedRule    `json:"matched_rules,omitzero"`
	Events       []scenario.Event `json:"events"`
}

func pageOf(events []scenario.Event, offset int) eventPage {
	page := eventPage{Total: len(events), Events: []scenario.Event{}}
	room := maxResult * 3 / 4 // the rest is for the rules
	for i := max(offset, 0); i < len(events); i++ {
		if room -= len(marshal(events[i])); room < 0 && len(page.Events) > 0 {
			page.NextOffset = i
			break
		}
		page.Events = append(page.Events, events[i])
	}
	return page
}

func (t *toolbox) citedEvents() eventPage {
	var cited []scenario.Event
	for _, i := range t.index.places(t.c.Finding.EventIDs) {
		cited = append(cited, t.c.Events[i])
	}
	page := pageOf(cited, 0)
	page.NextOffset = 0 // it would count cited events, which no search lists
	return page
}

func (t *toolbox) searchEvents(args arguments) (string, error) {
	since, err := timeFilter("since", args.Since)
	if err != nil {
		return "", err
	}
	until, err := timeFilter("until", args.Until)
	if err != nil {
		return "", err
	}
	var events []scenario.Event
	for _, e := range t.c.Events {
		if wanted(args.Actor, e.Actor) && wanted(args.Source, e.Source) && wanted(args.EventType, e.Type) &&
			(since.IsZero() || !e.Timestamp.Before(since)) && (until.IsZero() || !e.Timestamp.After(until)) && holds(e, args.Text) {
			events = append(events, e)
		}
	}
	page := pageOf(events, args.Offset)
	page.MatchedRules = t.rules.matching(t.c.Finding, page.Events)
	return encode(page), nil
}

func timeFilter(name, text string) (time.Time, error) {
	if text == "" {
		return time.Time{}, nil
	}
	at, err := time.Parse(time.RFC3339, text)
	if err != nil {
		return at, fmt.Errorf("%s must be a time such as 2026-01-31T09:30:00Z", name)
	}
	return at, nil
}

// holds searches the event as the model would see it, with the text quoted alike.
func holds(e scenario.Event, text string) bool {
	if text == "" {
		return true
	}
	quoted := marshal(text)
	return strings.Contains(strings.ToLower(marshal(e)), strings.ToLower(quoted[1:len(quoted)-1]))
}
