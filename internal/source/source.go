// Package source is the contract between UDL and the systems that feed it.
// A source reads its upstream and describes what it found. Scheduling,
// locking, storage and HTTP routing are done for it.
package source

import (
	"context"
	"time"

	"github.com/udl-go/udl/internal/model"
)

// Source is anything named under `sources` in the config. It does its work by
// also being a Puller, a Receiver or both, and must be safe for concurrent use.
type Source interface {
	Info() Info
}

// Info describes a configured source. It is stored, so it holds no secret.
type Info struct {
	Name string
	Type string

	// Identity names what is mirrored, such as the shop and its sales channel.
	// When it changes, reads are refused until a full sync has committed.
	Identity string
	// Turning either off is handled like a change of Identity. Turning one on
	// starts a full sync while reads continue.
	IncludeUnpublished bool
	StockQuantities    bool
	// Extent names any other settings that decide what is stored and hide nothing secret,
	// such as the languages. A change starts a full sync while reads continue.
	Extent string

	// Links joins this source's nodes to products, by content or node type.
	Links map[string]model.Link

	// Poll is the time between deltas and Reconcile that between full syncs.
	// Zero means never.
	Poll      time.Duration
	Reconcile time.Duration
	// BatchSize is the most keys that one Lookup gets. Zero means 50.
	BatchSize int
	// StockBatchSize is the same for keys marked as Stock. Zero means BatchSize.
	StockBatchSize int
	// With more than StockBacklog such keys waiting, or more than EditBacklog
	// other keys from webhooks, a full sync takes their place. Zero means never.
	StockBacklog int
	EditBacklog  int
	// OnDemandTypes are stored only while another node refers to them. Each
	// such node must be an entity of its own.
	OnDemandTypes []string
	// A value in State whose name is EntityStatePrefix and then a Key is dropped
	// once it is older than deletion_log_ttl and that entity has no node.
	EntityStatePrefix string
}

// Puller is a source that reads from an upstream.
type Puller interface {
	Source

	// Check tries the credentials and each kind of read once, writing nothing.
	Check(ctx context.Context) []Finding

	// Full does the next step of a full sync. It is called until a step is
	// Done, not always by the same process.
	Full(ctx context.Context, run Run) (Step, error)

	// Delta finds what changed since the position that it keeps in State. It
	// runs beside look-ups, so it names keys in Marks and returns no content.
	Delta(ctx context.Context, mirror Mirror) (Changes, error)

	// Lookup reads the present state of the keys. The source's lock is held
	// from the call to the commit of its result, which is what orders writes.
	// An error fails every key. Each is retried, in ever smaller batches.
	Lookup(ctx context.Context, mirror Mirror, keys []Key) (Changes, error)

	// ParseKey reads what an operator passed to udl_refresh.
	ParseKey(text string) (Key, error)
}

// Resolver is a source whose nodes have Wants.
type Resolver interface {
	// Resolve returns the document to store for raw, naming only the nodes in
	// stored. It must depend on nothing but its arguments.
	Resolve(nodeType string, raw []byte, stored map[string]Presence) ([]byte, error)
}

// Presence describes a stored node to the nodes that want it.
type Presence struct {
	Listed bool
}

// Mirror reads what is already stored for one source.
type Mirror interface {
	// State returns the saved values whose names start with prefix.
	State(ctx context.Context, prefix string) (map[string]string, error)
	// Values returns the saved values with these names.
	Values(ctx context.Context, names []string) (map[string]string, error)
	// Keys returns the entities of one kind that have a stored node.
	Keys(ctx context.Context, kind string) ([]Key, error)
	// Documents returns the stored documents among ids. With raw, a node that
	// has Wants comes back as the source wrote it, before Resolve.
	Documents(ctx context.Context, ids []string, raw bool) (map[string][]byte, error)
	// Referrers returns, for each of ids, the entities with a node that refers
	// to it or wants it.
	Referrers(ctx context.Context, ids []string) (map[string][]Key, error)
}

// Finding is one line of `udl check`.
type Finding struct {
	Subject string
	Detail  string
	// Err says what failed and what to do. With Optional, syncing works without it.
	Err      error
	Optional bool
}
