package schema

// Provenance says what an output folder's scores rest on. Its keys stand in the folder's manifest.
type Provenance struct {
	Judge       string  `json:"judge,omitempty"`
	TruthDigest string  `json:"truth_digest,omitempty"`
	Scoring     Scoring `json:"scoring,omitempty"`
}
