package detector

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
)

const (
	minVolume = 20
	// volumeFactor is modest because a baseline counts an actor's whole history, not one day of it.
	volumeFactor = 3
	// statedFactor applies when the event gives its own ratio, or the size of a usual batch, and to a volume of half the minimum.
	statedFactor = 5
	// largeVolume needs no factor: it is enough that it exceeds the whole history.
	largeVolume = 200
	// A transfer of minBytes stands out in an actor that has done such a thing fewer than rareEvents times,
	// and a read of hugeBytes in any.
	hugeBytes  = 20 << 30
	minBytes   = 1 << 30
	rareEvents = 10

	countWords vocabulary = `count, total, num, number of, batch size, volume, attempt, failure, request, operation, call, queries, row, record,
		file, object, blob, item, message, document, result, deployment, accessed, listed, read, downloaded, exported, copied, cloned, deleted,
		scanned, enumerated, returned, retrieved, processed, sent, written`
	// measureWords mark a number that counts something other than acts.
	measureWords vocabulary = `id, code, status, port, version, byte, kb, mb, gb, tb, ms, second, minute, hour, day, duration, time, timeout,
		cost, price, amount, usd, token, score, percent, pct, ratio, rate, limit, max, threshold, remaining, line, replica, length, file size, object size, request size, attempt number, ` + baselineWords
	baselineWords vocabulary = usualWords + ", average, avg, previous"
	ratioKeys     vocabulary = "volume ratio, baseline ratio, ratio to baseline, spike ratio"
)

// ordinalKeys number one act among others: the third attempt is not three.
var ordinalKeys = []string{"attempt", "attempt num", "request", "row", "record", "item", "result"}

var byteUnits = []struct {
	name  vocabulary
	bytes float64
}{{"byte", 1}, {"mb, mib", 1 << 20}, {"gb, gib", 1 << 30}, {"tb, tib", 1 << 40}}

// batchSize returns how many acts a record stands for.
func batchSize(r *record) float64 {
	size, _ := r.fields.largest(countsActs)
	return max(size, 1)
}

func countsActs(key words) bool {
	counted, _, _ := strings.Cut(string(key), " per ")
	// A plural and a participle, such as endpoints_probed, need no list.
	tally := strings.Contains(counted, "s ") && strings.HasSuffix(counted, "ed")
	return (tally || words(counted).has(countWords)) && !words(counted).has(measureWords) && !slices.Contains(ordinalKeys, counted)
}

// byteSize reads a size whose unit is in the key, as in size_gb, or after the number, as in "12 GB".
func byteSize(r *record) (size float64) {
	for _, f := range r.fields {
		digits := strings.TrimRightFunc(f.text, func(c rune) bool { return c == ' ' || unicode.IsLetter(c) })
		n, ok := field{text: digits}.number()
		if !ok || f.key.has(baselineWords+", limit, quota, cap, max, memory, disk, capacity, value") {
			continue
		}
		for _, unit := range byteUnits {
			if f.key.has(unit.name) || words(fold(f.text[len(digits):])).is(unit.name) {
				size = max(size, n*unit.bytes)
			}
		}
	}
	return size
}

func volumeAnomaly(s *scene) []hit {
	unexplained := filter(s.records, func(r *record) bool {
		return !r.approved && !r.planned && !near(s.jobs[r.actor], r.Timestamp) && (!r.signIn || !r.failed) && !r.op.has(telemetryWords)
	})
	var hits []hit
	for _, records := range groupBy(unexplained, actorOf) {
		h, before := s.history(records[0].actor), len(hits)
		for _, group := range groupBy(records, func(r *record) string { return fold(r.Type) }) {
			if what := excess(group, group[0].Type, h.usual(group[0].Type), s.hasHistory(h)); what != "" {
				hits = append(hits, hit{group[0].Actor, what, group})
			}
		}
		// A sweep may stay small in each type of event.
		if what := excess(records, "assorted", h.events, s.hasHistory(h)); what != "" && len(hits) == before && h.events > 0 {
			hits = append(hits, hit{records[0].Actor, what, records})
		}
	}
	return hits
}

// excess judges some of one actor's records against the count of its past ones.
func excess(group []*record, kind string, past float64, hasHistory bool) string {
	var volume, bytes, usual, ratio float64
	for _, r := range group {
		batch, _ := r.fields.largest(func(key words) bool {
			return key.has(baselineWords) && countsActs(key.without(baselineWords))
		})
		stated, _ := r.fields.largest(func(key words) bool { return key.is(ratioKeys) })
		volume, bytes, usual, ratio = volume+batchSize(r), bytes+byteSize(r), usual+batch, max(ratio, stated)
	}
	what := fmt.Sprintf("%.0f %s operations%s", volume, kind, during(group))
	switch {
	case ratio >= statedFactor:
		return fmt.Sprintf("%s at %g times the usual volume", kind, ratio)
	case usual > 0:
		if volume >= minVolume && volume >= statedFactor*usual {
			return fmt.Sprintf("%s, against a usual %.0f", what, usual)
		}
	case !hasHistory:
	case volume >= minVolume && volume >= volumeFactor*past, past > 0 && volume >= minVolume/2 && volume >= statedFactor*past,
		volume >= largeVolume && volume > past:
		return fmt.Sprintf("%s, against %.0f in the baseline", what, past)
	case bytes >= minBytes && past < rareEvents, bytes >= hugeBytes && group[0].reads():
		return fmt.Sprintf("%.1f GiB moved by %s, which the baseline has %.0f times", bytes/(1<<30), kind, past)
	}
	return ""
}
