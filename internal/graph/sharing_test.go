package graph

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/udl-go/udl/internal/model"
)

func TestAProductIsCopiedOnlyWhenOneOfItsMethodsIsSelected(t *testing.T) {
	t.Parallel()
	service := start(t).service
	for text, shared := range map[string]bool{
		`{ allShopifyProducts { handle featuredImage { url } } }`:                          true,
		`{ allShopifyCollections { descriptionHtml products { title } } }`:                 true,
		`{ allShopifyProducts { variants: title } }`:                                       true,
		`{ allShopifyProducts { title: descriptionHtml } }`:                                false,
		`{ allShopifyProducts { ... { collections { id } } } }`:                            false,
		`{ node(id: "a") { ...P } } fragment P on ShopifyProduct { variants { id } }`:      false,
		`subscription { nodeChanged { node { ... on ShopifyProduct { media { id } } } } }`: false,
	} {
		p, refused := service.planFor(text)
		require.Nil(t, refused, text)
		assert.Equal(t, shared, p.shares(service.kinds[model.ShopifyProduct]), text)
		assert.False(t, p.shares(service.kinds[model.ShopifyCollection]), text)
	}
}
