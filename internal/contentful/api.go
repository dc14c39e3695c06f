package contentful

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"strconv"
	"strings"
)

// item is an entry, an asset or the deletion of one.
type item struct {
	Sys struct {
		Type        string `json:"type"`
		ID          string `json:"id"`
		CreatedAt   string `json:"createdAt"`
		UpdatedAt   string `json:"updatedAt"`
		ContentType struct {
			Sys struct {
				ID string `json:"id"`
			} `json:"sys"`
		} `json:"contentType"`
	} `json:"sys"`
	Metadata struct {
		Tags []struct {
			Sys struct {
				ID string `json:"id"`
			} `json:"sys"`
		} `json:"tags"`
	} `json:"metadata"`
	// Fields is keyed by field, then by locale.
	Fields map[string]map[string]any `json:"fields"`
}

// tags returns the ids of the item's tags. The Delivery API sends only the public ones.
func (it item) tags() []string {
	ids := make([]string, len(it.Metadata.Tags))
	for i, tag := range it.Metadata.Tags {
		ids[i] = tag.Sys.ID
	}
	return ids
}

// syncPage is one page of the stream. Its token reads what follows, now or later.
type syncPage struct {
	items []item
	token string
	more  bool
}

// startSync asks for every type of item, since a filter would also drop the deletions.
func (c *client) startSync(ctx context.Context, pageSize int) (syncPage, error) {
	return c.sync(ctx, url.Values{"initial": {"true"}, "limit": {strconv.Itoa(pageSize)}})
}

func (c *client) continueSync(ctx context.Context, token string) (syncPage, error) {
	return c.sync(ctx, url.Values{"sync_token": {token}})
}

func (c *client) sync(ctx context.Context, query url.Values) (syncPage, error) {
	reply, err := get[struct {
		Items       []item `json:"items"`
		NextPageURL string `json:"nextPageUrl"`
		NextSyncURL string `json:"nextSyncUrl"`
	}](ctx, c, "/sync", query)
	if err != nil {
		return syncPage{}, err
	}
	// Only the token is taken from the URL, which may lack the environment.
	next, err := url.Parse(cmp.Or(reply.NextPageURL, reply.NextSyncURL))
	if err != nil || next.Query().Get("sync_token") == "" || reply.Items == nil {
		return syncPage{}, errors.New("read sync: the reply lacks its items or its next token")
	}
	return syncPage{items: reply.Items, token: next.Query().Get("sync_token"), more: reply.NextPageURL != ""}, nil
}

// itemsByID returns those of the entries or assets that are published.
func (c *client) itemsByID(ctx context.Context, kind string, ids []string) ([]item, error) {
	// Pages without an order may skip an item, which would pass for unpublished.
	query := url.Values{"sys.id[in]": {strings.Join(ids, ",")}, "locale": {"*"}, "order": {"sys.id"}}
	if kind == kindAsset {
		return list[item](ctx, c, "/assets", query)
	}
	query.Set("include", "0")
	return list[item](ctx, c, "/entries", query)
}

// list reads every page of a collection, in smaller pages when one is too big to send.
func list[T any](ctx context.Context, c *client, path string, query url.Values) ([]T, error) {
	var all []T
	pageSize := firstPageSize
	for {
		query.Set("skip", strconv.Itoa(len(all)))
		query.Set("limit", strconv.Itoa(pageSize))
		page, err := get[struct {
			Total *int `json:"total"`
			Items []T  `json:"items"`
		}](ctx, c, path, query)
		if isRefusal(err) && pageSize > 1 {
			pageSize = smaller(pageSize)
			continue
		}
		if err != nil {
			return nil, err
		}
		all = append(all, page.Items...)
		if page.Total != nil && len(all) >= *page.Total {
			return all, nil
		}
		if page.Total == nil || len(page.Items) == 0 {
			return nil, fmt.Errorf("read %s: the reply is incomplete", strings.TrimPrefix(path, "/"))
		}
	}
}

// Contentful refuses a page of more than about 7 MB, and only trying tells how many items fit.
const firstPageSize = 100

func smaller(pageSize int) int { return max(pageSize/4, 1) }
