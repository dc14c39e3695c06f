// Package message reads and checks the messages of the import API.
package message

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"time"
	"unicode/utf8"

	"github.com/udl-go/udl/internal/model"
)

// A sender whose clock runs ahead would mask every honest update until then.
const maxClockLead = 5 * time.Minute

const maxMessageBytes = 8 << 20

// Message is a checked import message.
type Message struct {
	ID         string
	ModifiedAt time.Time
	// StoreView is empty for all of the source's views.
	StoreView string
	Deleted   bool
	// ReplaceAll clears every older field before Values are set, and Replace the named ones.
	ReplaceAll bool
	Replace    []string
	// Values holds canonical JSON by path, such as "name" or "price.regular". Nil clears.
	Values map[string]json.RawMessage
}

// Decoder checks messages of one kind. It is safe for concurrent use.
type Decoder struct {
	shape *shape
}

// NewDecoder returns a Decoder for messages of that kind.
func NewDecoder(kind Kind) *Decoder { return &Decoder{shape: kind.shape()} }

// Decode checks one JSON value. With an error the Message still has its ID, if that was readable.
func (d *Decoder) Decode(raw []byte, now time.Time) (Message, error) {
	if len(raw) > maxMessageBytes {
		return Message{}, fmt.Errorf("the message is larger than the limit of %d MB", maxMessageBytes>>20)
	}
	reader := json.NewDecoder(bytes.NewReader(model.CleanJSON(raw)))
	reader.UseNumber()
	var value any
	if err := reader.Decode(&value); err != nil {
		return Message{}, fmt.Errorf("not JSON: %w", err)
	}
	members, ok := value.(map[string]any)
	if !ok {
		return Message{}, fmt.Errorf("a message %w", wrongType("an object", value))
	}

	var message Message
	if id, err := readKey(members["id"]); err == nil {
		message.ID = id
	}
	if !utf8.Valid(raw) {
		return message, errors.New("the text is not UTF-8; save or send it in that encoding")
	}
	if _, err := d.shape.normalize(members); err != nil {
		return message, err
	}
	message.takeEnvelope(members)
	switch {
	case message.ModifiedAt.After(now.Add(maxClockLead)):
		return message, fmt.Errorf("modifiedAt: %s is more than five minutes ahead of the server's time, %s",
			message.ModifiedAt.Format(time.RFC3339), now.UTC().Format(time.RFC3339))
	case message.ModifiedAt.Unix() < 0:
		return message, errors.New("modifiedAt: must not be before 1970")
	}
	err := d.flatten(&message, members)
	return message, err
}

// takeEnvelope moves the fields that every kind has out of members.
func (m *Message) takeEnvelope(members map[string]any) {
	m.ModifiedAt, _ = members["modifiedAt"].(time.Time)
	m.StoreView, _ = members["storeView"].(string)
	m.Deleted, _ = members["deleted"].(bool)
	m.ReplaceAll, _ = members["replace"].(bool)
	names, _ := members["replace"].([]any)
	for _, name := range names {
		m.Replace = append(m.Replace, fmt.Sprint(name))
	}
	for _, name := range []string{"id", "modifiedAt", "storeView", "deleted", "replace"} {
		delete(members, name)
	}
}

func (d *Decoder) flatten(message *Message, members map[string]any) error {
	flat := make(map[string]any, 2*len(members))
	for name, value := range members {
		parts, isObject := value.(map[string]any)
		if !isObject || !d.shape.fields[name].combines() {
			flat[name] = value
			continue
		}
		for part, partValue := range parts {
			flat[name+"."+part] = partValue
		}
	}

	message.Values = make(map[string]json.RawMessage, len(flat))
	for path, value := range flat {
		if value == nil {
			message.Values[path] = nil
			continue
		}
		canonical, err := json.Marshal(value)
		if err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
		message.Values[path] = canonical
	}
	return nil
}
