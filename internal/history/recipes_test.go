package history_test

import (
	"bytes"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/udl-go/udl/internal/sim/shopsim"
	"github.com/udl-go/udl/internal/sim/shopsim/productcsv"
	"github.com/udl-go/udl/internal/testkit/feedtest"
	"github.com/udl-go/udl/internal/testkit/pgtest"
)

// The recipes run as the reporting role, so they also show that it can read all that they need.
func TestTheManualsRecipesGiveTheRightAnswers(t *testing.T) {
	t.Parallel()
	manual, err := os.ReadFile("../../docs/sql.md")
	require.NoError(t, err)
	_, section, _ := strings.Cut(string(manual), "\n### History recipes\n")
	guide, err := os.ReadFile("../../docs/guides/recover-from-a-bad-edit.md")
	require.NoError(t, err)
	recipes := regexp.MustCompile("(?s)(?:```sql|<<'SQL')\n(.*?);\n(?:```|SQL)").FindAllStringSubmatch(section+string(guide), -1)
	require.Len(t, recipes, 5)

	m := start(t, "")
	// happened syncs, and dates the rows that this adds.
	happened := func(when string) {
		before := value[int64](t, m.DB, `SELECT coalesce(max(seq), 0) FROM history_entries`)
		m.sync()
		feedtest.Exec(t, m.DB, `UPDATE history_entries SET changed_at = `+when+` WHERE seq > $1`, before)
	}
	m.setPrice("5.00")
	happened("now() - interval '60 days'")
	m.setPrice("11.00")
	happened("now() - interval '45 days'")
	m.setPrice("13.00")
	m.setStock(0)
	happened("current_date - 1 + interval '1 hour'")
	m.setStock(8)
	happened("current_date - 1 + interval '4 hours'")
	require.NoError(t, m.shop.UpdateVariant(m.mug.Variants[0].ID, func(v *shopsim.Variant) { v.Price, v.CompareAtPrice = "1.30", "13.00" }))
	happened("now()")
	m.importAs("pim", jug("20.00", 1))
	m.importAs("pim", `"id":"1","name":"Pitcher"`, `"id":"2","sku":"CUP"`)

	role, err := os.ReadFile("../../deploy/reporting-role.sql")
	require.NoError(t, err)
	analyst, err := pgtest.Connect(t, pgtest.Superuser(t, m.DatabaseURL)).Begin(t.Context())
	require.NoError(t, err)
	defer func() { assert.NoError(t, analyst.Rollback(t.Context())) }()
	_, err = analyst.Exec(t.Context(), strings.ReplaceAll(string(role)+"SET LOCAL ROLE udl_reporting", "udl_reporting", "history_analyst"))
	require.NoError(t, err)
	csv := func(recipe int, columns, options string) string {
		var out bytes.Buffer
		_, err := analyst.Conn().PgConn().CopyTo(t.Context(), &out, "COPY (SELECT "+columns+" FROM ("+recipes[recipe][1]+") r) TO STDOUT CSV "+options)
		require.NoError(t, err)
		return out.String()
	}

	assert.Equal(t, "12.00,5.00\n5.00,11.00\n11.00,13.00\n13.00,1.30\n", csv(0, "old_price, new_price", ""))
	assert.Equal(t, "CUP,,\nJUG,20.00,\nMUG-1,1.30,11.00\nMUG-2,15.00,\n", csv(1, "sku, price, lowest_before", ""))
	assert.Equal(t, "MUG-1,Enamel Camping Mug,03:00:00\n", csv(2, "sku, title, sold_out_for", ""))
	assert.Equal(t, "CUP,created,,\nJUG,updated,name,Jug\n", csv(3, "sku, event, field, old_value #>> '{}'", ""))

	products, err := productcsv.Read(strings.NewReader(csv(4, "*", "HEADER")), 2)
	require.NoError(t, err)
	require.Len(t, products, 1)
	assert.Equal(t, "enamel-camping-mug", products[0].Handle)
	var variants []string
	for _, variant := range products[0].Variants {
		variants = append(variants, strings.Join(append(variant.Options, variant.SKU, variant.Price, variant.CompareAtPrice), "|"))
	}
	assert.Equal(t, []string{"Small|MUG-1|13.00|", `Large, 12"|MUG-2|15.00|`}, variants)
}
