package shopify

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/udl-go/udl/internal/model"
	"github.com/udl-go/udl/internal/source"
)

// contentSweep compares one kind of content with the mirror. Little of it has a webhook, and much no timestamp.
type contentSweep struct {
	*delta
	reader *contentReader
	// pagesLeft is shared by the kind's lists. Each reads its first page whatever is left.
	pagesLeft int
}

// sweepContent reports a kind that fails as a warning, so that it holds back nothing else.
func (d *delta) sweepContent(ctx context.Context) error {
	for _, kind := range d.shop.Content.readableKinds() {
		sweep := &contentSweep{delta: d, reader: d.contentReader(partIDs{}), pagesLeft: kind.pagesPerPoll}
		if err := sweep.kind(ctx, kind); err != nil {
			if err := d.warnOf(ctx, "the sweep of the "+kind.name+" failed, so changes to them may wait for the reconcile", err); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s *contentSweep) kind(ctx context.Context, kind contentKind) error {
	lists, err := s.listsOf(ctx, kind)
	if err != nil {
		return err
	}
	stored, err := s.storedByList(ctx, kind.kind, lists)
	// A new order at each poll keeps one long list from always using up the pages.
	rand.Shuffle(len(lists), func(i, j int) { lists[i], lists[j] = lists[j], lists[i] })
	for i := 0; err == nil && i < len(lists); i++ {
		err = s.list(ctx, lists[i], stored[lists[i].definition.ID])
	}
	return err
}

// storedByList returns the stored gids by the id of their definition, which is empty for all but metaobjects.
// It also removes the entries that belong to no definition.
func (s *contentSweep) storedByList(ctx context.Context, kind string, lists []contentList) (map[string][]string, error) {
	stored, err := s.storedIDs(ctx, kind)
	if err != nil || kind != kindMetaobject {
		return map[string][]string{"": stored}, err
	}
	// The entries of a stored definition that is no longer public go with it.
	definitions, err := s.storedIDs(ctx, kindDefinition)
	if err != nil {
		return nil, err
	}
	for _, list := range lists {
		definitions = append(definitions, list.definition.ID)
	}
	entries, err := s.entriesOf(ctx, s.mirror, slices.Compact(slices.Sorted(slices.Values(definitions))))
	if err != nil {
		return nil, err
	}
	owned := map[string]bool{}
	for _, ids := range entries {
		for _, id := range ids {
			owned[id] = true
		}
	}
	for _, id := range stored {
		if !owned[id] {
			s.remove(source.Key{Kind: kind, ID: id})
		}
	}
	return entries, nil
}

func (s *contentSweep) storedIDs(ctx context.Context, kind string) ([]string, error) {
	keys, err := s.mirror.Keys(ctx, kind)
	ids := make([]string, len(keys))
	for i, key := range keys {
		ids[i] = key.ID
	}
	return ids, err
}

// list goes on from where the last poll stopped. Lists are in order of id, so a stored id that lies
// within what was read and was not among it may have been deleted. Its look-up confirms that.
func (s *contentSweep) list(ctx context.Context, list contentList, stored []string) error {
	place := stateSweep + list.kind + list.definition.ID
	var from, to, next string
	from, list.after, _ = strings.Cut(s.state[place], " ")
	listed := map[string]bool{}
	err := s.reader.eachPage(ctx, list, func(items []contentItem, cursor string) error {
		for _, item := range items {
			listed[item.id], to = true, item.id
		}
		next = cursor
		if err := s.compare(ctx, items); err != nil {
			return err
		}
		if s.pagesLeft--; next != "" && list.pagesPerPoll > 0 && (s.pagesLeft <= 0 || s.reader.members > membersPerSweep) {
			return errStop
		}
		return nil
	})
	if concernsContent(err) && len(listed) == 0 {
		// The saved cursor may be what Shopify refuses, so the next sweep starts afresh.
		s.changes.State[place] = ""
	}
	if err != nil {
		return err
	}
	for _, id := range stored {
		if !listed[id] && model.CompareIDs(id, from) > 0 && (next == "" || model.CompareIDs(id, to) <= 0) {
			s.remove(source.Key{Kind: list.kind, ID: id})
		}
	}
	if s.changes.State[place] = ""; next != "" {
		s.changes.State[place] = to + " " + next
	}
	if list.recent == "" || list.after == "" && next == "" {
		return nil
	}
	return s.recent(ctx, list)
}

// recent compares what has changed lately, in a list that is too long for one poll.
func (s *contentSweep) recent(ctx context.Context, list contentList) error {
	list.after, list.search = "", fmt.Sprintf(list.recent, s.since)
	read := 0
	return s.reader.eachPage(ctx, list, func(items []contentItem, _ string) error {
		err := s.compare(ctx, items)
		if read++; err == nil && read == pagesPerSweep {
			return errStop
		}
		return err
	})
}

func (s *contentSweep) compare(ctx context.Context, items []contentItem) error {
	ids := make([]string, len(items))
	for i, item := range items {
		ids[i] = item.id
	}
	stored, err := s.storedDocuments(ctx, s.mirror, ids)
	if err != nil {
		return err
	}
	for _, item := range items {
		for _, file := range wantedFiles(item.entity) {
			s.namedFiles[file] = true
		}
		switch nodes := item.entity.Nodes; {
		case item.err != nil:
			s.mark(keyOf(item.id))
		case len(nodes) == 0 && stored[item.id] != nil:
			s.remove(keyOf(item.id))
		case len(nodes) > 0 && !equalApartFrom(stored[item.id], model.CleanJSON(nodes[0].Data), "updatedAt"):
			s.mark(keyOf(item.id))
		}
	}
	translations := newTranslator(s.session)
	translations.parts = s.reader.parts
	return s.compareTranslations(ctx, translations, ids)
}

func (s *contentSweep) remove(key source.Key) { s.removals = append(s.removals, key) }
