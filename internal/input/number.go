package input

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"golang.org/x/text/width"

	"assay/internal/sys/lazy"
)

var (
	plainNumber   = lazy.Regexp(`^[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?$`)
	commaGroups   = lazy.Regexp(`^[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?$`)
	pointGroups   = lazy.Regexp(`^[-+]?[1-9]\d{0,2}(\.\d{3})+(,\d*)?$`)
	spaceGroups   = lazy.Regexp(`^[-+]?[1-9]\d{0,2}([ '’_\x{a0}\x{202f}]\d{3})+([.,]\d*)?$`)
	groupingMarks = strings.NewReplacer(" ", "", "'", "", "’", "", "_", "", "\u00a0", "", "\u202f", "")
)

// Number reads a finite number, or one in text: "7.5", "7,5", "1,234.5", "1.234,5", "$4.20".
// It returns nil for a blank and for words such as "n/a". "1,234" is ambiguous, and an error.
func (v Value) Number() (*float64, error) { return v.number(false) }

// Count reads a number that is whole by nature, such as tokens or a line, so that "1,234" and "1.234" are 1234.
func (v Value) Count() (*float64, error) { return v.number(true) }

var lineRange = lazy.Regexp(`^(?i:l|lines?\s*)?(\d{1,9})(?:\.0+)?(?:\s*(?:-|–|\.\.)\s*[lL]?(\d{1,9}))?$`)

// Lines reads a line number or a range such as "12-15". Where there is none, both results are 0.
func (v Value) Lines() (first, last int64, ok bool) {
	word := v.Word()
	if isUnknown(word) || word == "-1" {
		return 0, 0, true
	}
	if isPlain(word) {
		return int64(digits(word)), 0, true
	}
	if parts := lineRange().FindStringSubmatch(word); parts != nil {
		return int64(digits(parts[1])), int64(digits(parts[2])), true
	}
	line, _ := integer[int64](v)
	if line == nil || *line < 0 {
		return 0, 0, false
	}
	return *line, 0, true
}

// isPlain reports whether text is a few digits and nothing else, as most numbers are: those need no pattern.
func isPlain(text string) bool {
	return text != "" && len(text) <= 6 && strings.Trim(text, "0123456789") == ""
}

func (v Value) number(whole bool) (*float64, error) {
	text := v.Word()
	if v.Kind() != '0' {
		if isUnknown(text) {
			return nil, nil
		}
		var err error
		if text, err = plainDigits(text, whole); err != nil {
			return nil, err
		}
	}
	number, err := strconv.ParseFloat(text, 64)
	if err != nil || math.IsInf(number, 0) {
		return nil, fmt.Errorf("%s is too large a number", Quote(text))
	}
	return &number, nil
}

func plainDigits(written string, whole bool) (string, error) {
	text := strings.TrimSpace(strings.Trim(strings.Replace(width.Fold.String(written), "−", "-", 1), "$"))
	switch oneMark := strings.Count(text, ",")+strings.Count(text, ".") == 1; {
	case commaGroups().MatchString(text):
		if oneMark && !whole {
			return "", fmt.Errorf("%s is ambiguous: write %s or %s",
				Quote(written), strings.Replace(text, ",", "", 1), strings.Replace(text, ",", ".", 1))
		}
		text = strings.ReplaceAll(text, ",", "")
	case pointGroups().MatchString(text) && (whole || !oneMark):
		text = strings.ReplaceAll(text, ".", "")
	case spaceGroups().MatchString(text):
		text = groupingMarks.Replace(text)
	}
	if text = strings.Replace(text, ",", ".", 1); !plainNumber().MatchString(text) {
		return "", fmt.Errorf("%s is not a number", Quote(written))
	}
	return text, nil
}
