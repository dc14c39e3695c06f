package shopify

import (
	"context"
	"encoding/json"
	"strings"

	"github.com/udl-go/udl/internal/model/shopdoc"
)

// lookUpPlanGroups reads a large group's members some pages at a time, as those of a collection are.
func (l *lookup) lookUpPlanGroups(ctx context.Context, reader *contentReader, kind contentKind) ([]contentItem, error) {
	ids := l.withScan(kindPlanGroup)
	if len(ids) == 0 {
		return nil, nil
	}
	scans, err := l.scansOf(ctx, ids)
	if err != nil {
		return nil, err
	}
	reader.completeGroup = func(ctx context.Context, found *planGroup) error {
		if !found.Products.PageInfo.HasNextPage && !found.ProductVariants.PageInfo.HasNextPage {
			return nil
		}
		scan := scans[found.ID]
		delete(scans, found.ID)
		return l.scanGroup(ctx, found, scan)
	}
	items, err := reader.byID(ctx, kind, ids)
	for _, item := range items {
		if item.err == nil {
			l.forgetScan(item.id, scans[item.id])
		}
	}
	return items, err
}

// scanGroup begins or continues a scan. Until that ends the group gets its stored members, so its plans do not wait.
func (l *lookup) scanGroup(ctx context.Context, found *planGroup, scan memberScan) error {
	var members []string
	if scan.Parts == 0 {
		members = memberWords(found.Products.Nodes, found.ProductVariants.Nodes)
		scan.After, scan.VariantsAfter = found.Products.next(), found.ProductVariants.next()
	} else if l.asked[kindPlanGroup][found.ID] {
		scan.Again = true
	}
	products, err := nextMembers[identified](ctx, l, l.queries.GroupProducts(), found.ID, &scan.After)
	var variants []plannedVariant
	if err == nil {
		variants, err = nextMembers[plannedVariant](ctx, l, l.queries.GroupVariants(), found.ID, &scan.VariantsAfter)
	}
	if concernsContent(err) {
		// The saved cursor may be what Shopify refuses.
		l.forgetScan(found.ID, scan)
	}
	if err != nil {
		return err
	}
	members = append(members, memberWords(products, variants)...)

	if scan.After == "" && scan.VariantsAfter == "" {
		earlier, err := l.endScan(ctx, found.ID, scan)
		found.setMembers(append(earlier, members...))
		return err
	}
	if err := l.saveScan(found.ID, scan, members); err != nil {
		return err
	}
	stored, err := l.documents(ctx, []string{found.ID})
	found.setMembers(storedMemberWords(stored[found.ID]))
	return err
}

// memberWords spells a product as its gid, and a variant as its own and its product's with a comma between.
func memberWords(products []identified, variants []plannedVariant) (words []string) {
	for _, each := range products {
		words = append(words, each.ID)
	}
	for _, each := range variants {
		words = append(words, each.ID+","+each.Product.ID)
	}
	return words
}

// storedMemberWords has none for a group that is new, or was spoilt by hand.
func storedMemberWords(document []byte) []string {
	var group shopdoc.SellingPlanGroup
	if json.Unmarshal(document, &group) != nil {
		return nil
	}
	words := gidsOf(group.Products)
	for _, each := range group.Variants {
		words = append(words, each.Variant.ShopifyID+","+each.Product.ShopifyID)
	}
	return words
}

func (g *planGroup) setMembers(words []string) {
	g.Products, g.ProductVariants = connection[identified]{}, connection[plannedVariant]{}
	for _, word := range words {
		if variant, product, isVariant := strings.Cut(word, ","); isVariant {
			g.ProductVariants.Nodes = append(g.ProductVariants.Nodes, plannedVariant{identified{ID: variant}, ofProduct{identified{ID: product}}})
		} else {
			g.Products.Nodes = append(g.Products.Nodes, identified{ID: word})
		}
	}
}
