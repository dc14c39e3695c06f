package shopify

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/udl-go/udl/internal/source"
)

const handlerName = "sync"

// Handlers returns the one handler that takes every topic.
func (c *Connector) Handlers() map[string]source.Handler {
	return map[string]source.Handler{handlerName: {Verify: c.verify, Receive: c.receive}}
}

func (c *Connector) verify(delivery source.Delivery) error {
	for _, secret := range c.config.WebhookSecret.Reveal() {
		digest := hmac.New(sha256.New, []byte(secret))
		digest.Write(delivery.Body)
		expected := base64.StdEncoding.EncodeToString(digest.Sum(nil))
		if secret != "" && hmac.Equal([]byte(expected), []byte(delivery.Header.Get("X-Shopify-Hmac-Sha256"))) {
			return nil
		}
	}
	return errors.New("X-Shopify-Hmac-Sha256 matches no webhook_secret")
}

// checkShop is needed because one app's secret signs the deliveries of every shop that it is
// installed on. They name the shop's first myshopify.com domain, which the config need not use.
// Where that is not known, a delivery about another shop costs no more than a look-up.
func (c *Connector) checkShop(ctx context.Context, mirror source.Mirror, delivery source.Delivery) error {
	named := delivery.Header.Get("X-Shopify-Shop-Domain")
	if strings.EqualFold(named, c.config.StoreDomain) {
		return nil
	}
	saved, err := mirror.Values(ctx, []string{stateDomain})
	if own := saved[stateDomain]; own != "" && !strings.EqualFold(named, own) {
		return fmt.Errorf("%w: X-Shopify-Shop-Domain does not name %s", source.ErrUnverified, own)
	}
	return err
}

// receive takes only an id from the body. The topic is not signed, and
// deliveries come late, twice and out of order, so the truth is read from the API.
func (c *Connector) receive(ctx context.Context, mirror source.Mirror, delivery source.Delivery) (source.Changes, error) {
	if err := c.checkShop(ctx, mirror, delivery); err != nil {
		return source.Changes{}, err
	}
	topic := delivery.Header.Get("X-Shopify-Topic")
	resource, action, _ := strings.Cut(topic, "/")
	if resource == "bulk_operations" {
		return source.Changes{WakeFull: true}, nil
	}
	subject, field := subjectOf(resource)
	if subject == "" {
		return source.Changes{}, nil
	}
	// This also limits the depth. gjson's own check recurses until the stack is used up.
	if !json.Valid(delivery.Body) {
		return source.Changes{}, fmt.Errorf("%w: the body is not JSON", source.ErrBadDelivery)
	}
	id := gjson.GetBytes(delivery.Body, field)
	// The removal of a publication need not say of what. The next poll finds it.
	if strings.HasSuffix(resource, "_publications") && id.Type == gjson.Null {
		return source.Changes{}, nil
	}
	// Ids exceed 2^53, so the digits are taken as they were written.
	number := strings.Trim(id.Raw, `"`)
	if whole, isGID := strings.CutPrefix(id.Str, gidPrefix+subject+"/"); isGID {
		// A metaobject's delivery has its gid in place of the number.
		number = whole
	}
	hint := source.Hint{Key: keyOf(gidPrefix + subject + "/" + number)}
	if !gidPattern.MatchString(hint.Key.ID) {
		return source.Changes{}, fmt.Errorf("%w: the body has no whole number in %q", source.ErrBadDelivery, field)
	}
	if resource == "inventory_levels" {
		hint = stockHint(hint.Key.ID)
	}
	if (resource == "products" || resource == "collections") && action != "delete" {
		hint.At = gjson.GetBytes(delivery.Body, "updated_at").Time()
	}
	return source.Changes{Marks: []source.Hint{hint}}, nil
}

// subjectOf returns the type that a topic's resource is about and the field with its id.
func subjectOf(resource string) (subject, field string) {
	switch resource {
	case "products":
		return "Product", "id"
	case "product_publications":
		return "Product", "product_id"
	case "collections":
		return "Collection", "id"
	case "collection_publications":
		return "Collection", "collection_id"
	case "inventory_items":
		return "InventoryItem", "id"
	case "inventory_levels":
		return "InventoryItem", "inventory_item_id"
	case "locations":
		return "Location", "id"
	case "metaobjects":
		return "Metaobject", "id"
	case "selling_plan_groups":
		return "SellingPlanGroup", "id"
	default:
		return "", ""
	}
}
