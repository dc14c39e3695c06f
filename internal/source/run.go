package source

import (
	"context"
	"encoding/json"
	"iter"
	"time"
)

// Run is one step of a full sync. It is not safe for concurrent use, Progress
// aside.
//
// What is staged or Put lasts for this step alone. So wait for the upstream in
// earlier steps, and Put the whole catalogue in the step that is Done: what
// differs is then merged, about a thousand nodes a transaction. Entities that were
// looked up since the run began are left out of the merge and looked up again.
type Run interface {
	Mirror

	// Installation is the same for every run of this source in this database,
	// and ID for every step of this run. Both are plain words.
	Installation() string
	ID() string
	// Checkpoint is what the previous step saved, and nil in the first.
	Checkpoint() json.RawMessage
	// Progress is shown in sync_status and the terminal. Total may be zero.
	Progress(ctx context.Context, phase string, done, total int64)

	// Stage spools parts in any order, for Groups. It stops at the first error.
	Stage(ctx context.Context, parts iter.Seq2[Part, error]) error
	// Groups calls each once for every top-level part, with it and all below
	// it in the order staged. Parts whose parent was never staged also form a
	// group. each may call Put.
	Groups(ctx context.Context, each func(root string, bodies [][]byte) error) error

	// Put adds an entity to the merge. Of two with the same key, the later wins.
	Put(ctx context.Context, entity Entity) error
	// Missing returns the stored entities that were not Put, on-demand types
	// aside. Confirm each by id and Put it without nodes. Any that is still
	// missing at the merge is kept and looked up later.
	Missing(ctx context.Context) ([]Key, error)

	// Refresh looks keys up now, committing each batch, for a source that
	// feeds the catalogue's import. Keys that fail become pending.
	Refresh(ctx context.Context, keys []Key) error
}

// Part is one line of an export. Parts nest at most two deep below their root.
type Part struct {
	// ID is needed on a root and on a part that others name as their Parent.
	// Leave it empty on the rest, since those may repeat.
	ID     string
	Parent string
	Body   []byte
}

// Step is the outcome of one call of Full.
type Step struct {
	Done bool
	// Wait is the time until the next step, five minutes at most.
	Wait time.Duration
	// Checkpoint is saved unless it is nil, also when the step returns an error.
	Checkpoint json.RawMessage
	// Changes commits with the step, and so before the merge, its Coverage aside.
	// Its Entities must be empty: use Put.
	Changes Changes
}
