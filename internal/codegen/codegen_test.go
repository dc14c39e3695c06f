package codegen_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/udl-go/udl/internal/codegen"
	"github.com/udl-go/udl/internal/config"
	"github.com/udl-go/udl/internal/model"
	"github.com/udl-go/udl/internal/store"
	"github.com/udl-go/udl/internal/testkit/pgtest"
)

// contentOf stores documents by node id, and reads them back as content.
func contentOf(t *testing.T, documents map[string]string) codegen.Content {
	t.Helper()
	var rows []store.Row
	for id, document := range documents {
		parts, _ := model.SplitID(id)
		rows = append(rows, store.Row{ID: id, Type: parts.Type, Source: parts.Source, Data: []byte(document)})
	}
	db := pgtest.New(t)
	_, err := store.Upsert(t.Context(), db, rows)
	require.NoError(t, err)
	content, err := codegen.ReadContent(t.Context(), db)
	require.NoError(t, err)
	return content
}

func generate(t *testing.T, content codegen.Content) string {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "new", "folder")
	require.NoError(t, codegen.Write(dir, content))
	require.FileExists(t, filepath.Join(dir, codegen.SchemaFile))
	types, err := os.ReadFile(filepath.Join(dir, codegen.TypesFile))
	require.NoError(t, err)
	return string(types)
}

func TestSchemaTypes(t *testing.T) {
	t.Parallel()
	types, err := codegen.TypeScript(`
		scalar JSON
		enum Order { ASC DESC }
		input Page { size: Int! order: Order }
		interface Node { id: ID! }
		"A thing.\nIt ends */ here."
		type Thing implements Node { id: ID! "Its tags." tags: [String]! raw: JSON next: Node }
		type Query { thing(page: Page): Thing }`, codegen.Content{})
	require.NoError(t, err)
	_, declarations, _ := strings.Cut(types, "\nexport type Node")
	require.Equal(t, ` = Thing;

export type Order = "ASC" | "DESC";

export interface Page {
  size: number;
  order?: Order | null;
}

export interface Query {
  __typename?: "Query";
  thing?: Thing | null;
}

/**
 * A thing.
 * It ends *\/ here.
 */
export interface Thing {
  __typename?: "Thing";
  id?: string;
  /** Its tags. */
  tags?: Array<string | null>;
  raw?: unknown;
  next?: Node | null;
}

/** Whether value is of type Thing. The query must select __typename or internal { type }. */
export function isThing(value: unknown): value is Thing {
  return nodeType(value) === "Thing";
}
`, declarations)
}

func TestAnInterfaceForEachContentType(t *testing.T) {
	t.Parallel()
	content := contentOf(t, map[string]string{
		model.ProfileID("cms"): `{"name":"cms","ready":true,"locales":[{"code":"en","default":true},{"code":"fr"}]}`,
		"cms:ContentfulContentType::product-story": `{"contentfulId":"product-story","name":"Story","description":"On a page.","fields":[
			{"id":"sku","name":"SKU","type":"Symbol","required":true},
			{"id":"title","type":"Text","required":true,"localized":true},
			{"id":"gallery","type":"Link","linkType":"Asset","list":true,"required":true},
			{"id":"body","type":"RichText"}, {"id":"rank","type":"Integer"}, {"id":"shown","type":"Boolean"},
			{"id":"where","type":"Location"}, {"id":"extra","type":"Object"}]}`,
		"cms:ContentfulContentType::entry":                  `{"contentfulId":"entry"}`,
		"cms:ContentfulContentType::1t9IbcfdCk6m04uISSsaIK": `{"contentfulId":"1t9IbcfdCk6m04uISSsaIK","name":"City"}`,
		"cms:ContentfulContentType::page":                   `{"contentfulId":"page"}`,
		"blog:ContentfulContentType::page":                  `{"contentfulId":"page"}`,
	})
	types := generate(t, content)
	require.Contains(t, types, `export interface ContentfulProductStoryFields {
  /** SKU */
  sku: string;
  title?: string | null;
  gallery: Array<ContentfulLink<"Asset">>;
  body?: ContentfulRichText | null;
  rank?: number | null;
  shown?: boolean | null;
  where?: { lat: number; lon: number } | null;
  extra?: unknown;
}`)
	for _, name := range []string{"ProductStory", "Entry2", "City", "CmsPage", "BlogPage"} {
		require.Contains(t, types, "export interface Contentful"+name+" extends ContentfulEntry {")
	}

	require.NoError(t, content.Covers(config.Sources{new(config.DefaultContentful("cms"))}))
	require.ErrorContains(t, content.Covers(config.Sources{new(config.DefaultContentful("new"))}), "run `udl sync new` first")
}

func TestPushedTypesFitEveryStoredNode(t *testing.T) {
	t.Parallel()
	documents := map[string]string{
		"feed:Review::z":        `{"data":{"rating":"five","care-guide":null,"by":{"tags":[true,null]},"none":[]}}`,
		"feed:Money::1":         `{"data":{}}`,
		"shop:ShopifyFile::one": `{}`,
	}
	for i := range 2500 {
		documents[fmt.Sprint("feed:Review::", i)] = fmt.Sprintf(`{"data":{"rating":5,"votes":{"voter-%d":1}}}`, i)
	}
	content := contentOf(t, documents)
	types := generate(t, content)
	require.Contains(t, types, `export type ReviewFields = {
  by?: {
    tags: Array<boolean | null>;
  };
  "care-guide"?: unknown;
  none?: unknown[];
  rating: string | number;
  votes?: { [name: string]: unknown };
};`)
	require.Contains(t, types, "export interface Money2 extends PushedNode {")
	_, pushed := content.Types()
	require.Equal(t, 2, pushed)
}

func TestBothFilesHaveATypeForEachMetaobjectDefinition(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	require.NoError(t, codegen.Write(dir, contentOf(t, map[string]string{
		model.ProfileID("shop"): `{"name":"shop","type":"shopify","ready":true}`,
		"shop:ShopifyMetaobjectDefinition::MetaobjectDefinition/1": `{"type":"size_guide","name":"Size guide","fieldDefinitions":[
			{"key":"chest_cm","name":"Chest","type":"list.number_integer"}]}`,
	})))

	schema, err := os.ReadFile(filepath.Join(dir, codegen.SchemaFile))
	require.NoError(t, err)
	require.Regexp(t, `type ShopifyMetaobjectSizeGuide [^}]*chest_cm: \[Int!\]`, string(schema))
	types, err := os.ReadFile(filepath.Join(dir, codegen.TypesFile))
	require.NoError(t, err)
	require.Regexp(t, `interface ShopifyMetaobjectSizeGuide [^}]*chest_cm\?: number\[\] \| null;`, string(types))
	require.Contains(t, string(types), "export function isShopifyMetaobjectSizeGuide(")
	require.Contains(t, string(types), "typed?: ShopifyAnyMetaobject | null;")
}
