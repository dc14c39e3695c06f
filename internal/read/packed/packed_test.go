package packed_test

import (
	"encoding/json"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/udl-go/udl/internal/read/packed"
)

func layoutOf(slots ...packed.Slot) *packed.Layout {
	var layout packed.Layout
	for _, slot := range slots {
		layout.Add(slot)
	}
	return &layout
}

func TestRandomDocumentsReadBackAsTheyWereStored(t *testing.T) {
	t.Parallel()
	item := layoutOf(packed.Slot{Key: "text"})
	layout := layoutOf(packed.Slot{Key: "a"}, packed.Slot{Key: "b"}, packed.Slot{Key: "items", Kind: packed.Object, List: true, Layout: item})
	random := rand.New(rand.NewPCG(1, 2))
	// The lengths reach past each width of offset, and past the length from which a text is compressed.
	text := func() string {
		var built strings.Builder
		for range random.IntN([]int{4, 130, 600, 30_000}[random.IntN(4)]) {
			built.WriteString([]string{`"`, `\`, "{", "]", ",", ": ", "é", "\n", "x"}[random.IntN(9)])
		}
		return built.String()
	}
	var texts packed.Texts
	for range 300 {
		stored := struct {
			A       string              `json:"a"`
			Ignored any                 `json:"ignored"`
			Items   []map[string]string `json:"items"`
			B       string              `json:"b"`
		}{A: text(), Ignored: []any{map[string]any{"a": text()}, 1, nil}, B: text()}
		for range random.IntN(4) {
			stored.Items = append(stored.Items, map[string]string{"text": text()})
		}
		encoded, err := json.Marshal(stored)
		require.NoError(t, err)
		out, err := layout.Pack([]byte("before"), packed.JSON(encoded), "shop", "extra")
		require.NoError(t, err)

		document := packed.Value(out[len("before"):])
		for slot, want := range []string{stored.A, stored.B} {
			leaf := document.At(slot)
			if leaf.IsLong() {
				leaf = packed.Value(texts.Expand(layout, document, leaf))
			}
			require.Equal(t, want, packed.JSON(leaf).Text())
		}
		require.Equal(t, len(stored.Items), document.At(2).Len())
		for i, want := range stored.Items {
			require.Equal(t, want["text"], packed.JSON(document.At(2).At(i).At(0)).Text())
		}
		require.Equal(t, "extra", layout.Extra(document, 0))
	}
}

func TestEachKindOfSlot(t *testing.T) {
	t.Parallel()
	const mismatch = "v holds the wrong type of JSON value"
	for _, c := range []struct {
		slot          packed.Slot
		stored, gives string
	}{
		{packed.Slot{}, `null`, ``},
		{packed.Slot{Required: true}, `null`, `""`},
		{packed.Slot{Required: true, List: true}, `["a", null]`, `["a",""]`},
		{packed.Slot{}, `5`, mismatch},
		{packed.Slot{List: true}, `"a"`, mismatch},
		{packed.Slot{Kind: packed.Int}, `-7`, `-7`},
		{packed.Slot{Kind: packed.Int}, `2147483648`, mismatch},
		{packed.Slot{Kind: packed.Float}, `1.50`, `1.5`},
		{packed.Slot{Kind: packed.Float}, `"1"`, mismatch},
		{packed.Slot{Kind: packed.Boolean, Required: true}, `null`, `false`},
		{packed.Slot{Kind: packed.FreeForm}, `{"a b": [1, {"c": " "}]}`, `{"a b":[1,{"c":" "}]}`},
		{packed.Slot{Kind: packed.Reference}, `{"_ref": "x", "position": 1}`, `x`},
		{packed.Slot{Kind: packed.Reference}, `{"shopifyId": "gid://shopify/Video/1", "_shopifyRef": true}`, `shop:ShopifyFile::Video/1`},
		{packed.Slot{Kind: packed.Object, Layout: layoutOf(packed.Slot{Key: "in"})}, `{"in": 1}`, "v.in holds the wrong type of JSON value"},
	} {
		c.slot.Key = "v"
		out, err := layoutOf(c.slot).Pack(nil, packed.JSON(`{"v": `+c.stored+`}`), "shop")
		if err != nil {
			assert.EqualError(t, err, c.gives, c.stored)
		} else {
			assert.Equal(t, c.gives, string(packed.Value(out).At(0)), c.stored)
		}
	}
}
