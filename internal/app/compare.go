package app

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"reflect"
	"slices"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/udl-go/udl/internal/config"
	"github.com/udl-go/udl/internal/source"
	"github.com/udl-go/udl/internal/store"
)

// Compare sets a sample of each shop's mirror beside the shop's own answers, changing neither, and reports each difference.
func Compare(ctx context.Context, cfg *config.Config, log *slog.Logger, sample int, report func(source.Finding)) (err error) {
	database, err := OpenDatabase(ctx, cfg, log)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, database.Close()) }()
	pool, err := database.Pool(ctx, "udl check", 1)
	if err != nil {
		return err
	}
	defer pool.Close()

	compared := false
	for _, configured := range cfg.Sources {
		built, err := NewSource(cfg, configured)
		if err != nil {
			return err
		}
		if comparer, ok := built.(source.Comparer); ok && configured.Base().Active() {
			compared = true
			compareSource(ctx, pool, comparer, sample, report)
		}
	}
	if !compared {
		return errors.New("--compare needs an active Shopify or Magento source")
	}
	return nil
}

func compareSource(ctx context.Context, pool *pgxpool.Pool, src source.Comparer, sample int, report func(source.Finding)) {
	name := src.Info().Name
	var pairs []source.Pair
	err := pgx.BeginTxFunc(ctx, pool, pgx.TxOptions{AccessMode: pgx.ReadOnly}, func(tx pgx.Tx) (err error) {
		pairs, err = src.Compare(ctx, store.NewMirror(tx, src), sample)
		return err
	})
	const undefinedTable = "42P01"
	if refused, ok := errors.AsType[*pgconn.PgError](err); ok && refused.Code == undefinedTable || err == nil && len(pairs) == 0 {
		err = errors.New("the mirror holds no product of this source; run udl sync first")
	}
	if err != nil {
		report(source.Finding{Subject: name + ", comparison", Err: err})
		return
	}
	equal := 0
	for _, pair := range pairs {
		found, err := pairDifferences(pair)
		for _, difference := range found {
			report(source.Finding{Subject: name + ", " + pair.Subject, Err: errors.New(difference)})
		}
		if err != nil {
			report(source.Finding{Subject: name + ", " + pair.Subject, Err: err})
		} else if len(found) == 0 {
			equal++
		}
	}
	report(source.Finding{Subject: name + ", comparison", Detail: fmt.Sprintf("%d of %d are as the shop has them", equal, len(pairs))})
}

func pairDifferences(pair source.Pair) ([]string, error) {
	encoded, err := json.Marshal([]any{pair.Mirror, pair.Upstream})
	if err != nil {
		return nil, err
	}
	var sides [2]any
	if err := json.Unmarshal(encoded, &sides); err != nil {
		return nil, err
	}
	return differences("", sides[0], sides[1]), nil
}

// differences describes each place at which two decoded JSON values part.
func differences(path string, mirror, shop any) (found []string) {
	ours, oursIsObject := mirror.(map[string]any)
	theirs, theirsIsObject := shop.(map[string]any)
	switch {
	case reflect.DeepEqual(mirror, shop):
	case oursIsObject && theirsIsObject:
		names := slices.AppendSeq(slices.Collect(maps.Keys(ours)), maps.Keys(theirs))
		slices.Sort(names)
		for _, name := range slices.Compact(names) {
			found = append(found, differences(path+"."+name, ours[name], theirs[name])...)
		}
	case path == "" && mirror == nil:
		found = append(found, "the shop has it and UDL does not")
	case path == "" && shop == nil:
		found = append(found, "UDL has it and the shop does not")
	default:
		found = append(found, fmt.Sprintf("%s is %s in UDL and %s in the shop", path[min(1, len(path)):], shown(mirror), shown(shop)))
	}
	return found
}

// shown prints a value as JSON, which also escapes what a terminal would obey.
func shown(value any) string {
	encoded, err := json.Marshal(value)
	if err != nil {
		return err.Error()
	}
	return fmt.Sprintf("%.200s", encoded)
}
