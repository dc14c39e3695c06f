package catalog_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/stretchr/testify/require"

	"github.com/udl-go/udl/internal/catalog"
	"github.com/udl-go/udl/internal/catalog/message"
	"github.com/udl-go/udl/internal/config"
	"github.com/udl-go/udl/internal/model"
	"github.com/udl-go/udl/internal/model/catalogdoc"
	"github.com/udl-go/udl/internal/store"
	"github.com/udl-go/udl/internal/testkit/pgtest"
)

const (
	onePIM     = "pim: {type: catalog, store_views: [default, de], described_attributes_only: false}"
	oneMagento = "shop: {type: magento, base_url: 'https://shop.example.com', bearer_token: secret}"
)

// shop is a catalogue in a database of its own.
type shop struct {
	*catalog.Catalog
	t     testing.TB
	pool  *pgxpool.Pool
	clock int
}

func newShop(t testing.TB, sources ...string) *shop {
	pool := pgtest.New(t)
	s := &shop{Catalog: catalog.New(pool), t: t, pool: pool}
	s.configure(sources...)
	return s
}

func parseConfig(t testing.TB, top string, sources ...string) *config.Config {
	cfg, err := config.Parse([]byte(top+"\nsources:\n  "+strings.Join(sources, "\n  ")), nil)
	require.NoError(t, err)
	return cfg
}

func (s *shop) configure(sources ...string) {
	s.t.Helper()
	require.NoError(s.t, s.Configure(s.t.Context(), parseConfig(s.t, "", sources...)))
	s.requireWhole()
}

func at(second int) string {
	return time.Date(2024, 1, 1, 0, 0, second, 0, time.UTC).Format(time.RFC3339)
}

// stamped makes a message of its fields, newer than all before it.
func (s *shop) stamped(fields string) string {
	s.clock++
	return fmt.Sprintf(`{"modifiedAt":%q,%s}`, at(s.clock), fields)
}

func (s *shop) post(sourceName string, kind message.Kind, messages ...string) catalog.Result {
	s.t.Helper()
	result, err := s.Import(s.t.Context(), sourceName, kind, strings.NewReader(strings.Join(messages, "\n")))
	require.NoError(s.t, err)
	s.requireWhole()
	return result
}

// send imports messages that are given as their fields, without braces or a time.
func (s *shop) send(sourceName string, kind message.Kind, fields ...string) catalog.Result {
	s.t.Helper()
	messages := make([]string, len(fields))
	for i := range fields {
		messages[i] = s.stamped(fields[i])
	}
	result := s.post(sourceName, kind, messages...)
	require.Empty(s.t, result.Rejected)
	return result
}

func (s *shop) inTx(write func(tx pgx.Tx) error) {
	s.t.Helper()
	require.NoError(s.t, store.Write(s.t.Context(), s.pool, write))
	s.requireWhole()
}

func (s *shop) setViews(sourceName string, views ...model.StoreView) {
	s.t.Helper()
	s.inTx(func(tx pgx.Tx) error {
		_, _, err := s.ImportTx(s.t.Context(), tx, sourceName, append([]model.StoreView{}, views...), nil)
		return err
	})
}

func (s *shop) forget(sourceName string) {
	s.t.Helper()
	s.inTx(func(tx pgx.Tx) error { return s.ForgetSource(s.t.Context(), tx, sourceName) })
}

// requireWhole fails if a document names a node that is not stored in its view.
func (s *shop) requireWhole() {
	s.t.Helper()
	require.Empty(s.t, s.column(`SELECT n.id || ' names ' || ref FROM nodes n, unnest(refs) ref
		WHERE NOT EXISTS (SELECT FROM nodes target WHERE target.id = ref AND target.scope = n.scope)`))
}

func (s *shop) column(query string, args ...any) []string {
	s.t.Helper()
	rows, err := s.pool.Query(s.t.Context(), query, args...)
	require.NoError(s.t, err)
	values, err := pgx.CollectRows(rows, pgx.RowTo[string])
	require.NoError(s.t, err)
	return values
}

func (s *shop) version() store.Version {
	version, err := store.CurrentVersion(s.t.Context(), s.pool)
	require.NoError(s.t, err)
	return version
}

// find returns the id of the node with that SKU, path or code, or "", and decodes it into doc.
func (s *shop) find(view, key string, doc any) string {
	s.t.Helper()
	var id string
	var data []byte
	err := s.pool.QueryRow(s.t.Context(), `SELECT id, data FROM nodes
		WHERE scope = $1 AND type LIKE 'Catalog%' AND $2 IN (sku, data ->> 'urlPath', data ->> 'code')`, view, key).Scan(&id, &data)
	if errors.Is(err, pgx.ErrNoRows) {
		return ""
	}
	require.NoError(s.t, err)
	require.NoError(s.t, json.Unmarshal(data, doc))
	return id
}

func (s *shop) id(key string) string {
	s.t.Helper()
	return s.find("default", key, &struct{}{})
}

func (s *shop) ref(key string) model.Ref { return model.Ref{ID: s.id(key)} }

func (s *shop) productIn(view, sku string) (doc catalogdoc.Product) {
	s.t.Helper()
	require.NotEmpty(s.t, s.find(view, sku, &doc), "no product %s in %s", sku, view)
	return doc
}

func (s *shop) product(sku string) catalogdoc.Product {
	s.t.Helper()
	return s.productIn("default", sku)
}

func (s *shop) category(path string) (doc catalogdoc.Category) {
	s.t.Helper()
	require.NotEmpty(s.t, s.find("default", path, &doc), "no category %s", path)
	return doc
}

func (s *shop) skus(view string) []string {
	s.t.Helper()
	return s.column(`SELECT coalesce(sku, '') FROM catalog_products WHERE store_view = $1 ORDER BY 1`, view)
}

func (s *shop) holds(text string) bool {
	s.t.Helper()
	return len(s.column(`SELECT id FROM nodes WHERE strpos(data::text, $1) > 0`, text)) > 0
}

func attributeLabels(values []catalogdoc.AttributeValue) map[string]string {
	labels := map[string]string{}
	for _, attribute := range values {
		var texts []string
		for _, value := range attribute.Values {
			texts = append(texts, value.Label)
		}
		labels[attribute.Label] = strings.Join(texts, ",")
	}
	return labels
}

func priceRange(doc catalogdoc.Product) string {
	if doc.PriceRange == nil {
		return "none"
	}
	r := doc.PriceRange
	return fmt.Sprintf("%s-%s, regular %s-%s", r.Min.Amount, r.Max.Amount, r.RegularMin.Amount, r.RegularMax.Amount)
}
