package graph_test

import (
	"encoding/json"
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/udl-go/udl/internal/model"
	"github.com/udl-go/udl/internal/read/refusal"
	"github.com/udl-go/udl/internal/store"
)

func (in *instance) putNode(id, document string) *instance {
	in.t.Helper()
	parts, _ := model.SplitID(id)
	_, err := store.Upsert(in.t.Context(), in.db, []store.Row{{ID: id, Type: parts.Type, Source: parts.Source, Scope: parts.Scope, Data: []byte(document)}})
	require.NoError(in.t, err)
	return in
}

func (in *instance) putPushSource(name, links string) *instance {
	in.t.Helper()
	return in.putNode(model.ProfileID(name), `{"type":"push","ready":true,"links":`+links+`}`)
}

func (in *instance) putPushed(nodeType, nodeID, data string) *instance {
	in.t.Helper()
	return in.putNode(model.NodeID("feed", nodeType, "", nodeID), fmt.Sprintf(`{"nodeId":%q,"data":%s}`, nodeID, data))
}

func (in *instance) putEntry(space, locale, id, data string) *instance {
	in.t.Helper()
	return in.putNode(model.NodeID(space, "ContentfulEntry", locale, id),
		fmt.Sprintf(`{"contentfulId":%q,"contentType":"story","locale":%q,"data":%s}`, id, locale, data))
}

// pushedIDs returns the nodeId of each node that allNodes gives for the arguments.
func (in *instance) pushedIDs(arguments string) string {
	in.t.Helper()
	r := in.ask(`{ allNodes(type: "Review", `+arguments+`) { ... on PushedNode { nodeId } } }`, nil)
	require.Empty(in.t, r.Errors, arguments)
	var data struct{ AllNodes []struct{ NodeID string } }
	require.NoError(in.t, json.Unmarshal(r.Data, &data))
	ids := ""
	for _, node := range data.AllNodes {
		ids += node.NodeID
	}
	return ids
}

func TestFreeFormFieldsAreReadByType(t *testing.T) {
	t.Parallel()
	in := start(t).putPushSource("feed", "{}").putPushed("Care-Guide", "a:1", `{"care-guide":"Wash <cold>","whole":4.0,"half":0.5,"big":9007199254740993,
		"huge":1e400,"yes":false,"none":null,"size":{"width":3},"list":[{"x":"first"}],"a.b":"dotted","listed":false,"id":"own"}`)

	in.expect(`{ allNodes(type: "Care-Guide") { __typename id internal { type owner } ... on PushedNode {
		nodeId nodeType guide: string(field: "care-guide") whole: int(field: "whole") half: float(field: "half") yes: boolean(field: "yes")
		width: int(field: "size.width") item: string(field: "list.0.x") dotted: string(field: "a.b") size: value(field: "size") own: string(field: "id")
	} } }`, `{"allNodes":[{"__typename":"PushedNode","id":"feed:Care-Guide::a:1","internal":{"type":"Care-Guide","owner":"feed"},"nodeId":"a:1",
		"nodeType":"Care-Guide","guide":"Wash <cold>","whole":4,"half":0.5,"yes":false,"width":3,"item":"first","dotted":"dotted","size":{"width":3},"own":"own"}]}`)

	const only = `{ node(id: "feed:Care-Guide::a:1") { ... on PushedNode { v: %s } } }`
	for _, field := range []string{
		`int(field: "half")`, `int(field: "big")`, `float(field: "huge")`, `string(field: "whole")`, `boolean(field: "care-guide")`, `int(field: "none")`,
		`value(field: "none")`, `value(field: "absent")`, `value(field: "list.1")`, `value(field: "list.-1")`, `value(field: "half.x.y")`, `reference(field: "size") { id }`,
	} {
		in.expect(fmt.Sprintf(only, field), `{"node":{"v":null}}`)
	}
	require.Contains(t, string(in.ask(fmt.Sprintf(only, "data"), nil).Data), `"big":9007199254740993`)
}

func TestWhereAndSortOnFreeFormFields(t *testing.T) {
	t.Parallel()
	in := start(t).putPushSource("feed", "{}").
		putPushed("Review", "a", `{"rating":10,"title":"Zest","tags":["gift","sale"],"by":{"city":"Bern"},"at":"2026-03-01T12:00:00+05:00","it's":true}`).
		putPushed("Review", "b", `{"rating":4.0,"title":"éclair 100%","tags":["sale"],"at":"2026-03-01T09:00:00Z","sku":9007199254740993}`).
		putPushed("Review", "c", `{"rating":"5","title":"apple","tags":[],"by":null,"sku":9007199254740992}`).
		putPushed("Review", "d", `{"rating":2}`).
		putPushed("Question", "e", `{"rating":4}`)
	for arguments, want := range map[string]string{
		`where: [{field: "rating", gte: 4}]`:                              "ab",
		`where: [{field: "rating", gt: 2, lt: 4.5}]`:                      "b",
		`where: [{field: "rating", eq: 4}]`:                               "b",
		`where: [{field: "rating", ne: 4}]`:                               "acd",
		`where: [{field: "rating", in: [2, "5"]}]`:                        "cd",
		`where: [{field: "rating", in: []}]`:                              "",
		`where: [{field: "tags", eq: "sale"}, {field: "rating", lte: 4}]`: "b",
		`where: [{field: "tags", ne: "gift"}]`:                            "bcd",
		`where: [{field: "tags.1", startsWith: "sa"}]`:                    "a",
		`where: [{field: "title", contains: "%"}]`:                        "b",
		`where: [{field: "title", endsWith: "le"}]`:                       "c",
		`where: [{field: "title", lt: "b"}]`:                              "ac",
		`where: [{field: "by.city", eq: "Bern"}]`:                         "a",
		`where: [{field: "by", eq: {city: "Bern"}}]`:                      "a",
		`where: [{field: "by", exists: true}]`:                            "a",
		`where: [{field: "by", exists: false}]`:                           "bcd",
		`where: [{field: "it's", eq: true}]`:                              "a",
		`where: [{field: "at", gt: "2026-03-01T08:00:00Z"}]`:              "b",
		`where: [{field: "sku", eq: 9007199254740993}]`:                   "b",
		`where: [{field: "nodeId", in: ["a", "d"]}]`:                      "ad",
		`sort: [{field: "title"}]`:                                        "cbad",
		`sort: [{field: "at", order: DESC}]`:                              "bacd",
		`sort: [{field: "rating", order: DESC}], limit: 2, offset: 1`:     "bd",
	} {
		require.Equal(t, want, in.pushedIDs(arguments), arguments)
	}
	r := in.ask(`query($sku: JSON) { allNodes(type: "Review", where: [{field: "sku", eq: $sku}]) { id } }`, map[string]any{"sku": json.Number("9007199254740993")})
	require.JSONEq(t, `{"allNodes":[{"id":"feed:Review::b"}]}`, string(r.Data))

	in.expectError(`{ allNodes(type: "Review", where: [{field: "rating", gt: true}]) { id } }`, refusal.BadInput, "a number or a string")
	in.expectError(`{ allNodes(type: "Review", where: [{field: "title", eq: "\u0000"}]) { id } }`, refusal.BadInput, "NUL")
	in.expectError(`{ allNodes(type: "UdlSource") { id } }`, refusal.BadInput, "not served")
	in.expect(`{ allNodes(type: "Unheard") { id } }`, `{"allNodes":[]}`)
}

func TestPushedReferencesStayInTheirSource(t *testing.T) {
	t.Parallel()
	product := model.ShopifyNodeID("shop", gid("Product", 1))
	in := start(t).save(smallShop("shop")).putPushSource("feed", "{}").putNode("other:Team::7", `{"data":{}}`).
		putPushed("Review", "7", `{"by":{"_ref":7},"all":[{"_ref":"7","nodeType":"Team"},{"deep":{"_ref":"feed:Review::7"}},
			{"_ref":"`+product+`"},{"_ref":"other:Team::7"},{"_ref":"feed:UdlSource::feed"},{"_ref":"feed"}]}`)
	const query = `{ node(id: "feed:Review::7") { ... on PushedNode { reference(field: "by") { id } references(field: "all") { id } } } }`
	in.expect(query, `{"node":{"reference":null,"references":[{"id":"feed:Review::7"}]}}`)

	in.putPushed("Team", "7", `{}`)
	in.expect(query, `{"node":{"reference":{"id":"feed:Team::7"},"references":[{"id":"feed:Team::7"},{"id":"feed:Review::7"}]}}`)

	in.putPushed("Branch", "7", `{}`)
	in.expectError(query, refusal.Ambiguous, "push it with a nodeType")
}

func TestEachSpaceAnswersInItsOwnLocales(t *testing.T) {
	t.Parallel()
	in := start(t).
		putNode(model.ProfileID("us"), `{"type":"contentful","ready":true,"locales":[{"code":"en-US","default":true},{"code":"de-DE"}]}`).
		putNode(model.ProfileID("de"), `{"type":"contentful","ready":true,"locales":[{"code":"de-DE","default":true}]}`).
		putEntry("us", "en-US", "a", `{}`).putEntry("us", "de-DE", "a", `{}`).putEntry("de", "de-DE", "a", `{}`)

	in.expect(`{ allContentfulEntries { locale } }`, `{"allContentfulEntries":[{"locale":"de-DE"},{"locale":"en-US"}]}`)
	in.expect(`{ allContentfulEntries(locale: "en_us", contentType: "story") { locale } }`, `{"allContentfulEntries":[{"locale":"en-US"}]}`)
	in.expect(`{ allContentfulEntries(contentType: "other") { id } allContentfulAssets { id } }`, `{"allContentfulEntries":[],"allContentfulAssets":[]}`)
	in.expect(`{ contentfulEntry(contentfulId: "a", source: "us") { locale } contentfulAsset(contentfulId: "a") { id } }`,
		`{"contentfulEntry":{"locale":"en-US"},"contentfulAsset":null}`)
	in.expectError(`{ contentfulEntry(contentfulId: "a") { id } }`, refusal.Ambiguous, "de and us")
	in.expectError(`{ contentfulEntry(contentfulId: "a", locale: "fr") { id } }`, refusal.BadInput, "the locales are: de-DE, en-US")
	in.expectError(`{ allContentfulEntries(locale: "fr") { id } }`, refusal.BadInput, "unknown locale")

	in.putNode(model.ProfileID("de"), `{"type":"contentful","ready":false}`)
	in.expectError(`{ allContentfulEntries { id } }`, refusal.NotReady, `"de"`)
	in.expectError(`{ allNodes(type: "ContentfulEntry") { id } }`, refusal.NotReady, `"de"`)
	in.expect(`{ allNodes(type: "Review") { id } }`, `{"allNodes":[]}`)
}

func TestTimesCompareAsInstants(t *testing.T) {
	t.Parallel()
	in := start(t).putPushSource("feed", "{}").
		putPushed("Review", "c", `{"at":"2026-03-01T01:00-08:00"}`).putPushed("Review", "a", `{"at":"2026-03-01T09:00+02:00"}`).
		putPushed("Review", "b", `{"at":"2026-03-01T07:50Z"}`).putPushed("Review", "0", `{"at":"2026-03-01"}`).
		putPushed("Review", "d", `{"at":"2026-03-01T09:30:00.5"}`)

	for arguments, want := range map[string]string{
		`sort: {field: "at"}`:                                     "0abcd",
		`sort: {field: "at", order: DESC}`:                        "dcba0",
		`where: {field: "at", gt: "2026-03-01T07:00Z"}`:           "bcd",
		`where: {field: "at", lte: "2026-03-01T08:50:00+01:00"}`:  "0ab",
		`where: {field: "at", gt: "2026-03-01"}`:                  "abcd",
		`where: {field: "at", eq: "2026-03-01T09:00:00Z"}`:        "c",
		`where: {field: "at", in: ["2026-03-01T07:00Z", "x", 1]}`: "a",
	} {
		require.Equal(t, want, in.pushedIDs(arguments), arguments)
	}
}

func TestPathsGoThroughLists(t *testing.T) {
	t.Parallel()
	in := start(t).putPushSource("feed", "{}").
		putPushed("Review", "a", `{"related":[{"sys":{"id":"x"}},{"sys":{"id":"y"}},7],"rows":[{"cells":[{"n":1},{"n":2}]},{"cells":[{"n":3}]}]}`).
		putPushed("Review", "b", `{"related":[{"sys":{"id":"y"}}]}`).putPushed("Review", "c", `{"related":{"sys":{"id":"x"}}}`).
		putPushed("Review", "d", `{"related":[]}`)

	for arguments, want := range map[string]string{
		`where: {field: "related.sys.id", eq: "x"}`:       "ac",
		`where: {field: "related.sys.id", ne: "x"}`:       "bd",
		`where: {field: "related.sys.id", exists: true}`:  "abc",
		`where: {field: "related.1.sys.id", eq: "y"}`:     "a",
		`where: {field: "rows.cells.n", gt: 2}`:           "a",
		`where: {field: "rows.0.cells.n", gt: 2}`:         "",
		`where: {field: "\" ? (@ == 1).x", exists: true}`: "",
	} {
		require.Equal(t, want, in.pushedIDs(arguments), arguments)
	}
	in.expect(`{ node(id: "feed:Review::a") { ... on PushedNode { ids: value(field: "related.sys.id") n: value(field: "rows.cells.n") } } }`,
		`{"node":{"ids":["x","y"],"n":[1,2,3]}}`)
}
