package detector

import (
	"fmt"
	"math"
	"strings"
	"time"
)

// This file tells unusual-login where a sign-in came from, and whether anybody could have got there.

const (
	// minTravelTime is the least that a change of region takes, when no coordinates give the distance.
	minTravelTime = 2 * time.Hour
	maxSpeedKmH   = 1000
	// slackKm allows for the error in placing an address.
	slackKm       = 200
	earthRadiusKm = 6371

	placeKeys vocabulary = "location, geo, geo location, geolocation, city, country, geo city, geo country, source country, country code, country name, country or region"
	// noPlace lacks "no", which is Norway.
	noPlace        vocabulary = "unknown, none, n a, true, false"
	lastPlaceKeys  vocabulary = "previous location, last location, previous login location, last login location, previous country"
	minutesAgoKeys vocabulary = "minutes since last login, minutes since previous login, minutes since last sign in"
)

func impossibleTravel(records []*record) []hit {
	var hits []hit
	var last *record
	for _, r := range records {
		// Outside a sign-in, a bare location is more often the resource's region than the caller's.
		if _, _, located := coordinates(r); !located && place(r) == "" || !r.signIn && !strings.Contains(place(r), ",") {
			continue
		}
		minutes, stated := r.fields.largest(func(key words) bool { return key.is(minutesAgoKeys) })
		if from := r.fields.first(lastPlaceKeys); stated && minutes < minTravelTime.Minutes() && otherRegion(from, place(r)) {
			hits = append(hits, hit{r.Actor, fmt.Sprintf("signed in from %s, and %g minutes later from %s", from, minutes, place(r)), []*record{r}})
		}
		if last != nil && tooFar(last, r) {
			what := fmt.Sprintf("signed in from %s, and %s later from %s", describePlace(last), r.Timestamp.Sub(last.Timestamp), describePlace(r))
			hits = append(hits, hit{r.Actor, what, []*record{last, r}})
		}
		last = r
	}
	return hits
}

func tooFar(from, to *record) bool {
	gap := to.Timestamp.Sub(from.Timestamp)
	lat1, lon1, ok1 := coordinates(from)
	lat2, lon2, ok2 := coordinates(to)
	if !ok1 || !ok2 {
		return gap < minTravelTime && otherRegion(place(from), place(to))
	}
	const radians = math.Pi / 180
	cosine := math.Sin(lat1*radians)*math.Sin(lat2*radians) + math.Cos(lat1*radians)*math.Cos(lat2*radians)*math.Cos((lon2-lon1)*radians)
	return earthRadiusKm*math.Acos(max(-1, min(1, cosine))) > slackKm+maxSpeedKmH*gap.Hours()
}

func coordinates(r *record) (lat, lon float64, ok bool) {
	lat, hasLat := field{text: r.fields.first("lat, latitude")}.number()
	lon, hasLon := field{text: r.fields.first("lon, lng, longitude")}.number()
	return lat, lon, hasLat && hasLon
}

// place returns where a record came from, with the widest area last, or "".
func place(r *record) string {
	var parts []string
	for _, f := range r.fields.named(placeKeys) {
		if !f.words().is(noPlace) && !f.path.has(usualWords) {
			parts = append(parts, f.text)
		}
	}
	return strings.Join(parts, ", ")
}

func describePlace(r *record) string {
	if name := place(r); name != "" {
		return name
	}
	lat, lon, _ := coordinates(r)
	return fmt.Sprintf("(%g, %g)", lat, lon)
}

func otherRegion(a, b string) bool {
	region := func(place string) words { return split(place[strings.LastIndex(place, ",")+1:]) }
	return a != "" && b != "" && region(a) != region(b) && !samePlace(a, b)
}

// samePlace allows for one name being more exact than the other, as "Lyon, FR" is than "FR".
func samePlace(a, b string) bool {
	return split(a).hasTerm(string(split(b))) || split(b).hasTerm(string(split(a)))
}
