package graph

import (
	"bytes"
	"encoding/json"

	"github.com/udl-go/udl/internal/model"
	"github.com/udl-go/udl/internal/model/contentdoc"
)

const pushedNodeType = "PushedNode"

type entryHead struct {
	ContentfulID, ContentType, Locale, CreatedAt, UpdatedAt string
}

type contentfulEntry struct {
	freeForm
	entryHead
}

func decodeContentfulEntry(e *contentfulEntry, data []byte) error {
	var document struct {
		entryHead
		Data rawJSON
	}
	if err := json.Unmarshal(data, &document); err != nil {
		return err
	}
	e.entryHead = document.entryHead
	return e.setFields(document.Data)
}

func (n *anyNode) ToContentfulEntry() (*contentfulEntry, bool) { return narrow[*contentfulEntry](n) }

type contentfulAsset struct {
	node
	contentdoc.Asset
}

func decodeContentfulAsset(a *contentfulAsset, data []byte) error {
	return json.Unmarshal(data, &a.Asset)
}

func (n *anyNode) ToContentfulAsset() (*contentfulAsset, bool) { return narrow[*contentfulAsset](n) }

type contentfulContentType struct {
	node
	contentdoc.ContentType
}

func decodeContentfulContentType(t *contentfulContentType, data []byte) error {
	return json.Unmarshal(data, &t.ContentType)
}

func (n *anyNode) ToContentfulContentType() (*contentfulContentType, bool) {
	return narrow[*contentfulContentType](n)
}

type pushedNode struct {
	freeForm
	NodeID, NodeType string
}

// decodePushedNode takes a document without "data", such as one inserted by hand, as the fields themselves.
func decodePushedNode(p *pushedNode, data []byte) error {
	parts, _ := model.SplitID(string(p.ID))
	p.NodeID, p.NodeType = parts.Key, p.Internal.Type
	if payload := rawJSON(data).child("data"); bytes.HasPrefix(payload, []byte("{")) {
		return p.setFields(payload)
	}
	return p.setFields(data)
}

func (n *anyNode) ToPushedNode() (*pushedNode, bool) { return narrow[*pushedNode](n) }
