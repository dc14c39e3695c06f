package graph

import "github.com/segmentio/encoding/json"

// decodeDocument is for the numerous kinds of node, where encoding/json was half the cost of a cold
// read. It has no limit on nesting, so it is only for what Postgres has stored, never for a request.
func decodeDocument(data []byte, into any) error { return json.Unmarshal(data, into) }
