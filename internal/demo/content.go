package demo

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"net/http/httptest"
	"strings"

	"github.com/udl-go/udl/internal/sim/contentfulsim"
	"github.com/udl-go/udl/internal/sim/shopsim"
)

// productsWithContent keeps a large catalogue's start as quick as a small one's.
const productsWithContent = 250

// addContent links a Contentful story and some pushed reviews to the first products of the shop.
// It also lets editors and a supplier override the shop's copy, of which they have none at first.
func (st *stage) addContent() {
	space := contentfulsim.New(contentfulsim.Locale{Code: english}, contentfulsim.Locale{Code: german, Fallback: english})
	space.SetContentType(storyType())
	space.SetContentType(copyType())
	st.copyDesk = &copyDesk{space: space, webhookURL: st.url + "/_webhooks/cms/sync", secret: rand.Text()}
	server := httptest.NewServer(space)
	st.onClose(func() error {
		server.Close()
		return nil
	})

	files := map[shopsim.ID]*shopsim.File{}
	for _, file := range st.shop.Files() {
		files[file.ID] = file
	}
	var reviews []settings
	featured := st.featuredProducts()
	storyID := func(i int) string { return fmt.Sprintf("story-%d", i%len(featured)+1) }
	storyLink := func(i int) any { return contentfulsim.Link(contentfulsim.Entry, storyID(i)) }
	for i, product := range featured {
		fields := storyFields(product, i)
		fields["next"] = map[string]any{english: storyLink(i + 1)}
		fields["seeAlso"] = map[string]any{english: []any{storyLink(i + 2), storyLink(i + 3)}}
		if len(product.Media) > 0 {
			id := fmt.Sprintf("picture-%d", i+1)
			space.PublishAsset(id, st.pictureFields(product, files[product.Media[len(product.Media)-1]]))
			fields["image"] = map[string]any{english: contentfulsim.Link(contentfulsim.Asset, id)}
		}
		space.PublishEntry(storyID(i), storyType().ID, fields, []string{"design", "workshop"}[i%2])
		reviews = append(reviews, reviewMessages(product, i)...)
	}

	byHandle := settings{"field": "handle", "to": "handle"}
	st.sources["cms"] = settings{
		"type":           "contentful",
		"space_id":       contentfulsim.SpaceID,
		"access_token":   contentfulsim.AccessToken,
		"api_url":        server.URL,
		"webhook_secret": st.copyDesk.secret,
		"link": settings{
			storyType().ID: byHandle,
			copyTypeID:     settings{"field": "handle", "to": "handle", "override": settings{"name": "title", "description": "body"}},
		},
	}
	st.sources["supplier"] = settings{
		"type": "catalog", "target": shopName, "override": []string{"description", "tags", "attributes.custom.material"},
		"columns": settings{"Article": "sku", "Material": "attributes.custom.material"},
	}
	st.sources["reviews"] = settings{"type": "push", "link": settings{"Review": byHandle}}
	st.seeds = append(st.seeds, func(ctx context.Context) error {
		body, err := json.Marshal(append([]settings{}, reviews...))
		if err != nil {
			return err
		}
		return st.post(ctx, "/_webhooks/reviews/sync", string(body))
	})
}

// featuredProducts leaves out hidden products, whose names a story would give away.
func (st *stage) featuredProducts() []*shopsim.Product {
	var featured []*shopsim.Product
	for _, product := range st.shop.Products() {
		if product.Status == shopsim.Active && product.HiddenFrom&shopsim.OnlineStore == 0 && len(featured) < productsWithContent {
			featured = append(featured, product)
		}
	}
	return featured
}

func (st *stage) pictureFields(product *shopsim.Product, file *shopsim.File) contentfulsim.Fields {
	url, mimeType := file.URL, "image/jpeg"
	if strings.HasPrefix(url, "/") {
		url, mimeType = st.url+picturePrefix+url, "image/svg+xml"
	}
	return contentfulsim.Fields{
		"title": {english: product.Title + ", up close", german: product.Title + " aus der Nähe"},
		"file":  {english: contentfulsim.Image(url, product.Handle, mimeType, file.Width, file.Height)},
	}
}
