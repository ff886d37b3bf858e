package detect

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"assay/internal/exam/detector"
	"assay/internal/exam/outside"
	"assay/internal/exam/scenario"
)

// request is the line that an outside detector reads.
type request struct {
	Version int `json:"version"`
	scenario.Evidence
}

// answer is what the detectors make of one case.
type answer struct {
	Findings []detector.Finding `json:"findings"`
	Families []string           `json:"families"` // all that they can emit
	Errors   familyErrors       `json:"errors"`
	outside.Failure
}

// Validate implements program.Validator.
func (a answer) Validate() error {
	// Silence must be said: otherwise any object at all would pass every benign scenario.
	if a.Findings == nil && a.Reported == "" {
		return errors.New(`the program's answer has no "findings" list; give [] for none`)
	}
	for i, finding := range a.Findings {
		if strings.TrimSpace(finding.Family) == "" {
			return fmt.Errorf(`finding %d of the program's answer has no "family"`, i+1)
		}
	}
	return nil
}

// familyErrors says why single families could not run.
type familyErrors map[string]string

// UnmarshalJSON also takes a list of objects with a family and an error.
func (f *familyErrors) UnmarshalJSON(text []byte) error {
	var list []struct{ Family, Error string }
	if json.Unmarshal(text, &list) == nil {
		*f = familyErrors{}
		for _, item := range list {
			(*f)[item.Family] = item.Error
		}
	} else if json.Unmarshal(text, (*map[string]string)(f)) != nil {
		return errors.New(`"errors" must be an object such as {"my-rule": "why it could not run"}`)
	}
	if _, nameless := (*f)[""]; nameless {
		return errors.New(`an item of "errors" names no family`)
	}
	return nil
}
