package push_test

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/udl-go/udl/internal/config"
	"github.com/udl-go/udl/internal/jobs"
	"github.com/udl-go/udl/internal/push"
	"github.com/udl-go/udl/internal/source"
	"github.com/udl-go/udl/internal/testkit/pgtest"
	"github.com/udl-go/udl/internal/testkit/sourcetest"
)

type pushed struct{ *sourcetest.Mirror }

func start(t *testing.T) pushed {
	t.Helper()
	cfg := config.DefaultPush("reviews")
	cfg.WebhookSecret = config.Secrets{"sender"}
	return pushed{sourcetest.Start(t, pgtest.New(t), push.New(cfg, "admin"), nil)}
}

func (p pushed) send(body string) error { return p.sendAs("Bearer sender", body) }

func (p pushed) sendAs(authorization, body string) error {
	return p.Deliver(source.Delivery{Header: http.Header{"Authorization": {authorization}}, Body: []byte(body)})
}

func (p pushed) stored() []string {
	return p.Texts(`SELECT concat(data ->> 'nodeId', ' ', data -> 'data') FROM nodes WHERE type <> 'UdlSource' ORDER BY id`)
}

func upsert(id, data string) string {
	return fmt.Sprintf(`{"operation":"upsert","nodeType":"Review","nodeId":%s,"data":%s}`, id, data)
}

func timed(operation, id string, minute int) string {
	return fmt.Sprintf(`{"operation":%q,"nodeType":"Review","nodeId":%q,"data":{"at":%d},"modifiedAt":"2026-01-01T00:%02[3]d:00Z"}`, operation, id, minute)
}

func TestOnlyTheSecretOrTheAdminTokenMayPush(t *testing.T) {
	t.Parallel()
	p := start(t)
	for _, authorization := range []string{"", "Bearer", "Bearer ", "Bearer other", "sender", "Basic sender"} {
		require.ErrorIs(t, p.sendAs(authorization, upsert("1", "{}")), jobs.ErrSignature, authorization)
	}
	require.Empty(t, p.stored())
	require.NoError(t, p.sendAs("bearer admin", upsert("1", "{}")))

	verify := push.New(config.DefaultPush("open"), "").Handlers()["sync"].Verify
	require.Error(t, verify(source.Delivery{Header: http.Header{"Authorization": {"Bearer "}}}))
}

func TestEverySpellingOfABatchStoresTheSame(t *testing.T) {
	t.Parallel()
	p := start(t)
	one, two := upsert("1", `{"care-guide":"é"}`), upsert(`"a:b"`, `{"n":12345678901234567890.10}`)
	require.NoError(t, p.send("["+one+","+two+"]"))
	require.Equal(t, []string{`1 {"care-guide": "é"}`, `a:b {"n": 12345678901234567890.10}`}, p.stored())

	version := p.Version()
	for _, body := range []string{
		"\uFEFF[\r\n" + one + ",\r\n" + two + "\r\n]\r\n", one + "\r\n\r\n" + two, upsert(`"1"`, `{"care-guide":"\u00e9"}`),
		strings.Replace(one, "upsert", "CREATE", 1), strings.Replace(one, `"upsert"`, `"update","modifiedAt":null`, 1), "[]",
	} {
		require.NoError(t, p.send(body), body)
	}
	require.Equal(t, version, p.Version())
}

func TestOneBadMessageRefusesAll(t *testing.T) {
	t.Parallel()
	p := start(t)
	with := func(old, replacement string) string { return strings.Replace(upsert("1", "{}"), old, replacement, 1) }
	value := func(text string) string { return upsert("1", `{"a":`+text+`}`) }
	nested := func(depth int) string { return value(strings.Repeat("[", depth) + strings.Repeat("]", depth)) }
	for _, bad := range [][2]string{
		{`{"operation":`, "not JSON"},
		{"null", "index 1: it must be an object"},
		{with("upsert", "merge"), "operation must be"},
		{with("nodeId", "id"), `unknown key "id"`},
		{with("Review", "a:b"), "nodeType must be"},
		{with("Review", "ShopifyProduct"), "reserved"},
		{with("Review", "ContentfulEntry"), "reserved"},
		{with("Review", "CatalogProduct"), "reserved"},
		{with("Review", "UdlSource"), "reserved"},
		{upsert(`""`, "{}"), "nodeId must be"},
		{upsert("1.5", "{}"), "nodeId must be"},
		{upsert(`"`+strings.Repeat("x", 513)+`"`, "{}"), "nodeId must be"},
		{upsert("1", "[]"), "data must be an object"},
		{upsert("1", "null"), "data must be an object"},
		{upsert("1", `{},"modifiedAt":"2026-03-01T10:00:00"`), "with its zone"},
		{upsert("1", `{},"modifiedAt":1772359200`), "with its zone"},
		{upsert("1", `{},"modifiedAt":"`+time.Now().Add(time.Hour).Format(time.RFC3339)+`"`), "ahead"},
		{upsert(`"a\u0000"`, "{}"), "cannot be stored"},
		{value(`"\ud800"`), "cannot be stored"},
		{value("\"\xff\""), "cannot be stored"},
		{value("1e999999"), "exponent"},
		{value("1e-99999999999999999999"), "exponent"},
		{value(strings.Repeat("9", 200000)), "digits"},
		{value("[" + strings.Repeat("1e400,", 50000) + "0]"), "written out"},
		{nested(101), "levels deep"},
		{nested(20000), "depth"},
	} {
		err := p.send("[" + upsert("2", "{}") + "," + bad[0] + "]")
		require.ErrorIs(t, err, source.ErrBadDelivery, bad[1])
		require.ErrorContains(t, err, bad[1])
	}
	require.ErrorContains(t, p.send(" "), "empty")
	require.Empty(t, p.stored())

	for _, odd := range []string{nested(98), value("-1.5E+400"), value(`"\\u0000 \ud83d\ude00"`), with("Review", "Catalogue")} {
		require.NoError(t, p.send(odd))
	}
}

func TestAPayloadsKeysMeanNothingToTheStore(t *testing.T) {
	t.Parallel()
	p := start(t)
	require.NoError(t, p.send(upsert("1", `{"listed":false,"handle":"mug","sku":"A","shopifyId":"1","internal":{},"nodeId":"2"}`)))
	require.Equal(t, []string{"reviews:Review::1"},
		p.Texts(`SELECT id FROM nodes WHERE type = 'Review' AND listed AND num_nulls(handle, sku, shopify_id) = 3 AND data ->> 'nodeId' = '1'`))
}

func TestAnyArrivalOrderGivesTheSameResult(t *testing.T) {
	t.Parallel()
	p := start(t)
	random := rand.New(rand.NewPCG(1, 2))
	var messages, want []string
	for node := range 20 {
		id, last := fmt.Sprintf("%02d", node), ""
		for minute := range 5 {
			last = []string{"create", "update", "delete"}[random.IntN(3)]
			messages = append(messages, timed(last, id, minute), timed(last, id, minute))
		}
		if last != "delete" {
			want = append(want, id+` {"at": 4}`)
		}
	}
	random.Shuffle(len(messages), func(i, j int) { messages[i], messages[j] = messages[j], messages[i] })
	for len(messages) > 0 {
		size := min(1+random.IntN(30), len(messages))
		require.NoError(t, p.send("["+strings.Join(messages[:size], ",")+"]"))
		messages = messages[size:]
	}
	require.Equal(t, want, p.stored())
}

func TestAMessageWithoutATimeCountsAsMadeOnArrival(t *testing.T) {
	t.Parallel()
	p := start(t)
	soon := time.Now().Add(4 * time.Minute).Format("2006-01-02 15:04:05Z07:00")
	require.NoError(t, p.send(upsert("1", `{"v":1},"modifiedAt":"`+soon+`"`)))
	require.NoError(t, p.send(upsert("1", `{"v":2}`)))
	require.NoError(t, p.send(`{"operation":"delete","nodeType":"Review","nodeId":2}`))
	require.NoError(t, p.send(timed("upsert", "1", 0)+timed("upsert", "2", 0)))
	require.Equal(t, []string{`1 {"v": 2}`}, p.stored())
}
