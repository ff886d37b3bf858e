package inference

import (
	"math"
	"math/rand/v2"
	"testing"
)

// tool is a made-up tool on 120 entries. Its chance of finding one varies by run, on the logit scale, by luck.
type tool struct {
	recall, luck  float64
	runs, targets int
	failures      float64 // the share of attempts that fail, and are skipped
}

func (x tool) f1(random *rand.Rand) Rate {
	const all = 120
	runs := make([][]Count, x.runs)
	for r := range runs {
		chance := 1 / (1 + (1/x.recall-1)*math.Exp(x.luck*random.NormFloat64()))
		for t := range x.targets {
			entries := all / x.targets
			if x.targets == 3 {
				entries = 20 * (t + 1)
			}
			var found, wrong float64
			for range entries {
				if draw := random.Float64(); draw < chance {
					found++
				} else if draw > 0.92 {
					wrong++
				}
			}
			runs[r] = append(runs[r], Count{found, (found + wrong + float64(entries)) / 2, r > 0 && random.Float64() < x.failures})
		}
	}
	for t := range x.targets {
		var completed []Count
		for _, counts := range runs {
			if !counts[t].Imputed {
				completed = append(completed, counts[t])
			}
		}
		for _, counts := range runs {
			if total, n := sum(completed), float64(len(completed)); counts[t].Imputed {
				counts[t] = Count{total.Part / n, total.Whole / n, true}
			}
		}
	}
	return NewRate(runs)
}

// The docs quote what this logs.
func TestFalseAlarmsAndPower(t *testing.T) {
	const trials, before, after = 2000, 0.35, 0.45
	for _, c := range []struct {
		name  string
		tool  tool
		runsB int
		power float64
	}{
		{"3 runs, 3 targets", tool{runs: 3, targets: 3}, 3, 0.45},
		{"3 runs, 3 targets, some shared luck", tool{runs: 3, targets: 3, luck: 0.25}, 3, 0},
		{"3 runs, 3 targets, much shared luck", tool{runs: 3, targets: 3, luck: 0.8}, 3, 0},
		{"3 runs, 20 targets", tool{runs: 3, targets: 20}, 3, 0.5},
		{"3 runs, 20 targets, some shared luck", tool{runs: 3, targets: 20, luck: 0.25}, 3, 0},
		{"3 runs, 20 targets, much shared luck", tool{runs: 3, targets: 20, luck: 0.8}, 3, 0},
		{"3 runs, 20 targets, failures skipped", tool{runs: 3, targets: 20, failures: 0.4}, 3, 0},
		{"2 runs, 6 targets, much shared luck", tool{runs: 2, targets: 6, luck: 0.8}, 2, 0},
		{"1 run against 3, 20 targets, much shared luck", tool{runs: 1, targets: 20, luck: 0.8}, 3, 0},
		{"1 run, 20 targets", tool{runs: 1, targets: 20}, 1, 0.25},
	} {
		random := rand.New(rand.NewPCG(5, 6))
		var claims, welch [2]float64 // with no difference, and with one
		for range trials {
			base := c.tool
			base.recall, base.runs = before, c.runsB
			b := base.f1(random)
			for i, recall := range []float64{before, after} {
				c.tool.recall = recall
				a := c.tool.f1(random)
				d, err := Compare(a, b)
				if err != nil {
					t.Fatalf("%s: %v", c.name, err)
				}
				if low, high := d.Interval(Alpha); (low > 0 || high < 0) != (d.P < Alpha) {
					t.Fatalf("%s: p %v, and the interval %v to %v", c.name, d.P, low, high)
				}
				if d.P < Alpha {
					claims[i] += 1.0 / trials
				}
				if test, err := Welch(a.Sample, b.Sample); err == nil && test.P < Alpha {
					welch[i] += 1.0 / trials
				}
			}
		}
		t.Logf("%-46s false alarms %.1f%%, power %.0f%%; Welch alone %.1f%%, %.0f%%", c.name, 100*claims[0], 100*claims[1], 100*welch[0], 100*welch[1])
		if claims[0] > 0.075 || claims[1] < c.power {
			t.Errorf("%s: false alarms %.3f, power %.3f", c.name, claims[0], claims[1])
		}
	}
}

func TestADetectableDifferenceIsDetectedAboutAsOftenAsPromised(t *testing.T) {
	const trials = 500
	random := rand.New(rand.NewPCG(7, 8))
	for _, x := range []tool{{recall: 0.4, runs: 3, targets: 3}, {recall: 0.4, runs: 1, targets: 20}} {
		var detectable, detected float64
		for range trials {
			d, _ := Compare(x.f1(random), x.f1(random))
			detectable += d.Detectable(Alpha) / trials
		}
		better := x
		f1 := 2*x.recall/(1.08+x.recall) + detectable
		better.recall = 1.08 * f1 / (2 - f1)
		for range trials {
			if d, _ := Compare(better.f1(random), x.f1(random)); d.P < Alpha {
				detected += 1.0 / trials
			}
		}
		if math.Abs(detected-Power) > 0.15 {
			t.Errorf("%+v: a difference of %.3f is detected %.2f of the time", x, detectable, detected)
		}
	}
}

func TestFalseAlarmsAndPowerAcrossSettings(t *testing.T) {
	const trials = 1000
	for _, c := range []struct {
		settings, runs int
		quirk, power   float64 // quirk is how far each experiment's recall lies from what its factors give
	}{{2, 3, 0, 0.4}, {4, 3, 0, 0.9}, {4, 3, 0.04, 0.5}, {10, 1, 0.04, 0.8}} {
		random := rand.New(rand.NewPCG(9, 10))
		var claims [2]float64
		for range trials {
			for i, effect := range []float64{0, 0.1} {
				settings := make([]Setting, c.settings)
				for s := range settings {
					run := func(gain float64) Rate {
						return tool{recall: 0.25 + 0.1*float64(s%4) + gain + c.quirk*random.NormFloat64(), runs: c.runs, targets: 3}.f1(random)
					}
					settings[s] = Setting{A: []Rate{run(effect)}, B: []Rate{run(0)}}
					if s%4 == 3 { // A was tried more often where all do well
						settings[s].A = append(settings[s].A, run(effect), run(effect))
					}
				}
				if d, err := CompareAcross(settings); err == nil && d.P < Alpha {
					claims[i] += 1.0 / trials
				}
			}
		}
		t.Logf("%+v: false alarms %.1f%%, power %.0f%%", c, 100*claims[0], 100*claims[1])
		if claims[0] > 0.075 || claims[1] < c.power {
			t.Errorf("%+v: false alarms %.3f, power %.3f", c, claims[0], claims[1])
		}
	}
}
