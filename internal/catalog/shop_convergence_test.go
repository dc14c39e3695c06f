package catalog_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"github.com/udl-go/udl/internal/catalog/message"
	"github.com/udl-go/udl/internal/model/shopdoc"
)

func (h history) listing(number int) listing {
	l := listing{number: number, handle: h.pick("", fmt.Sprint("h", number), fmt.Sprint("h", number), fmt.Sprint("moved", number)), title: h.pick("x", "y")}
	l.skus = []string{h.pick("a", "b"), h.pick("c", "d")}[:h.IntN(3)]
	l.german, l.swiss = h.pick("", "de-x", "de-y"), h.pick("", "ch")
	l.metafields = []shopdoc.Metafield{{Namespace: "n", Key: h.pick("a", "b"), Type: "number_integer", Value: "1"}}
	return l
}

func (h history) shopOverride(second int) sent {
	word := h.pick(`"x"`, `"z"`, `"7"`)
	parts := []string{`"id":` + h.pick("1", "2", "3", "4"), fmt.Sprintf(`"modifiedAt":%q`, at(second))}
	if language := h.pick("", "", "", "en", "de", "pt-BR"); language != "" {
		parts = append(parts, fmt.Sprintf(`"storeView":%q`, language))
	}
	if whole := h.IntN(14); whole < 2 {
		parts = append(parts, []string{`"deleted":true`, `"replace":true`}[whole])
	}
	for _, field := range [][2]string{
		{"sku", h.pick(h.sku(), "null")}, {"urlKey", `"h` + h.id() + `"`}, {"name", word}, {"description", word}, {"seo", `{"title":` + word + `}`},
		{"tags", `[` + word + `]`}, {"images", h.pick(`[]`, `[`+word+`]`)}, {"attributes", fmt.Sprintf(`{%q:%s}`, h.pick("n.a", "n.b"), word)},
	} {
		if roll := h.IntN(10); roll < 5 {
			parts = append(parts, fmt.Sprintf(`%q:%s`, field[0], []string{field[1], "null"}[roll/4]))
		}
	}
	return sent{source: h.pick("copy", "copy", "boss"), kind: message.Products, body: "{" + strings.Join(parts, ",") + "}"}
}

func TestShopifyOverridesAndSyncsInAnyOrderGiveOneMirror(t *testing.T) {
	t.Parallel()
	final := []string{oneShopify, allCopy, "boss: {type: catalog, target: store, priority: 1, override: [name, attributes.n.a]}"}
	detours := [][]string{
		final,
		{oneShopify, "copy: {type: catalog, target: store, priority: 2, override: [name, tags]}", "boss: {type: catalog, target: store, override: [seo]}"},
		{oneShopify, allCopy, "boss: {type: catalog, target: store, enabled: false, override: [name]}"},
	}
	for seed := range uint64(9) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			h := history{rand.New(rand.NewPCG(seed, 3))}
			messages, syncs, last := make([]sent, 40), make([]listing, 30), map[int]listing{}
			for i := range messages {
				messages[i] = h.shopOverride(i)
			}
			for i := range syncs {
				syncs[i] = h.listing(1 + i%4)
				last[syncs[i].number] = syncs[i]
			}
			calm := newShopify(t, final[1:]...)
			calm.sync(last[1], last[2], last[3], last[4])
			plain := calm.shopNodes()
			calm.deliver(messages, func() int { return len(messages) })
			require.NotEqual(t, plain, calm.shopNodes(), "this history overrides nothing")

			shuffled := slices.Concat(messages, messages[:10])
			h.Shuffle(len(shuffled), func(i, j int) { shuffled[i], shuffled[j] = shuffled[j], shuffled[i] })
			// The shop's languages are not known at first, and its syncs run beside the imports.
			stormy := newShop(t, detours[seed%uint64(len(detours))]...)
			var syncing errgroup.Group
			syncing.Go(func() error {
				for _, l := range syncs {
					if err := stormy.trySync(l); err != nil {
						return err
					}
				}
				return nil
			})
			window := func() int { return 1 + h.IntN(4) }
			stormy.deliver(shuffled[:10], window)
			stormy.speak("en", "de", "pt-BR")
			stormy.deliver(shuffled[10:25], window)
			stormy.configure(final...)
			stormy.deliver(shuffled[25:], window)
			require.NoError(t, syncing.Wait())
			require.Equal(t, calm.shopNodes(), stormy.shopNodes())

			settled := stormy.version()
			stormy.sync(last[1], last[2], last[3], last[4])
			stormy.deliver(messages, window)
			require.Equal(t, settled, stormy.version(), "repeating everything wrote a node")

			stormy.forget("copy")
			stormy.forget("boss")
			require.Equal(t, plain, stormy.shopNodes())
		})
	}
}
