package sourcetest_test

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strconv"
	"sync/atomic"
	"testing"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/stretchr/testify/require"

	"github.com/udl-go/udl/internal/catalog"
	"github.com/udl-go/udl/internal/config"
	"github.com/udl-go/udl/internal/jobs"
	"github.com/udl-go/udl/internal/magento"
	"github.com/udl-go/udl/internal/sim/magentosim"
	"github.com/udl-go/udl/internal/source"
	"github.com/udl-go/udl/internal/testkit/sourcetest"
)

const magentoSecret = "magento-webhook-secret"

func TestMagento(t *testing.T) {
	t.Parallel()
	sourcetest.Run(t, magentoSubject)
}

func magentoSubject(t *testing.T) sourcetest.Subject {
	const firstID = 1000
	shop := magentosim.New(magentosim.Generate(2))
	var down atomic.Bool
	shop.Intercept(func(string, *http.Request) *magentosim.Fault {
		if down.Load() {
			return magentosim.HTMLPage(http.StatusServiceUnavailable)
		}
		return nil
	})
	server := httptest.NewServer(shop)
	t.Cleanup(server.Close)
	cfg := config.DefaultMagento("magento")
	cfg.BaseURL, cfg.WebhookSecret = server.URL, config.Secrets{magentoSecret}
	cfg.OAuth = config.OAuth{
		ConsumerKey: magentosim.ConsumerKey, ConsumerSecret: magentosim.ConsumerSecret,
		AccessToken: magentosim.AccessToken, AccessTokenSecret: magentosim.AccessTokenSecret,
	}

	events := map[int]string{}
	return sourcetest.Subject{
		Source:  magento.New(cfg),
		Secrets: []string{magentosim.AccessToken, magentosim.ConsumerSecret, magentoSecret},
		Catalog: func(pool *pgxpool.Pool) jobs.Catalog {
			all := config.Default()
			all.Sources = config.Sources{&cfg}
			merged := catalog.New(pool)
			require.NoError(t, merged.Configure(t.Context(), all))
			return merged
		},
		Publish: func(item int, title string) {
			events[item] = "products_updated"
			shop.Add(magentosim.Product{ID: firstID + item, SKU: "item-" + strconv.Itoa(item), Name: magentosim.Text{Default: title}, Price: 10})
		},
		Hide: func(item int) { shop.Save(firstID+item, func(p *magentosim.Product) { p.Disabled = true }) },
		Delete: func(item int) {
			events[item] = "products_deleted"
			shop.Delete(firstID + item)
		},
		SetDown: down.Store,
		Ref:     func(item int) string { return strconv.Itoa(firstID + item) },
		Webhook: func(item int) source.Delivery { return magentoEvent(events[item], firstID+item) },
	}
}

func magentoEvent(eventType string, id int) source.Delivery {
	body := fmt.Appendf(nil, `{"meta":{"event_type":%q},"data":{"entities":[{"entity_id":"%d"}]}}`, eventType, id)
	mac := hmac.New(sha256.New, []byte(magentoSecret))
	mac.Write(body)
	return source.Delivery{Method: http.MethodPost, Header: http.Header{"X-Magento-Signature": {hex.EncodeToString(mac.Sum(nil))}}, Body: body}
}
