package inference

import (
	"errors"
	"slices"

	"gonum.org/v1/gonum/floats"
)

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
				values = append(values, rate.Mean)
				byRun = byRun.plus(rate.byRun.times(share * share))
			}
			sample := Describe(values)
			means[side] = sample.Mean
			if sample.N > 1 {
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

// Cell is a group's mean in a setting. Both are numbered from 0.
type Cell struct {
	Group, Setting int
	Value          float64
}

// AdjustedMeans returns each group's mean as if it had been tried in every setting.
// It fits a value as the sum of its group's effect and its setting's, by least squares.
func AdjustedMeans(cells []Cell, groups, settings int) []float64 {
	const mostRounds = 10_000
	inGroup, inSetting := make([]float64, groups), make([]float64, settings)
	for _, c := range cells {
		inGroup[c.Group]++
		inSetting[c.Setting]++
	}
	ofGroup, ofSetting := make([]float64, groups), make([]float64, settings)
	for range mostRounds {
		before := slices.Clone(ofGroup)
		clear(ofGroup)
		for _, c := range cells {
			ofGroup[c.Group] += (c.Value - ofSetting[c.Setting]) / inGroup[c.Group]
		}
		clear(ofSetting)
		for _, c := range cells {
			ofSetting[c.Setting] += (c.Value - ofGroup[c.Group]) / inSetting[c.Setting]
		}
		if floats.EqualApprox(before, ofGroup, Noise/100) {
			break
		}
	}
	floats.AddConst(floats.Sum(ofSetting)/float64(settings), ofGroup)
	return ofGroup
}
