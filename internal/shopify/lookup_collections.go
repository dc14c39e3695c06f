package shopify

import "context"

func (l *lookup) lookUpCollections(ctx context.Context) error {
	ids := l.withScan(kindCollection)
	if len(ids) == 0 {
		return nil
	}
	read, err := l.readCollections(ctx, ids)
	if err != nil {
		return err
	}
	scans, err := l.scansOf(ctx, ids)
	if err != nil {
		return err
	}
	settle(l, ids, read, func(found *collection) error {
		if !found.Products.PageInfo.HasNextPage || !l.stores(l.published(found.Published)) {
			return l.collection(found)
		}
		scan := scans[found.ID]
		delete(scans, found.ID)
		return l.scanMembers(ctx, found, scan)
	})
	for id, scan := range scans {
		if read.failed[id] == nil {
			l.forgetScan(id, scan)
		}
	}
	return nil
}

// scanMembers begins or continues a scan, and adds the collection if that ends it.
func (l *lookup) scanMembers(ctx context.Context, found *collection, scan memberScan) error {
	var members []identified
	if scan.Parts == 0 {
		members, scan.After = found.Products.Nodes, found.Products.PageInfo.EndCursor
	} else if l.asked[kindCollection][found.ID] {
		scan.Again = true
	}
	more, err := nextMembers[identified](ctx, l, l.queries.CollectionMembers(), found.ID, &scan.After)
	if concernsContent(err) {
		// The saved cursor may be what Shopify refuses.
		l.forgetScan(found.ID, scan)
	}
	if err != nil {
		return err
	}
	if members = append(members, more...); scan.After != "" {
		return l.pauseScan(ctx, found, scan, members)
	}

	earlier, err := l.endScan(ctx, found.ID, scan)
	if err != nil {
		return err
	}
	found.Products.Nodes = append(identify(earlier), members...)
	return l.collection(found)
}

// pauseScan saves the scan's place. The collection's own fields do not wait for its end.
func (l *lookup) pauseScan(ctx context.Context, found *collection, scan memberScan, members []identified) error {
	if err := l.saveScan(found.ID, scan, gidsOf(distinctRefs(members))); err != nil || !l.asked[kindCollection][found.ID] {
		return err
	}
	stored, err := l.documents(ctx, []string{found.ID})
	if err != nil || stored[found.ID] == nil {
		return err
	}
	found.Products.Nodes = identify(storedRefs(stored[found.ID], "products"))
	entity, err := l.collectionEntity(found)
	if err == nil && !equalApartFrom(stored[found.ID], entity.Nodes[0].Data, "updatedAt") {
		return l.collection(found)
	}
	return err
}
