package jobs_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/udl-go/udl/internal/jobs"
	"github.com/udl-go/udl/internal/testkit/pgtest"
)

func priced(amount string) string {
	return fmt.Sprintf(`"priceRange":{"minVariantPrice":{"amount":%q}}`, amount)
}

func TestAFifthOfTheProductsGoingOrFallingToZeroIsAnnounced(t *testing.T) {
	t.Parallel()
	server := register(t, pgtest.New(t), only(newUpstream(nil)))
	announced := func(message string) {
		t.Helper()
		assert.Equal(t, []jobs.Alert{{Kind: "mass_change", Message: message}}, server.status().Alerts)
	}
	server.putProducts(1, 70, priced("9.00"))
	server.putProducts(71, 100, priced("0.00"))
	server.exec(`DELETE FROM nodes WHERE id ~ '::([1-9]|1[0-9])$'`)
	assert.Empty(t, server.status().Alerts, "19 of 100 went, and 30 were always free")

	server.putProducts(20, 20, priced("0.00"))
	announced("of 100 products, 19 went and 1 fell to price 0 within the last hour")
	server.putProducts(1, 20, priced("5.00"))
	assert.Empty(t, server.status().Alerts, "they have recovered")

	server.putProducts(1, 70, priced("0"))
	announced("of 100 products, 70 fell to price 0 within the last hour")
	server.exec(`DELETE FROM nodes WHERE type = 'ShopifyProduct'`)
	announced("of 100 products, 100 went within the last hour")

	server.exec(`UPDATE product_losses SET lost_at = now() - interval '61 minutes'`)
	assert.Empty(t, server.status().Alerts)
	server.purge()
	assert.Zero(t, value[int](server, `SELECT count(*) FROM product_losses`))
}

func TestStatusNamesTheHolderOfALock(t *testing.T) {
	t.Parallel()
	for lock, statement := range map[string]string{
		"the numbering lock": `UPDATE nodes SET data = data`,
		"the source's lock":  `SELECT pg_advisory_xact_lock(7695469, hashtext('shop'))`,
	} {
		t.Run(lock, func(t *testing.T) {
			t.Parallel()
			server := synced(t, only(newUpstream(map[string]string{})))
			release := server.hold(`SET LOCAL application_name = 'a report'; ` + statement)
			pid := value[int](server, `SELECT pid FROM pg_stat_activity WHERE application_name = 'a report' AND datname = current_database()`)
			server.webhook("1")
			server.untilSQL(`EXISTS (SELECT FROM sync_alerts)`)

			alerts := server.status().Alerts
			require.Len(t, alerts, 1)
			assert.Regexp(t, fmt.Sprintf(`process %d \(a report, user .*idle in transaction\), which holds %s`, pid, lock), alerts[0].Message)
			release()
			server.untilSQL(`NOT EXISTS (SELECT FROM sync_alerts)`)
		})
	}
}
