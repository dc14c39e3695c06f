// Package blog mirrors the posts of an imaginary blog. It is the example in docs/writing-a-source.md.
package blog

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"time"

	"github.com/udl-go/udl/internal/model"
	"github.com/udl-go/udl/internal/push"
	"github.com/udl-go/udl/internal/source"
)

// Source is a source.Puller and a source.Receiver.
type Source struct {
	Name, URL, Token, WebhookSecret string
}

// page is the reply of GET /posts, which lists posts in the order of their latest change.
type page struct {
	Posts []struct {
		ID        string         `json:"id"`
		Published bool           `json:"published"`
		Fields    map[string]any `json:"fields"`
	} `json:"posts"`
	Cursor string `json:"cursor"`
	More   bool   `json:"more"`
}

// Info is stored, so it holds no secret.
func (s Source) Info() source.Info {
	return source.Info{
		Name: s.Name, Type: "blog", Identity: s.URL, Poll: time.Minute, Reconcile: 24 * time.Hour,
		Links: map[string]model.Link{"Post": {Field: "product", To: "handle"}},
	}
}

// Check is what udl check prints.
func (s Source) Check(ctx context.Context) []source.Finding {
	_, err := s.get(ctx, url.Values{})
	return []source.Finding{{Subject: "posts", Err: err}}
}

// ParseKey reads the argument of udl_refresh.
func (s Source) ParseKey(id string) (source.Key, error) {
	if id == "" {
		return source.Key{}, errors.New("a post's id is needed")
	}
	return source.Key{Kind: "Post", ID: id}, nil
}

// Full stages every post. The engine looks up the stored ones that were not Put.
func (s Source) Full(ctx context.Context, run source.Run) (source.Step, error) {
	cursor, err := s.each(ctx, url.Values{}, func(post source.Entity) error { return run.Put(ctx, post) })
	if err != nil {
		return source.Step{}, err
	}
	return source.Step{Done: true, Changes: source.Changes{State: map[string]string{"cursor": cursor}}}, nil
}

// Delta names what changed. The new cursor commits together with the marks.
func (s Source) Delta(ctx context.Context, mirror source.Mirror) (source.Changes, error) {
	state, err := mirror.Values(ctx, []string{"cursor"})
	if err != nil {
		return source.Changes{}, err
	}
	var marks []source.Hint
	cursor, err := s.each(ctx, url.Values{"after": {state["cursor"]}}, func(post source.Entity) error {
		marks = append(marks, source.Hint{Key: post.Key})
		return nil
	})
	return source.Changes{Marks: marks, State: map[string]string{"cursor": cursor}}, err
}

// Lookup answers each key as gone unless the blog has it, since the later entity of two wins.
func (s Source) Lookup(ctx context.Context, _ source.Mirror, keys []source.Key) (source.Changes, error) {
	var entities []source.Entity
	query := url.Values{}
	for _, key := range keys {
		entities = append(entities, source.Entity{Key: key})
		query.Add("id", key.ID)
	}
	_, err := s.each(ctx, query, func(post source.Entity) error {
		entities = append(entities, post)
		return nil
	})
	if err != nil {
		return source.Changes{}, err // A failed read is not absence.
	}
	return source.Changes{Entities: entities}, nil
}

// each visits the posts of every page. A draft has no nodes.
func (s Source) each(ctx context.Context, query url.Values, visit func(source.Entity) error) (cursor string, err error) {
	for {
		reply, err := s.get(ctx, query)
		if err != nil {
			return "", err
		}
		for _, post := range reply.Posts {
			entity := source.Entity{Key: source.Key{Kind: "Post", ID: post.ID}}
			if post.Published {
				node, err := push.NewNode("Post", post.ID, post.Fields)
				if err != nil {
					return "", err
				}
				entity.Nodes = []source.Node{node}
			}
			if err := visit(entity); err != nil {
				return "", err
			}
		}
		if !reply.More {
			return reply.Cursor, nil
		}
		query.Set("after", reply.Cursor)
	}
}

func (s Source) get(ctx context.Context, query url.Values) (page, error) {
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, s.URL+"/posts?"+query.Encode(), nil)
	if err != nil {
		return page{}, err
	}
	request.Header.Set("Authorization", "Bearer "+s.Token)
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return page{}, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return page{}, fmt.Errorf("the blog answered %s", response.Status)
	}
	var reply page
	decoder := json.NewDecoder(response.Body)
	decoder.UseNumber()
	if err := decoder.Decode(&reply); err != nil {
		return page{}, fmt.Errorf("decode the blog's reply: %w", err)
	}
	if reply.Posts == nil {
		return page{}, errors.New("the blog's reply has no list of posts")
	}
	return reply, nil
}
