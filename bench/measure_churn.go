package main

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"golang.org/x/sync/errgroup"

	"github.com/udl-go/udl/internal/sim/shopsim"
)

const (
	editsPerSecond = 50
	// batchWait is how long UDL gathers webhooks by default before it applies them.
	batchWait = 2 * time.Second
)

// churn edits products in the shop, from where they reach UDL by webhook and look-up.
type churn struct {
	mirror   *mirror
	products []*shopsim.Product
	edits    int
	// stored counts the products that UDL wrote while it was being measured.
	stored   int
	measured time.Duration
}

func newChurn(m *mirror) *churn {
	c := &churn{mirror: m, products: m.shop.Products()}
	rand.Shuffle(len(c.products), func(i, j int) { c.products[i], c.products[j] = c.products[j], c.products[i] })
	return c
}

func (r *rig) measureChurn(ctx context.Context) (section, error) {
	m, err := r.smallMirror(ctx)
	if err != nil {
		return section{}, err
	}
	return r.whileChanging(ctx, m, m.productPage())
}

func (r *rig) whileChanging(ctx context.Context, m *mirror, w work) (section, error) {
	c := newChurn(m)
	figures := newTable("Server", "Requests/s, quiet", "Requests/s, changing", "p50, changing", "p99, changing", "Products stored a second")
	for _, start := range []starter{r.udl(m, uncachedName, noResponses), r.udl(m, defaultsName, defaultCaches)} {
		s, err := start(ctx)
		if err != nil {
			return section{}, err
		}
		r.progress("%s, %s, while products change", w.name, s.name)
		quiet, changing, err := c.compare(ctx, r, s, w)
		if err != nil {
			return section{}, err
		}
		r.stopServers()
		figures.add(s.name, rate(quiet.rate()), rate(changing.rate()), brief(changing.p50), brief(changing.p99), rate(float64(c.stored)/c.measured.Seconds()))
	}
	return section{text: fmt.Sprintf("%s\n%s products; %d connections; the median of %d runs of %s.",
		figures, grouped(r.Products), r.Connections, r.Rounds, churnDuration(r.Duration))}, nil
}

// churnDuration is long enough for several batches to land.
func churnDuration(usual time.Duration) time.Duration { return max(usual, 3*batchWait) }

func (c *churn) compare(ctx context.Context, r *rig, s *server, w work) (quiet, changing sample, err error) {
	c.stored, c.measured = 0, 0
	if _, err := r.warm(ctx, s, w); err != nil {
		return quiet, changing, err
	}
	samples, err := r.alternate(r.steady(ctx, s, w), func() (sample, error) {
		return c.during(ctx, s, func() (sample, error) { return r.load(ctx, s, w, churnDuration(r.Duration)) })
	})
	if err != nil {
		return quiet, changing, err
	}
	return samples[0], samples[1], nil
}

// during edits from one batch before a run until its end, and then waits until the last edit is served.
func (c *churn) during(ctx context.Context, s *server, run func() (sample, error)) (result sample, err error) {
	c.mirror.shop.SendWebhooksTo(s.url + "/_webhooks/shop/sync")
	editing, stop := context.WithCancel(ctx)
	var editor errgroup.Group
	editor.Go(func() error { return c.edit(editing) })
	time.Sleep(batchWait)
	result, err = c.counted(ctx, run)
	stop()
	if failure := editor.Wait(); failure != nil {
		return result, failure
	}
	if err != nil {
		return result, err
	}
	if err := c.mirror.shop.FlushWebhooks(ctx); err != nil {
		return result, err
	}
	last := c.mirror.shop.Product(c.products[(c.edits-1)%len(c.products)].ID)
	return result, s.await("serving the last edit", func() bool {
		values, err := s.values(ctx, c.mirror.productPage(), last.Handle)
		return err == nil && slices.ContainsFunc(values, func(value string) bool { return strings.Contains(value, last.Title) })
	})
}

func (c *churn) counted(ctx context.Context, run func() (sample, error)) (result sample, err error) {
	err = withConnection(ctx, c.mirror.databaseURL, func(conn *pgx.Conn) error {
		var before int64
		if err := conn.QueryRow(ctx, "SELECT max(seq) FROM nodes").Scan(&before); err != nil {
			return err
		}
		if result, err = run(); err != nil {
			return err
		}
		var stored int
		err := conn.QueryRow(ctx, "SELECT count(*) FROM nodes WHERE seq > $1 AND type = 'ShopifyProduct'", before).Scan(&stored)
		c.stored, c.measured = c.stored+stored, c.measured+result.elapsed
		return err
	})
	return result, err
}

// edit changes titles and prices on schedule. It catches up when it was kept off the CPU.
func (c *churn) edit(ctx context.Context) error {
	for due := time.Now(); ctx.Err() == nil; due = due.Add(time.Second / editsPerSecond) {
		time.Sleep(time.Until(due))
		original := c.products[c.edits%len(c.products)]
		c.edits++
		err := c.mirror.shop.UpdateProduct(original.ID, func(p *shopsim.Product) {
			p.Title = fmt.Sprintf("%s, edition %d", original.Title, c.edits)
			p.Variants[0].Price = fmt.Sprintf("%d.99", 10+c.edits%90)
		})
		if err != nil {
			return err
		}
	}
	return nil
}
