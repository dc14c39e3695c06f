package shopify

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/udl-go/udl/internal/shopify/shopql"
)

// idRange includes both ends. Zero leaves an end open, so the parts of a split
// cover what is created meanwhile.
type idRange struct {
	From uint64 `json:"from,string"`
	To   uint64 `json:"to,string"`
}

func (r idRange) search() string {
	var terms []string
	if r.From > 0 {
		terms = append(terms, fmt.Sprintf("id:>=%d", r.From))
	}
	if r.To > 0 {
		terms = append(terms, fmt.Sprintf("id:<=%d", r.To))
	}
	return strings.Join(terms, " AND ")
}

// split replaces an export that timed out with one for each half of its ids.
func (e *exporter) split(ctx context.Context, each *export) error {
	used, err := e.usedRange(ctx, each.Kind, each.Range)
	if err != nil {
		return fmt.Errorf("split the export of %s: %w", each.Kind, err)
	}
	if used.From >= used.To {
		return e.startAgain(each, fmt.Errorf("the export of %s times out and cannot be split further", each.Kind))
	}
	middle := used.From + (used.To-used.From)/2
	e.replace(each, idRange{From: each.Range.From, To: middle}, idRange{From: middle + 1, To: each.Range.To})
	return nil
}

// usedRange returns the lowest and highest id within span, or zeros if it holds none.
func (s session) usedRange(ctx context.Context, kind shopql.Export, span idRange) (idRange, error) {
	var data struct{ Lowest, Highest connection[identified] }
	err := s.do(ctx, s.queries.ExportBounds(kind), variables{"search": span.search()}, &data)
	if err != nil || len(data.Lowest.Nodes) == 0 || len(data.Highest.Nodes) == 0 {
		return idRange{}, err
	}
	from, fromErr := gidNumber(data.Lowest.Nodes[0].ID)
	to, toErr := gidNumber(data.Highest.Nodes[0].ID)
	return idRange{From: from, To: to}, errors.Join(fromErr, toErr)
}
