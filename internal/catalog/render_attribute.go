package catalog

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/udl-go/udl/internal/catalog/message"
	"github.com/udl-go/udl/internal/model/catalogdoc"
)

// attribute is the metadata of one code in one view, which no source may have described.
type attribute struct {
	catalogdoc.Attribute
	group group
	// described means that an enabled source has it, and marked that the winner says it is visible.
	described, marked bool
	options           map[string]catalogdoc.LabeledText
	// privateIn holds the shops that hide it although another shop's mark won. A shop speaks for its own values only.
	privateIn set[string]
	// deletedIn holds the sources that have deleted their metadata for it.
	deletedIn set[string]
}

// needsMark reports whether the source's values for code stay hidden until metadata says visible.
func (s sourceSettings) needsMark(code string) bool {
	return s.DescribedOnly || strings.EqualFold(code, "cost")
}

func (r *renderer) wantAttributes(view string, codes ...string) {
	for _, code := range codes {
		r.wantedAttributes.add(keyedIdentity(message.Attributes, view, code))
	}
}

func (r *renderer) attribute(view, code string) *attribute {
	return r.attributes[keyedIdentity(message.Attributes, view, code)]
}

func (r *renderer) describeAttribute(id identity) (*attribute, error) {
	m := r.combine(id.view(), r.groups[id])
	a := &attribute{
		group: r.groups[id], described: m.exists, marked: m.exists && m.flag("visible", false),
		options: map[string]catalogdoc.LabeledText{}, privateIn: set[string]{}, deletedIn: set[string]{},
	}
	for _, member := range a.group {
		a.deletedIn.add(member.layerID.source())
	}
	for _, e := range m.contributors {
		delete(a.deletedIn, e.source())
		shops := r.settings.of(e).Pulls && r.settings.of(m.fields["visible"].from).Pulls
		if shops && string(r.layers[e].value(id.view(), "visible")) == "false" {
			a.privateIn.add(e.source())
		}
	}
	a.Code, _ = id.key()
	a.ExternalIDs = m.externalIDs()
	err := m.decode(targets{
		"label": &a.Label, "type": &a.Type, "position": &a.Position, "options": &a.Options,
		"filterable": &a.Filterable, "searchable": &a.Searchable, "sortable": &a.Sortable,
	})
	a.Label = cmp.Or(a.Label, a.Code)
	for i, option := range a.Options {
		a.Options[i].Label = cmp.Or(option.Label, option.Value)
		a.options[option.Value] = a.Options[i]
	}
	return a, err
}

// shows reports whether a source's values for the attribute may be read.
func (a *attribute) shows(from sourceSettings) bool {
	switch {
	case slices.Contains(from.Override, "attributes."+a.Code):
		return true
	case a.marked:
		return !a.privateIn.has(from.Name)
	case from.needsMark(a.Code), a.deletedIn.has(from.Name) && !from.overrides():
		return false
	default:
		return !a.described || a.group.stored()
	}
}

func (a *attribute) labeled(value string) catalogdoc.LabeledText {
	if option, known := a.options[value]; known {
		return option
	}
	return catalogdoc.LabeledText{Value: value, Label: value}
}

func (r *renderer) attributeValues(view string, m combined) ([]catalogdoc.AttributeValue, error) {
	codes := m.under("attributes")
	slices.SortStableFunc(codes, func(a, b string) int {
		return cmp.Compare(r.attribute(view, a).Position, r.attribute(view, b).Position)
	})

	var values []catalogdoc.AttributeValue
	for _, code := range codes {
		a, f := r.attribute(view, code), m.fields["attributes."+code]
		if !a.shows(r.settings.of(f.from)) {
			continue
		}
		texts, err := scalarTexts(f.Value)
		if err != nil {
			return nil, fmt.Errorf("decode attribute %s of %s: %w", code, f.from, err)
		}
		value := catalogdoc.AttributeValue{
			Code: code, Label: a.Label, Value: f.Value, Values: make([]catalogdoc.LabeledText, len(texts)),
			Filterable: a.Filterable, Searchable: a.Searchable, Sortable: a.Sortable,
		}
		for i, text := range texts {
			value.Values[i] = a.labeled(text)
		}
		values = append(values, value)
	}
	return values, nil
}

// scalarTexts spells out a string, number or boolean, or each of a list of them.
func scalarTexts(value json.RawMessage) ([]string, error) {
	items := []json.RawMessage{value}
	if bytes.HasPrefix(value, []byte("[")) {
		items = nil
		if err := json.Unmarshal(value, &items); err != nil {
			return nil, err
		}
	}
	texts := make([]string, len(items))
	for i, item := range items {
		if !bytes.HasPrefix(item, []byte(`"`)) {
			texts[i] = string(item)
		} else if err := json.Unmarshal(item, &texts[i]); err != nil {
			return nil, err
		}
	}
	return texts, nil
}
