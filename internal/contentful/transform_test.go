package contentful

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestItemsOfAnUnknownTypeArePassedOver(t *testing.T) {
	t.Parallel()
	var unknown item
	unknown.Sys.Type, unknown.Sys.ID = "DeletedTag", "sale"
	entities, err := new(Source).entities(&contentModel{}, []item{unknown})
	require.NoError(t, err)
	assert.Empty(t, entities)
}
