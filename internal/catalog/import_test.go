package catalog_test

import (
	"fmt"
	"io"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"github.com/udl-go/udl/internal/catalog/message"
)

func numberedProducts(count int, fields string) []string {
	messages := make([]string, count)
	for i := range messages {
		messages[i] = fmt.Sprintf(`{"id":%d,"modifiedAt":%q,"sku":"sku-%[1]d"%[3]s}`, i, at(0), fields)
	}
	return messages
}

func TestOddMessagesNeverStopTheirBatch(t *testing.T) {
	t.Parallel()
	s := newShop(t, lowPIM)
	var longest strings.Builder
	for i := range 254 {
		longest.WriteRune(rune(0x20000 + i*7919%40000))
	}
	key := longest.String()
	result := s.post("pim", message.Products,
		s.stamped(`"id":1,"sku":"nul","name":"a\u0000b \ud800 '); DROP TABLE nodes; --","attributes":{"_ref":"catalog:x::1"}`),
		s.stamped(`"id":2,"price":{"regular":"12,50"}`),
		s.stamped(`"id":"`+key+`a","sku":"`+key+`b","categoryIds":["`+key+`c"],"links":[{"productSku":"`+key+`d"}]`),
		s.stamped(`"id":4,"storeView":"fr"`),
		`17`,
		s.stamped(`"id":9007199254740993,"sku":"big","price":{"regular":999999999999999.99}`))

	assert.Equal(t, 3, result.Applied)
	require.Len(t, result.Rejected, 3)
	assert.Equal(t, []any{1, "2", 3, "4", 4, ""}, []any{
		result.Rejected[0].Index, result.Rejected[0].ID, result.Rejected[1].Index, result.Rejected[1].ID, result.Rejected[2].Index, result.Rejected[2].ID,
	})
	assert.Equal(t, "ab \ufffd '); DROP TABLE nodes; --", *s.product("nul").Name)
	assert.Equal(t, "9007199254740993", s.product("big").ExternalIDs[0].ID)
	assert.Equal(t, []string{"999999999999999.99"}, s.column(`SELECT final_price::text FROM catalog_products WHERE sku = 'big'`))
}

func TestBatchesCommitWhileTheBodyIsStillArriving(t *testing.T) {
	t.Parallel()
	s := newShop(t, lowPIM)
	body, sender := io.Pipe()
	go func() {
		defer func() { assert.NoError(t, sender.Close()) }()
		fmt.Fprintln(sender, strings.Join(numberedProducts(1010, ""), "\n"))
		assert.Eventually(t, func() bool { return len(s.skus("default")) == 1000 }, time.Minute, 20*time.Millisecond)
		fmt.Fprint(sender, `{"id":"x"}`+"\n"+`{"id": oops}`)
	}()

	result, err := s.Import(t.Context(), "pim", message.Products, body)
	require.ErrorContains(t, err, "index 1011, on or after line 1012")
	assert.Equal(t, 1010, result.Applied)
	assert.Equal(t, 1010, result.Rejected[0].Index)
	assert.Len(t, s.skus("default"), 1010)
}

func TestTheListOfRejectionsIsBounded(t *testing.T) {
	t.Parallel()
	result := newShop(t, lowPIM).post("pim", message.Products, strings.Repeat("{}\n", 10_005))
	assert.Len(t, result.Rejected, 10_000)
	assert.Equal(t, 5, result.MoreRejected)
}

func TestConcurrentSourcesMeetOnOneNode(t *testing.T) {
	t.Parallel()
	s := newShop(t, highERP, lowPIM)
	var senders errgroup.Group
	for _, name := range []string{"erp", "pim", "erp", "pim"} {
		senders.Go(func() error {
			for _, each := range numberedProducts(15, `,"name":"`+name+`"`) {
				if _, err := s.Import(t.Context(), name, message.Products, strings.NewReader(each)); err != nil {
					return err
				}
			}
			return nil
		})
	}
	require.NoError(t, senders.Wait())
	assert.Equal(t, []string{"erp 15"}, s.column(`SELECT name || ' ' || count(*) FROM catalog_products GROUP BY name`))
}
