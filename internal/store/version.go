package store

import (
	"context"
	"fmt"
	"time"

	"github.com/udl-go/udl/internal/dbgen"
)

// ChangesChannel gets one empty NOTIFY for each transaction that changes nodes.
const ChangesChannel = "udl_changes"

// Version identifies a state of the store: the last change number of a
// transaction and its time. The time tells apart the same number in another
// or a restored database.
type Version struct {
	Seq int64
	At  time.Time
}

// Equal reports whether both name the same state.
func (v Version) Equal(other Version) bool { return v.Seq == other.Seq && v.At.Equal(other.At) }

// CurrentVersion returns the version of the latest commit that db can see.
func CurrentVersion(ctx context.Context, db dbgen.DBTX) (Version, error) {
	row, err := dbgen.New(db).CurrentVersion(ctx)
	if err != nil {
		return Version{}, fmt.Errorf("read the store's version: %w", err)
	}
	return Version{Seq: row.Seq, At: row.CommittedAt}, nil
}
