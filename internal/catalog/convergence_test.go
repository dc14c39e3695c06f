package catalog_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/stretchr/testify/require"

	"github.com/udl-go/udl/internal/catalog/message"
)

type sent struct {
	source string
	kind   message.Kind
	body   string
}

// history draws from few ids and keys, so that joins, splits and references are common.
type history struct{ *rand.Rand }

func (h history) pick(choices ...string) string { return choices[h.IntN(len(choices))] }

func (h history) id() string { return h.pick("1", "2", "3") }

func (h history) sku() string { return h.pick(`"a"`, `"b"`, `"c"`, `"d"`) }

// fields returns a kind's fields, the likelier first.
func (h history) fields(kind message.Kind) [][2]string {
	word, digit, flag := h.pick(`"x"`, `"y"`, `"z"`), h.pick("0", "1", "2", "7"), h.pick("true", "true", "false")
	switch kind {
	case message.Products:
		return [][2]string{
			{"sku", h.sku()},
			{"price", fmt.Sprintf(`{%q:%s%s}`, h.pick("regular", "final"), h.pick(digit, digit, "null"), h.pick("", `,"currency":"EUR"`, `,"currency":"USD"`))},
			{"categoryIds", fmt.Sprintf(`[%s,{"id":%s,"position":%s}]`, h.id(), h.id(), digit)},
			{"attributes", fmt.Sprintf(`{%q:%s}`, h.pick("color", "size"), h.pick(word, word, "null"))},
			{"name", word}, {"enabled", flag}, {"stock", h.pick(`{"quantity":`+digit+`}`, `{"inStock":`+flag+`}`)},
			{"links", fmt.Sprintf(`[{"productId":%s},{"productSku":%s}]`, h.id(), h.sku())},
			{"options", fmt.Sprintf(`[{"code":"o","kind":"bundle","values":[{"value":1,"productId":%s},{"value":2,"productSku":%s}]}]`, h.id(), h.sku())},
		}
	case message.Categories:
		return [][2]string{
			{"urlPath", word}, {"parentId", h.id()},
			{"productPositions", fmt.Sprintf(`{%q:%s}`, h.id(), h.pick(digit, digit, "null"))},
			{"name", word}, {"enabled", flag}, {"attributes", `{"color":` + word + `}`},
		}
	case message.Variants:
		return [][2]string{{"parentId", h.id()}, {"productId", h.id()}, {"optionValues", `{"color":` + word + `}`}, {"position", digit}}
	default:
		return [][2]string{
			{"code", h.pick(`"color"`, `"size"`)}, {"visible", flag}, {"label", word}, {"options", `[{"value":"x","label":` + word + `}]`},
		}
	}
}

func (h history) message(second int) sent {
	kind := message.Kind(h.pick("products", "products", "products", "products", "categories", "categories", "variants", "variants", "attributes"))
	parts := []string{`"id":` + h.id(), fmt.Sprintf(`"modifiedAt":%q`, at(second))}
	if view := h.pick("", "", "", "default", "de"); view != "" {
		parts = append(parts, fmt.Sprintf(`"storeView":%q`, view))
	}
	fields := h.fields(kind)
	switch h.IntN(12) {
	case 0:
		parts = append(parts, `"deleted":true`)
	case 1:
		parts = append(parts, `"replace":true`)
	case 2:
		parts = append(parts, fmt.Sprintf(`"replace":[%q]`, fields[h.IntN(len(fields))][0]))
	}
	for i, field := range fields {
		switch roll := h.IntN(12); {
		case roll == 0:
			parts = append(parts, fmt.Sprintf(`%q:null`, field[0]))
		case roll < max(10-i, 5):
			parts = append(parts, fmt.Sprintf(`%q:%s`, field[0], field[1]))
		}
	}
	return sent{source: h.pick("erp", "erp", "erp", "pim", "cms"), kind: kind, body: "{" + strings.Join(parts, ",") + "}"}
}

// deliver sends the messages with each batch gathered from the next few.
func (s *shop) deliver(messages []sent, window func() int) {
	for len(messages) > 0 {
		head, reach := messages[0], window()
		var bodies []string
		var rest []sent
		for i, m := range messages {
			if i < reach && m.source == head.source && m.kind == head.kind {
				bodies = append(bodies, m.body)
			} else {
				rest = append(rest, m)
			}
		}
		require.Empty(s.t, s.post(head.source, head.kind, bodies...).Rejected)
		messages = rest
	}
}

// projection returns every node, with each id replaced by what its sources call it.
func (s *shop) projection() map[string]any {
	var renames []string
	for _, pair := range s.column(`SELECT id || ' ' || type || '/' || scope || translate(coalesce(data ->> 'externalIds', ''), '" ', '') FROM nodes`) {
		id, name, _ := strings.Cut(pair, " ")
		renames = append(renames, `"`+id+`"`, `"`+name+`"`)
	}
	all := s.column(`SELECT coalesce(jsonb_object_agg(id, data), '{}')::text FROM nodes`)[0]
	var nodes map[string]any
	require.NoError(s.t, json.Unmarshal([]byte(strings.NewReplacer(renames...).Replace(all)), &nodes))
	require.Len(s.t, nodes, len(renames)/2)
	return nodes
}

func rivalSources(erp, pim, cms string) []string {
	return []string{
		"erp: {type: catalog, store_views: [default, de], " + erp + "}",
		"pim: {type: catalog, store_views: [default, de], " + pim + "}",
		"cms: {type: catalog, " + cms + "}",
	}
}

func TestAnyOrderBatchingAndRepetitionGivesOneProjection(t *testing.T) {
	t.Parallel()
	final := rivalSources("priority: 1, described_attributes_only: false", "priority: 0", "override: [name, attributes.color, productPositions]")
	detours := [][]string{
		final,
		rivalSources("enabled: false", "priority: 0", "override: [price, enabled, categoryIds]"),
		rivalSources("priority: 1, stock_quantities: false", "priority: 2", "store_views: [default, de]"),
		rivalSources("override: [name], described_attributes_only: true", "priority: 0", "enabled: false, override: [name]"),
	}
	for seed := range uint64(8) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			h := history{rand.New(rand.NewPCG(seed, 5))}
			messages := make([]sent, 70)
			for i := range messages {
				messages[i] = h.message(i)
			}
			inOrder := newShop(t, final...)
			inOrder.deliver(messages, func() int { return len(messages) })
			want := inOrder.projection()
			require.Greater(t, len(want), 8)

			shuffled := slices.Clone(messages)
			for range 20 {
				shuffled = append(shuffled, messages[h.IntN(len(messages))])
			}
			h.Shuffle(len(shuffled), func(i, j int) { shuffled[i], shuffled[j] = shuffled[j], shuffled[i] })
			// The first half arrives under another config, which must leave no trace.
			scrambled := newShop(t, detours[seed%uint64(len(detours))]...)
			window := func() int { return 1 + h.IntN(20) }
			scrambled.deliver(shuffled[:45], window)
			scrambled.configure(final...)
			scrambled.deliver(shuffled[45:], window)
			require.Empty(t, cmp.Diff(want, scrambled.projection()))

			settled := scrambled.version()
			scrambled.deliver(messages, func() int { return len(messages) })
			require.Equal(t, settled, scrambled.version(), "repeating everything wrote a node")
		})
	}
}
