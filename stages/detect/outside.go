package detect

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"assay/internal/exam/scenario"
	"assay/internal/sys/program"
)

const protocolVersion = 1

// request is the line that an outside detector reads.
type request struct {
	Version int `json:"version"`
	scenario.Evidence
}

func outside(command program.Command) func(context.Context, scenario.Evidence) (answer, error) {
	return func(ctx context.Context, e scenario.Evidence) (answer, error) {
		var a answer
		if err := command.Ask(ctx, request{protocolVersion, e}, &a); err != nil {
			return a, err
		}
		// Silence must be said: otherwise any object at all would pass every benign scenario.
		if a.Findings == nil {
			return a, errors.New(`the program's answer has no "findings" list; give [] for none`)
		}
		for i, finding := range a.Findings {
			if strings.TrimSpace(finding.Family) == "" {
				return a, fmt.Errorf(`finding %d of the program's answer has no "family"`, i+1)
			}
		}
		return a, nil
	}
}
