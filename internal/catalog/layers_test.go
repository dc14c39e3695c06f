package catalog_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/udl-go/udl/internal/catalog/message"
	"github.com/udl-go/udl/internal/model/catalogdoc"
)

func mugAt(second int, fields string) string {
	return fmt.Sprintf(`{"id":1,"modifiedAt":%q,%s}`, at(second), fields)
}

func TestObjectsMergeListsReplaceAndNullClears(t *testing.T) {
	t.Parallel()
	s := newShop(t, onePIM)
	s.send("pim", message.Products,
		`"id":1,"sku":"mug","name":"Mug","description":"Tall","seo":{"title":"A mug"},"images":["a.jpg","b.jpg"],
		 "price":{"regular":12,"final":"9.5","currency":"eur"},"attributes":{"color":"blue","size":"L"}`,
		`"id":1,"description":null,"seo":null,"images":["c.jpg"],"price":{"final":null},"attributes":{"size":null,"dish.safe":true}`)

	mug := s.product("mug")
	assert.Equal(t, "Mug", *mug.Name)
	assert.Nil(t, mug.Description)
	assert.Nil(t, mug.SEO)
	assert.Equal(t, []catalogdoc.Image{{URL: "c.jpg"}}, mug.Images)
	assert.Equal(t, catalogdoc.Money{Amount: "12.00", CurrencyCode: "EUR"}, mug.Price.Final)
	assert.Equal(t, map[string]string{"color": "blue", "dish.safe": "true"}, attributeLabels(mug.Attributes))
}

func TestEachFieldKeepsItsNewestValue(t *testing.T) {
	t.Parallel()
	s := newShop(t, onePIM)
	steps := []struct {
		why, message string
		applied      bool
		name         string
	}{
		{"the first", mugAt(10, `"sku":"mug","name":"A"`), true, "A"},
		{"a duplicate", mugAt(10, `"sku":"mug","name":"A"`), false, "A"},
		{"an older value", mugAt(5, `"name":"old"`), false, "A"},
		{"an older message with a new field", mugAt(5, `"name":"old","description":"D"`), true, "A"},
		{"an equal value, later", mugAt(30, `"name":"A"`), false, "A"},
		{"what that has masked", mugAt(20, `"name":"B"`), false, "A"},
		{"a later arrival at an equal time", mugAt(30, `"name":"C"`), true, "C"},
		{"clearing what is not there", mugAt(40, `"attributes":null`), false, "C"},
		{"what the clear has masked", mugAt(35, `"attributes":{"color":"red"}`), false, "C"},
	}
	for _, step := range steps {
		before := s.version()
		result := s.post("pim", message.Products, step.message)
		require.Equal(t, step.applied, result.Applied == 1, step.why)
		require.Equal(t, 1, result.Applied+result.Ignored+result.Stale, step.why)
		require.Equal(t, step.applied, before != s.version(), step.why)
		require.Equal(t, step.name, *s.product("mug").Name, step.why)
	}
}

func TestADeleteMasksAllThatIsOlder(t *testing.T) {
	t.Parallel()
	s := newShop(t, onePIM)
	s.post("pim", message.Products, mugAt(1, `"sku":"mug","name":"Mug"`), mugAt(2, `"storeView":"de","name":"Becher"`))
	assert.Equal(t, 1, s.post("pim", message.Products, mugAt(10, `"deleted":true`)).Applied)

	late := s.post("pim", message.Products, mugAt(3, `"sku":"mug"`), mugAt(4, `"storeView":"de","sku":"mug"`), mugAt(10, `"deleted":true`))
	assert.Equal(t, []int{2, 1}, []int{late.Stale, late.Ignored})
	assert.Empty(t, s.skus("default"))
	assert.Empty(t, s.skus("de"))

	s.post("pim", message.Products, mugAt(11, `"sku":"mug"`))
	assert.Nil(t, s.productIn("de", "mug").Name, "the old name must not come back")
}

func TestAViewsOwnValuesWin(t *testing.T) {
	t.Parallel()
	s := newShop(t, onePIM)
	s.send("pim", message.Products, `"id":1,"storeView":"de","name":"Becher"`, `"id":1,"sku":"mug","name":"Mug"`)
	assert.Equal(t, "Becher", *s.productIn("de", "mug").Name)
	assert.Equal(t, "Mug", *s.product("mug").Name)

	s.send("pim", message.Products, `"id":1,"storeView":"de","name":null`)
	assert.Equal(t, "Mug", *s.productIn("de", "mug").Name)

	s.send("pim", message.Products, `"id":1,"storeView":"de","deleted":true`, `"id":1,"name":"Cup"`)
	assert.Empty(t, s.skus("de"))
	assert.Equal(t, []string{"mug"}, s.skus("default"))

	assert.Equal(t, 1, s.send("pim", message.Products, `"id":1,"storeView":"de"`).Applied)
	assert.Equal(t, "Cup", *s.productIn("de", "mug").Name)
}

func TestATranslationBorrowsTheSKU(t *testing.T) {
	t.Parallel()
	s := newShop(t, onePIM)
	s.send("pim", message.Products, `"id":1,"storeView":"default","sku":"mug"`)
	assert.Empty(t, s.skus("de"))
	s.send("pim", message.Products, `"id":1,"storeView":"de","name":"Becher"`)
	assert.Equal(t, "Becher", *s.productIn("de", "mug").Name)
}

func TestReplaceClearsWhatAMessageOmits(t *testing.T) {
	t.Parallel()
	s := newShop(t, onePIM)
	s.post("pim", message.Products,
		mugAt(1, `"sku":"mug","name":"Mug","attributes":{"color":"blue","size":"L"}`),
		mugAt(2, `"replace":["attributes"],"attributes":{"color":"red"}`),
		mugAt(9, `"description":"newer"`))
	assert.Equal(t, map[string]string{"color": "red"}, attributeLabels(s.product("mug").Attributes))
	assert.NotNil(t, s.product("mug").Name)

	s.post("pim", message.Products, mugAt(5, `"replace":true,"sku":"mug"`), mugAt(4, `"urlKey":"late"`))
	mug := s.product("mug")
	assert.Nil(t, mug.Name)
	assert.Nil(t, mug.URLKey)
	assert.Empty(t, mug.Attributes)
	assert.Equal(t, "newer", *mug.Description)

	assert.Equal(t, 1, s.post("pim", message.Products, mugAt(6, `"replace":true,"sku":"mug"`)).Ignored)
}

func TestADamagedLayerIsNamedAndOverwritesNothing(t *testing.T) {
	t.Parallel()
	for state, cause := range map[string]string{
		`{"views":7}`: "decode the stored values of pim:",
		`{"views":{"":{"seen":1,"fields":{"images":{"t":1,"v":7}}}}}`: "decode images of pim:",
	} {
		s := newShop(t, onePIM)
		s.send("pim", message.Products, `"id":1,"sku":"mug","name":"Mug"`)
		_, err := s.pool.Exec(t.Context(), `UPDATE catalog_layers SET state = $1`, state)
		require.NoError(t, err)

		_, err = s.Import(t.Context(), "pim", message.Products, strings.NewReader(s.stamped(`"id":1,"sku":"mug","name":"Cup"`)))
		require.ErrorContains(t, err, cause)
		assert.True(t, s.holds("Mug"))
	}
}
