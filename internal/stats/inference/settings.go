package inference

import "errors"

// ErrNoSetting means that two sides were never run in the same setting.
var ErrNoSetting = errors.New("the two sides have no setting in common")

// Setting holds each side's experiments under one choice of everything else, such as a model and a prompt.
type Setting struct{ A, B []Rate }

// CompareAcross tests the mean over settings of A less B. Each setting counts once, however many its experiments.
// The spread between settings decides, and the spread between runs keeps a few settings from agreeing by luck.
func CompareAcross(settings []Setting) (Difference, error) {
	switch {
	case len(settings) == 0:
		return Difference{}, ErrNoSetting
	case len(settings) == 1 && len(settings[0].A) == 1 && len(settings[0].B) == 1:
		return Compare(settings[0].A[0], settings[0].B[0])
	}
	var gaps []float64
	var byRun, byExperiment variance
	for _, setting := range settings {
		var means [2]float64
		for side, rates := range [][]Rate{setting.A, setting.B} {
			share := 1 / float64(len(rates)*len(settings))
			var values []float64
			for _, rate := range rates {
				values, byRun = append(values, rate.Mean), byRun.plus(rate.byRun.times(share*share))
			}
			sample := Describe(values)
			if means[side] = sample.Mean; sample.N > 1 {
				byExperiment = byExperiment.plus(varianceOfMean(sample))
			}
		}
		gaps = append(gaps, means[0]-means[1])
	}
	sample := Describe(gaps)
	if sample.N == 1 {
		d, err := nested(sample.Mean, byRun, byExperiment)
		d.Method = WelchByRun
		return d, err
	}
	d, err := nested(sample.Mean, byRun, varianceOfMean(sample))
	d.Method = PairedByFactors
	return d, err
}
