package config

import (
	"maps"
	"strings"
)

// refuseTwins finds two names for one shop and channel, which would list every item twice.
func (s Sources) refuseTwins(p *problems) {
	for i, source := range s {
		for _, earlier := range s[:i] {
			if source.Base().Enabled && earlier.Base().Enabled && mirrorTheSame(source, earlier) {
				p.add("sources."+source.Base().Name, "mirrors the same as sources.%s, so everything would be served twice; remove one of them",
					earlier.Base().Name)
			}
		}
	}
}

func mirrorTheSame(one, other Source) bool {
	switch a := one.(type) {
	case *Shopify:
		b, ok := other.(*Shopify)
		// A Storefront token stands for a channel. With Admin credentials, no publication means the shop's only one.
		return ok && a.StoreDomain == b.StoreDomain && a.APIURL == b.APIURL && a.StorefrontAccessToken == b.StorefrontAccessToken &&
			(a.Publication == "" || b.Publication == "" || strings.EqualFold(a.Publication, b.Publication))
	case *Magento:
		b, ok := other.(*Magento)
		return ok && a.BaseURL == b.BaseURL && maps.Equal(a.StoreViews, b.StoreViews)
	case *Contentful:
		b, ok := other.(*Contentful)
		return ok && a.SpaceID == b.SpaceID && a.Environment == b.Environment
	default:
		return false
	}
}
