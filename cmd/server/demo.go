package main

import (
	"context"
	"errors"

	"github.com/udl-go/udl/internal/demo"
)

// The simulated shop lives in memory, which is what bounds its size.
const (
	defaultDemoProducts = 500
	maxDemoProducts     = 1_000_000
)

type demoCommand struct {
	Products *int   `help:"Generate this many products (default: 500)." placeholder:"N" xor:"catalogue"`
	CSV      string `help:"Serve the products of a Shopify product export." placeholder:"FILE" xor:"catalogue"`
	Magento  bool   `help:"Simulate a Magento shop with two store views and an override source." xor:"catalogue,currency"`
	Currency string `help:"The currency of the Shopify shop's prices (default: USD)." placeholder:"CODE" xor:"currency"`
	Still    bool   `help:"Make no live edits."`
	Webhook  string `help:"Send signed webhooks about changes to this address." placeholder:"URL"`
	Listen   string `help:"Where to listen (default: ${default})." default:"127.0.0.1:4000" placeholder:"ADDR"`
	DataDir  string `help:"Where to keep the demo's database (default: ${default})." default:".udl-demo" placeholder:"DIR"`
}

func (c demoCommand) Run(ctx context.Context, s *session) error {
	options := demo.Options{
		Products: defaultDemoProducts, CSV: c.CSV, Currency: c.Currency, Magento: c.Magento,
		Still: c.Still, Webhook: c.Webhook, Listen: c.Listen, DataDir: c.DataDir,
	}
	if c.Products != nil {
		options.Products = *c.Products
	}
	if options.Products < 0 || options.Products > maxDemoProducts {
		return errors.New("--products must be between 0 and 1000000")
	}
	return untilStopped(ctx, s.stderr, func() error { return demo.Run(ctx, options, s.stdout, s.stderr) })
}
