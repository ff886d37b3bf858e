package offline

import (
	"cmp"
	"context"
	"math"
	"slices"

	"assay/internal/scoring/judge"
)

const (
	// leastLikeness is what the findings of a group have in common on average.
	leastLikeness = 0.46

	// pairBudget is about how many pairs are compared. In a pile too large for all of them, a
	// finding meets only its neighbours among those that share a word, a class or a place.
	pairBudget = 2_000_000

	// sampleSize is how many of its findings speak for a group.
	sampleSize = 8
)

// Group parts the findings of one target into those that say the same thing. It returns indexes,
// each group's most typical first. Findings that are alike should come close together, as sorting
// by title leaves them.
func Group(ctx context.Context, findings []judge.Question) ([][]int, error) {
	sketches, err := sketchAll(ctx, findings)
	if err != nil {
		return nil, err
	}
	links, err := linksAmong(ctx, sketches)
	if err != nil {
		return nil, err
	}
	clusters := make([]*cluster, len(sketches))
	for i := range clusters {
		clusters[i] = &cluster{members: []int{i}, sample: []*sketch{&sketches[i]}}
	}
	// The surest links come first, and a link joins two groups only if they are alike as a whole.
	refused := map[[4]int]bool{}
	for _, link := range links {
		a, b := clusters[link.a], clusters[link.b]
		if len(a.members) < len(b.members) {
			a, b = b, a
		}
		state := [4]int{a.members[0], len(a.sample), b.members[0], len(b.sample)}
		if a == b || refused[state] {
			continue
		}
		if meanLikeness(a.sample, b.sample) < leastLikeness {
			refused[state] = true
			continue
		}
		a.absorb(b)
		for _, member := range b.members {
			clusters[member] = a
		}
	}
	var groups [][]int
	for i, c := range clusters {
		if c.members[0] == i {
			groups = append(groups, c.typicalFirst(sketches))
		}
	}
	return groups, ctx.Err()
}

type cluster struct {
	members []int
	sample  []*sketch
}

func (c *cluster) absorb(other *cluster) {
	c.members = append(c.members, other.members...)
	// Those that say where they are stay in the sample, so that a vague one cannot bridge two places.
	c.sample = append(c.sample, other.sample...)
	slices.SortStableFunc(c.sample, func(a, b *sketch) int { return cmp.Compare(b.precision(), a.precision()) })
	c.sample = c.sample[:min(len(c.sample), sampleSize)]
}

func (c *cluster) typicalFirst(sketches []sketch) []int {
	if len(c.members) == 1 {
		return c.members
	}
	typical := map[int]float64{}
	for _, member := range c.members {
		typical[member] = meanLikeness([]*sketch{&sketches[member]}, c.sample)
	}
	return slices.SortedFunc(slices.Values(c.members), func(a, b int) int { return cmp.Or(cmp.Compare(typical[b], typical[a]), a-b) })
}

func meanLikeness(as, bs []*sketch) float64 {
	sum := 0.0
	for _, a := range as {
		for _, b := range bs {
			if sum += likeness(a, b); math.IsInf(sum, -1) {
				return sum
			}
		}
	}
	return sum / float64(len(as)*len(bs))
}

type link struct {
	a, b     int
	likeness float64
}

// A trait is a word of the title, a class or a place.
type trait struct {
	word  term
	class int
	place string
}

func (s *sketch) traits() (traits []trait) {
	for _, c := range s.title {
		traits = append(traits, trait{word: c.term + 1})
	}
	for class := range s.precise.each() {
		traits = append(traits, trait{class: class + 1})
	}
	for _, at := range s.places {
		traits = append(traits, trait{place: at.name})
	}
	return traits
}

// linksAmong returns the pairs that are alike, the most alike first.
func linksAmong(ctx context.Context, sketches []sketch) ([]link, error) {
	uses := 1
	for i := range sketches {
		uses += len(sketches[i].traits())
	}
	neighbours := max(2, pairBudget/uses)
	var links []link
	having, met := map[trait][]int{}, make([]int, len(sketches))
	for b := range sketches {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		met[b] = b + 1
		for _, t := range sketches[b].traits() {
			earlier := having[t]
			for _, a := range earlier[max(0, len(earlier)-neighbours):] {
				if met[a] != b+1 {
					met[a] = b + 1
					if l := likeness(&sketches[a], &sketches[b]); l >= leastLikeness {
						links = append(links, link{a, b, l})
					}
				}
			}
			having[t] = append(earlier, b)
		}
	}
	slices.SortFunc(links, func(x, y link) int { return cmp.Or(cmp.Compare(y.likeness, x.likeness), x.a-y.a, x.b-y.b) })
	return links, nil
}
