package contentfulsim

import (
	"cmp"
	"encoding/json"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
)

const timeLayout = "2006-01-02T15:04:05.000Z"

type reply struct {
	status int
	body   object
}

func refusal(status int, id, message string) reply {
	return reply{status, object{"sys": object{"type": "Error", "id": id}, "message": message, "requestId": "simulated"}}
}

func tooBig() reply {
	return refusal(http.StatusBadRequest, "BadRequest", "Response size too big. Maximum allowed response size: 7340032B.")
}

// ServeHTTP answers the Content Delivery API.
func (s *Space) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	answer, hook := s.answer(r), s.afterRead
	s.mu.Unlock()
	if hook != nil {
		hook(r)
	}
	w.Header().Set("Content-Type", "application/vnd.contentful.delivery.v1+json")
	w.Header().Set("X-Contentful-RateLimit-Second-Limit", "55")
	if answer.status == http.StatusTooManyRequests {
		w.Header().Set("X-Contentful-RateLimit-Reset", "1")
	}
	w.WriteHeader(answer.status)
	if err := json.NewEncoder(w).Encode(answer.body); err != nil {
		panic(http.ErrAbortHandler)
	}
}

func (s *Space) answer(r *http.Request) reply {
	s.requests++
	switch {
	case s.down:
		return refusal(http.StatusServiceUnavailable, "ServerError", "The service is unavailable.")
	case s.rateLimited > 0:
		s.rateLimited--
		return refusal(http.StatusTooManyRequests, "RateLimitExceeded", "Too many requests in one second.")
	case r.Header.Get("Authorization") != "Bearer "+AccessToken:
		return refusal(http.StatusUnauthorized, "AccessTokenInvalid", "The access token is not valid.")
	}
	query := r.URL.Query()
	switch strings.TrimPrefix(r.URL.Path, "/spaces/"+SpaceID+"/environments/"+Environment+"/") {
	case "sync":
		return s.sync(r.Host, query)
	case "locales":
		return collection(s.renderLocales(), query)
	case "content_types":
		return collection(s.renderTypes(), query)
	case "entries":
		return s.byID(Entry, query)
	case "assets":
		return s.byID(Asset, query)
	default:
		return refusal(http.StatusNotFound, "NotFound", "There is no such resource.")
	}
}

func number(query url.Values, name string, fallback int) int {
	if n, err := strconv.Atoi(query.Get(name)); err == nil && n >= 0 {
		return n
	}
	return fallback
}

func collection(items []object, query url.Values) reply {
	skip, limit := number(query, "skip", 0), number(query, "limit", 100)
	page := append([]object{}, items[min(skip, len(items)):min(skip+limit, len(items))]...)
	return reply{http.StatusOK, object{"sys": object{"type": "Array"}, "total": len(items), "skip": skip, "limit": limit, "items": page}}
}

func (s *Space) byID(kind string, query url.Values) reply {
	if query.Get("locale") != "*" || !query.Has("sys.id[in]") || query.Get("order") != "sys.id" {
		return refusal(http.StatusNotImplemented, "NotSimulated", "Only sys.id[in] with locale=* and order=sys.id is simulated.")
	}
	var items []object
	for id := range strings.SplitSeq(query.Get("sys.id[in]"), ",") {
		if r := s.records[itemKey{kind, id}]; r.published {
			items = append(items, r.render())
		}
	}
	if s.maxPageSize > 0 && min(len(items), number(query, "limit", 100)) > s.maxPageSize {
		return tooBig()
	}
	return collection(items, query)
}

// render sends omitted fields too, so that a client cannot rely on their absence.
func (r record) render() object {
	sys := object{
		"type": r.kind, "id": r.id, "revision": r.revision, "space": Link("Space", SpaceID),
		"createdAt": r.createdAt.Format(timeLayout), "updatedAt": r.updatedAt.Format(timeLayout),
	}
	if !r.published {
		sys["type"], sys["deletedAt"] = "Deleted"+r.kind, sys["updatedAt"]
		return object{"sys": sys}
	}
	if r.kind == Entry {
		sys["contentType"] = Link("ContentType", r.contentType)
	}
	tags := []object{}
	for _, id := range r.tags {
		tags = append(tags, Link("Tag", id))
	}
	rendered := object{"sys": sys, "metadata": object{"tags": tags}}
	if len(r.fields) > 0 {
		rendered["fields"] = r.fields
	}
	return rendered
}

func (s *Space) renderLocales() []object {
	var items []object
	for i, l := range s.locales {
		items = append(items, object{
			"sys": object{"type": "Locale", "id": l.Code}, "code": l.Code, "name": l.Code, "default": i == 0, "fallbackCode": orNull(l.Fallback),
		})
	}
	return items
}

func (s *Space) renderTypes() []object {
	var items []object
	for _, id := range slices.Sorted(maps.Keys(s.types)) {
		t := s.types[id]
		fields := []object{}
		for _, f := range t.Fields {
			fields = append(fields, f.render())
		}
		items = append(items, object{
			"sys": object{"type": "ContentType", "id": id, "createdAt": t.createdAt.Format(timeLayout)}, "name": cmp.Or(t.Name, id),
			"description": orNull(t.Description), "displayField": nil, "fields": fields,
		})
	}
	return items
}

func (f Field) render() object {
	rendered := object{"type": f.Type}
	if f.LinkType != "" {
		rendered["linkType"] = f.LinkType
	}
	if f.LinkContentTypes != nil {
		rendered["validations"] = []object{{"linkContentType": f.LinkContentTypes}}
	}
	if f.List {
		rendered = object{"type": "Array", "items": rendered}
	}
	maps.Copy(rendered, object{
		"id": f.ID, "name": cmp.Or(f.Name, f.ID), "localized": f.Localized, "required": f.Required, "disabled": false, "omitted": f.Omitted,
	})
	return rendered
}

func orNull(text string) any {
	if text == "" {
		return nil
	}
	return text
}
