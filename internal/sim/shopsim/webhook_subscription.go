package shopsim

import (
	"cmp"
	"net"
	"net/url"
	"slices"
	"strings"

	"github.com/udl-go/udl/internal/sim/shopsim/executor"
)

// maxWebhookFailures in a row delete a subscription.
const maxWebhookFailures = 8

// Subscription is a webhook subscription made through the Admin API. Only one
// to a loopback address is ever delivered to.
type Subscription struct {
	ID ID
	// Topic is as in the API, such as "PRODUCTS_UPDATE".
	Topic         string
	URI           string
	IncludeFields []string
	Filter        string

	failures int
}

func (s *Subscription) rowID() ID { return s.ID }

// Typename returns the GraphQL type.
func (*Subscription) Typename() string { return "WebhookSubscription" }

// Subscriptions returns the current subscriptions, oldest first.
func (s *Shop) Subscriptions() []Subscription {
	s.mu.Lock()
	defer s.mu.Unlock()
	return mapped(s.webhooks.subscriptions, func(sub *Subscription) Subscription { return *sub })
}

// DropSubscriptions deletes every subscription, as Shopify does after failed deliveries.
func (s *Shop) DropSubscriptions() {
	s.locked(func() { s.webhooks.subscriptions = nil })
}

func subscriptionResolvers() resolvers {
	return resolvers{
		"Mutation.webhookSubscriptionCreate": stateful(func(s *Shop, a args) any {
			return s.saveSubscription(Subscription{ID: s.nextID(), Topic: a.String("topic")}, a)
		}),
		"Mutation.webhookSubscriptionUpdate": existingSubscription(func(s *Shop, sub *Subscription, a args) any {
			return s.saveSubscription(*sub, a)
		}),
		"Mutation.webhookSubscriptionDelete": existingSubscription(func(s *Shop, sub *Subscription, a args) any {
			s.webhooks.subscriptions.set(sub.ID, nil)
			return success("deletedWebhookSubscriptionId", a.String("id"))
		}),
		"QueryRoot.webhookSubscription": byID("WebhookSubscription"),
		"QueryRoot.webhookSubscriptions": stateful(func(s *Shop, a args) any {
			topics, uri := a.Strings("topics"), a.String("uri")
			return executor.Slice(filter(s.webhooks.subscriptions, func(sub *Subscription) bool {
				return (len(topics) == 0 || slices.Contains(topics, sub.Topic)) && (uri == "" || uri == sub.URI)
			}))
		}),
		"WebhookSubscription.id":         from(func(s *Subscription) string { return gid(s.Typename(), s.ID) }),
		"WebhookSubscription.format":     constant("JSON"),
		"WebhookSubscription.apiVersion": constant(apiVersionRecord(APIVersion)),
	}
}

func existingSubscription(resolve func(*Shop, *Subscription, args) any) executor.Resolver {
	return stateful(func(s *Shop, a args) any {
		_, id := ParseGID(a.String("id"))
		subscription := s.webhooks.subscriptions.get(id)
		if subscription == nil {
			return userErrors("", []string{"id"}, "Webhook subscription does not exist")
		}
		return resolve(s, subscription, a)
	})
}

func (s *Shop) saveSubscription(subscription Subscription, a args) record {
	input := executor.Input(a["webhookSubscription"])
	subscription.URI = cmp.Or(input.String("uri"), subscription.URI)
	subscription.Filter = cmp.Or(input.String("filter"), subscription.Filter)
	if input["includeFields"] != nil {
		subscription.IncludeFields = input.Strings("includeFields")
	}
	if problem := s.subscriptionProblem(subscription); problem != "" {
		return userErrors("", []string{"webhookSubscription", "uri"}, problem)
	}
	s.webhooks.subscriptions.set(subscription.ID, &subscription)
	return success("webhookSubscription", &subscription)
}

func (s *Shop) subscriptionProblem(wanted Subscription) string {
	taken := func(other *Subscription) bool {
		return other.ID != wanted.ID && other.Topic == wanted.Topic && other.URI == wanted.URI
	}
	local := s.options.LoopbackWebhooks && isLoopback(wanted.URI)
	scope := scopeOfTopic(wanted.Topic)
	switch {
	case scope != "" && !slices.Contains(s.access.scopes, scope):
		return "You cannot create a webhook subscription with the specified topic"
	case strings.HasPrefix(wanted.Topic, "METAOBJECTS") && (wanted.Filter == "" || strings.Contains(wanted.Filter, "*")):
		return "The specified filter is invalid, please ensure you specify the field(s) you wish to filter on."
	case strings.HasPrefix(wanted.URI, "http://") && !local:
		return "Address protocol http:// is not supported"
	case !strings.HasPrefix(wanted.URI, "https://") && !local:
		return "Address is invalid"
	case slices.ContainsFunc(s.webhooks.subscriptions, taken):
		return "Address for this topic has already been taken"
	}
	return ""
}

func scopeOfTopic(topic string) string {
	resource, _, _ := strings.Cut(topic, "_")
	return map[string]string{
		"PRODUCTS": "read_products", "COLLECTIONS": "read_products",
		"PRODUCT": "read_publications", "COLLECTION": "read_publications",
		"INVENTORY": "read_inventory", "LOCATIONS": "read_locations", "METAOBJECTS": "read_metaobjects",
	}[resource]
}

func topicEnum(topic string) string { return strings.ToUpper(strings.ReplaceAll(topic, "/", "_")) }

func isLoopback(address string) bool {
	parsed, err := url.Parse(address)
	return err == nil && (parsed.Hostname() == "localhost" || net.ParseIP(parsed.Hostname()).IsLoopback())
}

func (w *webhookState) noteOutcome(id ID, delivered bool) {
	switch subscription := w.subscriptions.get(id); {
	case subscription == nil:
	case delivered:
		subscription.failures = 0
	case subscription.failures+1 == maxWebhookFailures:
		w.subscriptions.set(id, nil)
	default:
		subscription.failures++
	}
}
