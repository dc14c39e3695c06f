package shopify

import (
	"context"
	"fmt"
	"time"
)

// channelDates maps a product's number to the Unix time at which it was put on the channel.
type channelDates map[uint64]int64

// readDates pages through the channel's products. Their dates cannot be in an
// export, whose connections must hold nodes with ids.
func (l *loader) readDates(ctx context.Context) error {
	if !l.queries.PublishDates {
		return nil
	}
	l.dates = channelDates{}
	unhurried := l.session
	unhurried.background = true
	list := pages{query: l.queries.ChannelDates(), values: variables{"id": l.shop.Publication}}
	err := eachPage(ctx, unhurried, list, func(page connection[channelDate]) error {
		for _, each := range page.Nodes {
			number, err := gidNumber(each.Publishable.ID)
			if err != nil {
				return err
			}
			l.dates[number] = each.PublishDate.Unix()
		}
		l.run.Progress(ctx, "reading publication dates", int64(len(l.dates)), 0)
		return nil
	})
	if err != nil {
		return fmt.Errorf("list the channel's products: %w", err)
	}
	return nil
}

// date gives an exported product its date. It reports false for one that has left the channel since.
func (l *loader) date(whole *product) bool {
	if !l.queries.PublishDates || !l.productPublished(whole.visibility) {
		return true
	}
	number, err := gidNumber(whole.ID)
	seconds, listed := l.dates[number]
	whole.PublishedAt = new(time.Unix(seconds, 0))
	return err == nil && listed
}
