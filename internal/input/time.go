package input

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"
)

var (
	// timestamp splits text into its date, its time of day, AM or PM, and its zone.
	timestamp = pattern(`(?i)^(.+?)(?:(?:T|_|,?\s+(?:at\s+)?)(\d{1,2}):(\d\d)(?::(\d\d(?:[.,]\d+)?))?\s*([AP]M)?\s*(Z|UTC|GMT)?\s*(?:([-+])(\d\d?):?(\d\d)?(?:\s+[A-Z]{3,5})?)?)?$`)
	yearFirst = pattern(`^(\d{4})[-/.](\d\d?)[-/.](\d\d?)$`)
	yearLast  = pattern(`^(\d\d?)([-/.])(\d\d?)[-/.](\d{4})$`)
	weekday   = pattern(`(?i)^(mon|tue|wed|thu|fri|sat|sun)[a-z]*,?\s+`)
)

// Time reads a date or a timestamp, and returns it in UTC. One without a zone is taken to be in UTC.
// A number is Unix time, in the unit from seconds to nanoseconds that puts it between 1973 and 5138.
// A date such as 03/04/2026 is ambiguous, and an error.
func (v Value) Time() (*time.Time, error) {
	text := narrow(v.Word())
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
	for _, layout := range []string{"2006-01-02T15:04:05", "20060102T150405Z0700", "20060102T150405", "20060102", time.ANSIC} {
		if moment, err := time.Parse(layout, text); err == nil {
			return moment, nil
		}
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
	date, err := parseDate(weekday().ReplaceAllString(parts[1], ""), text)
	if err != nil {
		return date, err
	}
	hour, minute, half := digits(parts[2]), digits(parts[3]), strings.ToUpper(parts[5])
	seconds, _ := time.ParseDuration("0" + strings.Replace(parts[4], ",", ".", 1) + "s")
	if hour > 23 || minute > 59 || seconds >= 61*time.Second || half != "" && hour > 12 || digits(parts[8]) > 23 {
		return date, notTime(text)
	}
	if half != "" {
		hour %= 12
	}
	if half == "PM" {
		hour += 12
	}
	ahead := 60*digits(parts[8]) + digits(parts[9])
	if parts[7] == "-" {
		ahead = -ahead
	}
	return date.Add(time.Duration(60*hour+minute-ahead)*time.Minute + seconds), nil
}

func parseDate(text, whole string) (time.Time, error) {
	if parts := yearFirst().FindStringSubmatch(text); parts != nil {
		text = parts[1] + "-" + parts[2] + "-" + parts[3]
	} else if parts := yearLast().FindStringSubmatch(text); parts != nil {
		day, month := digits(parts[1]), digits(parts[3])
		switch {
		case month > 12:
			day, month = month, day
		case day <= 12 && day != month && parts[2] != ".": // with points, the day always comes first
			return time.Time{}, fmt.Errorf("%s is ambiguous, since the day or the month may come first: write it like %s-%02d-%02d",
				Quote(whole), parts[4], month, day)
		}
		text = fmt.Sprintf("%s-%d-%d", parts[4], month, day)
	}
	for _, layout := range []string{"2006-1-2", "2 Jan 2006", "2 January 2006", "2-Jan-2006", "Jan 2 2006", "January 2 2006"} {
		if date, err := time.Parse(layout, strings.ReplaceAll(text, ",", "")); err == nil {
			return date, nil
		}
	}
	return time.Time{}, notTime(whole)
}

// digits returns the number that a pattern has matched, or 0 where it matched nothing.
func digits(text string) int {
	number, _ := strconv.Atoi(text)
	return number
}
