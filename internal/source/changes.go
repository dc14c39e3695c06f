package source

import (
	"encoding/json"
	"strings"
	"time"

	"github.com/udl-go/udl/internal/model"
)

// Key names one upstream entity, the unit that is looked up and replaced.
// Kind contains no colon.
type Key struct {
	Kind string
	ID   string
}

func (k Key) String() string { return k.Kind + ":" + k.ID }

// SplitKey is the reverse of Key.String.
func SplitKey(text string) Key {
	kind, id, _ := strings.Cut(text, ":")
	return Key{Kind: kind, ID: id}
}

// Hint asks for a key to be looked up.
type Hint struct {
	Key Key
	// At is the upstream's time for the change, where it gave one.
	At time.Time
	// Sweep puts the key behind those from webhooks.
	Sweep bool
	// Stock makes the key wait behind other keys of the same urgency, and puts it in a batch of only stock
	// keys. A key that is marked both with and without Stock counts as without.
	Stock bool
}

// Entity is the whole of one upstream entity: its nodes replace all that it
// had. No nodes means that it is confirmed gone or hidden. When in doubt,
// return no Entity at all.
type Entity struct {
	Key   Key
	Nodes []Node
	// UpdatedAt is the upstream's time. If it is before the hint's, the read
	// lagged the webhook and is repeated.
	UpdatedAt time.Time
}

// Changes is committed in one transaction. Every field is optional.
type Changes struct {
	// Entities may include some that were not asked for. Of two with the same
	// key, the later wins.
	Entities []Entity
	// Imports go through the catalogue's import, in order.
	Imports []Import
	// Marks are further keys to look up.
	Marks []Hint
	// State saves private values such as watermarks. An empty value removes one.
	State map[string]string

	// Failed lists the keys of a look-up that could not be read. They are
	// retried with back-off while the rest commits.
	Failed map[Key]error
	// Settled lists the keys of a look-up that need no recheck, although nothing changed.
	Settled []Key
	// Aliases maps a key that was asked for to the entity that answers it, such
	// as a stock item to its product.
	Aliases map[Key]Key

	// NeedsFull asks for a full sync. WakeFull cuts short the Wait of a running one.
	NeedsFull bool
	WakeFull  bool

	// These replace what was last reported, unless they are nil.
	Warnings   []string
	Locales    []model.Locale
	StoreViews []model.StoreView
	// Countries, MissingScopes and API go into the source's profile, as Locales do.
	Countries     []model.Country
	MissingScopes []string
	API           string
}

// Coverage is the part of a profile that a source reports. A zero field leaves what was last reported.
type Coverage struct {
	Locales       []model.Locale  `json:"locales,omitzero"`
	Countries     []model.Country `json:"countries,omitzero"`
	MissingScopes []string        `json:"missingScopes,omitzero"`
	API           string          `json:"api,omitzero"`
}

// Coverage returns what the changes say about the source's profile.
func (c Changes) Coverage() Coverage {
	return Coverage{Locales: c.Locales, Countries: c.Countries, MissingScopes: c.MissingScopes, API: c.API}
}

// IsZero reports that nothing is to be replaced.
func (c Coverage) IsZero() bool {
	return c.Locales == nil && c.Countries == nil && c.MissingScopes == nil && c.API == ""
}

// Import is a list of import API messages of one kind: products, categories,
// variants or attributes.
type Import struct {
	Kind     string
	Messages []json.RawMessage
}
