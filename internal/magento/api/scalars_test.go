package api_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/udl-go/udl/internal/magento/api"
)

func TestTextJoinsAListAndDoesNotFollowNestedOnes(t *testing.T) {
	t.Parallel()
	nested := strings.Repeat("[", 9000) + `"deep"` + strings.Repeat("]", 9000)
	var text api.Text
	require.NoError(t, json.Unmarshal([]byte(`[1, "b", `+nested+`, true]`), &text))
	require.Equal(t, api.Text("1,b,,1"), text)
}
