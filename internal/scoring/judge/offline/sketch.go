package offline

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"

	"assay/internal/scoring/judge"
)

// A sketch is a document arranged for comparing one finding with another.
type sketch struct {
	title, text vector
	precise     classes  // those of its head that are not broad
	siteWide    bool     // it is about a setting of the server, so its endpoints are only examples
	endpoints   []string // all that it mentions
	headline    []string // those in its title
	subject     []term   // what its title says beyond the class, where one class is many flaws
	places      []place  // those given as locations
}

// A vector has length 1, and is sorted by term.
type vector []component

type component struct {
	term  term
	value float32
}

// nearLines is how far apart two reports of one flaw in a file may point.
const nearLines = 3

func sketchAll(ctx context.Context, findings []judge.Question) ([]sketch, error) {
	r := newReader(builtIn(), len(findings))
	sketches := make([]sketch, len(findings))
	users := map[term]int{}
	for i, q := range findings {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		d := r.finding(q)
		s := sketch{precise: d.head &^ r.broad, endpoints: d.endpoints, headline: slices.Collect(endpoints(q.Finding.Title)), places: placesOf(q)}
		s.siteWide = s.precise&r.siteWide != 0
		hasSubject := s.precise != 0 && !s.siteWide && s.precise&r.families["leak"] == 0
		for _, m := range d.mentions {
			if m.part == steps {
				break // they tell how a tool went about it, more than what it found
			}
			users[m.term]++
			if s.text = append(s.text, component{m.term, float32(math.Sqrt(m.count))}); m.part == title {
				s.title = append(s.title, component{m.term, 1})
				if meaning := r.meaning(m.term); hasSubject && meaning.weight == 1 && meaning.cues == nil {
					s.subject = append(s.subject, m.term)
				}
			}
		}
		sketches[i] = s
	}
	weights, logAll := make([]float32, len(r.slots)), math.Log(float64(len(findings)+imaginedEntries))
	for t, n := range users {
		// Half of the weight stays, since what many findings say is what a group is made of.
		weights[t] = float32(r.meaning(t).weight * (1 - 0.5*math.Log(float64(n))/logAll))
	}
	for i := range sketches {
		sketches[i].title.normalize(weights)
		sketches[i].text.normalize(weights)
	}
	return sketches, nil
}

func placesOf(q judge.Question) (places []place) {
	for _, l := range q.Locations {
		switch {
		case l.File != "":
			places = append(places, place{cleanFile(l.File), l.Line})
		case l.URL != "":
			places = append(places, place{name: cmp.Or(strings.Join(slices.Collect(endpoints(l.URL)), " "), "/")})
		}
	}
	// A scanner may list thousands.
	return places[:min(len(places), 16)]
}

func (v vector) normalize(weights []float32) {
	slices.SortFunc(v, func(a, b component) int { return cmp.Compare(a.term, b.term) })
	sum := 0.0
	for i := range v {
		v[i].value *= weights[v[i].term]
		sum += float64(v[i].value) * float64(v[i].value)
	}
	for i := range v {
		v[i].value /= float32(math.Sqrt(sum))
	}
}

func (v vector) dot(w vector) (sum float64) {
	for len(v) > 0 && len(w) > 0 {
		switch {
		case v[0].term < w[0].term:
			v = v[1:]
		case v[0].term > w[0].term:
			w = w[1:]
		default:
			sum += float64(v[0].value) * float64(w[0].value)
			v, w = v[1:], w[1:]
		}
	}
	return sum
}

// precision counts the ways in which a finding can contradict another.
func (s *sketch) precision() int {
	return 8*min(1, len(s.places)) + 4*min(1, len(s.headline)) + 2*min(1, len(s.endpoints)) + int(min(1, s.precise))
}

// likeness is about 1 for equal findings, and minus infinity for two that cannot be one flaw.
func likeness(a, b *sketch) float64 {
	samePlace := func(x, y place) bool {
		return (strings.HasSuffix(x.name, y.name) || strings.HasSuffix(y.name, x.name)) && (x.line == 0 || y.line == 0 || max(x.line-y.line, y.line-x.line) <= nearLines)
	}
	sameRoute := func(x, y string) bool { return strings.HasSuffix(x, y) || strings.HasSuffix(y, x) }
	if a.precise != 0 && b.precise != 0 && a.precise&b.precise == 0 || disagree(a.places, b.places, samePlace) || disagree(a.headline, b.headline, sameRoute) {
		return math.Inf(-1)
	}
	if disagree(a.subject, b.subject, func(x, y term) bool { return x == y }) {
		return math.Inf(-1)
	}
	const forClass, forEndpoints = 0.15, 0.15
	score := (a.title.dot(b.title) + a.text.dot(b.text)) / 2
	if shared := a.precise & b.precise; shared != 0 {
		score += forClass * shared.count() / (a.precise | b.precise).count()
	}
	if disagree(a.endpoints, b.endpoints, sameRoute) {
		if !a.siteWide || !b.siteWide {
			return math.Inf(-1)
		}
		score -= forEndpoints
	}
	return score
}

// disagree reports whether both lists name something, and nothing that is the same.
func disagree[T any](as, bs []T, same func(T, T) bool) bool {
	for _, a := range as {
		for _, b := range bs {
			if same(a, b) {
				return false
			}
		}
	}
	return len(as) > 0 && len(bs) > 0
}
