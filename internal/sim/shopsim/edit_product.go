package shopsim

import (
	"cmp"
	"slices"
	"strconv"
)

const defaultTitle = "Default Title"

// Products returns every product, hidden ones included, in order of id.
func (s *Shop) Products() []*Product {
	s.mu.Lock()
	defer s.mu.Unlock()
	return mapped(s.catalog.products, (*Product).clone)
}

// Product returns a product, or nil if there is none with that id.
func (s *Shop) Product(id ID) *Product {
	s.mu.Lock()
	defer s.mu.Unlock()
	if product := s.catalog.products.get(id); product != nil {
		return product.clone()
	}
	return nil
}

// CreateProduct adds a product and returns it as stored. A title is enough: by
// default it is active, on every channel, and has one variant.
func (s *Shop) CreateProduct(product Product, options ...EditOption) *Product {
	e := s.beginEdit(options)
	defer e.end()
	return e.createProduct(product.clone()).clone()
}

// UpdateProduct changes a product, its variants, stock or metafields. The
// change function must not call the shop. What changed decides the traces:
//
//	change                         updatedAt that moves   webhook
//	own fields, status, options    product                products/update
//	variant added, edited, removed variant                products/update
//	media, product metafield       none                   products/update
//	stock                          inventory level        inventory_levels/*
//	cost, weight, tracking, SKU    inventory item         inventory_items/update
//	variant metafield, publication none                   none
func (s *Shop) UpdateProduct(id ID, change func(*Product), options ...EditOption) error {
	e := s.beginEdit(options)
	defer e.end()
	return e.updateProduct(id, change)
}

// DeleteProduct removes a product. Its media stay in the file library.
func (s *Shop) DeleteProduct(id ID, options ...EditOption) error {
	e := s.beginEdit(options)
	defer e.end()
	return e.deleteProduct(id)
}

func (e *edit) createProduct(product *Product) *Product {
	product.ID = e.nextID()
	product.CreatedAt, product.UpdatedAt = e.at, e.at
	e.completeProduct(&Product{}, product)
	e.settleMetafields(owner{"Product", product.ID}, nil, &product.Metafields)
	for _, variant := range product.Variants {
		e.settleVariant(nil, variant)
	}
	write(e.Shop, (*catalog).setProduct, product.ID, nil, product)
	e.trace("create", product.GID())
	e.announce("products/create", func() record { return e.productPayload(product) })
	return product
}

func (e *edit) updateProduct(id ID, change func(*Product)) error {
	old := e.catalog.products.get(id)
	if old == nil {
		return notFound("product", id)
	}
	product := old.clone()
	change(product)
	product = product.clone() // The caller may still hold what it put in.
	product.ID = id
	e.completeProduct(old, product)

	announced := e.settleMetafields(owner{"Product", product.ID}, old.Metafields, &product.Metafields)
	announced = announced || !slices.Equal(old.Media, product.Media) || e.ordered
	if !sameOwnFields(old, product) {
		e.touch(&product.UpdatedAt)
		announced = true
	}
	announced = e.settleVariants(old, product) || announced
	write(e.Shop, (*catalog).setProduct, id, old, product)
	if announced {
		e.announce("products/update", func() record { return e.productPayload(product) })
	}
	return nil
}

func (e *edit) deleteProduct(id ID) error {
	old := e.catalog.products.get(id)
	if old == nil {
		return notFound("product", id)
	}
	delete(e.handles, handleKey("Product", old.Handle))
	write(e.Shop, (*catalog).setProduct, id, old, nil)
	e.trace("destroy", old.GID())
	e.announce("products/delete", func() record { return record{"id": id} })
	return nil
}

// completeProduct fills in whatever Shopify never leaves empty.
func (e *edit) completeProduct(old, product *Product) {
	product.Status = cmp.Or(product.Status, Active)
	product.Handle = e.claimHandle("Product", product.ID, old.Handle, cmp.Or(product.Handle, slug(product.Title)))
	for i, channel := range channels() {
		if old.ID == 0 || old.HiddenFrom&channel != 0 {
			product.publishedAt[i] = e.at
		}
	}
	if len(product.Options) == 0 {
		product.Options = []string{"Title"}
	}
	if len(product.Variants) == 0 {
		product.Variants = []*Variant{{}}
	}
	for i, variant := range product.Variants {
		variant.ProductID, variant.Position = product.ID, i+1
		variant.Price = cmp.Or(variant.Price, "10.00")
		for len(variant.Options) < len(product.Options) {
			value := defaultTitle
			if len(product.Variants) > 1 {
				value = "Variant " + strconv.Itoa(variant.Position)
			}
			variant.Options = append(variant.Options, value)
		}
	}
}

func sameOwnFields(a, b *Product) bool {
	return a.Handle == b.Handle && a.Title == b.Title && a.DescriptionHTML == b.DescriptionHTML &&
		a.Vendor == b.Vendor && a.ProductType == b.ProductType && a.Category == b.Category &&
		a.Status == b.Status && a.IsGiftCard == b.IsGiftCard && a.SEO == b.SEO &&
		slices.Equal(a.Tags, b.Tags) && slices.Equal(a.Options, b.Options)
}
