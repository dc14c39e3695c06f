// Package query builds all the dynamic SQL: filters, sorts, search and facets.
// Its statements select ids and counts, never documents, and every value that
// comes from a request is bound.
package query

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/udl-go/udl/internal/dbgen"
	"github.com/udl-go/udl/internal/model"
	"github.com/udl-go/udl/internal/read/local"
)

// MaxConditions bounds the comparisons in one filter.
const MaxConditions = 200

// dataException is the class of Postgres's errors about a value.
const dataException = "22"

// InputError is a request that cannot be turned into SQL. Its text is for the client.
type InputError string

func (e InputError) Error() string { return string(e) }

// Statement is SQL with its values.
type Statement struct {
	sql  string
	args []any
}

// Key is equal for statements that ask the same.
func (s Statement) Key() string {
	hash := sha256.New()
	hash.Write([]byte(s.sql))
	for _, arg := range s.args {
		// Strings are quoted, so no two lists of values read the same. A hash takes every write.
		_, _ = fmt.Fprintf(hash, "|%#v", arg)
	}
	return string(hash.Sum(nil))
}

// IDs runs a statement that selects one id a row.
func (s Statement) IDs(ctx context.Context, db dbgen.DBTX) ([]string, error) {
	return collect(ctx, db, s, pgx.RowTo[string])
}

// Count runs a statement that selects one number.
func (s Statement) Count(ctx context.Context, db dbgen.DBTX) (int, error) {
	counts, err := collect(ctx, db, s, pgx.RowTo[int])
	if err != nil {
		return 0, err
	}
	return counts[0], nil
}

func collect[T any](ctx context.Context, db dbgen.DBTX, s Statement, scan pgx.RowToFunc[T]) ([]T, error) {
	// An unnamed statement is planned for its values, and leaves nothing behind on the connection.
	rows, err := db.Query(ctx, s.sql, append([]any{pgx.QueryExecModeCacheDescribe}, s.args...)...)
	if err != nil {
		return nil, fmt.Errorf("select nodes: %w", err)
	}
	results, err := pgx.CollectRows(rows, scan)
	// Stored values are converted only once they are known to fit, so this one came with the request.
	if refusal, ok := errors.AsType[*pgconn.PgError](err); ok && strings.HasPrefix(refusal.Code, dataException) {
		return nil, InputError("a number or time in the filter or the cursor is out of range")
	}
	if err != nil {
		return nil, fmt.Errorf("select nodes: %w", err)
	}
	return results, nil
}

// builder gathers a statement's values and its first fault.
type builder struct {
	args       []any
	conditions int
	err        error

	context       local.Context
	nodeType      string
	listsVariants bool
	// readsAnyField is set by a free-form filter or sort, whose field may be any part of the document.
	readsAnyField bool

	// beyondShape is set by a test that products of one shape may answer differently. See variantsSQL.
	beyondShape bool
	// inherited are the tests of a product that stand in for a variant's missing option.
	inherited []string
}

// bind returns the placeholder for a value: a string, a list of them, a number or a boolean.
func (b *builder) bind(value any, sqlType string) string {
	switch value := value.(type) {
	case string:
		b.checkText(value)
	case []string:
		for _, text := range value {
			b.checkText(text)
		}
	}
	b.args = append(b.args, value)
	return "$" + strconv.Itoa(len(b.args)) + "::" + sqlType
}

// bindAs binds a value in its text form, which Postgres converts.
func (b *builder) bindAs(text, sqlType string) string {
	return b.bind(text, "text") + "::" + sqlType
}

func (b *builder) checkText(text string) {
	if model.CleanText(text) != text {
		b.refuse("a value must be valid UTF-8 without NUL characters")
	}
}

func (b *builder) countCondition() {
	if b.conditions++; b.conditions > MaxConditions {
		b.refuse("a filter may have at most %d conditions", MaxConditions)
	}
}

// repeat writes conditions that are counted elsewhere.
func (b *builder) repeat(write func(b *builder) string) string {
	counted := b.conditions
	b.conditions = 0
	sql := write(b)
	b.conditions = counted
	return sql
}

func (b *builder) refuse(format string, args ...any) {
	if b.err == nil {
		b.err = InputError(fmt.Sprintf(format, args...))
	}
}

func (b *builder) finish(clauses ...string) (Statement, error) {
	sql := b.inContext(strings.Join(clauses, " "))
	return Statement{sql: sql, args: b.args}, b.err
}
