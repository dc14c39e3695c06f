package shopsim

import (
	"time"

	"github.com/udl-go/udl/internal/sim/shopsim/executor"
)

func publicationResolvers() resolvers {
	return resolvers{
		"QueryRoot.publications": root(func(_ *view, a args) any {
			if kind := a.String("catalogType"); kind != "" && kind != "APP" {
				return executor.Slice([]record{})
			}
			return executor.Slice(mapped(channels(), func(channel Channel) *publication { return &publication{channel} }))
		}),
		"Publication.id":      from((*publication).PublicationGID),
		"Publication.catalog": from(channelCatalog),
		"Publication.channels": from(func(p *publication) any {
			return executor.Slice([]record{{"id": gid("Channel", p.number()), "handle": p.handle(), "name": p.Name()}})
		}),
		"Publication.productPublicationsV3": with(productsOfPublication),

		"Publishable.publishedOnPublication": with(publishedOnPublication),
		"Product.resourcePublications": from(func(p *Product) any {
			published := filter(channels(), func(channel Channel) bool { return p.HiddenFrom&channel == 0 })
			return executor.Slice(mapped(published, p.publicationOn))
		}),
	}
}

type publication struct{ Channel }

// Typename implements executor.Typed.
func (*publication) Typename() string { return "Publication" }

func channelCatalog(p *publication) record {
	return record{
		"__typename": "AppCatalog", "id": gid("AppCatalog", p.number()), "status": "ACTIVE", "publication": p,
		"title": "Channel Catalog " + p.number().String() + " for " + p.Name(),
	}
}

type resourcePublication struct {
	PublishDate time.Time
	Publication *publication
	Publishable *Product
}

func (p *Product) publicationOn(channel Channel) *resourcePublication {
	return &resourcePublication{p.PublishedAt(channel), &publication{channel}, p}
}

func productsOfPublication(v *view, p *publication, _ args) any {
	products := v.productsOn(p.Channel)
	return &executor.Connection{
		Len: len(products),
		At:  func(i int) any { return products[i].publicationOn(p.Channel) },
		Key: func(i int) executor.Key { return executor.Key{ID: int64(products[i].ID)} },
	}
}

// productsOn returns the products that have been put on a channel, whatever their status.
func (c *catalog) productsOn(channel Channel) []*Product {
	cached := &c.onChannel[channel.number()-1]
	if *cached == nil {
		*cached = filter(c.products, func(p *Product) bool { return p.HiddenFrom&channel == 0 })
	}
	return *cached
}

// publishedOnPublication gives each thing's own state. A draft reads as
// published, and so does its variant: a client must check the status as well.
func publishedOnPublication(_ *view, parent any, a args) any {
	channel := channelOf(a.String("publicationId"))
	if channel == 0 {
		return executor.Errorf("NOT_FOUND", "Invalid publication id.")
	}
	var hiddenFrom Channel
	switch owner := parent.(type) {
	case *Product:
		hiddenFrom = owner.HiddenFrom
	case *Variant:
		hiddenFrom = owner.HiddenFrom
	case *Collection:
		hiddenFrom = owner.HiddenFrom
	}
	return hiddenFrom&channel == 0
}
