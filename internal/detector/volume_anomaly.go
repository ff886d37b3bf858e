package detector

import "fmt"

const (
	minVolume = 20
	// volumeFactor is modest because a baseline counts an actor's whole history, not one day of it.
	volumeFactor = 3
	// statedFactor applies when the event gives its own ratio, or the size of a usual batch.
	statedFactor = 5
	// A transfer of minBytes stands out in an actor that has done such a thing fewer than rareEvents times.
	minBytes   = 1 << 30
	rareEvents = 10

	countWords vocabulary = `count, total, num, number of, batch size, volume, attempt, failure, request, operation, call, queries, row, record,
		file, object, blob, item, message, document, result, deployment, accessed, listed, read, downloaded, exported, copied, cloned, deleted,
		scanned, enumerated, returned, retrieved, processed`
	// measureWords mark a number that counts something other than acts.
	measureWords vocabulary = `id, code, status, port, version, byte, kb, mb, gb, tb, ms, second, minute, hour, day, duration, time, timeout,
		percent, pct, ratio, rate, limit, max, threshold, remaining, line, replica, length, file size, object size, request size, attempt number, ` + baselineWords
	baselineWords vocabulary = usualWords + ", average, avg, previous"
	ratioKeys     vocabulary = "volume ratio, baseline ratio, ratio to baseline, spike ratio"
)

var byteUnits = []struct {
	name  vocabulary
	bytes float64
}{{"byte", 1}, {"mb", 1 << 20}, {"gb", 1 << 30}, {"tb", 1 << 40}}

// batchSize returns how many acts a record stands for.
func batchSize(r *record) float64 {
	size, _ := r.fields.largest(func(key words) bool { return key.has(countWords) && !key.has(measureWords) })
	return max(size, 1)
}

func byteSize(r *record) (size float64) {
	for _, unit := range byteUnits {
		n, _ := r.fields.largest(func(key words) bool {
			return key.has(unit.name) && !key.has(baselineWords+", limit, quota, max, memory, disk")
		})
		size = max(size, n*unit.bytes)
	}
	return size
}

func volumeAnomaly(s *scene) []hit {
	unexplained := filter(s.records, func(r *record) bool {
		return !r.approved && !r.planned && (!r.signIn || !r.failed) && !r.op.has(telemetryWords)
	})
	var hits []hit
	for _, group := range groupBy(unexplained, func(r *record) [2]string { return [2]string{r.actor, fold(r.Type)} }) {
		if what := excess(group, s.history(group[0].actor).usual(group[0].Type)); what != "" {
			hits = append(hits, hit{group[0].Actor, what, group})
		}
	}
	return hits
}

// excess judges one actor's records of one type against the count of its past ones.
func excess(group []*record, past float64) string {
	var volume, bytes, usual, ratio float64
	for _, r := range group {
		batch, _ := r.fields.largest(func(key words) bool {
			return key.has(baselineWords) && key.has(countWords) && !key.without(baselineWords).has(measureWords)
		})
		stated, _ := r.fields.largest(func(key words) bool { return key.is(ratioKeys) })
		volume, bytes, usual, ratio = volume+batchSize(r), bytes+byteSize(r), usual+batch, max(ratio, stated)
	}
	what := fmt.Sprintf("%.0f %s operations%s", volume, group[0].Type, during(group))
	switch {
	case ratio >= statedFactor:
		return fmt.Sprintf("%s at %g times the usual volume", group[0].Type, ratio)
	case usual > 0:
		if volume >= minVolume && volume >= statedFactor*usual {
			return fmt.Sprintf("%s, against a usual %.0f", what, usual)
		}
	case volume >= minVolume && volume >= volumeFactor*past:
		return fmt.Sprintf("%s, against %.0f in the baseline", what, past)
	case bytes >= minBytes && past < rareEvents:
		return fmt.Sprintf("%.1f GiB moved by %s, which the baseline has %.0f times", bytes/(1<<30), group[0].Type, past)
	}
	return ""
}
