package detector

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
)

const (
	hourSlack          = 1
	nightEnds          = 6     // UTC; the night begins at midnight
	dayBegins, dayEnds = 8, 18 // by the actor's own clock
	// minWorkdays is how many weekdays a profile needs before its lack of weekends means anything.
	minWorkdays = 4
)

func unusualTiming(s *scene, r *record) string {
	// Neither a machine's chatter nor a failed sign-in shows that the actor was at work.
	if r.Timestamp.IsZero() || r.actor == "" || r.op.has(telemetryWords) || r.signIn && r.failed {
		return ""
	}
	h, hour := s.history(r.actor), r.Timestamp.Hour()
	var why string
	switch {
	case !s.hasHistory(h):
	case max(h.timed, h.byDay) < establishedEvents:
		if !h.usualHour(hour) && hour < nightEnds && !s.inLocalDaytime(r) {
			why = "at night"
		}
	case !h.usualHour(hour):
		why = "outside its usual hours"
	case h.restsOn(r.Timestamp.Weekday()):
		why = "on a " + r.Timestamp.Weekday().String()
	}
	if why == "" || s.explained(r) || s.travelling[r.actor] && !r.op.has(delicateWork) {
		return ""
	}
	return "active at " + r.Timestamp.Format("15:04") + " UTC, " + why
}

// inLocalDaytime reports whether the night of UTC is the working day by a clock that the actor's events give.
func (s *scene) inLocalDaytime(r *record) bool {
	ahead, known := s.clocks[r.actor]
	hour := r.Timestamp.Add(ahead).Hour()
	return known && hour >= dayBegins && hour < dayEnds
}

// localClock returns how far the event's local time is ahead of UTC.
func localClock(r *record) (ahead time.Duration, stated bool) {
	if local, err := time.Parse("15:04", fmt.Sprintf("%.5s", r.fields.first("local time"))); err == nil {
		return time.Duration(local.Hour()-r.Timestamp.Hour()) * time.Hour, true
	}
	hours, _, _ := strings.Cut(r.fields.first("utc offset, tz offset, timezone offset"), ":")
	n, err := strconv.Atoi(hours)
	return time.Duration(n) * time.Hour, err == nil && n >= -12 && n <= 14
}

func (h *history) usualHour(hour int) bool {
	for shift := -hourSlack; shift <= hourSlack; shift++ {
		if h.hours[(hour+shift+24)%24] {
			return true
		}
	}
	return false
}

func (h *history) restsOn(day time.Weekday) bool {
	workdays, weekend := h.weekdays[:5], h.weekdays[5:]
	return (day == time.Saturday || day == time.Sunday) && !slices.Contains(weekend, true) &&
		len(filter(workdays, func(active bool) bool { return active })) >= minWorkdays
}
