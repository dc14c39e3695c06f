package main

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/jackc/pgx/v5"
	"golang.org/x/sync/errgroup"

	"github.com/udl-go/udl/internal/sim/shopsim"
)

const (
	watchInterval = 20 * time.Millisecond
	editInterval  = 500 * time.Millisecond
)

// holdersQuery names the transactions that hold the numbering lock or the index lock.
const holdersQuery = `SELECT coalesce(array_agg(DISTINCT virtualtransaction), '{}') FROM pg_locks
	WHERE locktype = 'advisory' AND (classid, objsubid) = (7695468, 2) AND objid IN (0, 2) AND granted
	  AND database = (SELECT oid FROM pg_database WHERE datname = current_database())`

// longestLock samples the holders until stop is closed, and returns the longest turn that it saw.
func longestLock(ctx context.Context, databaseURL string, stop <-chan struct{}) (longest time.Duration, err error) {
	err = withConnection(ctx, databaseURL, func(conn *pgx.Conn) error {
		since := map[string]time.Time{}
		for {
			var holders []string
			if err := conn.QueryRow(ctx, holdersQuery).Scan(&holders); err != nil {
				return err
			}
			for holder, began := range since {
				longest = max(longest, time.Since(began))
				if !slices.Contains(holders, holder) {
					delete(since, holder)
				}
			}
			for _, holder := range holders {
				if since[holder].IsZero() {
					since[holder] = time.Now()
				}
			}
			select {
			case <-stop:
				return nil
			case <-time.After(watchInterval):
			}
		}
	})
	return longest, err
}

// neighbour is a small second shop, whose edits show what a sync of the first costs other sources.
type neighbour struct {
	shop     *shopsim.Shop
	products []*shopsim.Product
}

// timedEdit has made a product's title its own number.
type timedEdit struct {
	handle string
	number int
	at     time.Time
}

func newNeighbour() (*neighbour, error) {
	shop, err := shopsim.Start(shopsim.Options{Currency: currency, Domain: "neighbour.myshopify.com"})
	if err != nil {
		return nil, err
	}
	n := &neighbour{shop: shop}
	for i := range 20 {
		n.products = append(n.products, shop.CreateProduct(shopsim.Product{Title: "0", Handle: "neighbour-" + strconv.Itoa(i)}, shopsim.Silent))
	}
	return n, nil
}

func (n *neighbour) source() string { return shopSource("neighbour", n.shop.Domain(), n.shop.URL()) }

// timeEdits edits until stop is closed, and returns how long each edit took to be served.
// The edits keep to their schedule during a stall, which therefore counts for as long as it lasts.
func (n *neighbour) timeEdits(ctx context.Context, s *server, stop <-chan struct{}) (delays []time.Duration, err error) {
	n.shop.SendWebhooksTo(s.url + "/_webhooks/neighbour/sync")
	edits := make(chan timedEdit, startPatience/editInterval)
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error {
		defer close(edits)
		for number := 1; ctx.Err() == nil; number++ {
			edited := n.products[number%len(n.products)]
			edits <- timedEdit{edited.Handle, number, time.Now()}
			if err := n.shop.UpdateProduct(edited.ID, func(p *shopsim.Product) { p.Title = strconv.Itoa(number) }); err != nil {
				return err
			}
			select {
			case <-stop:
				return nil
			case <-time.After(editInterval):
			}
		}
		return ctx.Err()
	})
	group.Go(func() error {
		for edit := range edits {
			if err := edit.awaitServed(ctx, s); err != nil {
				return fmt.Errorf("edit %d of the other shop: %w", edit.number, err)
			}
			delays = append(delays, time.Since(edit.at))
		}
		return nil
	})
	err = group.Wait()
	return delays, err
}

func (e timedEdit) awaitServed(ctx context.Context, s *server) error {
	body, err := requestBody(`query Title($handle: String!) { shopifyProduct(handle: $handle) { title } }`, object{"handle": e.handle})
	if err != nil {
		return err
	}
	for ; time.Since(e.at) < startPatience; time.Sleep(watchInterval) {
		reply, err := s.ask(ctx, body)
		if err != nil {
			return err
		}
		data, err := dataOf(reply)
		if err != nil {
			return err
		}
		var served struct {
			Title int `json:",string"`
		}
		if err := json.Unmarshal(data, &served); err != nil || served.Title >= e.number {
			return err
		}
	}
	return fmt.Errorf("it was not served within %s", startPatience)
}
