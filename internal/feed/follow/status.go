package follow

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/udl-go/udl/internal/dbgen"
	"github.com/udl-go/udl/internal/store"
)

// Status describes a follower's copy.
type Status struct {
	// Following is false for a database that is no follower's. The rest is then empty.
	Following bool `json:"-"`
	// State is initializing, following or failing.
	State string `json:"state"`
	// Ready is set once there is a copy and each source in it has finished its first sync.
	Ready      bool       `json:"ready"`
	Sources    []string   `json:"sources"`
	LastSyncAt *time.Time `json:"lastSyncAt"`
	LastLoadAt *time.Time `json:"lastLoadAt"`
	LastError  string     `json:"lastError,omitempty"`
}

// IsZero leaves the status out of a report on a database that is no follower's.
func (s Status) IsZero() bool { return !s.Following }

// ReadStatus needs only the database, so it works with or without a running server.
func ReadStatus(ctx context.Context, db dbgen.DBTX) (Status, error) {
	state, err := dbgen.New(db).FollowerState(ctx)
	if errors.Is(err, pgx.ErrNoRows) {
		return Status{}, nil
	} else if err != nil {
		return Status{}, fmt.Errorf("read the follower's state: %w", err)
	}
	status := Status{
		Following: true, State: "initializing", Sources: []string{},
		LastSyncAt: state.SyncedAt, LastLoadAt: state.LoadedAt, LastError: state.LastError,
	}
	if state.LoadedAt != nil {
		profiles, err := store.Profiles(ctx, db)
		if err != nil {
			return Status{}, err
		}
		status.State, status.Ready = "following", true
		for _, profile := range profiles {
			status.Sources = append(status.Sources, profile.Name)
			status.Ready = status.Ready && (profile.Ready || profile.Partial)
		}
	}
	if state.LastError != "" {
		status.State = "failing"
	}
	return status, nil
}
