package demo_test

import (
	"errors"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/udl-go/udl/internal/demo"
	"github.com/udl-go/udl/internal/testkit/apptest"
)

func TestMagentoDemoShowsTwoViewsAnOverrideAndLiveEdits(t *testing.T) {
	t.Parallel()
	running := startDemo(t, demo.Options{Magento: true, DataDir: t.TempDir()})
	offered := regexp.MustCompile(`-d '(.*)'`).FindStringSubmatch(running.welcome)[1]
	first := running.Do(http.MethodPost, "/graphql", offered).Body
	assert.Regexp(t, `"english":\{"name":"Harbour Mug".*from the CMS.*"german":\{"name":"Becher Harbour".*aus dem CMS`, first)

	var pictured struct {
		AllCatalogProducts []struct{ Images []struct{ URL string } }
	}
	running.QueryInto(`{ allCatalogProducts(storeView: "de") { images { url } } }`, &pictured)
	require.Len(t, pictured.AllCatalogProducts, 60)
	assert.Contains(t, running.Get(strings.TrimPrefix(pictured.AllCatalogProducts[0].Images[0].URL, running.URL)).Body, "<svg")

	apptest.Eventually(t, func() error {
		if running.Do(http.MethodPost, "/graphql", offered).Body == first {
			return errors.New("no live edit has arrived")
		}
		return nil
	})
}
