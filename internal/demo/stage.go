package demo

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/udl-go/udl/internal/config"
	"github.com/udl-go/udl/internal/sim/shopsim"
)

// editInterval is the time between live edits.
const editInterval = 3 * time.Second

// settings is a block of udl.yaml.
type settings = map[string]any

// stage is the simulated world around the server. Each upstream has a file, with a method that adds it here.
type stage struct {
	options Options
	// url is the server's own.
	url string
	// cfg is set once every upstream has been added.
	cfg *config.Config

	// catalogue names what is simulated. Data that a run with another catalogue left is dropped.
	catalogue string
	// sources go into the configuration.
	sources map[string]settings
	// routes are served beside the server's own, to anyone.
	routes map[string]http.Handler
	// seeds run once, after the first sync.
	seeds []func(ctx context.Context) error
	// edits run until ctx ends, unless the demo is still.
	edits []func(ctx context.Context) error
	// query is offered to the user. It holds no single quote.
	query string
	// shop is the simulated Shopify shop, if there is one.
	shop *shopsim.Shop
	// pricedByUser holds the ids of the variants whose price the live edits must leave alone.
	pricedByUser sync.Map
	// copyDesk is set with the simulated Contentful space.
	copyDesk *copyDesk

	closers []func() error
}

func newStage(options Options, url string) *stage {
	return &stage{options: options, url: url, sources: map[string]settings{}, routes: map[string]http.Handler{}}
}

// set starts the upstreams that the options ask for.
func (st *stage) set() error {
	if st.options.Magento {
		return st.addMagento()
	}
	if err := st.addShopify(); err != nil {
		return err
	}
	st.addContent()
	return nil
}

func (st *stage) onClose(step func() error) { st.closers = append(st.closers, step) }

func (st *stage) close() error {
	var failed error
	for _, step := range slices.Backward(st.closers) {
		failed = errors.Join(failed, step())
	}
	return failed
}

// post sends JSON to one of the server's routes as its administrator, for seeds.
func (st *stage) post(ctx context.Context, path, body string) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, st.url+path, strings.NewReader(body))
	if err != nil {
		return err
	}
	request.Header.Set("Authorization", "Bearer "+st.cfg.AdminToken.Reveal())
	request.Header.Set("Content-Type", "application/json")
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	reply, err := io.ReadAll(response.Body)
	if err == nil && response.StatusCode >= http.StatusMultipleChoices {
		err = fmt.Errorf("POST %s: %s: %s", path, response.Status, reply)
	}
	return err
}
