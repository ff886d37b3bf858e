package input

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"golang.org/x/text/width"

	"assay/internal/sys/lazy"
)

// timestamp only cuts text into parts for time.Parse, whose layouts know no optional part, leap second or zone "GMT+2".
var timestamp = lazy.Regexp(`(?i)^(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?(.+?)` + // the date, after any weekday
	`(?:(?:T|_|,? (?:at )?)(\d\d?:\d\d)(?::(\d\d(?:[.,]\d+)?))? ?([AP]M)?` + // hour and minute, seconds, AM or PM
	` ?(?:Z|UTC|GMT)? ?(?:([-+])(\d\d?):?(\d\d)?(?: [A-Z]{3,5})?)?)?$`) // the zone's sign, hours and minutes

// Time reads a date or a timestamp, and returns it in UTC. One without a zone is taken to be in UTC.
// A number is Unix time, in the unit from seconds to nanoseconds that puts it between 1973 and 5138.
// A date such as 03/04/2026 is ambiguous, and an error.
func (v Value) Time() (*time.Time, error) {
	text := width.Fold.String(v.Word())
	if isUnknown(text) {
		return nil, nil
	}
	moment, err := time.Parse(time.RFC3339, text)
	if err != nil {
		moment, err = looseTime(text)
	}
	if year := moment.UTC().Year(); err == nil && (year < 0 || year > 9999) {
		err = notTime(text)
	}
	if err != nil || moment.IsZero() { // Go programs write the year 1 for an unknown time
		return nil, err
	}
	return new(moment.UTC().Truncate(time.Microsecond)), nil
}

func notTime(text string) error {
	return fmt.Errorf("%s is not a time: write it like 2026-04-22T17:16:12Z", Quote(text))
}

func looseTime(text string) (time.Time, error) {
	if moment, ok := parseTime(text, "2006-01-02T15:04:05", "20060102T150405Z0700", "20060102T150405", "20060102", time.ANSIC); ok {
		return moment, nil
	}
	if number, err := strconv.ParseFloat(text, 64); err == nil {
		for _, perSecond := range []float64{1, 1e3, 1e6, 1e9} {
			if seconds := number / perSecond; seconds >= 1e8 && seconds < 1e11 {
				return time.UnixMicro(int64(math.Round(seconds * 1e6))), nil
			}
		}
		return time.Time{}, notTime(text)
	}
	const longest = 80
	if len(text) > longest {
		return time.Time{}, notTime(text)
	}
	parts := timestamp().FindStringSubmatch(strings.Join(strings.Fields(text), " "))
	date, err := parseDate(strings.ReplaceAll(parts[1], ",", ""), text)
	if err != nil || parts[2] == "" {
		return date, err
	}
	clock, ok := parseTime(parts[2]+strings.ToUpper(parts[4]), "15:04", "3:04PM")
	seconds, _ := time.ParseDuration("0" + strings.Replace(parts[3], ",", ".", 1) + "s")
	if !ok || seconds >= 61*time.Second || digits(parts[6]) > 23 {
		return date, notTime(text)
	}
	ahead := 60*digits(parts[5]+parts[6]) + digits(parts[5]+parts[7])
	return date.Add(time.Duration(60*clock.Hour()+clock.Minute()-ahead)*time.Minute + seconds), nil
}

var dashes = strings.NewReplacer("/", "-", ".", "-")

func parseDate(text, whole string) (time.Time, error) {
	if date, ok := parseTime(text, "2 Jan 2006", "2 January 2006", "2-Jan-2006", "Jan 2 2006", "January 2 2006"); ok {
		return date, nil
	}
	date, ok := parseTime(dashes.Replace(text), "2006-1-2", "2-1-2006", "1-2-2006")
	if !ok {
		return date, notTime(whole)
	}
	// With points, the day always comes first.
	if monthFirst, ok := parseTime(dashes.Replace(text), "1-2-2006"); ok && !monthFirst.Equal(date) && !strings.Contains(text[:3], ".") {
		return date, fmt.Errorf("%s is ambiguous, since the day or the month may come first: write it like %s", Quote(whole), date.Format(time.DateOnly))
	}
	return date, nil
}

// parseTime reads text by the first layout that fits.
func parseTime(text string, layouts ...string) (time.Time, bool) {
	for _, layout := range layouts {
		if moment, err := time.Parse(layout, text); err == nil {
			return moment, true
		}
	}
	return time.Time{}, false
}

// digits returns the number that a pattern has matched, or 0 where it matched nothing.
func digits(text string) int {
	number, _ := strconv.Atoi(text)
	return number
}
