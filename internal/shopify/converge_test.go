package shopify_test

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/udl-go/udl/internal/sim/shopsim"
)

// storm does to a mirror whatever can happen to one.
type storm struct {
	mirror
	random  *rand.Rand
	backlog []shopsim.Webhook
}

func (s *storm) strike() {
	switch roll := s.random.IntN(100); {
	case roll < 55:
		s.t.Log(s.shop.RandomEdit(s.random))
		s.backlog = append(s.backlog, s.shop.TakeWebhooks()...)
	case roll < 85:
		s.deliverSome()
	case roll < 91:
		faults := []shopsim.Fault{{}, {Status: http.StatusBadGateway}, {Code: "THROTTLED"}, {Status: http.StatusLocked}}
		s.shop.Fail(faults[s.random.IntN(len(faults))])
	case roll < 93:
		faults := []shopsim.ExportFault{{ErrorCode: "INTERNAL_SERVER_ERROR"}, {ShortDownloads: 1}, {BrokenDownloads: 2}}
		s.shop.FailExports(faults[s.random.IntN(len(faults))])
	case roll < 98:
		s.shop.SetLineOrder(shopsim.LineOrder(s.random.IntN(3)))
		s.exec(`SELECT udl_resync('shop', $1)`, []string{"delta", "full"}[s.random.IntN(2)])
	default:
		s.Restart()
	}
}

// deliverSome drops, repeats and reorders.
func (s *storm) deliverSome() {
	s.random.Shuffle(len(s.backlog), func(i, j int) { s.backlog[i], s.backlog[j] = s.backlog[j], s.backlog[i] })
	held := len(s.backlog) / 3
	for _, webhook := range s.backlog[held:] {
		for range s.random.IntN(3) {
			assert.Equal(s.t, http.StatusAccepted, s.deliver(webhook))
		}
	}
	s.backlog = s.backlog[:held]
}

func TestMirrorEqualsTheShopAfterAnyHistoryAndOneReconcile(t *testing.T) {
	t.Parallel()
	for seed := range uint64(4) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			shop := generatedShop(t, 12)
			s := &storm{mirror: synced(t, shop).listening(), random: rand.New(rand.NewPCG(seed, 0))}
			shop.CaptureWebhooks(true)

			for range 250 {
				s.strike()
			}

			shop.ClearFaults()
			s.hurry(`SELECT state = 'idle' AND failing_keys = 0 FROM sync_status`)
			s.reconcile()
			s.requireFaithful()
			assert.Equal(t, synced(t, shop).documents("updatedAt"), s.documents("updatedAt"), "a mirror with no history")
		})
	}
}
