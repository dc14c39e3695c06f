package config

import (
	"errors"
	"regexp"
	"time"
)

var daysPattern = regexp.MustCompile(`^(\d+(?:\.\d+)?)d((?:\d.*[hms])?)$`)

// ParseDuration reads what time.ParseDuration does, and also days of 24 hours, as in 90d or 1d12h.
func ParseDuration(text string) (time.Duration, error) {
	const hoursInADay, longestDays = 24, 100 * 365
	days, rest := "0", text
	if parts := daysPattern.FindStringSubmatch(text); parts != nil {
		days, rest = parts[1], parts[2]+"0s"
	}
	asHours, daysErr := time.ParseDuration(days + "h")
	duration, restErr := time.ParseDuration(rest)
	if daysErr != nil || restErr != nil || asHours > longestDays*time.Hour || duration > longestDays*hoursInADay*time.Hour {
		return 0, errors.New("must be a duration such as 500ms, 5m, 12h or 90d, of at most 100 years")
	}
	return asHours*hoursInADay + duration, nil
}
