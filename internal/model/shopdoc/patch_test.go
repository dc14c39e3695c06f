package shopdoc_test

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/udl-go/udl/internal/model/shopdoc"
	"github.com/udl-go/udl/internal/testkit/pgtest"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

func drawDocument(t *rapid.T) json.RawMessage {
	word := func() string { return rapid.SampledFrom([]string{"a", "<b>", "é\""}).Draw(t, "word") }
	p := shopdoc.Product{Handle: word(), Title: word()}
	if rapid.Bool().Draw(t, "with an image") {
		p.FeaturedImage, p.SEO.Title = &shopdoc.Image{URL: "u", AltText: new(word())}, new(word())
	}
	for range rapid.IntRange(0, 2).Draw(t, "items") {
		p.Tags = append(p.Tags, word())
		p.Options = append(p.Options, shopdoc.Option{Name: word(), Values: []string{word(), word()}})
		p.Metafields = append(p.Metafields, shopdoc.Metafield{Namespace: word(), Key: word(), Value: word()})
	}
	return shopdoc.Encode(p)
}

func TestATranslationGivesBackItsDocumentsInGoAndInSQL(t *testing.T) {
	t.Parallel()
	db, ctx := pgtest.New(t), t.Context()
	rapid.Check(t, func(t *rapid.T) {
		base, german, swiss := drawDocument(t), drawDocument(t), drawDocument(t)
		translation := shopdoc.NewTranslation(base, german, map[string]json.RawMessage{"CH": swiss, "LI": swiss, "AT": german})
		require.LessOrEqual(t, len(translation.Markets), 1)
		for country, want := range map[string]json.RawMessage{"DE": german, "AT": german, "CH": swiss, "LI": swiss} {
			require.JSONEq(t, string(want), string(translation.In(country, base)))
			var inSQL string
			require.NoError(t, db.QueryRow(ctx, "SELECT udl_translated($1, $2, $3)::text", base, shopdoc.Encode(translation), country).Scan(&inSQL))
			require.JSONEq(t, string(want), inSQL)
		}
	})
}

func TestAPatchFindsItsItemWhenAnotherIsLeftOut(t *testing.T) {
	t.Parallel()
	patch := shopdoc.Diff(
		json.RawMessage(`{"items": [{"shopifyId": "1", "title": "Sale"}, {"shopifyId": "2", "title": "Help"}]}`),
		json.RawMessage(`{"items": [{"shopifyId": "1", "title": "Angebote"}, {"shopifyId": "2", "title": "Hilfe"}]}`))
	require.JSONEq(t, `{"items": [{"shopifyId": "2", "title": "Hilfe"}]}`,
		string(shopdoc.Apply(json.RawMessage(`{"items": [{"shopifyId": "2", "title": "Help"}]}`), patch)))
}
