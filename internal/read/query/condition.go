package query

import (
	"slices"
	"strings"
)

// Condition is a test of one row. The zero value always holds. A comparison
// with a missing value is false, and its negation true.
type Condition struct {
	sql func(b *builder) string
	// facet is set when the condition tests that facet and nothing else.
	facet string
	// parts are the conditions that must all hold, when it is made of several.
	parts []Condition

	// onVariant means that it reads a variant. See variant.go.
	onVariant bool
	// implies, if set, is a test of the product's row that passes whenever this does for one of its variants.
	implies func(b *builder) string
	// inStock means that it asks only whether the variant can be bought.
	inStock bool
}

func (c Condition) write(b *builder) string {
	if c.sql == nil {
		b.countCondition()
		return "true"
	}
	return c.sql(b)
}

// conjunction writes conditions that must all hold. Having none does not count towards the limit.
func (b *builder) conjunction(conditions []Condition) string {
	if len(conditions) == 0 {
		return "true"
	}
	return All(conditions...).write(b)
}

// All holds when each of the conditions does.
func All(conditions ...Condition) Condition {
	var parts []Condition
	for _, condition := range conditions {
		parts = append(parts, condition.conjuncts()...)
	}
	switch len(parts) {
	case 0:
		return Condition{}
	case 1:
		return parts[0]
	}
	all := join(parts, " AND ")
	all.parts = parts
	return all
}

// Any holds when one of the conditions does, and so never when there are none.
func Any(conditions ...Condition) Condition {
	if len(conditions) == 0 {
		return Condition{sql: func(b *builder) string {
			b.countCondition()
			return "false"
		}}
	}
	return join(conditions, " OR ")
}

// Not holds when the condition does not.
func Not(condition Condition) Condition {
	return Condition{facet: condition.facet, onVariant: condition.onVariant, sql: func(b *builder) string {
		return "((" + condition.write(b) + ") IS NOT TRUE)"
	}}
}

func (c Condition) conjuncts() []Condition {
	switch {
	case c.sql == nil:
		return nil
	case c.parts != nil:
		return c.parts
	default:
		return []Condition{c}
	}
}

func join(conditions []Condition, operator string) Condition {
	joined := Condition{sql: func(b *builder) string {
		written := make([]string, len(conditions))
		for i, condition := range conditions {
			written[i] = condition.write(b)
		}
		return "(" + strings.Join(written, operator) + ")"
	}}
	joined.onVariant = slices.ContainsFunc(conditions, func(c Condition) bool { return c.onVariant })
	facet := conditions[0].facet
	if !slices.ContainsFunc(conditions, func(c Condition) bool { return c.facet != facet }) {
		joined.facet = facet
	}
	return joined
}

// Combine joins a filter's own conditions with its and, or and not fields. A branch
// that tests nothing is left out, so that an unset variable neither widens an `or` nor empties a `not`.
func Combine[F any](own []Condition, and, or *[]*F, not *F, compile func(*F) Condition) Condition {
	each := func(filters []*F) []Condition {
		conditions := make([]Condition, len(filters))
		for i, filter := range filters {
			conditions[i] = compile(filter)
		}
		return conditions
	}
	if and != nil {
		own = append(own, each(*and)...)
	}
	if or != nil {
		own = append(own, anyThatTests(each(*or)))
	}
	if not != nil {
		if negated := compile(not); !negated.testsNothing() {
			own = append(own, Not(negated))
		}
	}
	return All(own...)
}

// anyThatTests keeps a list that is over the limit whole, so that it is refused.
func anyThatTests(branches []Condition) Condition {
	if len(branches) == 0 || len(branches) > MaxConditions {
		return Any(branches...)
	}
	if branches = slices.DeleteFunc(branches, Condition.testsNothing); len(branches) == 0 {
		return Condition{}
	}
	return Any(branches...)
}

func (c Condition) testsNothing() bool { return c.sql == nil }
