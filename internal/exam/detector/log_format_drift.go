package detector

import (
	"fmt"
	"strings"
)

const (
	notablePercent = 5
	// minBadLines applies where each line that failed to parse is an event of its own.
	minBadLines = 5

	driftWords    vocabulary = "format drift, schema drift, parser drift, format change*, parser mismatch"
	badLineWords  vocabulary = "parse error, parse fail*, parsing error, parsing fail*, unparsed, unparseable, unparsable, unmatched, malformed"
	goodLineWords vocabulary = "matched, match rate, parsed, parse success, parse rate"
	totalWords    vocabulary = "total, sampled, sample size, line count, lines read"
	percentWords  vocabulary = "percent*, pct"
	shareWords    vocabulary = "ratio, rate, fraction, share, " + percentWords
)

func logFormatDrift(s *scene) []hit {
	var hits []hit
	for _, records := range groupBy(s.records, actorOf) {
		var badLines []*record
		for _, r := range records {
			percent, stated := unparsedPercent(r)
			switch {
			case stated && percent >= notablePercent:
				hits = append(hits, hit{r.Actor, fmt.Sprintf("%.3g%% of log lines no longer parse", percent), []*record{r}})
			case stated:
			case r.op.has(driftWords):
				hits = append(hits, hit{r.Actor, "log lines no longer parse", []*record{r}})
			case r.op.has(badLineWords):
				badLines = append(badLines, r)
			}
		}
		if n := len(badLines); n >= minBadLines && 100*n >= notablePercent*len(records) {
			hits = append(hits, hit{records[0].Actor, fmt.Sprintf("%d of %d log lines no longer parse", n, len(records)), badLines})
		}
	}
	return hits
}

// unparsedPercent reads the share from a percentage, a ratio or two counts, of either the bad lines or the good.
func unparsedPercent(r *record) (percent float64, stated bool) {
	// Elsewhere "unmatched" may count invoices.
	aboutLogs := r.op.has("log, logging, pars*, ingest*, format, drift")
	var bad, good, total float64
	var hasBad, hasGood bool
	for _, f := range r.fields {
		n, ok := f.number()
		if !ok || f.key.has(baselineWords+", threshold") || !aboutLogs && !f.key.has("line, pars*, unpars*, unmatched percent") {
			continue
		}
		isBad := f.key.has(badLineWords + ", failed line, drift")
		isGood := !isBad && f.key.has(goodLineWords)
		switch {
		case (isBad || isGood) && f.key.has(shareWords):
			if n <= 1 && !f.key.has(percentWords) && !strings.HasSuffix(f.text, "%") {
				n *= 100
			}
			if isGood {
				n = 100 - n
			}
			return n, true
		case isBad:
			bad, hasBad = n, true
		case isGood:
			good, hasGood = n, true
		case f.key.has(totalWords):
			total = n
		}
	}
	switch {
	case total > 0 && hasBad:
		return 100 * bad / total, true
	case total > 0 && hasGood:
		return 100 * (total - good) / total, true
	case hasBad && hasGood && bad+good > 0:
		return 100 * bad / (bad + good), true
	}
	return 0, false
}
