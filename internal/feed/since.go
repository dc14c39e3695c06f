package feed

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
)

// ErrBadSince means that a since value is not a time with a zone.
var ErrBadSince = errors.New("since must be an ISO 8601 date, or a time with its zone, such as 2026-03-01T10:00:00Z")

// Commit times are whole microseconds, and every serverTime is one of them plus
// this. That tells it from a time off a clock, so that a serverTime which the
// log does not have is known to be from another database or an undone history.
const serverTimeMark = time.Nanosecond

var sinceLayouts = []string{
	time.RFC3339, "2006-01-02T15:04:05Z0700", "2006-01-02T15:04:05Z07", "2006-01-02T15:04Z07:00",
	"20060102T150405Z0700", time.DateOnly,
}

// ParseSince reads a time as clients, shells and psql write it.
func ParseSince(text string) (time.Time, error) {
	text = strings.ToUpper(strings.TrimSpace(text))
	if date := len(time.DateOnly); len(text) > date && text[date] == ' ' {
		text = text[:date] + "T" + text[date+1:]
	}
	// The plus of a zone arrives as a space unless it was escaped.
	text = strings.ReplaceAll(text, " ", "+")
	for _, layout := range sinceLayouts {
		if since, err := time.Parse(layout, text); err == nil {
			return since, nil
		}
	}
	return time.Time{}, ErrBadSince
}

// Since returns the cursor of a reader that has every commit up to a time. The Unix epoch means nothing yet.
func (s *Snapshot) Since(ctx context.Context, since time.Time) (Cursor, error) {
	if !since.After(time.Unix(0, 0)) {
		return s.Beginning(), nil
	}
	commit, err := s.Queries.FeedCommitAtTime(ctx, since.Truncate(time.Microsecond))
	if err != nil && !errors.Is(err, pgx.ErrNoRows) {
		return Cursor{}, fmt.Errorf("find the commit at a time: %w", err)
	}
	if commit.Seq < s.horizon {
		return Cursor{}, errPurged
	}
	isServerTime := since.Sub(since.Truncate(time.Microsecond)) == serverTimeMark
	if isServerTime && !commit.CommittedAt.Add(serverTimeMark).Equal(since) {
		return Cursor{}, errForeign
	}
	return Cursor{Seq: commit.Seq, Seen: s.Version}, nil
}

// serverTime names the last transaction that a reader at the cursor has whole.
func (s *Snapshot) serverTime(ctx context.Context, cursor Cursor) (string, error) {
	at := s.Version.At
	if cursor.Seq < s.Version.Seq {
		var err error
		at, err = s.Queries.FeedCommitAtNumber(ctx, cursor.Seq)
		if errors.Is(err, pgx.ErrNoRows) {
			// A paged load is still among purged commits. Only its cursor can continue it.
			at = time.Unix(0, 0)
		} else if err != nil {
			return "", fmt.Errorf("find the time of a commit: %w", err)
		}
	}
	return at.Add(serverTimeMark).UTC().Format(time.RFC3339Nano), nil
}
