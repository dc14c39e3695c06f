package source

// ProfileType is the type of the node that describes a source to readers.
const ProfileType = "UdlSource"

// Profile is all that a read needs to know about a source. It is stored as a
// node, so followers get it from the feed.
type Profile struct {
	Name string `json:"name"`
	Type string `json:"type"`
	// Ready is false until a pulling source has finished its first full sync,
	// and while it is Withheld.
	Ready bool `json:"ready"`
	// Withheld means that stored nodes may show more than the config now
	// allows. Nothing of the source may be served, by the feed either.
	Withheld           bool            `json:"withheld"`
	IncludeUnpublished bool            `json:"includeUnpublished"`
	StockQuantities    bool            `json:"stockQuantities"`
	Links              map[string]Link `json:"links,omitempty"`
	Locales            []Locale        `json:"locales,omitempty"`
}

// ProfileID returns the id of the named source's Profile node.
func ProfileID(name string) string { return NodeID(name, ProfileType, "", name) }
