package findings

import "assay/internal/input"

// The names that a finding's fields go by, for truth, which is read with the same ones.
var (
	TitleKeys       = titleKeys
	DescriptionKeys = descriptionKeys
	SeverityKeys    = severityKeys
	CWEKeys         = cweKeys
	FileKeys        = fileKeys
	LineKeys        = lineKeys
	URLKeys         = urlKeys
	ListKeys        = listKeys
)

// PlacesOf returns the places that a record names, as a finding's are read. It takes no field.
func PlacesOf(record *input.Record) []Location { return locationsOf(record) }
