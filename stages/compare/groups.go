package compare

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"assay/internal/engine/stage"
	"assay/internal/render/markup"
	"assay/internal/scoring/metric"
	"assay/internal/stats/column"
	"assay/internal/stats/inference"
	"assay/internal/sys/natural"
	"assay/schema"
)

// bookkeeping names the factors that say when an experiment was made and how it is read, and not what was tried.
var bookkeeping = []string{"date", "commit", "adapter"}

// sweep is the experiments, grouped by their value of one factor.
type sweep struct {
	factor  string
	groups  []*group // best first
	members []*experiment
	lacking []*experiment // those without the factor

	pairedOn, passedOver []string // the other factors that vary
}

type group struct {
	schema.Group
	members  []*experiment
	settings map[string][]*experiment
}

func newSweep(ranked []*experiment, params stage.Params) (*sweep, error) {
	s := &sweep{factor: strings.ToLower(params["by"])}
	known, byValue := map[string]bool{}, map[string]*group{}
	for _, e := range ranked {
		for name := range e.factors {
			known[name] = true
		}
		value := e.factors[s.factor]
		if value == "" {
			s.lacking = append(s.lacking, e)
			continue
		}
		if byValue[value] == nil {
			byValue[value] = &group{Group: schema.Group{Factor: s.factor, Value: value}, settings: map[string][]*experiment{}}
			s.groups = append(s.groups, byValue[value])
		}
		s.members, byValue[value].members = append(s.members, e), append(byValue[value].members, e)
	}
	names := slices.Sorted(maps.Keys(known))
	ignored := strings.FieldsFunc(strings.ToLower(params["ignore"]), func(r rune) bool { return r == ',' })
	for _, name := range append([]string{s.factor}, ignored...) {
		if len(names) == 0 {
			return nil, fmt.Errorf("no experiment has a factor: give each an experiment.yaml with a line such as `%s: NAME`", name)
		} else if !known[name] {
			return nil, fmt.Errorf("no experiment has the factor %q; they have %s", name, markup.List(names))
		}
	}
	if len(s.groups) < 2 {
		return nil, fmt.Errorf("the factor %q has only one value, so there is nothing to compare", s.factor)
	}

	for _, name := range names {
		values := valuesOf(s.members, name)
		switch isLabel := len(values) == len(s.members) && len(s.members) > len(s.groups); {
		case name == s.factor || len(values) == 1:
		case isLabel || slices.Contains(bookkeeping, name) || slices.Contains(ignored, name):
			s.passedOver = append(s.passedOver, name)
		default:
			s.pairedOn = append(s.pairedOn, name)
		}
	}
	for _, g := range s.groups {
		for _, e := range g.members {
			var values []string
			for _, name := range s.pairedOn {
				values = append(values, e.factors[name])
			}
			key := fmt.Sprintf("%q", values)
			g.settings[key] = append(g.settings[key], e)
		}
	}
	s.rank(leadOf(ranked))
	return s, nil
}

func valuesOf(experiments []*experiment, factor string) map[string]bool {
	values := map[string]bool{}
	for _, e := range experiments {
		values[e.factors[factor]] = true
	}
	return values
}

func meanOf(experiments []*experiment, m metric.Metric) (mean float64) {
	for _, e := range experiments {
		mean += m.Of(&e.overall.Scores)
	}
	return mean / float64(len(experiments))
}

func (s *sweep) rank(lead metric.Metric) {
	var cells []inference.Cell
	settings := map[string]int{}
	for i, g := range s.groups {
		g.Experiments, g.Metric, g.Score = int64(len(g.members)), lead.Column, meanOf(g.members, lead)
		g.F1, g.Precision, g.Recall = meanOf(g.members, metric.F1), meanOf(g.members, metric.Named("precision")), meanOf(g.members, metric.Named("recall"))
		g.TotalCost = new(0.0)
		for _, e := range g.members {
			g.TotalCost, g.DiffersIn = column.Add(g.TotalCost, e.cost.TotalCost), cmp.Or(g.DiffersIn, e.differsIn)
		}
		if g.TotalCost != nil {
			*g.TotalCost /= float64(len(g.members))
		}
		for _, key := range slices.Sorted(maps.Keys(g.settings)) {
			if _, known := settings[key]; !known {
				settings[key] = len(settings)
			}
			cells = append(cells, inference.Cell{Group: i, Setting: settings[key], Value: meanOf(g.settings[key], lead)})
		}
	}
	for i, adjusted := range inference.AdjustedMeans(cells, len(s.groups), len(settings)) {
		s.groups[i].Adjusted = math.Min(1, math.Max(0, adjusted))
	}
	slices.SortFunc(s.groups, func(a, b *group) int {
		if !sameScore(a.Adjusted, b.Adjusted) {
			return cmp.Compare(b.Adjusted, a.Adjusted)
		}
		return natural.Compare(a.Value, b.Value)
	})
	for i, g := range s.groups {
		if g.Rank = int64(i + 1); i > 0 && sameScore(g.Adjusted, s.groups[i-1].Adjusted) {
			g.Rank = s.groups[i-1].Rank
		}
	}
}

func (s *sweep) rows() (rows []schema.Group) {
	for _, g := range s.groups {
		rows = append(rows, g.Group)
	}
	return rows
}

func (s *sweep) pairs(params stage.Params) (pairs []pair, err error) {
	var values []string
	for _, g := range s.groups {
		values = append(values, g.Value)
	}
	places, err := choosePairs(values, params)
	for _, at := range places {
		a, b := s.groups[at[0]], s.groups[at[1]]
		p := pair{a: a.Value, b: b.Value, groups: [2]*group{a, b}}
		for _, key := range slices.Sorted(maps.Keys(a.settings)) {
			if b.settings[key] != nil {
				p.settings = append(p.settings, setting{a.settings[key], b.settings[key]})
			}
		}
		if p.settings == nil {
			p.unshared = s.unshared(a, b)
		}
		pairs = append(pairs, p)
	}
	return pairs, err
}

// unshared says why two values have no setting in common.
func (s *sweep) unshared(a, b *group) string {
	for _, name := range s.pairedOn {
		ofA := valuesOf(a.members, name)
		if !slices.ContainsFunc(b.members, func(e *experiment) bool { return ofA[e.factors[name]] }) {
			return fmt.Sprintf("they have no %[1]s in common, so the gap may be the %[1]s's. If that cannot matter, give --ignore %[1]s", name)
		}
	}
	return "they were never run with the same " + markup.List(s.pairedOn)
}

// warnings says what the tests leave out.
func (s *sweep) warnings(pairs []pair) (texts []string) {
	if s.lacking != nil {
		texts = append(texts, fmt.Sprintf("Left out, for having no %s in experiment.yaml: %s.", s.factor, markup.List(labelsOf(s.lacking))))
	}
	var partial int
	var example string
	for _, p := range pairs {
		used := map[*experiment]bool{}
		for _, e := range p.members() {
			used[e] = true
		}
		unused := slices.DeleteFunc(slices.Concat(p.groups[0].members, p.groups[1].members), func(e *experiment) bool { return used[e] })
		if len(unused) > 0 {
			partial++
			example = cmp.Or(example, fmt.Sprintf("%s against %s leaves out %s", p.a, p.b, markup.List(labelsOf(unused))))
		}
	}
	if partial > 0 {
		texts = append(texts, fmt.Sprintf("In %d of %s, experiments are left out for want of a counterpart with the same %s: %s.",
			partial, markup.Plural(len(pairs), "pair"), markup.List(s.pairedOn), example))
	}
	return texts
}

// conclusion says who leads, and what was held equal.
func (s *sweep) conclusion(lead metric.Metric) string {
	text := fmt.Sprintf("By %s, %s ranks first on %s.", s.factor, s.groups[0].Value, noun(lead))
	if s.groups[1].Rank == 1 {
		text = fmt.Sprintf("By %s, %s and %s share the first rank on %s.", s.factor, s.groups[0].Value, s.groups[1].Value, noun(lead))
	}
	if s.pairedOn != nil {
		text += " Experiments are paired on " + markup.List(s.pairedOn) + "."
	}
	if s.passedOver != nil {
		text += " They also differ in " + markup.List(s.passedOver) + ", which is not paired on."
	}
	return text
}
