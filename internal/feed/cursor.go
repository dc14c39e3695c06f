package feed

import (
	"errors"
	"strconv"
	"strings"
	"time"

	"github.com/udl-go/udl/internal/store"
)

// ErrBadCursor means that a text was never a cursor, here or anywhere else.
var ErrBadCursor = errors.New("the cursor is malformed: send it exactly as it was received")

// A later time than this, in microseconds, is past the year 9999.
const maxCursorTime = 253402300799999999

// Cursor is a reader's place in the log.
type Cursor struct {
	// Seq is the number of the last change read.
	Seq int64
	// Seen is the version that the reader last looked at. If the log does not
	// have it, the cursor comes from another database or an undone history.
	Seen store.Version
	// Floor is the version at which a load from nothing began, until Seq passes
	// it. Such a reader never had what was deleted before.
	Floor int64
}

// At returns the cursor of a reader that has everything up to version.
func At(version store.Version) Cursor { return Cursor{Seq: version.Seq, Seen: version} }

// deletionsAfter is the number after which the reader needs to hear of deletions.
func (c Cursor) deletionsAfter() int64 { return max(c.Seq, c.Floor) }

func (c Cursor) advance(seq int64, seen store.Version) Cursor {
	next := Cursor{Seq: seq, Seen: seen}
	if c.Floor > seq {
		next.Floor = c.Floor
	}
	return next
}

// String returns the opaque form that clients hold. It needs no escaping in a URL or in JSON.
func (c Cursor) String() string {
	fields := []string{base36(c.Seq), base36(c.Seen.Seq), base36(c.Seen.At.UnixMicro())}
	if c.Floor > 0 {
		fields = append(fields, base36(c.Floor))
	}
	return strings.Join(fields, ".")
}

func base36(number int64) string { return strconv.FormatInt(number, 36) }

// ParseCursor is the reverse of Cursor.String.
func ParseCursor(text string) (Cursor, error) {
	var numbers [4]int64
	for i, field := range strings.SplitN(text, ".", len(numbers)) {
		number, err := strconv.ParseInt(field, 36, 64)
		if err != nil || number < 0 {
			return Cursor{}, ErrBadCursor
		}
		numbers[i] = number
	}
	seq, seen, micros, floor := numbers[0], numbers[1], numbers[2], numbers[3]
	if seq > seen || floor > seen || (floor != 0 && floor <= seq) || micros > maxCursorTime {
		return Cursor{}, ErrBadCursor
	}
	cursor := Cursor{Seq: seq, Seen: store.Version{Seq: seen, At: time.UnixMicro(micros)}, Floor: floor}
	if cursor.String() != text {
		return Cursor{}, ErrBadCursor
	}
	return cursor, nil
}
