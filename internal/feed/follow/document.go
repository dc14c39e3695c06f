package follow

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/udl-go/udl/internal/feed"
)

var (
	// errEnd follows the last entry of a whole document.
	errEnd = errors.New("end of the document")

	errNotAFeed = errors.New("it is not a change feed")
)

// document reads a /_sync reply one entry at a time.
type document struct {
	decoder *json.Decoder
	total   int64
	// cursor is set by the time next returns errEnd.
	cursor string

	opened  bool
	hasMore bool
	// list names the list being read, and lists counts those begun.
	list  string
	lists int
}

// entry is a node, or with a nil node a deletion.
type entry struct {
	feed.Internal
	node json.RawMessage
}

func (d *document) next() (entry, error) {
	found, err := d.advance()
	if err != nil && !errors.Is(err, errEnd) {
		return entry{}, fmt.Errorf("read the remote's /_sync: %w", err)
	}
	return found, err
}

func (d *document) advance() (entry, error) {
	if !d.opened {
		d.opened = true
		if err := d.expect('{'); err != nil {
			return entry{}, err
		}
	}
	for {
		var err error
		switch more := d.decoder.More(); {
		case d.list != "" && more:
			return d.readEntry()
		case d.list != "":
			d.list, err = "", d.expect(']')
		case more:
			err = d.readField()
		default:
			return entry{}, d.finish()
		}
		if err != nil {
			return entry{}, err
		}
	}
}

func (d *document) readField() error {
	name, err := d.decoder.Token()
	if err != nil {
		return err
	}
	switch name {
	case "updated", "deleted":
		d.list = fmt.Sprint(name)
		d.lists++
		return d.expect('[')
	case "cursor":
		return d.decoder.Decode(&d.cursor)
	case "hasMore":
		return d.decoder.Decode(&d.hasMore)
	default:
		return d.decoder.Decode(new(json.RawMessage))
	}
}

func (d *document) readEntry() (entry, error) {
	if d.list == "deleted" {
		var deletion feed.Deletion
		err := d.decoder.Decode(&deletion)
		return entry{Internal: feed.Internal{ID: deletion.NodeID}}, err
	}
	var node json.RawMessage
	if err := d.decoder.Decode(&node); err != nil {
		return entry{}, err
	}
	// A struct would also take a field of the document's that is named "Internal".
	var fields map[string]json.RawMessage
	found := entry{node: node}
	if json.Unmarshal(node, &fields) != nil || json.Unmarshal(fields["internal"], &found.Internal) != nil {
		return entry{}, errNotAFeed
	}
	return found, nil
}

// finish makes sure that the document is whole, since a load deletes whatever it lacks.
func (d *document) finish() error {
	if err := d.expect('}'); err != nil {
		return err
	}
	if d.cursor == "" || d.lists != 2 || d.hasMore {
		return errNotAFeed
	}
	// Reading to the end checks the gzip checksum and frees the connection for reuse.
	if _, err := d.decoder.Token(); !errors.Is(err, io.EOF) {
		return errors.Join(errNotAFeed, err)
	}
	return errEnd
}

func (d *document) expect(want json.Delim) error {
	token, err := d.decoder.Token()
	if _, malformed := errors.AsType[*json.SyntaxError](err); malformed || (err == nil && token != want) {
		return errNotAFeed
	}
	return err
}
