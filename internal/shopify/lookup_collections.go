package shopify

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/udl-go/udl/internal/source"
)

// memberPagesPerLookup bounds how long large collections hold the source's lock.
// What is left is read by later look-ups, and edits go in between.
const memberPagesPerLookup = 5

// memberScan is the saved place of a read of a collection's members.
type memberScan struct {
	// Run is the last full sync when the scan began. A later one may hold newer members than the scan does.
	Run   string `json:"run"`
	After string `json:"after"`
	// Parts counts the saved lists of members. Each look-up adds one and rewrites none.
	Parts int `json:"parts"`
	// Again means that the collection changed during the scan, so another must follow.
	Again bool `json:"again"`
}

func scanName(gid string) string           { return stateMembers + gid }
func partName(gid string, part int) string { return fmt.Sprint(stateMembers, gid, ":", part) }

func (m memberScan) partNames(gid string) []string {
	names := make([]string, m.Parts)
	for part := range names {
		names[part] = partName(gid, part)
	}
	return names
}

func (l *lookup) lookUpCollections(ctx context.Context) error {
	ids := l.ids(kindCollection)
	// A scan begins by reading its collection, so those that would get no page wait unread.
	for i, id := range l.ids(kindMembers) {
		if i > 0 {
			l.scanLater(id)
		} else if !l.asked[kindCollection][id] {
			ids = append(ids, id)
		}
	}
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

// scansOf returns the scan to continue for each collection. One without Parts has not begun.
func (l *lookup) scansOf(ctx context.Context, ids []string) (map[string]memberScan, error) {
	names := []string{stateRun}
	for _, id := range ids {
		names = append(names, scanName(id))
	}
	saved, err := l.mirror.Values(ctx, names)
	scans := map[string]memberScan{}
	for _, id := range ids {
		var scan memberScan
		if json.Unmarshal([]byte(saved[scanName(id)]), &scan) != nil || scan.Run != saved[stateRun] {
			l.forgetScan(id, scan)
			scan = memberScan{Run: saved[stateRun]}
		}
		scans[id] = scan
	}
	return scans, err
}

// scanMembers begins or continues a scan, and adds the collection if that ends it.
func (l *lookup) scanMembers(ctx context.Context, found *collection, scan memberScan) error {
	var members []identified
	if scan.Parts == 0 {
		members, scan.After = found.Products.Nodes, found.Products.PageInfo.EndCursor
	} else if l.asked[kindCollection][found.ID] {
		scan.Again = true
	}
	more, err := l.nextMembers(ctx, found.ID, &scan)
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

	names := scan.partNames(found.ID)
	parts, err := l.mirror.Values(ctx, names)
	if err != nil {
		return err
	}
	var earlier []string
	for _, name := range names {
		earlier = append(earlier, strings.Fields(parts[name])...)
	}
	found.Products.Nodes = append(identify(earlier), members...)
	l.forgetScan(found.ID, scan)
	if scan.Again {
		l.scanLater(found.ID)
	}
	return l.collection(found)
}

// nextMembers reads as many pages as this look-up has left. It clears scan.After at the last.
func (l *lookup) nextMembers(ctx context.Context, gid string, scan *memberScan) (members []identified, err error) {
	if l.memberPages >= memberPagesPerLookup {
		return nil, nil
	}
	rest := pages{query: l.queries.CollectionMembers(), values: variables{"id": gid}, after: scan.After}
	err = eachPage(ctx, l.session, rest, func(page connection[identified]) error {
		members, scan.After = append(members, page.Nodes...), ""
		if page.PageInfo.HasNextPage {
			scan.After = page.PageInfo.EndCursor
		}
		if l.memberPages++; l.memberPages >= memberPagesPerLookup {
			return errStop
		}
		return nil
	})
	return members, err
}

// pauseScan saves the scan's place. The collection's own fields do not wait for its end.
func (l *lookup) pauseScan(ctx context.Context, found *collection, scan memberScan, members []identified) error {
	l.changes.State[partName(found.ID, scan.Parts)] = strings.Join(gidsOf(distinctRefs(members)), " ")
	scan.Parts++
	saved, err := json.Marshal(scan)
	if err != nil {
		return err
	}
	l.changes.State[scanName(found.ID)] = string(saved)
	l.scanLater(found.ID)
	if !l.asked[kindCollection][found.ID] {
		return nil
	}

	// The scan's last step reads the collection again, so it does the work of a recheck.
	l.changes.Settled = append(l.changes.Settled, keyOf(found.ID))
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

// scanLater ranks the next step with stock: behind edits, and only while the budget has room for them.
func (l *lookup) scanLater(gid string) {
	l.changes.Marks = append(l.changes.Marks, source.Hint{Key: source.Key{Kind: kindMembers, ID: gid}, Stock: true})
}

func (l *lookup) forgetScan(gid string, scan memberScan) {
	if scan.Parts == 0 {
		return
	}
	for _, name := range append(scan.partNames(gid), scanName(gid)) {
		l.changes.State[name] = ""
	}
}

func identify(gids []string) []identified {
	nodes := make([]identified, len(gids))
	for i, gid := range gids {
		nodes[i].ID = gid
	}
	return nodes
}
