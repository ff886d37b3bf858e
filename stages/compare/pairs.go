package compare

import (
	"encoding/json"
	"fmt"
	"slices"

	"assay/internal/engine/stage"
	"assay/internal/render/markup"
)

// pair is two experiments, or two values of a factor, whose difference is tested.
type pair struct {
	a, b     string
	settings []setting

	// Of two values only.
	groups   [2]*group
	unshared string // why there is no setting
}

// setting is each side's experiments under the same other factors. A pair of experiments has one, of those two.
type setting struct{ a, b []*experiment }

func pairOf(a, b *experiment) pair {
	return pair{a: a.label, b: b.label, settings: []setting{{[]*experiment{a}, []*experiment{b}}}}
}

// two returns the pair's experiments, if it has just two.
func (p pair) two() (a, b *experiment, ok bool) {
	if len(p.settings) != 1 || len(p.settings[0].a) != 1 || len(p.settings[0].b) != 1 {
		return nil, nil, false
	}
	return p.settings[0].a[0], p.settings[0].b[0], true
}

func (p pair) members() (all []*experiment) {
	for _, s := range p.settings {
		all = append(append(all, s.a...), s.b...)
	}
	return all
}

func isChosen(params stage.Params) bool { return params["against"] != "" || params["pairs"] != "" }

// choosePairs returns the places, among some ranked names, of the pairs that the parameters ask for.
func choosePairs(names []string, params stage.Params) (places [][2]int, err error) {
	var chosen [][2]string
	switch against := params["against"]; {
	case params["pairs"] != "":
		if err := json.Unmarshal([]byte(params["pairs"]), &chosen); err != nil {
			return nil, fmt.Errorf("the parameter pairs: %w", err)
		}
	case against != "":
		for _, name := range slices.DeleteFunc(slices.Clone(names), func(name string) bool { return name == against }) {
			chosen = append(chosen, [2]string{name, against})
		}
	default:
		for i := range names {
			for j := i + 1; j < len(names); j++ {
				places = append(places, [2]int{i, j})
			}
		}
	}
	place := map[string]int{}
	for i, name := range names {
		place[name] = i
	}
	for _, two := range chosen {
		for _, name := range two {
			if _, known := place[name]; !known {
				return nil, fmt.Errorf("there is no %q to test against, only %s", name, markup.List(names))
			}
		}
		places = append(places, [2]int{place[two[0]], place[two[1]]})
	}
	if places == nil {
		return nil, fmt.Errorf("there is no pair to test among %s", markup.List(names))
	}
	return places, nil
}

func experimentPairs(ranked []*experiment, params stage.Params) (pairs []pair, err error) {
	places, err := choosePairs(labelsOf(ranked), params)
	for _, at := range places {
		pairs = append(pairs, pairOf(ranked[at[0]], ranked[at[1]]))
	}
	return pairs, err
}

func labelsOf(experiments []*experiment) (labels []string) {
	for _, e := range experiments {
		labels = append(labels, e.label)
	}
	return labels
}
