package contentfulsim

import (
	"encoding/base64"
	"fmt"
	"net/http"
	"net/url"
	"slices"
)

// position is what a sync token holds.
type position struct {
	epoch, pageSize int
	// after is the last change sent. Deletions up to began are left out, as in an initial sync.
	after, began int
}

const tokenFormat = "%d %d %d %d"

func (p position) token() string {
	return base64.StdEncoding.EncodeToString(fmt.Appendf(nil, tokenFormat, p.epoch, p.pageSize, p.after, p.began))
}

func parseToken(token string) (p position, ok bool) {
	text, err := base64.StdEncoding.DecodeString(token)
	if err == nil {
		_, err = fmt.Sscanf(string(text), tokenFormat, &p.epoch, &p.pageSize, &p.after, &p.began)
	}
	return p, err == nil
}

func (s *Space) sync(host string, query url.Values) reply {
	at := position{epoch: s.epoch, pageSize: max(number(query, "limit", 100), 1), began: s.changes}
	if query.Has("sync_token") {
		var valid bool
		if at, valid = parseToken(query.Get("sync_token")); !valid || at.epoch != s.epoch {
			return refusal(http.StatusBadRequest, "BadRequest", "The sync token is not valid.")
		}
		if len(query) > 1 {
			return refusal(http.StatusBadRequest, "BadRequest", "No other parameter may accompany sync_token.")
		}
	} else if query.Get("initial") != "true" {
		return refusal(http.StatusBadRequest, "BadRequest", "Send either initial=true or sync_token.")
	}
	if s.maxPageSize > 0 && at.pageSize > s.maxPageSize {
		return tooBig()
	}

	due := s.recordsAfter(at)
	next := "nextSyncUrl"
	at.after = s.changes
	if len(due) > at.pageSize {
		due, next = due[:at.pageSize], "nextPageUrl"
		at.after = due[len(due)-1].change
	}
	items := []object{}
	for _, r := range due {
		items = append(items, r.render())
	}
	// The URL lacks the environment, as Contentful's can, so it cannot simply be followed.
	link := "http://" + host + "/spaces/" + SpaceID + "/sync?sync_token=" + url.QueryEscape(at.token())
	return reply{http.StatusOK, object{"sys": object{"type": "Array"}, "items": items, next: link}}
}

func (s *Space) recordsAfter(at position) []record {
	var due []record
	for _, r := range s.records {
		if r.change > at.after && (r.published || r.change > at.began) {
			due = append(due, r)
		}
	}
	slices.SortFunc(due, func(a, b record) int { return a.change - b.change })
	return due
}
