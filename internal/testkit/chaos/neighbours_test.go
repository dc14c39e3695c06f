package chaos_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"net/http/httptest"
	"strconv"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/udl-go/udl/internal/sim/contentfulsim"
	"github.com/udl-go/udl/internal/sim/magentosim"
	"github.com/udl-go/udl/internal/testkit/apptest"
	"github.com/udl-go/udl/internal/testkit/feedtest"
	"github.com/udl-go/udl/internal/testkit/sourcetest"
)

const (
	neighbourSecret = "0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef"
	firstMagentoID  = 1000
	editedItems     = 20
	// stories is enough entries for a merge of three slices.
	stories = 2100
)

// neighbours are a Magento shop and a Contentful space. One goroutine edits them.
type neighbours struct {
	magento *magentosim.Shop
	space   *contentfulsim.Space
	yaml    string
	// names maps each SKU that must be served to its name, and titles each entry to its title.
	names, titles map[string]string
}

func newNeighbours(t *testing.T) *neighbours {
	t.Helper()
	n := &neighbours{
		magento: magentosim.New(magentosim.Generate(2)), space: contentfulsim.New(contentfulsim.Locale{Code: "en-US"}),
		names: map[string]string{}, titles: map[string]string{},
	}
	n.space.SetContentType(contentfulsim.ContentType{ID: "story", Fields: []contentfulsim.Field{{ID: "title", Type: "Symbol"}}})
	for story := range stories {
		n.publishStory(strconv.Itoa(story), "Story")
	}
	magento, space := httptest.NewServer(n.magento), httptest.NewServer(n.space)
	t.Cleanup(magento.Close)
	t.Cleanup(space.Close)
	n.yaml = fmt.Sprintf(`  magento:
    type: magento
    base_url: %q
    webhook_secret: %s
    oauth: {consumer_key: %s, consumer_secret: %s, access_token: %s, access_token_secret: %s}
  cms: {type: contentful, api_url: %q, space_id: %s, access_token: %s, webhook_secret: %[2]s}
`, magento.URL, neighbourSecret, magentosim.ConsumerKey, magentosim.ConsumerSecret, magentosim.AccessToken, magentosim.AccessTokenSecret,
		space.URL, contentfulsim.SpaceID, contentfulsim.AccessToken)
	return n
}

func (n *neighbours) publishStory(id, title string) {
	n.space.PublishEntry(id, "story", contentfulsim.Fields{"title": {"en-US": title}})
	n.titles[id] = title
}

// editMagento saves or disables a product. Its event is sent once, and a fault may lose it.
func (w *world) editMagento(random *rand.Rand) {
	id, name, disabled := firstMagentoID+random.IntN(editedItems), fmt.Sprint("Saved ", random.Uint32()), random.IntN(4) == 0
	sku := fmt.Sprint("magento-", id)
	if w.neighbours.names[sku] = name; disabled {
		name = disabledName
		delete(w.neighbours.names, sku)
	}
	w.neighbours.magento.Add(magentosim.Product{ID: id, SKU: sku, Name: magentosim.Plain(name), Price: 10, Disabled: disabled})
	to := magentosim.Subscriber{URL: w.anyServer(random).URL + "/_webhooks/magento/sync", Secret: neighbourSecret}
	if to.Publish(w.t.Context(), "products_updated", id) == nil {
		w.tally.add("acknowledged: Magento events", 1)
	}
}

// editSpace publishes or unpublishes an entry, with a webhook that is sent once.
func (w *world) editSpace(random *rand.Rand) {
	webhook := contentfulsim.Webhook{Kind: contentfulsim.Entry, ID: strconv.Itoa(random.IntN(editedItems)), Action: "publish", SentAt: time.Now()}
	if _, published := w.neighbours.titles[webhook.ID]; published && random.IntN(4) == 0 {
		webhook.Action = "unpublish"
		w.neighbours.space.Unpublish(webhook.Kind, webhook.ID)
		delete(w.neighbours.titles, webhook.ID)
	} else {
		w.neighbours.publishStory(webhook.ID, fmt.Sprint("Story ", random.Uint32()))
	}
	server := w.anyServer(random)
	request, err := webhook.Request(w.t.Context(), server.URL+"/_webhooks/cms/sync", neighbourSecret)
	if !assert.NoError(w.t, err) {
		return
	}
	delivery := sourcetest.Delivery(w.t, request)
	status, err := server.deliverRaw("cms", delivery.Header, delivery.Body)
	w.answered("Contentful webhooks", status, err)
}

// requireMirrorEqualsNeighbours needs only a delta of each, to find the edits whose webhooks were lost.
func (w *world) requireMirrorEqualsNeighbours() {
	feedtest.Exec(w.t, w.mirror, "SELECT udl_resync('magento'), udl_resync('cms')")
	for query, want := range map[string]map[string]string{
		`SELECT sku, name FROM catalog_products WHERE store_view = 'default' AND sku LIKE 'magento-%'`:                                  w.neighbours.names,
		`SELECT split_part(entity, ':', 2), data #>> '{data,title}' FROM nodes WHERE type = 'ContentfulEntry' AND NOT data ? 'damaged'`: w.neighbours.titles,
	} {
		apptest.Eventually(w.t, func() error {
			var got map[string]string
			require.NoError(w.t, w.mirror.QueryRow(w.t.Context(), "SELECT coalesce(jsonb_object_agg(k, v), '{}') FROM ("+query+") pairs (k, v)").Scan(&got))
			if !maps.Equal(want, got) {
				return fmt.Errorf("the mirror differs (-upstream +mirror):\n%s", cmp.Diff(want, got))
			}
			return nil
		})
	}
}
