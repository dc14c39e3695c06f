// Package demo serves a simulated shop through the real sync path, with no configuration or account.
package demo

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/labstack/echo/v4"

	"github.com/udl-go/udl/internal/app"
	"github.com/udl-go/udl/internal/config"
	udlhttp "github.com/udl-go/udl/internal/http"
	"github.com/udl-go/udl/internal/progress"
)

// Options are the flags of `udl demo`.
type Options struct {
	// Products is the size of the generated catalogue, unless CSV names a Shopify product export.
	Products int
	CSV      string
	// Currency is the ISO code of the Shopify shop's prices. Empty means USD.
	Currency string
	// Magento simulates a Magento shop and an override source instead.
	Magento bool
	// Still turns the live edits off.
	Still bool
	// Webhook is an address to send outbound webhooks to, if any.
	Webhook string
	Listen  string
	DataDir string
}

// Run syncs the simulated upstreams, tells the user what to try, and serves until ctx ends.
func Run(ctx context.Context, options Options, out io.Writer, display *progress.Display) (err error) {
	started := time.Now()
	if err := checkWebhook(options.Webhook); err != nil {
		return err
	}
	address := config.Default()
	address.Public = true
	if err := address.ListenOn(options.Listen); err != nil {
		return fmt.Errorf("--%w", err)
	}
	listeners, err := app.Listen(ctx, address)
	if err != nil {
		return err
	}
	defer listeners.Close()

	st := newStage(options, listeners.URL())
	defer func() { err = errors.Join(err, st.close()) }()
	if err := st.set(); err != nil {
		return err
	}
	folder, err := openFolder(options.DataDir)
	if err != nil {
		return err
	}
	st.onClose(folder.close)
	if st.cfg, err = folder.writeConfig(st); err != nil {
		return err
	}
	if st.shop != nil {
		if err := folder.writeShopCredentials(st.shop); err != nil {
			return err
		}
	}

	log := app.NewLogger(st.cfg.Log, display)
	database, err := app.OpenDatabase(ctx, st.cfg, log)
	if err != nil {
		return err
	}
	st.onClose(database.Close)
	if err := folder.keepOnly(ctx, database, st.catalogue); err != nil {
		return err
	}
	instance, err := app.Open(ctx, st.cfg, log)
	if err != nil {
		return err
	}
	st.onClose(instance.Close)
	return st.perform(ctx, instance, listeners, display, func(summaries string) {
		welcome(out, st, folder, summaries, time.Since(started))
	})
}

// perform serves, and once everything is in place announces it and starts the live edits.
func (st *stage) perform(ctx context.Context, instance *app.App, listeners *app.Listeners, reporter app.Reporter, announce func(summaries string)) error {
	for path, handler := range st.routes {
		instance.Server().Add(udlhttp.Route{Methods: "GET HEAD", Path: path, Access: udlhttp.Open, Handler: echo.WrapHandler(handler)})
	}
	if st.shop != nil {
		setPrice := echo.WrapHandler(http.HandlerFunc(st.setPrice))
		instance.Server().Add(udlhttp.Route{Methods: "POST", Path: "/demo/price", Access: udlhttp.Admin, Handler: setPrice})
		instance.Server().Add(udlhttp.Route{Methods: "POST DELETE", Path: "/demo/copy", Access: udlhttp.Admin, Handler: echo.WrapHandler(st.copyDesk)})
	}
	var staged atomic.Bool
	instance.Server().AddReadiness(func(context.Context) (map[string]bool, error) {
		return map[string]bool{"demo": staged.Load()}, nil
	})
	// The upstreams are new, whatever an earlier run left in the database.
	if err := instance.RequestSync(ctx, instance.Pulling(), true); err != nil {
		return err
	}

	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error { return instance.Serve(ctx, listeners) })
	group.Go(func() error {
		if err := instance.AwaitSync(ctx, instance.Pulling(), reporter); err != nil {
			return err
		}
		for _, seed := range st.seeds {
			if err := seed(ctx); err != nil {
				return err
			}
		}
		summaries, err := instance.Summaries(ctx, st.cfg.Sources.Names())
		if err != nil {
			return err
		}
		staged.Store(true)
		announce(summaries)
		if !st.options.Still {
			for _, edit := range st.edits {
				group.Go(func() error { return edit(ctx) })
			}
		}
		return nil
	})
	return group.Wait()
}
