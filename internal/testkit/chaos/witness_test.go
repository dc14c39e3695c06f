package chaos_test

import (
	"fmt"
	"net/http"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/udl-go/udl/internal/sim/shopsim"
	"github.com/udl-go/udl/internal/testkit/apptest"
	"github.com/udl-go/udl/internal/testkit/shoptest"
)

const (
	editsPerStrike   = 3
	unannouncedTitle = "Never announced"
)

// witness is a second shop, in which a lost webhook shows. Each product is edited
// once, in a way that no delta finds, and no full sync runs until the edits are checked.
type witness struct {
	t        *testing.T
	shop     *shopsim.Shop
	products []*shopsim.Product
	// next is the index of the first product that has not been edited.
	next atomic.Int64
	// edited maps a product's global id to its new title.
	edited      map[string]string
	unannounced string
	deliveries  sync.WaitGroup
}

func newWitness(t *testing.T, strikes int) *witness {
	t.Helper()
	shop := shopsim.New(t, shopsim.Options{Domain: "witness.myshopify.com"})
	shop.Generate(shopsim.Catalog{Products: strikes*editsPerStrike + 1, NoHidden: true, Variants: 1, Images: 1, DescriptionBytes: 50, Collections: 3})
	// A delta reads recent changes again, so the newest change is on a product that is never edited.
	products := shop.Products()
	shop.CreateProduct(shopsim.Product{Title: "Newest"}, shopsim.Silent)
	w := &witness{t: t, shop: shop, products: products, edited: map[string]string{}}
	t.Cleanup(w.deliveries.Wait)
	return w
}

func (w *witness) retitleNext(title string) (gid string, webhook shopsim.Webhook) {
	w.shop.CaptureWebhooks(true)
	product := w.products[w.next.Add(1)-1]
	require.NoError(w.t, w.shop.UpdateProduct(product.ID, func(p *shopsim.Product) { p.Title = title }, shopsim.Untraced))
	webhooks := w.shop.TakeWebhooks()
	require.Len(w.t, webhooks, 1)
	return product.GID(), webhooks[0]
}

// editUnannounced loses a webhook on purpose. If its edit arrived all the same, a real loss could hide too.
func (w *witness) editUnannounced() { w.unannounced, _ = w.retitleNext(unannouncedTitle) }

// sendWitnessedEdits returns at the first acknowledgement, with the other deliveries in flight.
// Like Shopify, it repeats a delivery only until it is acknowledged.
func (w *world) sendWitnessedEdits(victim *instance) {
	acknowledged := make(chan struct{}, editsPerStrike)
	for range editsPerStrike {
		title := fmt.Sprint("Edit ", len(w.witness.edited))
		gid, webhook := w.witness.retitleNext(title)
		w.witness.edited[gid] = title
		w.witness.deliveries.Go(func() {
			for w.t.Context().Err() == nil {
				if status, err := victim.deliver("witness", webhook); w.answered("witnessed webhooks", status, err) {
					acknowledged <- struct{}{}
					return
				}
				time.Sleep(100 * time.Millisecond)
			}
		})
	}
	select {
	case <-acknowledged:
	case <-time.After(apptest.Patience):
		require.FailNow(w.t, "no webhook was acknowledged")
	}
}

func (in *instance) deliver(source string, webhook shopsim.Webhook) (int, error) {
	return in.deliverRaw(source, webhook.Header, webhook.Body)
}

func (in *instance) deliverRaw(source string, header http.Header, body []byte) (int, error) {
	var headers []string
	for name := range header {
		headers = append(headers, name, header.Get(name))
	}
	reply, err := in.Try(http.MethodPost, in.URL+"/_webhooks/"+source+"/sync", string(body), headers...)
	return reply.Status, err
}

func (w *world) requireAcknowledgedWebhooks() {
	apptest.Eventually(w.t, func() error {
		if count := w.tally.count("acknowledged: witnessed webhooks"); count < len(w.witness.edited) {
			return fmt.Errorf("only %d of %d webhooks are acknowledged", count, len(w.witness.edited))
		}
		products := shoptest.Stored(w.t, w.mirror, "witness").Products
		require.NotEqual(w.t, unannouncedTitle, products[w.witness.unannounced].Title, "something other than webhooks finds these edits")
		for gid, title := range w.witness.edited {
			if products[gid].Title != title {
				return fmt.Errorf("an acknowledged webhook was lost: %s is %q, not %q", gid, products[gid].Title, title)
			}
		}
		return nil
	})
	w.tally.add("checked: witnessed webhooks whose edit is stored", len(w.witness.edited))
}
