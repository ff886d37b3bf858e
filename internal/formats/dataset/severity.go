package dataset

import "assay/internal/input"

// Severity returns the word for a truth entry's band, or "" if it is not rated. An entry that was rated by a word has only its points.
func Severity(cvss *float64, points int64) string {
	if cvss != nil {
		return input.BandOf(*cvss).String()
	}
	for band := input.Low; band <= input.Critical; band++ {
		if Points(band) == points {
			return band.String()
		}
	}
	return ""
}
