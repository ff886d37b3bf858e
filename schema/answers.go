package schema

import (
	"cmp"
	"strings"
)

// The tables of what a model judge said, and what that took. Both only grow: a run adds to
// what the output folder already holds.
var (
	Answers    = Table[Answer]{"answers"}
	JudgeUsage = Table[Usage]{"judge_usage"}
)

// ModelJudge is all that makes one model judge's answers its own.
type ModelJudge struct {
	Provider      string  `parquet:"provider,dict" json:"provider"`
	Endpoint      string  `parquet:"endpoint,dict" json:"endpoint"` // with nothing secret in it
	Model         string  `parquet:"model,dict" json:"model"`
	Temperature   float64 `parquet:"temperature,dict" json:"temperature"`
	Strategy      string  `parquet:"strategy,dict" json:"strategy"`
	PromptVersion int64   `parquet:"prompt_version,dict" json:"prompt_version"`
}

// Answer is a model's yes or no on a pair of texts.
type Answer struct {
	Origin
	ModelJudge
	Replicate     int64  `parquet:"replicate,dict"`
	FindingDigest string `parquet:"finding_digest,dict"`
	EntryDigest   string `parquet:"entry_digest,dict"`
	Revision      int64  `parquet:"revision,dict"` // raised by each --rejudge; the highest counts
	IsMatch       bool   `parquet:"is_match"`
	Reason        string `parquet:"reason,optional"`

	ServedModel        string `parquet:"served_model,optional,dict"`   // as the server named it
	TemperatureRefused bool   `parquet:"temperature_refused,optional"` // so the model's own default applied
}

// Usage is what a model judge's replies took.
type Usage struct {
	Origin
	ModelJudge
	Replies          int64    `parquet:"replies"`
	InputTokens      *int64   `parquet:"input_tokens,optional"`       // NULL where the server does not say
	CachedTokens     *int64   `parquet:"cached_tokens,optional"`      // a part of the input
	CacheWriteTokens *int64   `parquet:"cache_write_tokens,optional"` // another part
	OutputTokens     *int64   `parquet:"output_tokens,optional"`
	Cost             *float64 `parquet:"cost,optional"` // NULL without prices
}

// CompareJudges orders model judges.
func CompareJudges(a, b ModelJudge) int {
	if a == b {
		return 0
	}
	return cmp.Or(cmp.Compare(a.Provider, b.Provider), cmp.Compare(a.Endpoint, b.Endpoint), cmp.Compare(a.Model, b.Model),
		cmp.Compare(a.Temperature, b.Temperature), cmp.Compare(a.Strategy, b.Strategy), cmp.Compare(a.PromptVersion, b.PromptVersion))
}

// CompareAnswers orders answers by what was asked. It returns 0 for two answers to one question.
func CompareAnswers(a, b Answer) int {
	return cmp.Or(CompareJudges(a.ModelJudge, b.ModelJudge), cmp.Compare(a.Replicate, b.Replicate),
		strings.Compare(a.FindingDigest, b.FindingDigest), strings.Compare(a.EntryDigest, b.EntryDigest))
}
