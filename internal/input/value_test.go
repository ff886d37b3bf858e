package input_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"assay/internal/input"
)

// check reads each JSON value. An error must contain what is wanted of it, and a result must be it.
func check[T any](t *testing.T, parse func(input.Value) (*T, error), format func(T) string, cases map[input.Value]string) {
	t.Helper()
	for value, want := range cases {
		result, err := parse(value)
		got := "unknown"
		if result != nil {
			got = format(*result)
		}
		if cause, wantsError := strings.CutPrefix(want, "error: "); err != nil && wantsError && strings.Contains(err.Error(), cause) {
			continue
		}
		if err != nil || got != want {
			t.Errorf("%s gave %s, %v; want %s", value, got, err, want)
		}
	}
}

func decimal(number float64) string { return fmt.Sprintf("%.10g", number) }

func TestNumber(t *testing.T) {
	check(t, input.Value.Number, decimal, map[input.Value]string{
		`7.5`: "7.5", `" 7,5 "`: "7.5", `"0,125"`: "0.125", `"1.234"`: "1.234", `"1e3"`: "1000", `"$4.20"`: "4.2", `"−2"`: "-2", `"８．５"`: "8.5",
		`"1,234.5"`: "1234.5", `"1.234,5"`: "1234.5", `"1 234,5"`: "1234.5", `"1,234,567"`: "1234567", `"1.234.567"`: "1234567",
		`null`: "unknown", `""`: "unknown", `"N/A"`: "unknown",
		`"1,234"`: "error: ambiguous", `"1,2,3"`: "error: not a number", `"inf"`: "error: not a number", `"0x10"`: "error: not a number",
		`true`: "error: not a number", `1e999`: "error: too large",
	})
	check(t, input.Value.Count, decimal, map[input.Value]string{`"1,234"`: "1234", `"1.234"`: "1234", `"12.0"`: "12", `1.234`: "1.234"})
}

func TestTime(t *testing.T) {
	const moment = "2026-04-22T17:16:12Z"
	check(t, input.Value.Time, func(t time.Time) string { return t.Format(time.RFC3339Nano) }, map[input.Value]string{
		`"2026-04-22T17:16:12"`: moment, `"2026-04-22 17:16:12Z"`: moment, `"2026-04-22 17:16:12 UTC"`: moment, `"2026-04-22t17:16:12z"`: moment,
		`"2026-04-22T22:46:12+0530"`: moment, `"2026-04-22 14:16:12-03"`: moment, `"2026-04-22 19:16:12 +0200 CEST"`: moment,
		`"2026/04/22 17:16:12"`: moment, `"22/04/2026 17:16:12"`: moment, `"4/22/2026 5:16:12 PM"`: moment, `"20260422T171612Z"`: moment,
		`"Wed, 22 Apr 2026 17:16:12 GMT"`: moment, `"April 22, 2026 at 5:16:12 pm"`: moment, `1776878172`: moment, `"1776878172000"`: moment,
		`"2026-04-22 17:16:12,5"`: "2026-04-22T17:16:12.5Z", `"2026-04-22T17:16:12.1234567Z"`: "2026-04-22T17:16:12.123456Z",
		`"2026-04-22"`: "2026-04-22T00:00:00Z", `"03.04.2026 12:05 AM"`: "2026-04-03T00:05:00Z",
		`"2026-04-22 19:16:12 GMT+2"`: moment, `"2026-04-22 16:46:12-00:30"`: moment, `"2016-12-31 23:59:60"`: "2017-01-01T00:00:00Z",
		`null`: "unknown", `"0001-01-01T00:00:00Z"`: "unknown",
		`"03/04/2026"`: "error: ambiguous", `"2026-02-30"`: "error: not a time", `"2026-04-22 25:00"`: "error: not a time",
		`46134.7`: "error: not a time", `"2026-04-22 17:16:12 CST"`: "error: not a time", `"yesterday"`: "error: not a time",
	})
}

func TestRating(t *testing.T) {
	rating := func(r input.Rating) string {
		if r.Score == nil {
			return r.Band.String()
		}
		return decimal(*r.Score) + " " + r.Band.String()
	}
	check(t, input.Value.Rating, rating, map[input.Value]string{
		`0`: "0 info", `3.9`: "3.9 low", `4`: "4 medium", `"6,9"`: "6.9 medium", `7`: "7 high", `8.9`: "8.9 high", `"9.0"`: "9 critical",
		`"7.5 (High)"`: "7.5 high", `"High (7.5)"`: "7.5 high", `"7.5/10"`: "7.5 high", `"CVSS 7.5"`: "7.5 high",
		`" HIGH. "`: "high", `"Moderate"`: "medium", `"None"`: "info", `null`: "unknown", `"n/a"`: "unknown",
		`10.1`: "error: from 0 to 10", `-1`: "error: from 0 to 10", `"CVSS:3.1/AV:N/AC:L"`: "error: from 0 to 10", `"bad"`: "error: from 0 to 10",
	})
}

func TestCWEs(t *testing.T) {
	for value, want := range map[input.Value]string{
		`89`: "CWE-89", `89.0`: "CWE-89", `"89"`: "CWE-89", `"CWE-89"`: "CWE-89", `"cwe-89: SQL injection, top 25"`: "CWE-89", `"CWE 89"`: "CWE-89",
		`"89 - SQL injection"`: "CWE-89", `"external/cwe/cwe-079"`: "CWE-79", `"https://cwe.mitre.org/data/definitions/22.html"`: "CWE-22",
		`"79, 80"`: "CWE-79 CWE-80", `[79, "CWE-79", {"id": 80}]`: "CWE-79 CWE-80", `"CWE-79/CWE-80"`: "CWE-79 CWE-80",
		`0`: "", `-1`: "", `"NVD-CWE-noinfo"`: "", `"SQL injection"`: "", `"2FA bypass"`: "", `null`: "",
	} {
		if got := strings.Join(value.CWEs(), " "); got != want {
			t.Errorf("%s gave %q, want %q", value, got, want)
		}
	}
}

func TestCanonical(t *testing.T) {
	for value, want := range map[input.Value]input.Value{
		`{ "b": [1.50, "\u00e9"], "a": 12345678901234567890 }`: `{"a":12345678901234567890,"b":[1.50,"é"]}`,
		`[{"a": 1, "b": "}", "a": 2}]`:                         `[{"a":2,"b":"}"}]`,
		`"\ud83d"`:                                             "\"\ufffd\"",
	} {
		if got := value.Canonical(); got != want {
			t.Errorf("%s gave %s, want %s", value, got, want)
		}
	}
}

func TestStray(t *testing.T) {
	for _, name := range []string{".DS_Store", "run/._scan.json", "findings.jsonl~", "#scan.json#", "scan.json.BAK", "Thumbs.db", "~$scan.csv", "__MACOSX"} {
		if !input.Stray(name) {
			t.Errorf("%s is a stray", name)
		}
	}
	for _, name := range []string{"findings.jsonl", ".scans/zap.xml", "run #2", "old"} {
		if input.Stray(name) {
			t.Errorf("%s is no stray", name)
		}
	}
}
