package shopify

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/udl-go/udl/internal/pause"
	"github.com/udl-go/udl/internal/shopify/shopql"
	"github.com/udl-go/udl/internal/source"
)

// trialExportTime is how long Check waits for an export of one record.
const trialExportTime = 30 * time.Second

// checker collects the findings of Check.
type checker struct {
	session
	findings []source.Finding
}

// Check tries the credentials and each kind of read once. It changes nothing in the shop.
func (c *Connector) Check(ctx context.Context) []source.Finding {
	opened, err := c.open(ctx)
	if err != nil {
		return []source.Finding{{Subject: "access to " + c.config.StoreDomain, Err: err}}
	}
	check := &checker{session: opened}
	check.report("access to "+c.config.StoreDomain, strings.TrimSpace("API "+c.config.APIVersion+" "+opened.shop.Publication), nil)
	for _, warning := range opened.warnings() {
		check.warn("access", errors.New(warning))
	}
	check.products(ctx)
	check.collections(ctx)
	check.deltaFeeds(ctx)
	check.content(ctx)
	if !c.storefront() {
		check.publication(ctx)
		check.markets(ctx)
		check.definitions(ctx)
		for _, kind := range opened.exportKinds() {
			check.export(ctx, "export of "+string(kind), kind, check.queries.ExportQuery)
		}
		for _, each := range opened.overlayExports() {
			check.export(ctx, "export for the sweep of "+string(each.root), each.root, check.queries.OverlayExport)
		}
	}
	check.webhooks(ctx)
	return check.findings
}

func (c *checker) report(subject, detail string, err error) {
	if err != nil {
		detail = ""
	}
	c.findings = append(c.findings, source.Finding{Subject: subject, Detail: detail, Err: err})
}

func (c *checker) warn(subject string, err error) {
	c.findings = append(c.findings, source.Finding{Subject: subject, Err: err, Optional: true})
}

// sample returns the ids on a short first page.
func (c *checker) sample(ctx context.Context, list pages) (ids []string, err error) {
	list.size = productsPerRead + 1
	err = eachPage(ctx, c.session, list, func(page connection[identified]) error {
		ids = gidsOf(distinctRefs(page.Nodes))
		return errStop
	})
	return ids, err
}

func firstFailure[T any](read answers[T], err error) error {
	for _, failure := range read.failed {
		return errors.Join(err, failure)
	}
	return err
}

func (c *checker) products(ctx context.Context) {
	ids, err := c.sample(ctx, pages{query: c.queries.ProductOutlines()})
	if err != nil {
		c.report("products", "", err)
		return
	}
	read, err := c.readProducts(ctx, ids)
	err = firstFailure(read, err)
	shown := 0
	var variants, items []string
	for _, found := range read.found {
		entity, entityErr := c.productEntity(found)
		err = errors.Join(err, entityErr)
		shown += min(1, len(entity.Nodes))
		for _, each := range found.Variants.Nodes[:min(1, len(found.Variants.Nodes))] {
			variants, items = append(variants, each.ID), append(items, each.InventoryItem.ID)
		}
	}
	c.report("products", fmt.Sprintf("read %d, of which %d would be mirrored", len(ids), shown), err)

	byID := func(subject, query string, ids []string) {
		read := newAnswers[struct{}]()
		err := read.read(ctx, c.session, query, ids[:min(1, len(ids))], 1)
		c.report(subject, "readable", firstFailure(read, err))
	}
	byID("products by id", c.queries.ProductsByID(), ids)
	byID("variants by id", c.queries.OwnersByID(), variants)
	if c.queries.Inventory && len(items) > 0 {
		byID("stock by id", c.queries.StockByID(), items)
		c.report("stock", "readable", searchByID(ctx, c.session, c.queries.Stock(), items, newAnswers[stockItem]()))
	}
	if c.shop.Files && !c.storefront() {
		// A failure of the list is reported with the other feeds.
		if files, err := c.sample(ctx, pages{query: c.queries.ChangedFiles(), values: variables{"search": ""}}); err == nil {
			byID("files by id", c.queries.FilesByID(), files)
		}
	}
}

func (c *checker) collections(ctx context.Context) {
	ids, err := c.sample(ctx, pages{query: c.queries.CollectionOutlines()})
	if err == nil {
		err = firstFailure(c.readCollections(ctx, ids[:min(1, len(ids))]))
	}
	c.report("collections", "readable", err)
}

func (c *checker) publication(ctx context.Context) {
	_, err := c.sample(ctx, pages{query: c.queries.ProductVisibilities()})
	if err == nil && c.queries.PublishDates {
		_, err = c.sample(ctx, pages{query: c.queries.ChannelDates(), values: variables{"id": c.shop.Publication}})
	}
	detail := "decided by the channel"
	if c.shop.Limited {
		detail += " and the catalogs for " + strings.Join(append([]string{c.shop.Country}, c.queries.Abroad...), ", ")
	}
	c.report("publication", detail, err)
}

func (c *checker) definitions(ctx context.Context) {
	public, err := c.readDefinitions(ctx)
	c.queries.Public = namesOf(public)
	if len(public) > 0 {
		_, err = c.sample(ctx, c.ownersFeed(public[0]).pages)
	}
	c.report("metafield definitions", fmt.Sprintf("%d are public", len(public)), err)
}

func (c *checker) deltaFeeds(ctx context.Context) {
	since := timestamp(c.shopTime.Add(-overlap))
	feeds := c.feeds(since)
	if c.shop.Locations {
		locations, err := c.readLocations(ctx)
		c.report("locations", fmt.Sprintf("found %d", len(locations)), err)
		if len(locations) > 0 && c.queries.Inventory {
			feeds = append(feeds, c.stockFeed(locations[0], since))
		}
	}
	for _, each := range feeds {
		_, err := c.sample(ctx, each.pages)
		c.report(each.name, "readable", err)
	}
}

// exportQuery makes the selection of a bulk query, narrowed by a search.
type exportQuery func(kind shopql.Export, search string) string

func (c *checker) export(ctx context.Context, subject string, kind shopql.Export, query exportQuery) {
	lines, err := c.trialExport(ctx, kind, query)
	if errors.Is(err, errSlotsFull) || errors.Is(err, errStillRunning) {
		c.warn(subject, fmt.Errorf("not tried to the end: %w", err))
		return
	}
	c.report(subject, fmt.Sprintf("%d lines for one record", lines), err)
}

var errStillRunning = errors.New("the export was still running, and was cancelled")

// trialExport runs the real bulk query for the record with the lowest id.
func (c *checker) trialExport(ctx context.Context, kind shopql.Export, query exportQuery) (lines int, err error) {
	used, err := c.usedRange(ctx, kind, idRange{})
	if err != nil {
		return 0, err
	}
	trial := &export{Kind: kind, Range: idRange{To: used.From}}
	trial.latest, err = c.startExport(ctx, "query udlCheck "+query(kind, trial.Range.search()))
	deadline := time.Now().Add(trialExportTime)
	for wait := firstPollWait; err == nil && trial.latest.active(); wait = min(2*wait, time.Second) {
		if time.Now().After(deadline) {
			return 0, errors.Join(errStillRunning, c.cancelExport(ctx, trial.latest.ID))
		}
		if err = pause.For(ctx, wait); err == nil {
			trial.latest, err = c.pollExport(ctx, trial.latest.ID)
		}
	}
	if err != nil {
		return 0, err
	}
	if !trial.latest.completed() {
		return 0, fmt.Errorf("it ended as %s %s", trial.latest.Status, trial.latest.ErrorCode)
	}
	for _, err := range c.download(ctx, trial) {
		if err != nil {
			return lines, err
		}
		lines++
	}
	return lines, nil
}

func (c *checker) webhooks(ctx context.Context) {
	switch {
	case len(c.config.WebhookSecret) == 0:
		c.warn("webhooks", errors.New("there is no webhook_secret, so changes arrive only by polling"))
	case c.storefront():
		c.report("webhooks", "accepted if set up in Shopify's admin", nil)
	case c.publicURL == "":
		c.warn("webhooks", errors.New("there is no public_url, so changes arrive only by polling unless you subscribe yourself"))
	default:
		missing, err := c.missingTopics(ctx)
		c.report("webhooks", fmt.Sprintf("%d of %d topics are subscribed at %s; each sync adds the rest",
			len(c.topics())-len(missing), len(c.topics()), c.webhookAddress()), err)
	}
}
