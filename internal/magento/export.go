package magento

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"time"

	"github.com/udl-go/udl/internal/magento/api"
	"github.com/udl-go/udl/internal/source"
)

const (
	// exportPrefix leads to the export module's routes, which include a read-only twin of each stock route that we use.
	exportPrefix   = "udl/"
	changesPerPage = 1000
	// The module scans each minute, and waits up to five for the indexers.
	scanSilence = 10 * time.Minute
	// settleTime is how long the module may take to see a change. One that is undone sooner is never announced.
	settleTime = 7 * time.Minute
)

// exportPlace is how far the module's list of changes has been read.
type exportPlace struct {
	Epoch string `json:"epoch"`
	Since int    `json:"since"`
}

type changeList struct {
	Epoch     string  `json:"epoch"`
	Latest    integer `json:"latest"`
	ScannedAt integer `json:"scanned_at"`
	Items     []struct {
		Kind   string  `json:"kind"`
		ID     integer `json:"id"`
		Number integer `json:"number"`
	} `json:"items"`
}

// continues is false after the module was installed again or the shop's database restored.
func (l changeList) continues(from exportPlace) bool {
	return l.Epoch == from.Epoch && int(l.Latest) >= from.Since
}

func (l changeList) end() exportPlace { return exportPlace{Epoch: l.Epoch, Since: int(l.Latest)} }

func (l changeList) silence(now time.Time) error {
	if last := time.Unix(int64(l.ScannedAt), 0).UTC(); now.Sub(last) > scanSilence {
		return fmt.Errorf("the export module has not looked for changes since %s UTC, so they wait for the reconcile; "+
			"check that Magento's cron runs the group udl_export", last.Format(sqlTime))
	}
	return nil
}

func (c *client) readChanges(ctx context.Context, since, limit int) (changeList, error) {
	var list changeList
	query := url.Values{"since": {strconv.Itoa(since)}, "limit": {strconv.Itoa(limit)}}
	err := c.Client.Get(ctx, adminScope, exportPrefix+"changes", query, &list)
	if err == nil && list.Epoch == "" {
		err = errors.New("read udl/changes: the reply has no epoch; run bin/magento setup:upgrade")
	}
	return list, err
}

// noExport reports that the shop lacks the module, or the integration the right to use it.
func noExport(err error) bool {
	return api.RouteMissing(err) || api.HasStatus(err, http.StatusUnauthorized)
}

// through returns the source as it reads a shop with that layout.
func (s *Source) through(shop layout) *Source {
	routed := *s.client
	if routed.prefix = ""; shop.Export {
		routed.prefix = exportPrefix
	}
	return &Source{config: s.config, client: &routed}
}

// pollExport takes one request. It leaves the changes to a look-up, which holds the lock that their place needs.
func (p *poll) pollExport(ctx context.Context) ([]source.Hint, error) {
	place, err := load[exportPlace](ctx, p.state, stateExport)
	if err != nil {
		return nil, err
	}
	list, err := p.client.readChanges(ctx, place.Since, 1)
	if noExport(err) {
		return []source.Hint{{Key: shopKey(partStores)}}, nil
	} else if err != nil {
		return nil, err
	}
	p.now = p.client.ShopTime()
	p.state.resolve(subjectPrices)
	if p.state.resolve(subjectPoll); list.silence(p.now) != nil {
		p.state.report(subjectPoll, list.silence(p.now).Error())
	}

	// A look-up may have seen a change that was undone before the module saw it.
	edits, err := loadAll[recentEdit](ctx, p.state, prefixRecent)
	for name, edit := range edits {
		if p.now.Sub(edit.At).Abs() > settleTime {
			p.products = append(p.products, edit.Products...)
			p.state.remove(prefixRecent + name)
		}
	}
	marks := sweepHints(kindProduct, distinct(p.products))
	if list.end() != place {
		marks = append(marks, source.Hint{Key: shopKey(partChanges)})
	}
	return marks, err
}

// followChanges marks what the module has announced, and moves the place on in the same commit.
func (l *lookup) followChanges(ctx context.Context, asked request) error {
	if !l.shop.Export || !asked.parts[partChanges] && !l.newLayout {
		return nil
	}
	place, placeErr := load[exportPlace](ctx, l.state, stateExport)
	list, err := l.client.readChanges(ctx, place.Since, changesPerPage)
	if err := cmp.Or(placeErr, err); err != nil {
		return err
	}
	// A new layout is followed by a full read, which covers all that was announced before it.
	if l.newLayout || !list.continues(place) {
		l.changes.NeedsFull = l.changes.NeedsFull || !l.newLayout
		l.state.save(stateExport, list.end())
		return nil
	}
	for _, item := range list.Items {
		// A mass change goes behind single edits.
		hint := source.Hint{Key: shopKey(item.Kind), Sweep: len(list.Items) > idsPerRequest}
		if item.Kind == kindProduct {
			hint.Key = idKey(kindProduct, int(item.ID))
		}
		l.changes.Marks, place.Since = append(l.changes.Marks, hint), int(item.Number)
	}
	if len(list.Items) > 0 && place != list.end() {
		l.changes.Marks = append(l.changes.Marks, source.Hint{Key: shopKey(partChanges)})
	}
	l.state.save(stateExport, place)
	return nil
}
