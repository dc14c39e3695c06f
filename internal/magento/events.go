package magento

import (
	"cmp"
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/udl-go/udl/internal/magento/api"
	"github.com/udl-go/udl/internal/source"
)

const signatureHeader = "X-Magento-Signature"

// Handlers returns the webhook routes. An async event does not name its kind:
// "sync" tells it from the body, and the other two from the address.
func (s *Source) Handlers() map[string]source.Handler {
	handler := func(kind string) source.Handler {
		return source.Handler{
			Verify: s.verify,
			Receive: func(_ context.Context, _ source.Mirror, delivery source.Delivery) (source.Changes, error) {
				return receive(kind, delivery.Body)
			},
		}
	}
	return map[string]source.Handler{"sync": handler(""), "products": handler(kindProduct), "categories": handler(kindCategory)}
}

func (s *Source) verify(delivery source.Delivery) error {
	if len(s.config.WebhookSecret) == 0 {
		return errors.New("the source has no webhook_secret")
	}
	signature, err := hex.DecodeString(delivery.Header.Get(signatureHeader))
	if err != nil {
		return fmt.Errorf("%s is not hexadecimal", signatureHeader)
	}
	for _, secret := range s.config.WebhookSecret.Reveal() {
		mac := hmac.New(sha256.New, []byte(secret))
		mac.Write(delivery.Body)
		if hmac.Equal(signature, mac.Sum(nil)) {
			return nil
		}
	}
	return fmt.Errorf("%s is missing or does not match the body", signatureHeader)
}

// event is a list of changed entities, or one entity, bare or inside data.
type event struct {
	Meta struct {
		Type string `json:"event_type"`
	} `json:"meta"`
	Data     *event  `json:"data"`
	Entities []event `json:"entities"`

	ID       text `json:"id"`
	EntityID text `json:"entity_id"`
	SKU      text `json:"sku"`
	// Of the two kinds only a category has a path.
	Path text `json:"path"`
}

func receive(kind string, body []byte) (source.Changes, error) {
	keys, err := eventKeys(kind, body)
	if err != nil {
		return source.Changes{}, fmt.Errorf("%w: %w", source.ErrBadDelivery, err)
	}
	hints := make([]source.Hint, len(keys))
	for i, key := range keys {
		hints[i] = source.Hint{Key: key}
	}
	return source.Changes{Marks: hints}, nil
}

func eventKeys(kind string, body []byte) ([]source.Key, error) {
	var e event
	if err := json.Unmarshal(api.WithoutBOM(body), &e); err != nil {
		return nil, fmt.Errorf("the body is not a JSON event: %w", err)
	}
	if e.Meta.Type != "" {
		return listedKeys(e)
	}
	if e.Data != nil {
		e = *e.Data
	}
	key, err := e.key(kind)
	return []source.Key{key}, err
}

func (e event) key(kind string) (source.Key, error) {
	switch {
	case kind != "":
	case e.SKU != "":
		kind = kindProduct
	case e.Path != "":
		kind = kindCategory
	default:
		return source.Key{}, errors.New("the body has no meta.event_type and is neither a product nor a category")
	}
	given := cmp.Or(e.EntityID, e.ID)
	if given == "" && e.SKU != "" && kind != kindCategory {
		return skuKey(string(e.SKU))
	}
	id, err := parseID(string(given))
	return idKey(kind, id), err
}

// listedKeys ignores the scope, since a look-up reads every store view.
func listedKeys(e event) ([]source.Key, error) {
	var kind string
	switch e.Meta.Type {
	case "products_updated", "product_variants_updated", "product_variants_deleted":
		kind = kindProduct
	case "products_deleted":
		kind = kindDeleted
	case "categories_updated", "categories_deleted":
		kind = kindCategory
	case "export_changed":
		return []source.Key{shopKey(partChanges)}, nil
	case "reviews_updated", "reviews_deleted", "rating_metadata_updated", "rating_metadata_deleted":
		return nil, nil
	default:
		return nil, fmt.Errorf("unknown event_type %.60q; use products, categories or product_variants with _updated or _deleted", e.Meta.Type)
	}
	if e.Data == nil || e.Data.Entities == nil {
		return nil, errors.New("data.entities is missing")
	}

	var keys []source.Key
	for i, entity := range e.Data.Entities {
		parts := []event{entity}
		// A variant's id is prefix/parent/child.
		if path := strings.Split(string(cmp.Or(entity.EntityID, entity.ID)), "/"); len(path) == 3 && kind == kindProduct {
			parts = []event{{ID: text(path[1])}, {ID: text(path[2])}}
		}
		for _, part := range parts {
			key, err := part.key(kind)
			if err != nil {
				return nil, fmt.Errorf("data.entities[%d].entity_id: %w", i, err)
			}
			keys = append(keys, key)
		}
	}
	return keys, nil
}
