package push

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/udl-go/udl/internal/model"
	"github.com/udl-go/udl/internal/source"
)

const (
	maxNodeIDLength = 512
	// A time far ahead would make the node ignore every write until then.
	maxClockLead = 5 * time.Minute
)

// message is one valid write. A deletion has no data.
type message struct {
	key        source.Key
	data       json.RawMessage
	timed      bool
	modifiedAt time.Time
}

func (m message) entity() (source.Entity, error) {
	entity := source.Entity{Key: m.key}
	if m.data == nil {
		return entity, nil
	}
	node, err := NewNode(m.key.Kind, m.key.ID, m.data)
	if err != nil {
		return source.Entity{}, err
	}
	entity.Nodes = []source.Node{node}
	return entity, nil
}

// parse reads one message, an array of them or JSON Lines. One bad message refuses all.
func parse(body []byte, now time.Time) ([]message, error) {
	body = bytes.TrimPrefix(body, []byte("\uFEFF"))
	if len(bytes.TrimSpace(body)) == 0 {
		return nil, errors.New("the body is empty")
	}
	var messages []message
	var limits storable
	// Each value is checked before the next is read, so a body of rubbish costs no more than its first value.
	for value, err := range split(body) {
		if err != nil {
			return nil, fmt.Errorf("the body is not JSON in UTF-8: %w", err)
		}
		var m message
		if err = limits.check(value); err == nil {
			m, err = parseMessage(value, now)
		}
		if err != nil {
			return nil, fmt.Errorf("the message at index %d: %w; nothing was stored", len(messages), err)
		}
		messages = append(messages, m)
	}
	return messages, nil
}

// split yields the values of the body, and in place of an array its items. Its caller stops at an error.
func split(body []byte) iter.Seq2[json.RawMessage, error] {
	return func(yield func(json.RawMessage, error) bool) {
		decoder := json.NewDecoder(bytes.NewReader(body))
		for inArray := false; ; {
			if !decoder.More() || (!inArray && body[decoder.InputOffset()] == '[') {
				_, err := decoder.Token()
				if errors.Is(err, io.EOF) && !inArray {
					return
				}
				if inArray = !inArray; err != nil && !yield(nil, err) {
					return
				}
				continue
			}
			var value json.RawMessage
			if err := decoder.Decode(&value); !yield(value, err) {
				return
			}
		}
	}
}

func parseMessage(value json.RawMessage, now time.Time) (message, error) {
	var fields map[string]json.RawMessage
	if json.Unmarshal(value, &fields) != nil || fields == nil {
		return message{}, errors.New("it must be an object with operation, nodeType, nodeId and data")
	}
	known := []string{"operation", "nodeType", "nodeId", "data", "modifiedAt"}
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		if !slices.Contains(known, name) {
			return message{}, fmt.Errorf("unknown key %.64q (the keys are %s)", name, strings.Join(known, ", "))
		}
	}
	var m message
	var err error
	if m.data, err = parseWrite(text(fields["operation"]), fields["data"]); err != nil {
		return message{}, err
	}
	if m.key, err = parseKey(text(fields["nodeType"]), fields["nodeId"]); err != nil {
		return message{}, err
	}
	if at := fields["modifiedAt"]; at != nil && string(at) != "null" {
		m.timed = true
		m.modifiedAt, err = parseTime(text(at), now)
	}
	return m, err
}

// text returns a JSON string's value, and "" for anything else.
func text(value json.RawMessage) string {
	var decoded string
	if json.Unmarshal(value, &decoded) != nil {
		return ""
	}
	return decoded
}

// parseWrite treats create, update and upsert alike, since they may arrive in any order.
func parseWrite(operation string, data json.RawMessage) (document json.RawMessage, err error) {
	switch strings.ToLower(operation) {
	case "create", "update", "upsert":
		if !bytes.HasPrefix(data, []byte("{")) {
			return nil, errors.New("data must be an object")
		}
		document = data
	case "delete":
	default:
		return nil, errors.New("operation must be create, update, upsert or delete")
	}
	return document, nil
}

var (
	typePattern    = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9_-]{0,62}$`)
	integerPattern = regexp.MustCompile(`^-?[0-9]+$`)
)

func parseKey(nodeType string, nodeID json.RawMessage) (source.Key, error) {
	if !typePattern.MatchString(nodeType) {
		return source.Key{}, errors.New("nodeType must be a letter followed by up to 62 letters, digits, _ or -")
	}
	if !model.IsPushedType(nodeType) {
		return source.Key{}, fmt.Errorf("nodeType %s is reserved for built-in types, as is any that begins with the word Shopify, Catalog, Contentful or Udl", nodeType)
	}
	id := text(nodeID)
	if integerPattern.Match(nodeID) {
		id = string(nodeID)
	}
	if id == "" || len(id) > maxNodeIDLength {
		return source.Key{}, fmt.Errorf("nodeId must be a whole number or a string of 1 to %d bytes", maxNodeIDLength)
	}
	return source.Key{Kind: nodeType, ID: id}, nil
}

func parseTime(written string, now time.Time) (time.Time, error) {
	// RFC 3339 allows a space and lower case, which Go's layout does not.
	at, err := time.Parse(time.RFC3339Nano, strings.ToUpper(strings.Replace(written, " ", "T", 1)))
	if err != nil {
		return time.Time{}, errors.New("modifiedAt must be a date and time with its zone, such as 2026-03-01T10:00:00Z")
	}
	if at.After(now.Add(maxClockLead)) {
		return time.Time{}, fmt.Errorf("modifiedAt is more than %s ahead of this server's clock", maxClockLead)
	}
	// The zero time stands for "never written", and some senders use it for "unknown".
	return later(at, time.Time{}), nil
}
