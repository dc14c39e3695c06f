package table_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/udl-go/udl/internal/table"
)

func TestDecimal(t *testing.T) {
	t.Parallel()
	for _, each := range [][3]string{
		{"1,234.5", "", "1234.5"}, {"1.234,5", ".", "1234.5"}, {"1\u202f234,5", "", "1234.5"}, {"1'234.50", "", "1234.5"}, {"1,23,456.00", "", "123456"},
		{"1,234", ".", "1234"}, {"1,234", ",", "1.234"}, {"1.234", ",", "1234"}, {"1.234", ".", "1.234"}, {"0,750", "", "0.75"}, {"1.234.567", "", "1234567"},
		{"-7", ",", "-7"}, {"19.899999999999999", "", "19.9"},
	} {
		number, err := table.Decimal(each[0], each[1])
		require.NoError(t, err, each)
		assert.Equal(t, each[2], number.String(), each)
	}
	_, err := table.Decimal("1,234", "")
	require.ErrorIs(t, err, table.ErrAmbiguous)
	for _, text := range []string{"", "-", "5 kg", "1,2,3", "1.2.3", "10%", "1e999", "2 5", "12 50"} {
		_, err := table.Decimal(text, ".")
		require.ErrorIs(t, err, table.ErrNotNumber, text)
	}
}

func TestCodeKeepsWhatWasTyped(t *testing.T) {
	t.Parallel()
	for cell, want := range map[table.Cell]string{
		{Text: "007"}: "007", {Text: `="007"`}: "007", {Text: "1.10"}: "1.10", {Text: "007", Number: "7"}: "007",
		{Text: "1,234", Number: "1234"}: "1234", {Text: "4.00638E+12", Number: "4006381333931"}: "4006381333931",
	} {
		code, err := table.Code(cell)
		require.NoError(t, err, cell)
		assert.Equal(t, want, code)
	}
	_, err := table.Code(table.Cell{Text: "1.23457E+17", Number: "123456789012346000"})
	require.ErrorIs(t, err, table.ErrRounded)
}

func TestTime(t *testing.T) {
	t.Parallel()
	for _, cell := range []table.Cell{
		{Text: "2026-03-25 12:00"}, {Text: "2026-03-25T13:00:00+01:00"}, {Text: "25/03/2026 12:00:00"}, {Text: "3/25/2026 12:00 PM"},
		{Text: "25 Mar 2026 12:00"}, {Text: "03-25-26", Number: "46106.5"},
	} {
		at, err := new(table.Table).Time(cell)
		require.NoError(t, err, cell)
		assert.Equal(t, time.Date(2026, 3, 25, 12, 0, 0, 0, time.UTC), at, cell)
	}
}
