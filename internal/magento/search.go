package magento

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"

	"github.com/udl-go/udl/internal/magento/api"
)

const (
	// Within the 300 that Magento allows when its input limits are on.
	pageSize      = 200
	idsPerRequest = 100

	// adminScope reads the values that store views inherit.
	adminScope = "all"

	productsPath   = "products"
	categoriesPath = "categories/list"
	sqlTime        = "2006-01-02 15:04:05"
)

// client adds the reads of the catalogue to the API's client.
type client struct {
	*api.Client
	// pageLimit is the largest page that the shop allows, once it has refused one.
	pageLimit *atomic.Int64
	// prefix chooses between the stock routes and their twins in the export module.
	prefix string
}

func (c *client) Get(ctx context.Context, scope, path string, query url.Values, reply any) error {
	return c.Client.Get(ctx, scope, c.prefix+path, query, reply)
}

type filter struct{ field, condition, value string }

func idIn(ids ...int) filter {
	values := make([]string, len(ids))
	for i, id := range ids {
		values[i] = strconv.Itoa(id)
	}
	return filter{"entity_id", "in", strings.Join(values, ",")}
}

// listing is a search of one route. All of its filters must hold.
type listing struct {
	scope, path string
	filters     []filter
	// fields cuts the reply down, if set.
	fields string
	// sortBy is entity_id and page is 1 unless they are set.
	sortBy     string
	page, size int
}

func (l listing) where(more ...filter) listing {
	l.filters = slices.Concat(l.filters, more)
	return l
}

func (l listing) query() url.Values {
	query := url.Values{
		"searchCriteria[pageSize]":                 {strconv.Itoa(l.size)},
		"searchCriteria[currentPage]":              {strconv.Itoa(max(l.page, 1))},
		"searchCriteria[sortOrders][0][field]":     {"entity_id"},
		"searchCriteria[sortOrders][0][direction]": {"ASC"},
	}
	if l.sortBy != "" {
		query.Set("searchCriteria[sortOrders][0][field]", l.sortBy)
	}
	for group, f := range l.filters {
		prefix := fmt.Sprintf("searchCriteria[filter_groups][%d][filters][0]", group)
		query.Set(prefix+"[field]", f.field)
		query.Set(prefix+"[condition_type]", f.condition)
		query.Set(prefix+"[value]", f.value)
	}
	if l.fields != "" {
		query.Set("fields", l.fields)
	}
	return query
}

type page[T any] struct {
	Items []T      `json:"items"`
	Total *integer `json:"total_count"`
}

var errNoTotal = errors.New("the reply has no total_count, so it is not a list from Magento")

// pageCap is the size of the pages that the shop will send.
func (c *client) pageCap() int {
	if limit := int(c.pageLimit.Load()); limit > 0 {
		return limit
	}
	return pageSize
}

// fetch reads one page, adopting the shop's limit on the page size if it names one.
func fetch[T any](ctx context.Context, c *client, l listing) (items []T, total int, err error) {
	if l.size == 0 || l.size > c.pageCap() {
		l.size = c.pageCap()
	}
	var reply page[T]
	err = c.Get(ctx, l.scope, l.path, l.query(), &reply)
	if limit, parseErr := parseID(api.Parameter(err, "max")); parseErr == nil && limit < l.size {
		c.pageLimit.Store(int64(limit))
		return fetch[T](ctx, c, l)
	}
	if err != nil {
		return nil, 0, err
	}
	if reply.Total == nil {
		return nil, 0, fmt.Errorf("read %s: %w", l.path, errNoTotal)
	}
	return reply.Items, int(*reply.Total), nil
}

// row is an entity with the fields that paging needs. The rest is decoded
// apart, so that one odd entity does not spoil its page.
type row struct {
	ID        int
	UpdatedAt string
	body      json.RawMessage
}

func (r *row) UnmarshalJSON(data []byte) error {
	var head struct {
		ID        integer `json:"id"`
		EntityID  integer `json:"entity_id"`
		UpdatedAt text    `json:"updated_at"`
	}
	err := json.Unmarshal(data, &head)
	*r = row{ID: int(cmp.Or(head.ID, head.EntityID)), UpdatedAt: string(head.UpdatedAt), body: slices.Clone(data)}
	return err
}

// pageAfter reads the rows that follow an id. It always asks for the first
// page: numbered pages skip rows when one is deleted, and may never end.
func (c *client) pageAfter(ctx context.Context, l listing, after int) (rows []row, more bool, err error) {
	rows, remaining, err := fetch[row](ctx, c, l.where(filter{"entity_id", "gt", strconv.Itoa(after)}))
	if err != nil {
		return nil, false, err
	}
	if len(rows) == 0 && remaining > 0 {
		return nil, false, fmt.Errorf("read %s: the reply counts %d items and holds none", l.path, remaining)
	}
	for _, r := range rows {
		if r.ID <= after {
			return nil, false, fmt.Errorf("read %s: the reply ignores the filter or the order on entity_id", l.path)
		}
		after = r.ID
	}
	return rows, remaining > len(rows), nil
}

func (c *client) allRows(ctx context.Context, l listing) ([]row, error) {
	var all []row
	for after := 0; ; after = all[len(all)-1].ID {
		rows, more, err := c.pageAfter(ctx, l, after)
		if err != nil {
			return nil, err
		}
		if all = append(all, rows...); !more {
			return all, nil
		}
	}
}
