package main

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/udl-go/udl/internal/testkit/pgtest"
)

func TestImportReportsEachOutcome(t *testing.T) {
	t.Parallel()
	dir, database := t.TempDir(), pgtest.URL(t)
	save := func(name, text string) string {
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
		return filepath.Join(dir, name)
	}
	const sources = "database_url: %q\nsources: {pim: {type: catalog}, cms: {type: catalog, override: [%s]}}"
	save("udl.yaml", fmt.Sprintf(sources, database, "description"))
	const mug = `{"id":1,"modifiedAt":"2024-01-01 10:00:00","sku":"mug"}` + "\r\n"
	good := save("good.jsonl", "\ufeff"+mug)

	assert.Regexp(t, `^Note: 1 unmatched.*\n1 applied, 0 ignored, 0 rejected.\n$`, succeeds(t, udl(t, dir, "import", "cms", "products", good)))
	assert.Contains(t, succeeds(t, udl(t, dir, "status")), "1 overrides match nothing")
	assert.JSONEq(t, `{"applied":1,"ignored":0,"rejected":[]}`, succeeds(t, udl(t, dir, "import", "pim", "products", good, "--json")))
	assert.NotContains(t, succeeds(t, udl(t, dir, "status")), "match nothing")

	fails(t, udl(t, dir, "import", "pim", "products", save("bad.jsonl", mug+`{"id":2}`)), "index 1, id \"2\": modifiedAt: is required\n0 applied, 1 ignored, 1 rejected.")
	fails(t, udl(t, dir, "import", "pim", "products", save("table.json", "id,sku\n1,mug")), "a JSON array or JSON Lines")
	sheet := save("sheet.txt", "SKU;Price;Notes\nmug;12,50;new\n")
	assert.Equal(t, "products \"1\": price.regular: none -> \"12.50\"\n"+
		"Note: these columns were not stored; map them with `columns` in the source's config: [\"Notes\"].\n"+
		"Dry run, nothing was written: 1 applied, 0 ignored, 0 rejected.\n", succeeds(t, udl(t, dir, "import", "pim", "products", sheet, "--dry-run")))
	assert.Contains(t, succeeds(t, udl(t, dir, "import", "pim", "products", sheet, "--complete")), "1 applied, 0 ignored, 0 rejected, 0 removed.")
	fails(t, udl(t, dir, "import", "pim", "products", save("bad.csv", "SKU,Price\nmug,free")), `row 2, id "1": column "Price" is "free"`)
	fails(t, udl(t, dir, "import", "pim", "products", filepath.Join(dir, "none.json")), "no such file")
	fails(t, udl(t, dir, "import", "pim", "product", good), "use products, categories")
	fails(t, udl(t, dir, "import", "erp", "products", good), "those are: cms, pim")

	save("udl.yaml", fmt.Sprintf("database_url: %q\nsources: {cms: {type: catalog, token: cms-token, override: [name]}}", database))
	fails(t, udl(t, dir, "check"), "it has nothing to override")

	save("udl.yaml", fmt.Sprintf(sources, database, "summary"))
	fails(t, udl(t, dir, "import", "cms", "products", good), `sources.cms.override: "summary" is not an import field`)
}
