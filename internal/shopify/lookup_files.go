package shopify

import (
	"context"
	"maps"
	"slices"

	"github.com/udl-go/udl/internal/source"
)

// lookUpFiles also asks for the products that show a changed or deleted file,
// so that their embedded images change in the same commit. Thousands may share
// one, so all but a page of them are left to markSharers.
func (l *lookup) lookUpFiles(ctx context.Context) error {
	ids := l.ids(kindFile)
	if !l.shop.Files {
		// Without the scope, a medium can be read only with a product that shows it.
		showing, err := l.referrers(ctx, ids, kindProduct)
		l.askForFirstPage(showing)
		return err
	}
	read := newAnswers[file]()
	if err := read.read(ctx, l.session, l.queries.FilesByID(), ids, idsPerRead); err != nil {
		return err
	}
	settle(l, ids, read, l.file)
	showing, err := l.productsShowingChangedFiles(ctx)
	l.askForFirstPage(showing)
	return err
}

func (l *lookup) askForFirstPage(products []string) {
	for _, id := range products[:min(len(products), productsPerSearch)] {
		l.ask(keyOf(id))
	}
}

// fetchNewFiles reads the files that metafields name and the mirror lacks.
func (l *lookup) fetchNewFiles(ctx context.Context) error {
	stored, err := l.documents(ctx, slices.Collect(maps.Keys(l.wantedFiles)))
	if err != nil {
		return err
	}
	for id := range stored {
		delete(l.wantedFiles, id)
	}
	return l.readWantedFiles(ctx)
}

// markSharers covers the products outside this batch that show a changed file.
func (l *lookup) markSharers(ctx context.Context) error {
	showing, err := l.productsShowingChangedFiles(ctx)
	for _, id := range showing {
		l.sweep(keyOf(id))
	}
	return err
}

// productsShowingChangedFiles leaves out the products that this batch reads anyway.
func (l *lookup) productsShowingChangedFiles(ctx context.Context) ([]string, error) {
	changed, err := l.changedFiles(ctx)
	if err != nil {
		return nil, err
	}
	referrers, err := l.referrers(ctx, changed, kindProduct)
	if err != nil {
		return nil, err
	}
	referrers = slices.DeleteFunc(referrers, func(id string) bool { return l.asked[kindProduct][id] })
	stored, err := l.documents(ctx, referrers)
	// A metafield only refers to a file, so its owner has nothing to refresh.
	return slices.DeleteFunc(referrers, func(id string) bool {
		return !slices.ContainsFunc(storedRefs(stored[id], "media"), func(medium string) bool { return slices.Contains(changed, medium) })
	}), err
}

func (l *lookup) changedFiles(ctx context.Context) ([]string, error) {
	read := map[string][]source.Node{}
	for _, entity := range l.changes.Entities {
		if entity.Key.Kind == kindFile {
			read[entity.Key.ID] = entity.Nodes
		}
	}
	stored, err := l.documents(ctx, slices.Collect(maps.Keys(read)))
	var changed []string
	for id, document := range stored {
		if len(read[id]) == 0 || !equalApartFrom(document, read[id][0].Data, fileTranslations) {
			changed = append(changed, id)
		}
	}
	return changed, err
}
