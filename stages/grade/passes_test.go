package grade

import (
	"testing"

	"assay/schema"
)

func TestMedianAndBand(t *testing.T) {
	for _, test := range []struct {
		passed           []int64 // of 50
		median           float64
		within           bool
		medianRun, worst int64
	}{
		{[]int64{40}, 0.8, true, 0, 0},
		{[]int64{44, 40, 41}, 0.82, true, 2, 1},
		{[]int64{45, 40, 40}, 0.8, false, 2, 1},
		{[]int64{50, 10, 30, 20}, 0.5, false, 3, 1},
	} {
		var passes []tally
		for run, passed := range test.passed {
			passes = append(passes, tally{run: int64(run), total: 50, attacksCaught: passed})
		}
		s := schema.ExamScore{Agent: schema.AgentScripted}
		summarize(&s, passes, 2) // a band of 9.6 points for three passes
		if *s.MedianPassRate != test.median || *s.WithinBand != test.within || s.MedianRun != test.medianRun || s.WorstRun != test.worst {
			t.Errorf("%v: median %v, within %t, median run %d, worst %d", test.passed, *s.MedianPassRate, *s.WithinBand, s.MedianRun, s.WorstRun)
		}
	}
}

func TestOneErrorVoidsItsPassAndTheMedian(t *testing.T) {
	good, bad := tally{total: 2, attacksCaught: 2}, tally{run: 1, total: 2, attacksCaught: 1, errors: 1}
	var s schema.ExamScore
	if summarize(&s, []tally{good, bad, good}, 0); s.Valid || s.MedianPassRate != nil || s.SpreadPP != nil || s.WithinBand != nil {
		t.Errorf("got %+v", s)
	}
	if row := bad.row(); row.Valid || row.Passed != nil || row.PassRate != nil || row.AttacksCaught != nil {
		t.Errorf("got %+v", row)
	}
	if row := good.row(); !row.Valid || *row.PassRate != 1 {
		t.Errorf("got %+v", row)
	}
}
