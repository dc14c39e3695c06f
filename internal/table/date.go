package table

import (
	"errors"
	"regexp"
	"strconv"
	"time"

	"github.com/xuri/excelize/v2"
)

var (
	errAmbiguousDate = errors.New("that could be day/month or month/day, so write it like 2026-03-01")
	errNotDate       = errors.New("write a date such as 2026-03-01 or 2026-03-01 10:00:00, which is read as UTC")

	slashedDate = regexp.MustCompile(`^\d\d?[/-]\d\d?[/-]\d{4}`)
)

// Time reads a date, with or without a time of day. Without a zone it is in UTC.
func (t *Table) Time(cell Cell) (time.Time, error) {
	if days, err := strconv.ParseFloat(cell.Number, 64); err == nil {
		return excelize.ExcelDateToTime(days, t.Dates1904)
	}
	if !slashedDate.MatchString(cell.Text) {
		return parseTime(cell.Text, "2006-1-2", "2006/1/2", "2.1.2006", "2 Jan 2006", "2 January 2006", "2-Jan-2006", "Jan 2, 2006", "January 2, 2006")
	}
	dayFirst, dayErr := parseTime(cell.Text, "2/1/2006", "2-1-2006")
	monthFirst, monthErr := parseTime(cell.Text, "1/2/2006", "1-2-2006")
	switch {
	case dayErr != nil:
		return monthFirst, monthErr
	case monthErr == nil && !dayFirst.Equal(monthFirst):
		return time.Time{}, errAmbiguousDate
	default:
		return dayFirst, nil
	}
}

func parseTime(text string, dates ...string) (time.Time, error) {
	for _, date := range dates {
		for _, clock := range []string{"", "T15:04:05Z07:00", " 15:04:05", " 15:04", "T15:04:05", " 15:04:05Z07:00", " 3:04:05 PM", " 3:04 PM"} {
			if at, err := time.Parse(date+clock, text); err == nil {
				return at.UTC(), nil
			}
		}
	}
	return time.Time{}, errNotDate
}
