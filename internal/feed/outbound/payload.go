package outbound

import (
	"time"

	"github.com/udl-go/udl/internal/feed"
)

const (
	// maxEntries bounds both the changes and the tags of a payload.
	maxEntries = 500
	batchEvent = "batch-complete"
	// everythingTag stands for every page, when the list would be too long or is not known.
	everythingTag = "udl"
)

// Payload is the body of a call.
type Payload struct {
	Event     string    `json:"event"`
	Timestamp time.Time `json:"timestamp"`
	Source    string    `json:"source"`
	Cursor    string    `json:"cursor"`
	Summary   Summary   `json:"summary"`
	Changes   []Change  `json:"changes"`
	Tags      []string  `json:"tags"`
	Truncated bool      `json:"truncated"`
}

// Summary counts every change, also those left out of a truncated list.
type Summary struct {
	// Plugins names the sources whose nodes changed.
	Plugins []string `json:"plugins"`
	Created int64    `json:"created"`
	Updated int64    `json:"updated"`
	Deleted int64    `json:"deleted"`
}

// Change is the latest change of one node.
type Change struct {
	Event    string `json:"event"`
	NodeID   string `json:"nodeId"`
	NodeType string `json:"nodeType"`
}

func newPayload(event string, at time.Time, cursor feed.Cursor) Payload {
	return Payload{
		Event: event, Timestamp: at.UTC(), Source: "UDL", Cursor: cursor.String(),
		Summary: Summary{Plugins: []string{}}, Changes: []Change{},
	}
}

func (p *Payload) coverEverything() {
	p.Truncated, p.Tags = true, []string{everythingTag}
}

func summaryOf(change loggedChange) Summary {
	summary := Summary{Plugins: []string{change.Source}}
	switch change.Event {
	case feed.Created:
		summary.Created = 1
	case feed.Updated:
		summary.Updated = 1
	default:
		summary.Deleted = 1
	}
	return summary
}
