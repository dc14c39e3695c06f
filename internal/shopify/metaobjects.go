package shopify

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/udl-go/udl/internal/model/shopdoc"
	"github.com/udl-go/udl/internal/source"
)

type metaobjectDefinition struct {
	access
	ID, Type, Name   string
	Description      *string
	FieldDefinitions []struct {
		Key, Name   string
		Required    bool
		Type        struct{ Name string }
		Validations []validation
	}
}

type validation struct{ Name, Value string }

type metaobject struct {
	ID, Type, Handle string
	UpdatedAt        time.Time
	// Publishable is nil where the definition has no drafts.
	Capabilities struct{ Publishable *struct{ Status string } }
	Definition   struct {
		identified
		access
	}
	Fields []struct {
		Key, Type string
		Value     *string
	}
}

func (s session) publicDefinitions(ctx context.Context) ([]metaobjectDefinition, error) {
	all, err := collect[metaobjectDefinition](ctx, s, pages{query: s.queries.MetaobjectDefinitions()})
	if err != nil {
		return nil, fmt.Errorf("list the metaobject definitions: %w", err)
	}
	return slices.DeleteFunc(all, func(each metaobjectDefinition) bool { return !each.public() }), nil
}

func (r *contentReader) definitionEntity(_ context.Context, read *metaobjectDefinition) (source.Entity, error) {
	if !read.public() {
		return absent(read.ID), nil
	}
	document := shopdoc.MetaobjectDefinition{
		ShopifyID: read.ID, Type: read.Type, Name: read.Name, Description: nonEmpty(read.Description), FieldDefinitions: []shopdoc.FieldDefinition{},
	}
	var wanted []shopdoc.Ref
	for _, field := range read.FieldDefinitions {
		targets := allowedDefinitions(field.Validations)
		document.FieldDefinitions = append(document.FieldDefinitions, shopdoc.FieldDefinition{
			Key: field.Key, Name: field.Name, Type: field.Type.Name, Required: field.Required, Targets: targets,
		})
		wanted = append(wanted, targets...)
	}
	return r.singleEntity(read.ID, document, wanted)
}

// allowedDefinitions reads the one gid of a metaobject reference, or the JSON list of a mixed one.
func allowedDefinitions(validations []validation) []shopdoc.Ref {
	refs := []shopdoc.Ref{}
	for _, each := range validations {
		var gids []string
		if each.Name == "metaobject_definition_id" {
			gids = []string{each.Value}
		} else if each.Name != "metaobject_definition_ids" || json.Unmarshal([]byte(each.Value), &gids) != nil {
			continue
		}
		for _, gid := range gids {
			if gidPattern.MatchString(gid) && keyOf(gid).Kind == kindDefinition {
				refs = append(refs, shopdoc.NewRef(gid))
			}
		}
	}
	return refs
}

// metaobjectEntity stores no entry of a private definition, not even with include_unpublished.
func (r *contentReader) metaobjectEntity(_ context.Context, read *metaobject) (source.Entity, error) {
	published := read.Capabilities.Publishable == nil || read.Capabilities.Publishable.Status == statusActive
	if !read.Definition.public() || !r.stores(published) {
		return absent(read.ID), nil
	}
	document := shopdoc.Metaobject{
		ShopifyID: read.ID, Type: read.Type, Handle: read.Handle, Published: published, UpdatedAt: timestamp(read.UpdatedAt),
		Definition: shopdoc.NewRef(read.Definition.ID), Fields: make([]shopdoc.MetaobjectField, len(read.Fields)),
	}
	var wanted []shopdoc.Ref
	for i, each := range read.Fields {
		field := shopdoc.MetaobjectField{Key: each.Key, Type: each.Type, Value: each.Value, References: []shopdoc.Ref{}}
		if each.Value != nil {
			field.References = (&metafield{Type: each.Type, Value: *each.Value}).targets()
		}
		document.Fields[i], wanted = withReferences(field), append(wanted, field.References...)
	}
	slices.SortFunc(document.Fields, func(a, b shopdoc.MetaobjectField) int { return strings.Compare(a.Key, b.Key) })
	return r.datedEntity(read.ID, document, wanted, read.UpdatedAt)
}

// withReferences makes a reference's value name its References and nothing else, such as a customer or a draft.
func withReferences(field shopdoc.MetaobjectField) shopdoc.MetaobjectField {
	switch {
	case !isReference(field.Type):
	case len(field.References) == 0:
		field.Value = nil
	case isList(field.Type):
		field.Value = new(`["` + strings.Join(gidsOf(field.References), `","`) + `"]`)
	}
	return field
}

func (p presence) resolveMetaobject(document *shopdoc.Metaobject) {
	for i, field := range document.Fields {
		field.References = slices.DeleteFunc(field.References, p.lacks)
		document.Fields[i] = withReferences(field)
	}
}

func (p presence) resolveDefinition(document *shopdoc.MetaobjectDefinition) {
	for i := range document.FieldDefinitions {
		field := &document.FieldDefinitions[i]
		field.Targets = slices.DeleteFunc(field.Targets, p.lacks)
	}
}

type filteredSubscription struct{ ID, Topic, URI, Filter string }

// subscribeToMetaobjects keeps the filters naming each public type. Shopify takes no wildcard, and one subscription for a topic and address.
func (s session) subscribeToMetaobjects(ctx context.Context) error {
	if !s.shop.Content.metaobjects() {
		return nil
	}
	definitions, err := s.publicDefinitions(ctx)
	if err != nil || len(definitions) == 0 {
		return err
	}
	terms := make([]string, len(definitions))
	for i, each := range definitions {
		terms[i] = "type:" + each.Type
	}
	filter := strings.Join(slices.Sorted(slices.Values(terms)), " OR ")
	existing, err := collect[filteredSubscription](ctx, s, pages{query: s.queries.MetaobjectSubscriptions()})
	if err != nil {
		return err
	}
	for _, topic := range []string{"METAOBJECTS_CREATE", "METAOBJECTS_UPDATE", "METAOBJECTS_DELETE"} {
		var data mutationResult
		at := slices.IndexFunc(existing, func(each filteredSubscription) bool { return each.Topic == topic && each.URI == s.webhookAddress() })
		if at < 0 {
			err = s.do(ctx, s.queries.SubscribeFiltered(), variables{"topic": topic, "uri": s.webhookAddress(), "filter": filter}, &data)
		} else if existing[at].Filter != filter {
			err = s.do(ctx, s.queries.Refilter(), variables{"id": existing[at].ID, "filter": filter}, &data)
		}
		if err != nil {
			return err
		}
		if refusals := data.Result.UserErrors; len(refusals) > 0 {
			return fmt.Errorf("%s was refused: %s", topic, refusals[0].Message)
		}
	}
	return nil
}
