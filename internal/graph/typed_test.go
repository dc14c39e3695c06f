package graph_test

import (
	"encoding/json"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/udl-go/udl/internal/model"
	"github.com/udl-go/udl/internal/read/refusal"
)

// putModel takes the day of January on which the content type was made.
func (in *instance) putModel(id string, day int, fields string) *instance {
	in.t.Helper()
	return in.putNode(model.NodeID("cms", model.ContentfulContentType, "", id),
		fmt.Sprintf(`{"contentfulId":%q,"name":"A \"\"\" \\ name\n","createdAt":"2026-01-%02dT00:00:00Z","fields":[%s]}`, id, day, fields))
}

func (in *instance) putTyped(contentType, id, data string) *instance {
	in.t.Helper()
	return in.putNode(model.NodeID("cms", model.ContentfulEntry, "en-US", id),
		fmt.Sprintf(`{"contentfulId":%q,"contentType":%q,"locale":"en-US","tags":["tag-%[1]s"],"data":%[3]s}`, id, contentType, data))
}

func modelFields(fields ...[2]string) (encoded string) {
	for _, field := range fields {
		encoded += fmt.Sprintf(`,{"id":%q,"name":"The %[1]s",%s}`, field[0], field[1])
	}
	return encoded[1:]
}

func link(kind, id string) string {
	return fmt.Sprintf(`{"sys":{"type":"Link","linkType":%q,"id":%q}}`, kind, id)
}

func startSpace(t *testing.T) *instance {
	t.Helper()
	const entryLink = `"type":"Link","linkType":"Entry"`
	return start(t).save(mugShop()).putNode(model.ProfileID("cms"), fmt.Sprintf(storySpace, true)).
		putModel("story", 1, modelFields(
			[2]string{"title", `"type":"Symbol"`}, [2]string{"skus", `"type":"Symbol","list":true`}, [2]string{"rank", `"type":"Integer"`},
			[2]string{"score", `"type":"Number"`}, [2]string{"live", `"type":"Boolean"`}, [2]string{"at", `"type":"Date"`},
			[2]string{"place", `"type":"Location"`}, [2]string{"extra", `"type":"Object"`}, [2]string{"body", `"type":"RichText"`},
			[2]string{"id", `"type":"Symbol"`}, [2]string{"or", `"type":"Symbol"`}, [2]string{"hero", `"type":"Link","linkType":"Asset"`},
			[2]string{"sale", entryLink + `,"linkContentTypes":["flash-sale"]`}, [2]string{"anything", entryLink},
			[2]string{"blocks", entryLink + `,"list":true,"linkContentTypes":["flash-sale","story"]`})).
		putModel("flash-sale", 2, modelFields([2]string{"percent", `"type":"Integer"`})).
		putModel("entry", 3, "").
		putNode("cms:ContentfulAsset:en-US:pic", `{"contentfulId":"pic","url":"https://cdn.example/a.png?x=1&y=2","mimeType":"image/png","title":"A \"pic\"","width":4}`).
		putTyped("flash-sale", "sale", `{"percent":20}`).putTyped("entry", "plain", `{}`).
		putTyped("story", "a", `{"title":"Tasche","skus":["S","X"],"rank":2,"score":1.50,"live":true,"at":"2026-03-01T01:00-08:00","place":{"lat":1.5,"lon":2},
			"extra":{"k":[1]},"id":"own","or":"else","hero":`+link("Asset", "pic")+`,"sale":`+link("Entry", "sale")+`,"anything":`+link("Entry", "plain")+
			`,"blocks":[`+link("Entry", "draft")+","+link("Entry", "b")+","+link("Entry", "plain")+","+link("Entry", "sale")+`]}`).
		putTyped("story", "b", `{"title":"äpfel","rank":10,"live":false,"at":"2026-03-01T09:00+02:00","sale":`+link("Entry", "a")+`}`).
		putTyped("story", "c", `{"title":7,"rank":3000000000,"at":"2026-03-01T07:50Z","skus":"L"}`)
}

func TestEachContentTypeHasAType(t *testing.T) {
	t.Parallel()
	in := startSpace(t)
	in.expect(`{ contentfulStory(contentfulId: "a") {
		__typename id contentfulTags title skus rank score live at place { lat lon } extra idField orField hero { url } sale { percent }
		anything { __typename } blocks { __typename ... on ContentfulTypedEntry { contentfulId } ... on ContentfulFlashSale { percent } }
	} }`, `{"contentfulStory": {
		"__typename": "ContentfulStory", "id": "cms:ContentfulEntry:en-US:a", "contentfulTags": ["tag-a"], "title": "Tasche", "skus": ["S", "X"],
		"rank": 2, "score": 1.5, "live": true, "at": "2026-03-01T01:00-08:00", "place": {"lat": 1.5, "lon": 2}, "extra": {"k": [1]},
		"idField": "own", "orField": "else", "hero": {"url": "https://cdn.example/a.png?x=1&y=2"}, "sale": {"percent": 20},
		"anything": {"__typename": "ContentfulEntryModel"},
		"blocks": [{"__typename": "ContentfulStory", "contentfulId": "b"}, {"__typename": "ContentfulFlashSale", "contentfulId": "sale", "percent": 20}]
	}}`)
	in.expect(`{
		otherType: contentfulStory(contentfulId: "sale") { title }
		linkToOtherType: contentfulStory(contentfulId: "b") { sale { percent } blocks { __typename } body { html } }
		olderThanItsModel: contentfulStory(contentfulId: "c") { title skus }
		generic: contentfulEntry(contentfulId: "a") { __typename tags reference(field: "sale") { __typename } }
	}`, `{
		"otherType": null, "linkToOtherType": {"sale": null, "blocks": null, "body": null}, "olderThanItsModel": {"title": null, "skus": null},
		"generic": {"__typename": "ContentfulEntry", "tags": ["tag-a"], "reference": {"__typename": "ContentfulEntry"}}
	}`)
	in.expectError(`{ contentfulStory(contentfulId: "c") { rank } }`, refusal.InvalidDocument, "does not fit a GraphQL Int")
	in.expect(`{ shopifyProduct(handle: "mug") { linked { story { contentfulId } de: story(locale: "de-DE") { title } } } }`,
		`{"shopifyProduct": {"linked": {"story": [{"contentfulId": "a"}, {"contentfulId": "c"}], "de": []}}}`)
}

func TestContentTypesFilterAndSort(t *testing.T) {
	t.Parallel()
	in := startSpace(t)
	for arguments, want := range map[string]string{
		`filter: {title: {contains: "asch"}}`:                                  "a",
		`filter: {rank: {gt: 2, lte: "10"}}`:                                   "b",
		`filter: {score: {eq: 1.5}, live: {eq: true}}`:                         "a",
		`filter: {at: {gte: "2026-03-01T07:50Z"}}`:                             "ac",
		`filter: {skus: {eq: "X"}}`:                                            "a",
		`filter: {blocks: {eq: "sale"}}`:                                       "a",
		`filter: {hero: {ne: "pic"}}`:                                          "bc",
		`filter: {contentfulTags: {in: "tag-b"}}`:                              "b",
		`filter: {or: [{idField: {eq: "own"}}, {not: {rank: {lt: 100}}}]}`:     "ac",
		`filter: {title: null, and: {contentfulId: {ne: "a"}}, orField: null}`: "bc",
		`sort: {field: AT}`:                                                    "bca",
		`sort: [{field: TITLE}]`:                                               "cba",
		`sort: {field: RANK, order: DESC}, limit: 2, offset: 1`:                "ba",
	} {
		r := in.ask(`{ all: allContentfulStory(`+arguments+`) { contentfulId } }`, nil)
		require.Empty(t, r.Errors, arguments)
		var data struct {
			All []struct{ ContentfulID string }
		}
		require.NoError(t, json.Unmarshal(r.Data, &data))
		got := ""
		for _, entry := range data.All {
			got += entry.ContentfulID
		}
		assert.Equal(t, want, got, arguments)
	}
	in.expectError(`{ allContentfulStory(filter: {at: {gt: "soon"}}) { id } }`, refusal.BadInput, "not a DateTime")
	in.expectError(`{ allContentfulStory(locale: "fr") { id } }`, refusal.BadInput, "unknown locale")
	r := in.ask(`query($f: ContentfulStoryFilter) { allContentfulStory(filter: $f) { id } }`, map[string]any{"f": map[string]any{"titel": nil}})
	assert.Contains(t, r.Errors[0].Message, `"titel" is not defined by type "ContentfulStoryFilter"`)
}

func TestRichTextIsEscapedHTML(t *testing.T) {
	t.Parallel()
	text := func(value string) string { return fmt.Sprintf(`{"nodeType":"text","value":%q}`, value) }
	node := func(nodeType, data, content string) string {
		return fmt.Sprintf(`{"nodeType":%q,"data":{%s},"content":[%s]}`, nodeType, data, content)
	}
	body := node("document", "", node("paragraph", "",
		`{"nodeType":"text","value":"<b>&\nx","marks":[{"type":"bold"},{"type":"blink"},{"type":"italic"}]},`+
			node("hyperlink", `"uri":"/a?b=\"c\""`, text("ok"))+","+node("hyperlink", `"uri":" JavaScript:alert(1)"`, text("script"))+","+
			node("hyperlink", `"uri":"java\tscript:alert(1)"`, text("tab"))+","+
			node("entry-hyperlink", `"target":`+link("Entry", "sale"), text("sale"))+","+node("entry-hyperlink", `"target":`+link("Entry", "draft"), text("draft")))+","+
		node("embedded-asset-block", `"target":`+link("Asset", "pic"), "")+","+node("embedded-asset-block", `"target":`+link("Asset", "draft"), "")+","+
		node("embedded-entry-block", `"target":`+link("Entry", "sale"), "")+","+node("script", "", text("new")))
	in := startSpace(t).putTyped("story", "rich", `{"body":`+body+`}`)

	const query = `{ contentfulStory(contentfulId: "rich") { body { json html references { __typename } } } }`
	const sale = `data-entry-id="sale" data-content-type="flash-sale"`
	html, err := json.Marshal(`<p><strong><em>&lt;b&gt;&amp;<br>x</em></strong><a href="/a?b=&#34;c&#34;">ok</a>scripttab<a ` + sale + `>sale</a>draft</p>` +
		`<img src="https://cdn.example/a.png?x=1&amp;y=2" alt="A &#34;pic&#34;" width="4"><div ` + sale + `></div>new`)
	require.NoError(t, err)
	in.expect(query, `{"contentfulStory": {"body": {"json": `+body+`, "html": `+string(html)+
		`, "references": [{"__typename": "ContentfulFlashSale"}, {"__typename": "ContentfulAsset"}]}}}`)

	in.exec(`DELETE FROM nodes WHERE type = 'ContentfulAsset'`)
	assert.NotContains(t, string(in.ask(query, nil).Data), "cdn.example")
}

func TestAModelChangeShowsAtOnceOnEveryInstance(t *testing.T) {
	t.Parallel()
	first := startSpace(t)
	second := startOn(t, first.db)
	const query = `{ allContentfulFlashSale { percent code } }`
	for _, in := range []*instance{first, second} {
		in.expectError(query, "", `Cannot query field "code"`)
		in.expect(`{ allContentfulFlashSale { percent } }`, `{"allContentfulFlashSale": [{"percent": 20}]}`)
	}

	first.putModel("flash-sale", 2, modelFields([2]string{"percent", `"type":"Integer"`}, [2]string{"code", `"type":"Symbol"`}))
	// Its id sorts first, and it wants the same name.
	first.putModel("Flash_Sale", 9, modelFields([2]string{"2-for-1", `"type":"Boolean"`})).putModel("storyFilter", 9, "").putModel("7", 9, "")
	for _, in := range []*instance{first, second} {
		in.expect(query, `{"allContentfulFlashSale": [{"percent": 20, "code": null}]}`)
		in.expect(`{ a: allContentfulFlashSaleModel { _2For1 } b: allContentfulStoryFilterModel { id } c: allContentful7 { id } }`, `{"a": [], "b": [], "c": []}`)
	}

	first.putModel("flash-sale", 2, "")
	second.expectError(`{ allContentfulFlashSale { percent } }`, "", `Cannot query field "percent"`)
}

func TestATypeOfAnUnsyncedSpaceIsNotReady(t *testing.T) {
	t.Parallel()
	in := start(t).putNode(model.ProfileID("cms"), fmt.Sprintf(storySpace, false))
	in.expectError(`{ allContentfulStory { title } }`, refusal.NotReady, `"cms"`)
	in.expectError(`{ nothing }`, "", "Cannot query field")
}
