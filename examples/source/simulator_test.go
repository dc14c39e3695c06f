package blog_test

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"

	"github.com/udl-go/udl/internal/source"
)

const (
	token    = "blog-api-token"
	secret   = "blog-webhook-secret"
	pageSize = 2
)

type post struct {
	ID        string            `json:"id"`
	Published bool              `json:"published"`
	Fields    map[string]string `json:"fields"`
	change    int
}

type simulatedBlog struct {
	down    atomic.Bool
	mu      sync.Mutex
	posts   []post
	changes int
}

// edit moves a post to the end of the list, or off it.
func (b *simulatedBlog) edit(item int, change func(p *post) (keep bool)) {
	b.mu.Lock()
	defer b.mu.Unlock()
	edited := post{ID: strconv.Itoa(item)}
	if i := slices.IndexFunc(b.posts, func(p post) bool { return p.ID == edited.ID }); i >= 0 {
		edited = b.posts[i]
		b.posts = slices.Delete(b.posts, i, i+1)
	}
	b.changes++
	edited.change = b.changes
	if change(&edited) {
		b.posts = append(b.posts, edited)
	}
}

func (b *simulatedBlog) publish(item int, title string) {
	b.edit(item, func(p *post) bool {
		p.Published, p.Fields = true, map[string]string{"title": title}
		return true
	})
}

func (b *simulatedBlog) hide(item int) {
	b.edit(item, func(p *post) bool {
		p.Published = false
		return true
	})
}

func (b *simulatedBlog) delete(item int) { b.edit(item, func(*post) bool { return false }) }

func (b *simulatedBlog) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if b.down.Load() || r.Header.Get("Authorization") != "Bearer "+token {
		http.Error(w, "unavailable", http.StatusServiceUnavailable)
		return
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	after, _ := strconv.Atoi(r.URL.Query().Get("after"))
	ids := r.URL.Query()["id"]
	posts := slices.DeleteFunc(append([]post{}, b.posts...), func(p post) bool {
		return p.change <= after || (ids != nil && !slices.Contains(ids, p.ID))
	})
	cursor, more := b.changes, len(posts) > pageSize
	if more {
		posts = posts[:pageSize]
		cursor = posts[pageSize-1].change
	}
	if json.NewEncoder(w).Encode(map[string]any{"posts": posts, "cursor": strconv.Itoa(cursor), "more": more}) != nil {
		panic(http.ErrAbortHandler)
	}
}

func signedNotice(item int) source.Delivery {
	body := fmt.Appendf(nil, `{"id":"%d"}`, item)
	mac := hmac.New(sha256.New, []byte(secret))
	mac.Write(body)
	return source.Delivery{Method: http.MethodPost, Header: http.Header{"X-Blog-Signature": {hex.EncodeToString(mac.Sum(nil))}}, Body: body}
}
