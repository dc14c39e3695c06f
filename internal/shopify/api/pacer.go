package api

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/udl-go/udl/internal/pause"
	"github.com/udl-go/udl/internal/source"
)

const (
	// unknownCost is assumed until Shopify has priced a request of the same shape.
	unknownCost = 50
	// A waiting request looks again this often, since replies refund unused points.
	refundCheck = 100 * time.Millisecond
)

type cost struct {
	Requested float64 `json:"requestedQueryCost"`
	Bucket    struct {
		Maximum     float64 `json:"maximumAvailable"`
		Available   float64 `json:"currentlyAvailable"`
		RestoreRate float64 `json:"restoreRate"`
	} `json:"throttleStatus"`
}

// pacer follows Shopify's leaky bucket from the figures in each reply, and
// holds a request back until its points are there. Without figures, as on the
// Storefront API, it holds nothing back.
type pacer struct {
	mutex       sync.Mutex
	prices      map[string]float64
	maximum     float64
	restoreRate float64
	available   float64
	measuredAt  time.Time
	inFlight    float64
}

// reserve waits for the request's points. Call settle once, with the reply's figures if it had any.
func (p *pacer) reserve(ctx context.Context, request Request) (settle func(*cost), err error) {
	shape := shapeOf(request)
	for {
		price, wait := p.take(shape, request.Background)
		if wait == 0 {
			return func(figures *cost) { p.settle(shape, price, figures) }, nil
		}
		wait = min(wait, refundCheck)
		source.Throttled(ctx, wait)
		if err := pause.For(ctx, wait); err != nil {
			return nil, err
		}
	}
}

func (p *pacer) take(shape string, background bool) (price float64, wait time.Duration) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	price, known := p.prices[shape]
	if !known {
		price = unknownCost
	}
	needed := price
	if background {
		needed += p.maximum / 2
	}
	if wait := p.untilFree(needed); wait > 0 {
		return 0, wait
	}
	p.inFlight += price
	return price, 0
}

// untilFree is the time until that many points are unspent. The caller holds the mutex.
func (p *pacer) untilFree(points float64) time.Duration {
	restored := time.Since(p.measuredAt).Seconds() * p.restoreRate
	free := min(p.maximum, p.available+restored) - p.inFlight
	short := min(points, p.maximum) - free
	if p.restoreRate <= 0 || short <= 0 {
		return 0
	}
	return time.Millisecond + time.Duration(short/p.restoreRate*float64(time.Second))
}

// SpareIn is the time until three quarters of the budget are unspent.
func (c *Client) SpareIn() time.Duration {
	c.pacer.mutex.Lock()
	defer c.pacer.mutex.Unlock()
	return c.pacer.untilFree(c.pacer.maximum * 3 / 4)
}

func (p *pacer) settle(shape string, price float64, figures *cost) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.inFlight -= price
	if figures == nil || figures.Bucket.RestoreRate <= 0 {
		return
	}
	if p.prices == nil {
		p.prices = map[string]float64{}
	}
	p.prices[shape] = figures.Requested
	p.maximum, p.restoreRate = figures.Bucket.Maximum, figures.Bucket.RestoreRate
	p.available, p.measuredAt = figures.Bucket.Available, time.Now()
}

// shapeOf names what a request's price depends on: the operation and its sizes.
func shapeOf(request Request) string {
	name, _, _ := strings.Cut(request.Query, "{")
	ids, _ := request.Variables["ids"].([]string)
	return fmt.Sprint(name, " ", len(ids), " ", request.Variables["first"])
}
