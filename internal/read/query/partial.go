package query

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/jackc/pgx/v5"

	"github.com/udl-go/udl/internal/dbgen"
)

const (
	// With this many full matches, no partial ones are added.
	enoughFullMatches = 10
	// Products with one word fewer are added until there are this many. Going on would
	// list half the shop for five common words, and take as long as counting it.
	enoughMatches = 50
	// The ways to choose some of the terms grow quickly, so only the rarest take part.
	maxPartialTerms = 6
	// Up to this many matches are kept by number, so that the words are not looked up again.
	maxKeptMatches = 1000

	// A word that commonMatches products have, or more, has the lowest weight.
	commonMatches = 500
	commonWeight  = 8
)

// Widening is how a search takes in the products that have only some of its words. The zero value takes in none.
type Widening struct {
	// tiers are the products with every word, then those with one fewer or more, and so on.
	// The last is nil if it was too large to keep.
	tiers [][]int64
	// query selects the last tier.
	query   string
	weights map[string]int
}

// WideningStatement decides on a search's partial matches. It leaves the filter out, so that
// choosing a facet value lists as many products as the value counted.
type WideningStatement struct {
	Statement
	search Search
}

// Widen returns the statement that finds the first full matches.
func (s Search) Widen() (WideningStatement, error) {
	statement, err := s.probe(allOf(s.Text.required()), enoughFullMatches)
	return WideningStatement{Statement: statement, search: s}, err
}

// probe materializes its rows, which are still read only up to the limit, or the planner would bet on early hits in a scan.
func (s Search) probe(query string, limit int64) (Statement, error) {
	b := s.builder()
	return b.finish("WITH found AS MATERIALIZED (SELECT t.num,", s.Text.namesCode(&b, "t.codes"), s.fromMatching(&b, matches(&b, query)),
		") SELECT * FROM found LIMIT", b.bind(limit, "bigint"))
}

func runProbe(ctx context.Context, db dbgen.DBTX, probe Statement) (nums []int64, namesCode bool, err error) {
	type match struct {
		Num       int64
		NamesCode bool
	}
	found, err := collect(ctx, db, probe, pgx.RowToStructByPos[match])
	nums = make([]int64, len(found))
	for i, m := range found {
		nums[i], namesCode = m.Num, namesCode || m.NamesCode
	}
	return nums, namesCode, err
}

// Run looks for products with ever fewer of the words.
func (p WideningStatement) Run(ctx context.Context, db dbgen.DBTX) (Widening, error) {
	terms := p.search.Text.required()
	if len(terms) == 0 || len(terms) == 1 && !terms[0].divisible() {
		return Widening{}, nil
	}
	full, namesCode, err := runProbe(ctx, db, p.Statement)
	if err != nil || namesCode || len(full) >= enoughFullMatches {
		return Widening{}, err
	}
	wanted := len(terms)
	terms, weights, err := p.search.rarest(ctx, db, terms)
	if err != nil {
		return Widening{}, fmt.Errorf("weigh the words: %w", err)
	}
	most := len(terms)
	if most == wanted {
		most--
	}
	widened := Widening{tiers: [][]int64{full}, weights: weights}
	for count, found := most, full; count > 0 && len(found) < enoughMatches; count-- {
		widened.query = atLeast(count, terms)
		probe, err := p.search.probe(widened.query, maxKeptMatches+1)
		if err != nil {
			return Widening{}, err
		}
		if found, _, err = runProbe(ctx, db, probe); err != nil {
			return Widening{}, err
		}
		if len(found) > maxKeptMatches {
			widened.tiers = append(widened.tiers, nil)
		} else {
			widened.tiers = append(widened.tiers, found)
		}
	}
	return widened, nil
}

// divisible is true of words with no space between them, as in Chinese or "black/white", but not of a code.
func (t term) divisible() bool { return len(t) > 1 && !t.hasNumber() }

// rarest returns the terms that some product has, and each word's weight. A divisible term that none has counts as its words.
func (s Selection) rarest(ctx context.Context, db dbgen.DBTX, terms []term) ([]term, map[string]int, error) {
	type counted struct {
		term
		matches int32
	}
	var found []counted
	for len(terms) > 0 {
		queries := make([]string, len(terms))
		for i, t := range terms {
			queries[i] = t.query()
		}
		counts, err := s.countMatches(ctx, db, queries, commonMatches)
		if err != nil {
			return nil, nil, err
		}
		var divided []term
		for i, t := range terms {
			if counts[i] > 0 {
				found = append(found, counted{t, counts[i]})
			} else if t.divisible() {
				divided = slices.AppendSeq(divided, slices.Chunk(t, 1))
			}
		}
		terms = divided
	}
	slices.SortStableFunc(found, func(a, b counted) int { return cmp.Compare(a.matches, b.matches) })
	weights := make(map[string]int)
	for _, c := range found {
		for _, w := range c.term {
			weights[w.typed] = commonWeight + int(2*math.Log(commonMatches/float64(c.matches)))
		}
		terms = append(terms, c.term)
	}
	return terms[:min(len(terms), maxPartialTerms)], weights, nil
}

// Size returns roughly the bytes that the widening takes.
func (w Widening) Size() int {
	const perNumber = 8
	return len(w.query) + perNumber*len(slices.Concat(w.tiers...))
}

func (w Widening) widens() bool { return len(w.tiers) > 1 }

func inTier(b *builder, tier []int64) string { return "t.num = ANY(" + b.bind(tier, "bigint[]") + ")" }

// match tests a row of searchable_products.
func (w Widening) match(b *builder, text *Text) string {
	switch {
	case len(w.tiers) == 0:
		return matches(b, allOf(text.required()))
	case w.tiers[len(w.tiers)-1] == nil:
		return matches(b, w.query)
	default:
		return inTier(b, w.tiers[len(w.tiers)-1])
	}
}

// tier is 0 for a full match, and greater the more words a product lacks, up to deepest.
func (w Widening) tier(deepest int) Field {
	return Field{sqlType: "integer", name: "tier", value: func(b *builder) string {
		sql, last := "CASE WHEN false THEN 0", min(deepest, max(len(w.tiers)-1, 0))
		for i, tier := range w.tiers[:last] {
			sql += fmt.Sprintf(" WHEN %s THEN %d", inTier(b, tier), i)
		}
		return fmt.Sprintf("%s ELSE %d END", sql, last)
	}}
}
