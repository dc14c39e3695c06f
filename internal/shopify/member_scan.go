package shopify

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/udl-go/udl/internal/source"
)

// memberPagesPerLookup bounds how long large collections and selling plan groups hold the source's lock.
// What is left is read by later look-ups, and edits go in between.
const memberPagesPerLookup = 5

// memberScan is the saved place of a read of a collection's or a selling plan group's members.
type memberScan struct {
	// Run is the last full sync when the scan began. A later one may hold newer members than the scan does.
	Run string `json:"run"`
	// The cursors are empty once their lists are read. Only a group has variants.
	After         string `json:"after"`
	VariantsAfter string `json:"variantsAfter,omitempty"`
	// Parts counts the saved lists of members. Each look-up adds one and rewrites none.
	Parts int `json:"parts"`
	// Again means that the owner changed during the scan, so another must follow.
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

// withScan returns the asked ids of a kind, and the one whose scan this look-up continues if it is of that kind.
// A step begins by reading its owner, so the scans that would get no page wait unread.
func (l *lookup) withScan(kind string) []string {
	ids := l.ids(kind)
	for i, id := range l.ids(kindMembers) {
		switch {
		case keyOf(id).Kind != kind:
		case i > 0:
			l.scanLater(id)
		case !l.asked[kind][id]:
			ids = append(ids, id)
		}
	}
	return ids
}

// scansOf returns the scan to continue for each of ids. One without Parts has not begun.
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

// nextMembers reads as many pages as the look-up has left, and moves the cursor. It clears that at the last.
func nextMembers[T any](ctx context.Context, l *lookup, query, gid string, after *string) (members []T, err error) {
	if *after == "" || l.memberPages >= memberPagesPerLookup {
		return nil, nil
	}
	err = eachPage(ctx, l.session, pages{query: query, values: variables{"id": gid}, after: *after}, func(page connection[T]) error {
		members, *after = append(members, page.Nodes...), page.next()
		if l.memberPages++; l.memberPages >= memberPagesPerLookup {
			return errStop
		}
		return nil
	})
	return members, err
}

// saveScan keeps the members that this look-up read, each a word, and asks for the next step.
func (l *lookup) saveScan(gid string, scan memberScan, members []string) error {
	l.changes.State[partName(gid, scan.Parts)] = strings.Join(members, " ")
	scan.Parts++
	saved, err := json.Marshal(scan)
	l.changes.State[scanName(gid)] = string(saved)
	l.scanLater(gid)
	// The scan's last step reads the owner again, so it does the work of a recheck.
	l.changes.Settled = append(l.changes.Settled, keyOf(gid))
	return err
}

// endScan returns the members that earlier look-ups saved.
func (l *lookup) endScan(ctx context.Context, gid string, scan memberScan) (members []string, err error) {
	names := scan.partNames(gid)
	parts, err := l.mirror.Values(ctx, names)
	if err != nil {
		return nil, err
	}
	for _, name := range names {
		members = append(members, strings.Fields(parts[name])...)
	}
	l.forgetScan(gid, scan)
	if scan.Again {
		l.scanLater(gid)
	}
	return members, nil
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
