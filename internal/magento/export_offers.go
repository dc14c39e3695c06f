package magento

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"

	"github.com/shopspring/decimal"
)

// exportedOffer is a product's calculated price and stock in one store view, from the export module.
type exportedOffer struct {
	ID       integer             `json:"id"`
	Error    string              `json:"error"`
	InStock  text                `json:"in_stock"`
	Quantity decimal.NullDecimal `json:"quantity"`
	Price    *struct {
		Currency   string              `json:"currency"`
		Regular    decimal.NullDecimal `json:"regular"`
		Final      decimal.NullDecimal `json:"final"`
		MaxRegular decimal.NullDecimal `json:"max_regular"`
		MaxFinal   decimal.NullDecimal `json:"max_final"`
		Tiers      []struct {
			Quantity decimal.Decimal     `json:"quantity"`
			Price    decimal.NullDecimal `json:"price"`
		} `json:"tiers"`
	} `json:"price"`
	Surcharges []struct {
		Choice string          `json:"choice"`
		Price  decimal.Decimal `json:"price"`
	} `json:"surcharges"`
}

func (o exportedOffer) surcharges() map[string]decimal.Decimal {
	prices := make(map[string]decimal.Decimal, len(o.Surcharges))
	for _, s := range o.Surcharges {
		prices[s.Choice] = s.Price
	}
	return prices
}

func (o exportedOffer) quote() *quote {
	p := o.Price
	if p == nil {
		return nil
	}
	q := &quote{tiersHaveTax: true}
	q.Range.Min = quotedPrice{Regular: quotedMoney{p.Regular, p.Currency}, Final: quotedMoney{p.Final, p.Currency}}
	q.Range.Max = quotedPrice{Regular: quotedMoney{p.MaxRegular, p.Currency}, Final: quotedMoney{p.MaxFinal, p.Currency}}
	for _, tier := range p.Tiers {
		q.Tiers = append(q.Tiers, quotedTier{tier.Quantity, quotedMoney{tier.Price, p.Currency}})
	}
	return q
}

var errNoOffer = errors.New("the export module gave no price or stock for it")

// readOffers takes the products' SKUs by id. One without a sound offer is unreadable.
func (c *client) readOffers(ctx context.Context, v view, skus map[int]string) (*quotes, stockSet, error) {
	q := &quotes{found: map[string]*quote{}, surcharges: map[int]map[string]decimal.Decimal{}}
	stock := stockSet{levels: map[int]level{}, unreadable: map[int]error{}}
	for ids := range slices.Chunk(sortedIDs(skus), idsPerRequest) {
		var offers []exportedOffer
		if err := c.Get(ctx, v.Code, "offers", url.Values{"ids": {idIn(ids...).value}}, &offers); err != nil {
			return nil, stockSet{}, err
		}
		for _, id := range ids {
			switch at := slices.IndexFunc(offers, func(o exportedOffer) bool { return int(o.ID) == id }); {
			case at < 0:
				stock.unreadable[id] = errNoOffer
			case offers[at].Error != "":
				stock.unreadable[id] = fmt.Errorf("%w: %.300q", errNoOffer, offers[at].Error)
			default:
				q.found[foldSKU(skus[id])], q.surcharges[id] = offers[at].quote(), offers[at].surcharges()
				stock.levels[id] = level{inStock: offers[at].InStock.IsSet(), quantity: offers[at].Quantity}
			}
		}
	}
	return q, stock, nil
}

func (l *lookup) readOffers(ctx context.Context, f *families) error {
	return f.eachView(ctx, func(ctx context.Context, i int, v view) (err error) {
		f.quotes[i], f.stock[i], err = l.client.readOffers(ctx, v, f.shownSKUs(i))
		return err
	})
}
