package magento

import (
	"net/http"
	"slices"

	"github.com/udl-go/udl/internal/magento/api"
)

// isolation finds the items that make a batch fail, so that they stop no others.
type isolation[T comparable] struct {
	read func(batch []T) error
	// blames reports whether an error is the fault of an item and not of the shop.
	blames func(err error) bool
	faults map[T]error
}

// run reads the items in batches, halving each that fails until one item is left.
func (x isolation[T]) run(items []T, size int) error {
	for batch := range slices.Chunk(items, size) {
		switch err := x.read(batch); {
		case err == nil:
		case !x.blames(err):
			return err
		case len(batch) == 1:
			x.faults[batch[0]] = err
		default:
			if err := x.run(batch, (len(batch)+1)/2); err != nil {
				return err
			}
		}
	}
	return nil
}

func crashed(err error) bool { return api.HasStatus(err, http.StatusInternalServerError) }
