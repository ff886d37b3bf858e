package inference

import "math"

// Z95 is how many standard errors a 95% interval reaches each way.
const Z95 = 1.959963984540054

// Wilson returns the 95% score interval of a share p of n trials.
func Wilson(p, n float64) (low, high float64) {
	const z = Z95
	centre, spread, scale := p+z*z/(2*n), z*math.Sqrt(p*(1-p)/n+z*z/(4*n*n)), 1+z*z/n
	// Rounding must not put an end beyond p, 0 or 1.
	return min(p, max(0, (centre-spread)/scale)), max(p, min(1, (centre+spread)/scale))
}
