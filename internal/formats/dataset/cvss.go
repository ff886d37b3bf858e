package dataset

import (
	"fmt"
	"regexp"
	"strings"

	gocvss20 "github.com/pandatix/go-cvss/20"
	gocvss31 "github.com/pandatix/go-cvss/31"
	gocvss40 "github.com/pandatix/go-cvss/40"

	"assay/internal/input"
)

var cvssVector = regexp.MustCompile(`(?i)(?:CVSS:?(\d)\.\d/)?((?:[A-Z]{1,3}:[A-Z]+/){5,}[A-Z]{1,3}:[A-Z]+)`)

// cvssRating is [input.Value.Rating] that also takes a vector of version 2, 3 or 4, for its base score.
func cvssRating(value input.Value) (*input.Rating, error) {
	rating, err := value.Rating()
	match := cvssVector.FindStringSubmatch(value.Word())
	if err == nil || match == nil {
		return rating, err
	}
	score, err := baseScore(match[1], strings.ToUpper(match[2]))
	if err != nil {
		return nil, fmt.Errorf("%s is no CVSS vector: %w", input.Quote(value.Word()), err)
	}
	return &input.Rating{Score: &score, Band: input.BandOf(score)}, nil
}

// spelled has the parts of a vector that the standards do not write in capitals.
var spelled = strings.NewReplacer("/AU:N/C:", "/Au:N/C:", "/AU:S/", "/Au:S/", "/AU:M/", "/Au:M/", ":CLEAR", ":Clear", ":GREEN", ":Green", ":AMBER", ":Amber", ":RED", ":Red")

// baseScore tells the version by the metrics where the vector names none. Versions 3.0 and 3.1 have the same base scores.
func baseScore(version, metrics string) (float64, error) {
	metrics = spelled.Replace(metrics)
	switch {
	case version == "4" || version == "" && strings.Contains(metrics, "/VC:"):
		vector, err := gocvss40.ParseVector("CVSS:4.0/" + metrics)
		if err != nil {
			return 0, err
		}
		return vector.Score(), nil
	case strings.Contains(metrics, "/Au:"):
		vector, err := gocvss20.ParseVector(metrics)
		if err != nil {
			return 0, err
		}
		return vector.BaseScore(), nil
	}
	vector, err := gocvss31.ParseVector("CVSS:3.1/" + metrics)
	if err != nil {
		return 0, err
	}
	return vector.BaseScore(), nil
}
