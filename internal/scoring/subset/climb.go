package subset

import "slices"

// climbEffort is how many subsets the main search may score before it starts no further climb.
// The folds that leave an experiment out share as much again.
const climbEffort = 1 << 19

// climbAll searches each fold on its own, so that an experiment has no say in the subset that it is held out of.
func (s *search) climbAll() {
	for fold := range s.best {
		effort := climbEffort
		if fold != s.everyone() {
			effort /= len(s.full)
		}
		c := climber{search: s, fold: fold}
		for _, first := range s.byCost {
			if s.targets[first].Cost > s.budget || c.scored >= effort && s.best[fold].targets != nil {
				break
			}
			top := c.climbFrom(first)
			if s.best[fold].losesTo(top.correlation, len(top.targets), top.cost) {
				s.best[fold] = top
			}
		}
	}
}

// none stands for no target in a move.
const none = -1

// climber improves a subset one move at a time: a target is added, dropped, or swapped for another.
type climber struct {
	*search
	fold   int
	scored int

	here   candidate
	counts *pool // of here
}

func (c *climber) climbFrom(first int) candidate {
	c.here, c.counts = candidate{correlation: undefined}, newPool(len(c.full))
	if !c.try(none, first) {
		return c.here
	}
	for c.addOrDrop() || c.swap() {
	}
	return c.here
}

func (c *climber) addOrDrop() (moved bool) {
	for _, t := range c.byCost {
		if c.holds(t) {
			moved = c.try(t, none) || moved
		} else {
			moved = c.try(none, t) || moved
		}
	}
	return moved
}

func (c *climber) swap() (moved bool) {
	for _, out := range c.here.targets {
		for _, in := range c.byCost {
			if !c.holds(in) && c.try(out, in) {
				moved = true
				break
			}
		}
	}
	return moved
}

func (c *climber) holds(target int) bool {
	_, found := slices.BinarySearch(c.here.targets, target)
	return found
}

// try makes a move if it is affordable and better.
func (c *climber) try(out, in int) bool {
	size, cost := len(c.here.targets), c.here.cost
	if out != none {
		size, cost = size-1, cost-c.targets[out].Cost
	}
	if in != none {
		size, cost = size+1, cost+c.targets[in].Cost
	}
	if size == 0 || cost > c.budget {
		return false
	}

	c.scored++
	c.exchange(out, in)
	c.correlator.load(c.counts.f1())
	// A move never gives up any correlation, not even a tie's worth, or a climb could go round in a circle.
	r := c.correlator.without(c.fold, c.here.correlation)
	if r < c.here.correlation || !c.here.losesTo(r, size, cost) {
		c.exchange(in, out)
		return false
	}

	next := candidate{correlation: r}
	for t := range c.targets {
		if t == in || t != out && c.holds(t) {
			next.targets = append(next.targets, t)
			next.cost += c.targets[t].Cost
		}
	}
	c.here = next
	return true
}

func (c *climber) exchange(out, in int) {
	if out != none {
		c.counts.remove(&c.targets[out])
	}
	if in != none {
		c.counts.add(&c.targets[in])
	}
}
