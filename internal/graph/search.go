package graph

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/udl-go/udl/internal/dbgen"
	"github.com/udl-go/udl/internal/read/cache"
	"github.com/udl-go/udl/internal/read/query"
	"github.com/udl-go/udl/internal/read/refusal"
)

const defaultPageSize = 24

// searchArgs are the arguments that every product search has.
type searchArgs struct {
	Text, Match   *string
	First, Offset *int32
	After         *string
}

func (a searchArgs) text() string { return strings.TrimSpace(orDefault(a.Text, "")) }

// search finds products. The locale is empty if their source names none. Name any other type whose nodes the index holds.
func (r *request) search(wanted query.Search, args searchArgs, locale string, alsoReads ...string) (*searchResult, error) {
	size := orDefault(args.First, defaultPageSize)
	if size < 0 {
		return nil, refusal.New(refusal.BadInput, "first must not be negative")
	}
	tags := r.inContext(&wanted.Selection, alsoReads)
	var err error
	if args.text() != "" {
		if wanted.Text, err = r.readText(wanted.Selection, args.text(), locale, tags); err != nil {
			return nil, err
		}
		if orDefault(args.Match, "") != "ALL_WORDS" {
			if wanted.Widening, err = r.widen(wanted, tags); err != nil {
				return nil, err
			}
		}
	}
	const largestPage = 1 << 30
	page, err := wanted.Page(min(size, largestPage), orDefault(args.After, ""), args.Offset)
	if err != nil {
		return nil, err
	}

	result := &searchResult{search: wanted, tags: tags, page: page, withFacets: r.run.Selects("facets")}
	result.summary = sync.OnceValues(func() (query.Summary, error) { return result.summarize(r) })
	if result.withFacets {
		// Postgres counts the facets while it selects the page. The fields that need them report any error.
		r.background.Go(func() { _, _ = result.summary() })
	}
	return result, nil
}

func (r *request) readText(selection query.Selection, text, locale string, tags []cache.Tag) (*query.Text, error) {
	if locale == "" {
		locale = "en"
	}
	language, _ := query.LanguageOf(locale)
	synonyms, err := r.synonyms()
	if err != nil {
		return nil, err
	}
	key := fmt.Sprintf("text %#v %q %q", selection, locale, text)
	return cache.Memo(r.ctx, r.view, key, tags, func(ctx context.Context, db dbgen.DBTX) (*query.Text, int, error) {
		words, err := query.Reader{Selection: selection, Language: language, Synonyms: synonyms}.Read(ctx, db, text)
		if err != nil {
			return nil, 0, err
		}
		return words, words.Size(), nil
	})
}

// synonyms are folded by Postgres, like the index. They depend on no node, so no change evicts them.
func (r *request) synonyms() (query.Synonyms, error) {
	groups := r.engine.synonyms
	if len(groups) == 0 {
		return query.Synonyms{}, nil
	}
	return cache.Memo(r.ctx, r.view, "synonyms", nil, func(ctx context.Context, db dbgen.DBTX) (query.Synonyms, int, error) {
		synonyms, err := query.ReadSynonyms(ctx, db, groups)
		return synonyms, cache.SizeOf(slices.Concat(groups...)), err
	})
}

func (r *request) widen(wanted query.Search, tags []cache.Tag) (query.Widening, error) {
	widening, err := wanted.Widen()
	if err != nil {
		return query.Widening{}, err
	}
	return remember(r, tags, widening, query.Widening.Size)
}

// productLookups gives a product filter what it cannot know by itself, and keeps the first failure.
type productLookups struct {
	// members returns the products of a collection or a category.
	members func(name string) ([]string, error)
	groups  int
	err     error
}

// inGroup holds for the products of a collection or a category. The name may be nil.
func (l *productLookups) inGroup(name *string) query.Condition {
	const maxGroups = 20
	if name == nil || l.err != nil {
		return query.Condition{}
	}
	if l.groups++; l.groups > maxGroups {
		l.err = refusal.New(refusal.BadInput, "a filter may name at most %d collections or categories", maxGroups)
		return query.Condition{}
	}
	var ids []string
	ids, l.err = l.members(*name)
	return query.IDIn(ids)
}
