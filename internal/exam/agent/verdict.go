package agent

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"assay/schema"
)

// verdict is a tier's answer.
type verdict struct {
	Action           schema.Action `json:"action"`
	Confidence       float64       `json:"confidence"` // 1 to 5; 0 when the model gave none
	PositiveEvidence bool          `json:"positive_evidence"`
	StrongEvidence   bool          `json:"strong_evidence"` // of an attack
	InsufficientData bool          `json:"insufficient_data"`
	Reason           string        `json:"reason"`
}

const (
	highConfidence = 4
	maxConfidence  = 5
)

// wellSupported reports whether v is a resolve that needs no second opinion.
func (v verdict) wellSupported() bool {
	return v.Action == schema.Resolved && v.PositiveEvidence && v.Confidence >= highConfidence &&
		!v.StrongEvidence && !v.InsufficientData
}

// ParseAction reads a final action, as a verb or a participle, in any case.
func ParseAction(word string) (schema.Action, error) {
	switch strings.ToLower(strings.TrimSpace(word)) {
	case "resolve", "resolved":
		return schema.Resolved, nil
	case "escalate", "escalated":
		return schema.Escalated, nil
	}
	return "", fmt.Errorf("%.40q is neither resolved nor escalated", word)
}

// parseVerdict finds the verdict in a reply. Prose and code fences around it are passed over.
// Verdicts that disagree are an error, because one of them may be a quotation from an event.
func parseVerdict(reply string) (verdict, error) {
	var found verdict
	for _, object := range jsonObjects(reply) {
		var head struct {
			Action string `json:"action"`
		}
		if json.Unmarshal(object, &head) != nil {
			continue
		}
		action, err := ParseAction(head.Action)
		if err != nil {
			continue // a quoted event has an action too
		}
		var v verdict
		if err := json.Unmarshal(object, &v); err != nil {
			return verdict{}, errors.New("a field of the verdict has the wrong type")
		}
		if found.Action != "" && found.Action != action {
			return verdict{}, errors.New("it holds verdicts that disagree")
		}
		found, found.Action = v, action
	}
	switch {
	case found.Action == "":
		return verdict{}, errors.New(`it holds no JSON object whose action is "resolve" or "escalate"`)
	case strings.TrimSpace(found.Reason) == "":
		return verdict{}, errors.New("the verdict has no reason")
	case found.Confidence < 0 || found.Confidence > maxConfidence:
		return verdict{}, fmt.Errorf("the confidence is not from 1 to %d", maxConfidence)
	}
	return found, nil
}

// jsonObjects returns the outermost JSON objects in a text.
func jsonObjects(text string) []json.RawMessage {
	// Each false start may read to the end of the text, so their number is bounded.
	const maxFalseStarts = 64
	var objects []json.RawMessage
	for falseStarts := 0; ; {
		start := strings.IndexByte(text, '{')
		if start < 0 {
			return objects
		}
		var object json.RawMessage
		if json.NewDecoder(strings.NewReader(text[start:])).Decode(&object) == nil {
			objects, text = append(objects, object), text[start+len(object):]
			continue
		}
		if falseStarts++; falseStarts > maxFalseStarts {
			return nil
		}
		text = text[start+1:]
	}
}
