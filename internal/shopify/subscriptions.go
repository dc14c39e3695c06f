package shopify

import (
	"context"
	"fmt"
	"slices"
)

type subscription struct {
	Topic, URI string
}

func (s session) topics() []string {
	topics := []string{
		"PRODUCTS_CREATE", "PRODUCTS_UPDATE", "PRODUCTS_DELETE",
		"COLLECTIONS_CREATE", "COLLECTIONS_UPDATE", "COLLECTIONS_DELETE",
		"BULK_OPERATIONS_FINISH",
	}
	if s.shop.Inventory {
		topics = append(topics,
			"INVENTORY_LEVELS_CONNECT", "INVENTORY_LEVELS_UPDATE", "INVENTORY_LEVELS_DISCONNECT",
			"INVENTORY_ITEMS_CREATE", "INVENTORY_ITEMS_UPDATE", "INVENTORY_ITEMS_DELETE")
	}
	if s.shop.Content.SellingPlans {
		topics = append(topics, "SELLING_PLAN_GROUPS_CREATE", "SELLING_PLAN_GROUPS_UPDATE", "SELLING_PLAN_GROUPS_DELETE")
	}
	return topics
}

func (c *Connector) webhookAddress() string {
	return c.publicURL + "/_webhooks/" + c.config.Name + "/" + handlerName
}

// keepSubscribed creates the subscriptions that are missing: Shopify deletes
// one after eight failed deliveries. Polling works without them, so trouble
// comes back as warnings.
func (s session) keepSubscribed(ctx context.Context) []string {
	if s.publicURL == "" || s.storefront() {
		return nil
	}
	if len(s.config.WebhookSecret) == 0 {
		return []string{"webhooks are not subscribed to, as none could be verified; set webhook_secret to the app's client secret"}
	}
	missing, err := s.missingTopics(ctx)
	for i := 0; err == nil && i < len(missing); i++ {
		err = s.subscribe(ctx, missing[i])
	}
	if err != nil {
		return []string{"changes arrive only by polling, as subscribing to webhooks failed: " + err.Error()}
	}
	if err := s.subscribeToMetaobjects(ctx); err != nil {
		return []string{"changes to metaobjects arrive only by polling, as subscribing to their webhooks failed: " + err.Error()}
	}
	return nil
}

func (s session) missingTopics(ctx context.Context) ([]string, error) {
	existing, err := collect[subscription](ctx, s, pages{query: s.queries.Subscriptions()})
	return slices.DeleteFunc(s.topics(), func(topic string) bool {
		return slices.Contains(existing, subscription{Topic: topic, URI: s.webhookAddress()})
	}), err
}

func (s session) subscribe(ctx context.Context, topic string) error {
	var data mutationResult
	if err := s.do(ctx, s.queries.Subscribe(), variables{"topic": topic, "uri": s.webhookAddress()}, &data); err != nil {
		return err
	}
	if refusals := data.Result.UserErrors; len(refusals) > 0 {
		return fmt.Errorf("%s was refused: %s; public_url must be a public https address", topic, refusals[0].Message)
	}
	return nil
}
