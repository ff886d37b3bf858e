// Package natural orders names as people do: run_2 before run_10.
package natural

import (
	"cmp"
	"strings"
)

// Compare orders a and b, reading each run of digits as a number. Only equal strings tie.
func Compare(a, b string) int {
	for x, y := a, b; x != "" || y != ""; {
		xs, ys := digits(x), digits(y)
		if xs == 0 || ys == 0 {
			if x == "" || y == "" || x[0] != y[0] {
				return strings.Compare(x, y)
			}
			x, y = x[1:], y[1:]
			continue
		}
		xn, yn := strings.TrimLeft(x[:xs], "0"), strings.TrimLeft(y[:ys], "0")
		if c := cmp.Or(cmp.Compare(len(xn), len(yn)), strings.Compare(xn, yn)); c != 0 {
			return c
		}
		x, y = x[xs:], y[ys:]
	}
	return strings.Compare(a, b)
}

func digits(s string) int {
	n := 0
	for n < len(s) && '0' <= s[n] && s[n] <= '9' {
		n++
	}
	return n
}
