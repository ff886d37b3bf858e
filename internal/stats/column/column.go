// Package column does for rows in memory what SQL does for a column.
package column

// Distinct returns each value once, in the order in which the rows first have it.
func Distinct[R any, V comparable](rows []R, of func(R) V) (values []V) {
	seen := map[V]bool{}
	for _, row := range rows {
		if value := of(row); !seen[value] {
			seen[value] = true
			values = append(values, value)
		}
	}
	return values
}

// Add returns the sum, which is unknown if either part is.
func Add[N int64 | float64](a, b *N) *N {
	if a == nil || b == nil {
		return nil
	}
	return new(*a + *b)
}

// Ratio returns the quotient, which is unknown if whole is zero.
func Ratio(part, whole int64) *float64 {
	if whole == 0 {
		return nil
	}
	return new(float64(part) / float64(whole))
}
