package graph

import (
	"github.com/udl-go/udl/internal/model/shopdoc"
)

type shopifyCollection struct {
	node
	shopdoc.Collection
	productIDs []string
	// onlyMentions has the nodes that a metafield refers to and that are not members.
	onlyMentions map[string]bool
}

func decodeShopifyCollection(c *shopifyCollection, data []byte) error {
	if err := decodeDocument(data, &c.Collection); err != nil {
		return err
	}
	c.productIDs, c.Collection.Products = c.shopifyIDs(c.Collection.Products...), nil
	c.onlyMentions = make(map[string]bool)
	for _, field := range c.Collection.Metafields {
		for _, id := range c.shopifyIDs(field.References...) {
			c.onlyMentions[id] = true
		}
	}
	for _, id := range c.productIDs {
		delete(c.onlyMentions, id)
	}
	return nil
}

func (n *anyNode) ToShopifyCollection() (*shopifyCollection, bool) {
	return narrow[*shopifyCollection](n)
}

func (c *shopifyCollection) Description() string     { return c.longText(c.Collection.Description) }
func (c *shopifyCollection) DescriptionHTML() string { return c.longText(c.Collection.DescriptionHTML) }

func (c *shopifyCollection) Products(args window) ([]*shopifyProduct, error) {
	if err := args.check(); err != nil {
		return nil, err
	}
	return follow[*shopifyProduct](c, args.name("products"), func(c *shopifyCollection) []string { return args.of(c.productIDs) }), nil
}

func (c *shopifyCollection) storedMetafields() []shopdoc.Metafield { return c.Collection.Metafields }
func (c *shopifyCollection) Metafields() []*metafield              { return metafieldsOf(c) }
func (c *shopifyCollection) Metafield(name metafieldName) *metafield {
	return metafieldOf(c, name)
}
