package markup

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

// Unknown stands for a value that is nil, NaN or infinite.
const Unknown = "n/a"

// A Format writes a number. Percent, Points, Money, Count, Duration and PValue are Formats.
type Format func(float64) string

// Optional formats a value that may be unknown.
func Optional(format Format, v *float64) string {
	if v == nil {
		return Unknown
	}
	return format(*v)
}

// MeanStd writes "41.2% ± 3.0%", or the mean alone when there is no spread.
func MeanStd(format Format, mean, std float64) string {
	if !finite(mean) || !finite(std) || std == 0 {
		return format(mean)
	}
	return format(mean) + " ± " + format(std)
}

// OptionalMeanStd is MeanStd for values that may be unknown.
func OptionalMeanStd(format Format, mean, std *float64) string {
	if mean == nil || std == nil {
		return Optional(format, mean)
	}
	return MeanStd(format, *mean, *std)
}

// Fixed returns the Format with that many decimals.
func Fixed(decimals int) Format {
	return func(v float64) string { return decorate("", v, decimals, "") }
}

// Percent writes the rate 0.4123 as "41.2%".
func Percent(rate float64) string { return decorate("", 100*rate, 1, "%") }

// Points writes a difference of rates in percentage points: 0.16789 is "+16.79".
func Points(difference float64) string {
	s := Fixed(2)(100 * difference)
	if isDigit(s[0]) && s != "0.00" {
		return "+" + s
	}
	return s
}

// Money writes dollars: "$1,204.50", and "$0.0031" for what would round to no cents.
func Money(dollars float64) string {
	switch {
	case dollars > 0 && dollars < 0.0001:
		return "<$0.0001"
	case dollars > 0 && dollars < 0.01:
		return decorate("$", dollars, 4, "")
	}
	return decorate("$", dollars, 2, "")
}

// Count writes a count or a mean of counts: "26", "26.3", "1,204,332".
func Count(n float64) string {
	if math.Abs(n) >= 1000 {
		return Fixed(0)(n)
	}
	return strings.TrimSuffix(Fixed(1)(n), ".0")
}

// Duration writes seconds in the two largest units: "4.2s", "3m 05s", "2h 10m".
func Duration(seconds float64) string {
	switch whole := math.Round(seconds); {
	case !finite(seconds):
		return Unknown
	case whole < 60:
		return Count(seconds) + "s"
	case whole < 3600:
		return fmt.Sprintf("%dm %02ds", int(whole)/60, int(whole)%60)
	}
	minutes := math.Round(seconds / 60)
	return fmt.Sprintf("%.0fh %02.0fm", math.Floor(minutes/60), math.Mod(minutes, 60))
}

// PValue writes a probability with four decimals, and never as zero.
func PValue(p float64) string {
	if p < 0.0001 {
		return "<0.0001"
	}
	return Fixed(4)(p)
}

// Plural writes "1 run" or "3 runs", for nouns that take an s.
func Plural[N int | int64](n N, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return Count(float64(n)) + " " + noun + "s"
}

func finite(v float64) bool { return !math.IsNaN(v) && !math.IsInf(v, 0) }

// decorate groups thousands and adds the unit. What rounds to zero has no sign.
func decorate(prefix string, v float64, decimals int, suffix string) string {
	if !finite(v) {
		return Unknown
	}
	digits := strconv.FormatFloat(math.Abs(v), 'f', decimals, 64)
	if v < 0 && strings.Trim(digits, "0.") != "" {
		prefix = "-" + prefix
	}
	whole, _, _ := strings.Cut(digits, ".")
	for i := len(whole) - 3; i > 0; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	return prefix + digits + suffix
}
