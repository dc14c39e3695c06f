package db_test

import (
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/stretchr/testify/require"

	"github.com/udl-go/udl/internal/model"
	"github.com/udl-go/udl/internal/store"
	"github.com/udl-go/udl/internal/testkit/pgtest"
)

type linkStore struct {
	t    *testing.T
	pool *pgxpool.Pool
}

func (s linkStore) put(id, data string) {
	s.t.Helper()
	parts, _ := model.SplitID(id)
	_, err := store.Upsert(s.t.Context(), s.pool, []store.Row{{ID: id, Type: parts.Type, Source: parts.Source, Scope: parts.Scope, Data: []byte(data)}})
	require.NoError(s.t, err)
}

func (s linkStore) remove(ids ...string) {
	s.t.Helper()
	_, err := store.Delete(s.t.Context(), s.pool, ids)
	require.NoError(s.t, err)
}

func (s linkStore) column(sql string, args ...any) []string {
	s.t.Helper()
	rows, err := s.pool.Query(s.t.Context(), sql, args...)
	require.NoError(s.t, err)
	values, err := pgx.CollectRows(rows, pgx.RowTo[string])
	require.NoError(s.t, err)
	return values
}

func (s linkStore) keys() []string { return s.column(`SELECT key FROM node_links ORDER BY key`) }

// affected returns the products that change touches through the node id.
func (s linkStore) affected(id string, change func()) []string {
	s.t.Helper()
	before, err := store.CurrentVersion(s.t.Context(), s.pool)
	require.NoError(s.t, err)
	change()
	return s.column(`SELECT linked_id FROM udl_linked_products($1, $2) ORDER BY 1`, []string{id}, before.Seq)
}

func TestLinksFollowNodesAndSettings(t *testing.T) {
	t.Parallel()
	s := linkStore{t, pgtest.New(t)}
	profile := model.ProfileID("reviews")

	s.put("reviews:Review::1", `{"data":{"handle":"mug","of":{"skus":["A"," B ",7,"A","",null,{"x":1}]}}}`)
	s.put("reviews:Question::1", `{"data":{"handle":"cup"}}`)
	s.put("other:Review::1", `{"data":{"handle":"jug"}}`)
	require.Empty(t, s.keys())

	s.put(profile, `{"links":{"Review":{"field":"handle","to":"handle"}}}`)
	require.Equal(t, []string{"Review:handle:mug"}, s.keys())
	s.put(profile, `{"links":{"Review":{"field":"of.skus","to":"sku"}}}`)
	require.Equal(t, []string{"Review:sku:7", "Review:sku:A", "Review:sku:B"}, s.keys())
	s.put("reviews:Review::2", `{"data":{"of.skus":"C"}}`)
	s.remove("reviews:Review::1")
	require.Equal(t, []string{"Review:sku:C"}, s.keys())
	s.put(profile, `{}`)
	require.Empty(t, s.keys())
}

func TestLinkedProductsOfAChange(t *testing.T) {
	t.Parallel()
	s := linkStore{t, pgtest.New(t)}
	const mug, cup, story, image = "shop:ShopifyProduct::1", "catalog:CatalogProduct:de:2", "cms:ContentfulEntry:de:s", "cms:ContentfulAsset:de:i"
	s.put(mug, `{"handle":"mug"}`)
	s.put(cup, `{"urlKey":"cup"}`)
	s.put("shop:ShopifyCollection::1", `{"handle":"mug"}`)
	s.put(model.ProfileID("cms"), `{"links":{"story":{"field":"of","to":"handle"}}}`)
	tell := func(handle string) func() {
		return func() {
			s.put(story, `{"contentType":"story","data":{"of":"`+handle+`"},"links":[{"_ref":"`+image+`"},{"_ref":"`+story+`"}]}`)
		}
	}

	require.Equal(t, []string{mug}, s.affected(story, tell("mug")))
	require.Equal(t, []string{cup, mug}, s.affected(story, tell("cup")), "the product that lost the story changed too")
	require.Equal(t, []string{cup}, s.affected(image, func() { s.put(image, `{}`) }))
	require.Equal(t, []string{cup}, s.affected(story, func() { s.remove(story) }))
	require.Empty(t, s.affected(image, func() { s.remove(image) }))

	tell("mug")()
	require.Equal(t, []string{mug}, s.affected(story, func() { s.remove(story, model.ProfileID("cms")) }))
	require.Empty(t, s.keys())
}
